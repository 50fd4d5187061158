"""One attempt in full: the verdict, the claim beside the audit, and the transcript."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from tauglich.engine.records import ToolDefinition
from tauglich.engine.store.rows import AttemptDetail, TrialRow
from tauglich.tui.dashboard.authoring.keeping import ask_to_keep
from tauglich.tui.dashboard.packs.grade_page import GRADE, GradePage
from tauglich.tui.dashboard.screens import DESCRIBE, Page, SideBySide
from tauglich.tui.dashboard.trials.attempt_pane import LONGEST_TEXT, AttemptFollower
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.answer import QUOTED, grading_lines
from tauglich.tui.display.attempt import (
    advice_lines,
    change_lines,
    check_lines,
    claim_lines,
    paragraphs,
    record_lines,
    section,
)
from tauglich.tui.display.counterparts import counterpart_lines, pair_of
from tauglich.tui.display.definitions import definition_lines
from tauglich.tui.display.marks import QUIET, joined
from tauglich.tui.display.transcript import audit_lines


class AttemptPage(Page):
    HELP = """
    The verdict rests on the audit, which the engine writes, and on the state of the world: never
    on the model's claim. The two stand side by side, so that a claim without a call shows.

    Each step of the transcript has its receipt: tokens, cost and time. t puts the tools'
    definitions in its place, as the model saw them.
    """
    BINDINGS = [
        Binding("r", "rerun", "Re-run", id="rerun", tooltip="Re-run on today's files"),
        Binding("e", "edit", "Edit", id="edit", tooltip="Open the trial in $EDITOR"),
        Binding("t", "tools", "Tools", id="tools", tooltip="The definitions that the model saw"),
        Binding("n,right,l", "step(1)", "Next", id="next_attempt", tooltip="Next attempt"),
        Binding(
            "p,left,h", "step(-1)", "Previous", id="previous_attempt", tooltip="Previous attempt"
        ),
        DESCRIBE,
        GRADE,
        Binding("K", "keep", "Keep as a trial or an example", show=False, id="keep"),
        Binding("Y", "copy_id", "Copy the attempt's id", show=False, id="copy_id"),
    ]

    def __init__(self, attempt_id: str, among: Sequence[str] = ()) -> None:
        super().__init__("Attempt")
        self._among = list(dict.fromkeys(among)) if attempt_id in among else [attempt_id]
        self._position = self._among.index(attempt_id)
        self._showing: str | None = None
        self._pair: list[TrialRow] = []
        self._shows_tools = False
        self.follower = AttemptFollower(self, self._draw_attempt)
        self._verdict = TextPane("Verdict", id="verdict")
        self._claim = TextPane("The model's claim", id="claim")
        self._audit = TextPane("The audit", id="audit")
        self._transcript = TextPane("Transcript", id="transcript")

    def body(self) -> ComposeResult:
        evidence = SideBySide(self._claim, self._audit, id="evidence")
        findings = Vertical(self._verdict, evidence, id="findings")
        yield Vertical(findings, self._transcript, classes="split")

    def reload(self) -> None:
        self.follower.follow(self._among[self._position])
        self.follower.reload()

    def tick(self) -> None:
        self.follower.tick()

    def _draw_attempt(self) -> None:
        follower, detail = self.follower, self.follower.detail
        keep, self._showing = self._showing == follower.attempt_id, follower.attempt_id
        known = detail.attempt if detail else follower.flight
        answer = known is not None and known.kind == "prompt"
        if answer != self.has_class("-answer"):
            self.set_class(answer, "-answer")
            self.refresh_bindings()
        self.set_path(*follower.names, (follower.attempt_id or "")[:8])
        several = f"attempt {self._position + 1} of {len(self._among)}" * (len(self._among) > 1)
        self._verdict.set_title(joined("Verdict", several))
        if self._shows_tools and detail and not answer:
            self.read(lambda history: history.definitions([detail.attempt]), self._draw_tools)
        else:
            self._transcript.set_title("Prompt and answer" if answer else "Transcript")
            self._transcript.show(follower.transcript(), keep=keep, follow=follower.in_flight)
        self.refresh_bindings()
        if detail is None:
            self._verdict.show(follower.summary())
            self._claim.show([Text("It has not answered yet.", QUIET)] * follower.in_flight)
            calls = [entry for entry in follower.entries if entry.kind == "call"]
            self._audit.show(audit_lines(calls) if calls else [], keep=keep, follow=True)
        else:
            self._pair = []
            self._transcript.reveal(QUOTED)
            self._draw_verdict(detail, keep)
            self._claim.show(claim_lines(detail.attempt, LONGEST_TEXT))
            changes = section("Changes", change_lines(detail.attempt))
            self._audit.show(paragraphs(audit_lines(detail.attempt.calls), changes))
            self._read_pair(detail)

    def _draw_tools(self, offers: dict[str, list[ToolDefinition]]) -> None:
        if self._shows_tools and (detail := self.follower.detail):
            lines = definition_lines(offers.get(detail.attempt.offered, []), LONGEST_TEXT)
            self._transcript.set_title("Tools, as the model saw them")
            self._transcript.show(lines or [Text("No definitions were kept.", QUIET)])

    def _draw_verdict(self, detail: AttemptDetail, keep: bool) -> None:
        if detail.attempt.kind == "prompt":
            grounds = [grading_lines(detail)]
        else:
            checks = section("Checks", check_lines(detail.attempt))
            advice = advice_lines(detail.attempt, detail.case.title, detail.case.advice)
            grounds = [checks, advice, counterpart_lines(self._pair)]
        lines = paragraphs(self.follower.summary(), *grounds, record_lines(detail))
        self._verdict.show(lines, keep=keep)

    def _read_pair(self, detail: AttemptDetail) -> None:
        attempt = detail.attempt
        if attempt.kind == "trial":
            cell = attempt.model, attempt.suite, attempt.variant
            self.read(lambda history: pair_of(history.trials(*cell), attempt.case_id), self._paired)

    def _paired(self, pair: list[TrialRow]) -> None:
        detail = self.follower.detail
        if detail and any(trial.case_id == detail.attempt.case_id for trial in pair):
            self._pair = pair
            self._draw_verdict(detail, keep=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("describe", "tools"):
            return self.follower.detail is not None and self.follower.detail.attempt.kind == "trial"
        if action == "overrule":
            return self.has_class("-answer")
        return len(self._among) > 1 if action == "step" else True

    def action_step(self, by: int) -> None:
        self._position = (self._position + by) % len(self._among)
        self.reload()

    def action_rerun(self) -> None:
        detail = self.follower.detail
        self.dashboard.rerun([detail.attempt.attempt_id] if detail else [])

    def action_describe(self) -> None:
        self.dashboard.describe([self._among[self._position]])

    def action_tools(self) -> None:
        self._shows_tools, self._showing = not self._shows_tools, None
        self._draw_attempt()
        self.set_focus(self._transcript)

    def action_edit(self) -> None:
        if detail := self.follower.detail:
            case = detail.case
            self.dashboard.edit(case.file, case.line, case.case_id)

    def action_overrule(self) -> None:
        self.app.push_screen(GradePage(self._among[self._position]))

    def action_keep(self) -> None:
        if detail := self.follower.detail:
            ask_to_keep(self, detail.attempt.attempt_id)

    def action_copy_id(self) -> None:
        self.dashboard.copy(self._among[self._position], "the attempt's id")
