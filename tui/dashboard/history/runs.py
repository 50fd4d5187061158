"""The list of runs, and what can be done with one."""

from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.store.layout import set_excluded
from tauglich.engine.store.rows import AttemptFilter, AttemptRow, RunRow
from tauglich.engine.text import counted
from tauglich.tui.dashboard.history.attempts import AttemptsPage
from tauglich.tui.dashboard.screens import View
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.figures import moment, money
from tauglich.tui.display.marks import DOUBT, QUIET, joined, verdict_text
from tauglich.tui.display.runs import (
    checkout_words,
    resumable,
    run_duration,
    run_progress,
    run_source,
    run_state,
    run_subject,
    run_tally,
    unmeasured_counts,
    verdict_counts,
)
from tauglich.tui.display.safe import safe_line

_LONGEST_FACT = 4000
_COLUMNS: list[Column[RunRow]] = [
    Column("run", lambda run: safe_line(run.run_id[:8], QUIET), needs=100),
    Column("started", lambda run: moment(run.started_at)[5:]),
    Column("state", run_state),
    Column("measured", run_progress, right=True, needs=100),
    Column("results", run_tally),
    Column("cost", lambda run: money(run.cost_usd), right=True),
    Column("what", lambda run: joined(run.user_label or "", run.label), flex=1),
    Column("git", lambda run: checkout_words(run.checkout, None), needs=120, middle=True),
]


class RunsTab(View):
    BINDINGS = [
        Binding("w", "watch", "Watch", id="history.watch"),
        Binding("s", "stop", "Stop", id="stop"),
        Binding("R", "resume", "Resume", id="resume"),
        Binding("r", "rerun", "Re-run failed", id="rerun"),
        Binding("x", "exclude(True)", "Exclude", id="history.exclude"),
        Binding("x", "exclude(False)", "Count again", id="history.include"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._table = RowTable[RunRow](
            _COLUMNS,
            key=lambda run: run.run_id,
            title="Runs",
            empty="No runs yet. Press n to start one.",
            search=_searched,
            id="runs",
        )
        self._about = TextPane(classes="below")

    def compose(self) -> ComposeResult:
        yield self._table
        yield self._about

    def reload(self) -> None:
        self.read(lambda history: history.runs(), self._table.set_rows)

    @on(RowTable.Highlighted)
    def _describe(self) -> None:
        run = self._table.current
        self._about.set_title(f"Run {run.run_id}" if run else "")
        self._about.show(_run_lines(run) if run else [])
        self.refresh_bindings()

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        run_id = event.row.run_id
        self.app.push_screen(AttemptsPage(AttemptFilter(run_id=run_id), f"run {run_id}"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if (run := self._table.current) is None:
            return False
        available = {
            "stop": run.state == "running",
            "resume": resumable(run),
            "rerun": bool(run.failed or run.partial or run.deviated or run.answered),
            "exclude": parameters != (run.excluded,),
        }
        return available.get(action, True)

    @property
    def _run_id(self) -> str:
        return self._table.rows[self._table.cursor].run_id

    def action_watch(self) -> None:
        self.dashboard.watch_run(self._run_id)

    def action_stop(self) -> None:
        self.dashboard.run_control.ask_to_stop(self._run_id)

    def action_resume(self) -> None:
        self.dashboard.run_control.resume(self._run_id)

    def action_rerun(self) -> None:
        run_id = self._run_id
        self.read(lambda history: history.failed_attempts(run_id), self._rerun)

    def _rerun(self, failed: list[AttemptRow]) -> None:
        if failed:
            self.dashboard.rerun([attempt.attempt_id for attempt in failed])
        else:
            self.dashboard.tell("Nothing failed in this run.")

    def action_exclude(self, excluded: bool) -> None:
        app, run_id = self.dashboard, self._run_id

        def done(_: None) -> None:
            app.refresh_history()
            outcome = "no longer counts. Press x to undo." if excluded else "counts again."
            app.tell(f"The run {run_id[:8]} {outcome}")

        self.in_thread(partial(set_excluded, app.home, run_id, excluded), done)


def _searched(run: RunRow) -> str:
    names = [run.run_id, run_subject(run), *run.models, *run.suites, *run.judges, run.agent or ""]
    return " ".join([*names, moment(run.started_at), run.state, "excluded" * run.excluded])


def _run_lines(run: RunRow) -> list[Text]:
    why = "its worker ended without a word" if run.state == "died" else run.reason
    counts = [Text.assemble(verdict_text(v), f" {n:,}") for v, n in verdict_counts(run).items()]
    owed = joined(
        *(f"{counted(n, 'attempt')} {why}" for why, n in unmeasured_counts(run).items() if n),
        f"{counted(run.unjudged, 'answer')} unjudged" if run.unjudged else "",
        "R resumes" if resumable(run) else "",
    )
    facts: dict[str, str | Text] = {
        "state": joined(run_state(run), why, moment(run.started_at), run_duration(run)),
        "results": joined(*counts, between="  "),
        "open": Text.assemble((owed.plain, DOUBT)),
        "cost": joined(
            money(run.cost_usd),
            f"of which judges {money(run.judge_cost_usd)}" if run.judges else "",
            "" if run.budget_usd is None else f"budget {money(run.budget_usd)}",
        ),
        "from": run_source(run),
        "models": ", ".join(run.models),
        "on": ", ".join(run.suites) + (" (afresh)" if run.fresh else ""),
        "judges": ", ".join(run.judges),
        "agent": run.agent or "",
    }
    return [_fact_line(name, fact) for name, fact in facts.items() if fact]


def _fact_line(name: str, fact: str | Text) -> Text:
    shown = safe_line(fact, limit=_LONGEST_FACT) if isinstance(fact, str) else fact
    return Text.assemble((f"{name:<9}", QUIET), shown)
