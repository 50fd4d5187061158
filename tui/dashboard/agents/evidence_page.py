"""The trials, prompts and scorecards behind an agent's outcome."""

from typing import NamedTuple

from rich.text import Text
from textual import on
from textual.app import ComposeResult

from tauglich.engine.gate.approvals import Approval, CaseEvidence, PackEvidence
from tauglich.tui.dashboard.screens import Page
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.approvals import outcome_text, pack_result
from tauglich.tui.display.marks import QUIET, verdict_text
from tauglich.tui.display.safe import safe, safe_line


class _EvidenceRow(NamedTuple):
    subject: str
    result: Text
    reason: str
    attempt_ids: list[str]
    fingerprint: str


_COLUMNS: list[Column[_EvidenceRow]] = [
    Column("evidence", lambda each: each.subject, flex=1, middle=True),
    Column("result", lambda each: each.result),
    Column("attempts", lambda each: str(len(each.attempt_ids) or ""), right=True, needs=100),
    Column("why", lambda each: each.reason, flex=1),
]


class EvidencePage(Page):
    HELP = """
    Every trial and prompt that the agent is held to, and each pack's score under each judge.
    Enter opens the worst attempt behind a row.
    """

    def __init__(self, approval: Approval) -> None:
        super().__init__("Agents", approval.agent, outcome_text(approval.outcome), name="evidence")
        self._approval = approval
        self._table = RowTable(_COLUMNS, title="Evidence", empty="Nothing was measured.")
        self._about = TextPane()
        self._table.styles.height, self._about.styles.height = "1fr", 8

    def body(self) -> ComposeResult:
        yield self._table
        yield self._about

    def on_mount(self) -> None:
        approval = self._approval
        trials = [_case(case) for case in approval.cases if case.kind == "trial"]
        packs = [_pack(pack, approval.judges[pack.judge]) for pack in approval.packs]
        prompts = [_case(case) for case in approval.cases if case.kind == "prompt"]
        self._table.set_rows([*trials, *packs, *prompts])

    @on(RowTable.Highlighted)
    def _describe(self) -> None:
        if (exhibit := self._table.current) is None:
            self._about.show([])
            return
        facts = {"Attempts": " ".join(exhibit.attempt_ids), "Fingerprint": exhibit.fingerprint}
        lines = [safe_line(f"{label} {value}", QUIET) for label, value in facts.items() if value]
        self._about.set_title(exhibit.subject)
        self._about.show([safe(exhibit.reason), *lines] if exhibit.reason else lines)

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        if ids := event.row.attempt_ids:
            among = [name for exhibit in self._table.rows for name in exhibit.attempt_ids]
            self.dashboard.open_attempt(ids[0], list(dict.fromkeys(among)))
        else:
            self.dashboard.tell("No single attempt stands behind this row.")


def _case(case: CaseEvidence) -> _EvidenceRow:
    subject = f"{case.suite}:{case.case_id}"
    why = ": ".join(filter(None, [case.rate.words if case.rate else "", case.reason]))
    return _EvidenceRow(subject, verdict_text(case.result), why, case.attempt_ids, case.fingerprint)


def _pack(pack: PackEvidence, judge_fingerprint: str) -> _EvidenceRow:
    subject = f"{pack.pack}, judged by {pack.judge}"
    return _EvidenceRow(
        subject, pack_result(pack), pack.ko_reason or "", pack.attempt_ids, judge_fingerprint
    )
