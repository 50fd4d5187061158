"""The page on which a person overrules the judges on one answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.store.rows import JudgementRow
from tauglich.tui.dashboard.packs.answer_panes import AnswerPanes
from tauglich.tui.dashboard.packs.answers import Answer, answer_of
from tauglich.tui.dashboard.screens import Page
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.display.marks import ACCENT, QUIET, model_text
from tauglich.tui.display.safe import safe_line
from tauglich.tui.display.scores import BEST_SCORE

if TYPE_CHECKING:
    from tauglich.engine.project.overruling import Gradable
    from tauglich.engine.store.history import History

GRADE = Binding("O", "overrule", "Overrule", id="overrule", tooltip="Grade this answer yourself")

_SCORES = tuple(range(1, BEST_SCORE + 1))

Value = int | Literal["cleared", "raised"]


@dataclass(eq=False)
class _Field:
    """A red flag by its number, a dimension by its id, or with None the score."""

    key: int | str | None
    title: str
    judges: str
    choices: tuple[Value, ...]
    stored: Value | None
    chosen: Value | None = None


class _Form(RowTable[_Field]):
    BINDINGS = [
        Binding("space", "cycle", "Change", id="grade.change"),
        Binding("enter", "select", "Save", id="open"),
        *(Binding(str(n), f"choose({n})", f"Score {n}", show=False) for n in _SCORES),
    ]

    def action_cycle(self) -> None:
        if field := self.current:
            choices = (*field.choices, None)
            self.action_choose(choices[(choices.index(field.chosen) + 1) % len(choices)])

    def action_choose(self, value: Value | None) -> None:
        if (field := self.current) and value in (*field.choices, None):
            field.chosen = value
            self.forget()
            self.redraw()


class GradePage(Page):
    HELP = """
    Space clears or raises a red flag, and 1 to 5 give a score. Enter asks for your reason and
    saves. To agree with a judge, give its score. The total and the K.-o. dimension come from the
    dimensions, so correct those that a false flag has pulled down.

    Your grade counts under every judge, is marked ✎, and becomes a calibration label.
    """
    BINDINGS = [Binding("u", "undo", "Undo", id="grade.undo", tooltip="Leave it to the judges")]

    def __init__(self, attempt_id: str) -> None:
        super().__init__("Overrule")
        self._attempt_id = attempt_id
        self._answer: Gradable | None = None
        self._fields: list[_Field] = []
        columns: list[Column[_Field]] = [
            Column("", lambda field: field.title, flex=1),
            Column("judges", lambda field: field.judges),
            Column("you    ", _yours),
        ]
        self._form = _Form(columns, title="Your grade", id="grade-form")
        self._panes = AnswerPanes()

    def body(self) -> ComposeResult:
        yield self._form
        yield self._panes

    def on_mount(self) -> None:
        self.read(self._open, self._opened, self._refused)

    def _open(self, history: "History") -> tuple["Gradable", Answer]:
        from tauglich.engine.project.overruling import open_for_grading  # Heavy.

        dashboard = self.dashboard
        found = open_for_grading(history, dashboard.home, dashboard.config, self._attempt_id)
        return found, answer_of(found.detail)

    def _refused(self, why: str) -> None:
        self._leave()
        self.dashboard.complain(why)

    def _opened(self, found: tuple["Gradable", Answer]) -> None:
        self._answer, shown = found
        attempt = shown.detail.attempt
        prompt = f"{attempt.suite}:{attempt.case_id}"
        self.set_path("Overrule", model_text(attempt.model, attempt.variant), prompt)
        self._fields = _fields(self._answer)
        self._form.set_rows(self._fields)
        self._form.move_to(id(next((f for f in self._fields if "⚑" in f.judges), None)))
        self._panes.show(shown)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "undo" or bool(self._answer and self._answer.detail.grade)

    @on(RowTable.Selected)
    def _ask_why(self) -> None:
        if any(field.chosen for field in self._fields):
            self.dashboard.ask("Why?", self._save)
        else:
            self.dashboard.tell("Change a flag with Space, or give a score with 1 to 5.")

    def _save(self, why: str) -> None:
        from tauglich.engine.project.overruling import Correction

        correction = Correction()
        for field in self._fields:
            match field.key, field.chosen:
                case int(number), "cleared":
                    correction.cleared.add(number)
                case int(number), "raised":
                    correction.raised.add(number)
                case str(dimension), int(score):
                    correction.dimensions[dimension] = score
                case None, int(score):
                    correction.score = score
        if self._answer:
            self._store(partial(self._answer.overrule, correction, why), "Your grade counts now.")

    def action_undo(self) -> None:
        if self._answer:
            undo = partial(
                self._store, self._answer.undo, "The answer is left to its judges again."
            )
            self.dashboard.confirm("Undo this grade?", then=undo, yes="Undo")

    def _store(self, write: Callable[[], object], told: str) -> None:
        def stored(_: object) -> None:
            self._leave()
            self.dashboard.tell(told)
            self.dashboard.refresh_history()

        self.in_thread(write, stored)

    def _leave(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()


def _fields(answer: "Gradable") -> list[_Field]:
    grade = answer.detail.grade
    stored: dict[int | str | None, Value | None] = {}
    if grade:
        stored = {flag.flag: "raised" for flag in grade.raised}
        stored.update(dict.fromkeys(grade.cleared, "cleared"))
        stored.update(grade.dimensions.items())
        stored[None] = grade.score

    def field(key: int | str | None, title: str, *choices: Value) -> _Field:
        votes = " ".join(_vote(row, key) for row in answer.detail.judgements)
        return _Field(key, title, votes, choices, stored.get(key))

    return [
        *(
            field(n, f"⚑ {n} {flag.text}", "cleared", "raised")
            if n in answer.once_raised
            else field(n, f"⚑ {n} {flag.text}", "raised")
            for n, flag in answer.flags.items()
        ),
        field(None, "Score", *_SCORES),
        *(field(each.id, f"{each.id} {each.name}", *_SCORES) for each in answer.rubric.dimensions),
    ]


def _vote(row: JudgementRow, key: int | str | None) -> str:
    if isinstance(key, int):
        return "⚑" if any(flag.flag == key for flag in row.judge_flags) else "–"
    return str((row.judge_score if key is None else row.judge_dimensions.get(key)) or "–")


def _yours(field: _Field) -> Text:
    if field.chosen:
        return safe_line(str(field.chosen), f"bold {ACCENT}")
    return safe_line(str(field.stored or ""), QUIET)
