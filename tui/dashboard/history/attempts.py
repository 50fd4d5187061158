"""A list of attempts of any length. Only those around the cursor are ever read."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.records import Verdict
from tauglich.engine.store.rows import AttemptFilter, AttemptRow
from tauglich.tui.dashboard.screens import Page, View
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.display.figures import count, duration, moment, money
from tauglich.tui.display.marks import QUIET, joined, model_text, verdict_text
from tauglich.tui.display.safe import safe_line

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_REACH = 150  # Rows read on either side of the cursor.
_VERDICTS: list[Verdict | None] = [
    *(None, "fail", "partial", "deviated"),
    *("error", "reserved", "pass", "answered"),
]
_COLUMNS: list[Column[AttemptRow]] = [
    Column("finished", lambda row: safe_line(moment(row.finished_at)[5:], QUIET), width=11),
    Column("verdict", lambda row: verdict_text(row.verdict), width=11),
    Column("model", lambda row: model_text(row.model, row.variant), flex=2, middle=True),
    Column("case", lambda row: f"{row.suite}:{row.case_id}", flex=2),
    Column("steps", lambda row: count(row.steps), width=5, right=True, needs=140),
    Column("time", lambda row: duration(row.duration_ms), width=6, right=True, needs=140),
    Column("cost", lambda row: money(row.cost_usd), width=8, right=True, needs=100),
    Column("reason", lambda row: row.reason, width=60, flex=2, needs=120),
]


class _Window(NamedTuple):
    where: AttemptFilter
    total: int
    rows: dict[int, AttemptRow]
    widths: list[int]


def _read_window(where: AttemptFilter, around: int | None, history: "History") -> _Window:
    total = history.count_attempts(where)
    offset = 0 if around is None else max(0, total - around - _REACH)
    rows = history.attempts(where, limit=2 * _REACH, offset=offset)
    numbered = {total - offset - index: row for index, row in enumerate(rows)}
    named = list({(row.model, row.variant, row.suite, row.case_id): row for row in rows}.values())
    return _Window(where, total, numbered, [column.natural_width(named) for column in _COLUMNS])


class AttemptTable(RowTable[int]):
    """Its rows are numbers that count from the oldest attempt, so new ones move no cursor."""

    BINDINGS = [
        Binding("r", "rerun", "Re-run", id="rerun"),
        Binding("v", "next_verdict", "Verdict", id="history.verdict"),
    ]

    def __init__(self, where: AttemptFilter) -> None:
        super().__init__([], key=int, title="Attempts", own_filter=False, id="attempts")
        self._where = where
        self._window = _Window(where, 0, {}, [])
        self._widths = [0] * len(_COLUMNS)

    @property
    def attempt(self) -> AttemptRow | None:
        return self._window.rows.get(self.current or 0)

    @property
    def awaits_rows(self) -> bool:
        refiltered = self._where != self._window.where
        return super().awaits_rows or (refiltered and bool(self._next_reads))

    def reload(self) -> None:
        around = self.current if self._where == self._window.where else None
        self.read(partial(_read_window, self._where, around), self._show)

    def _show(self, window: _Window) -> None:
        same_list = window.where == self._window.where
        self._window, self.empty = window, "No attempts."
        self._widen_columns()
        self.set_rows(range(window.total, 0, -1), keep_cursor=same_list)
        self.set_title(joined("Attempts", verdict_text(v) if (v := window.where.verdict) else ""))

    def _widen_columns(self) -> None:
        """They never shrink, so that the table holds still while it scrolls."""
        if (widths := list(map(max, self._window.widths, self._widths))) != self._widths:
            self._widths = widths
            self.set_columns(list(map(self._numbered, _COLUMNS, widths)))

    def _numbered(self, column: Column[AttemptRow], width: int) -> Column[int]:
        def cell(number: int) -> str | Text:
            row = self._window.rows.get(number)
            return column.cell(row) if row else Text("…", QUIET)

        return Column(
            column.title, cell, width, column.flex, column.right, column.needs, column.middle
        )

    @on(RowTable.Highlighted)
    def _read_ahead(self) -> None:
        if (number := self.current) is not None:
            near = max(1, number - _REACH // 2), min(self._window.total, number + _REACH // 2)
            if not all(edge in self._window.rows for edge in near):
                self.reload()

    @on(RowTable.Filtered)
    def _filter_by_text(self) -> None:
        self._where = replace(self._where, text=self.filter_text.strip() or None)
        self.reload()

    def action_next_verdict(self) -> None:
        following = (_VERDICTS.index(self._where.verdict) + 1) % len(_VERDICTS)
        self._where = replace(self._where, verdict=_VERDICTS[following])
        self.reload()

    def action_select(self) -> None:
        if self.attempt:
            among = [row.attempt_id for row in self._window.rows.values()]
            self.dashboard.open_attempt(self.attempt.attempt_id, among)

    def action_rerun(self) -> None:
        if self.attempt:
            self.dashboard.rerun([self.attempt.attempt_id])

    def action_copy(self) -> None:
        if self.attempt:
            self.dashboard.copy(self.attempt.attempt_id, "the attempt's id")


class AttemptsTab(View):
    def compose(self) -> ComposeResult:
        yield AttemptTable(AttemptFilter())

    def reload(self) -> None:
        self.query_one(AttemptTable).reload()


class AttemptsPage(Page):
    HELP = "The filter looks for each of its words in the ids, names, verdict and reason."

    def __init__(self, where: AttemptFilter, *path: str | Text) -> None:
        super().__init__("History", *path)
        self._table = AttemptTable(where)

    def body(self) -> ComposeResult:
        yield self._table

    def reload(self) -> None:
        self._table.reload()
