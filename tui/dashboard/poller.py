"""Keeps the screen current by polling the history and the files of live runs."""

import time
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.notifications import SeverityLevel

from tauglich.engine.store.layout import refuse_if_removed, run_folder
from tauglich.engine.store.removed_runs import RemovedError
from tauglich.engine.store.rows import NoticeRow
from tauglich.engine.text import excerpt
from tauglich.tui.dashboard.activity import live_runs
from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.screens import top_screen
from tauglich.tui.display.marks import ACCENT, ALARM, joined

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_TICK_SECONDS = 0.3
_POLL_SECONDS = 0.5
_HURRIED_POLLS = (0.05, 0.1, 0.2, 0.35)
_QUIET_SECONDS = 10  # The same complaint is not repeated while its toast still shows.


class _Changes(NamedTuple):
    live: list[str]
    notices: list[NoticeRow]
    warnings: list[str]


class Poller:
    def __init__(self, node: DashboardNode) -> None:
        self._node = node
        self._dashboard = node.dashboard
        self._forced = False
        self._checked_definitions = False
        self._known_notices: set[NoticeRow] | None = None
        self._warned: set[str] = set()
        self._told_at: dict[str, float] = {}
        self._deviations = 0

    def begin(self) -> None:
        self.poll(force=True)
        self._node.set_interval(_POLL_SECONDS, self.poll)
        self._node.set_interval(_TICK_SECONDS, self._tick)

    def hurry(self) -> None:
        """Look often for a moment. The run's own page reads first, and the definitions last."""
        for seconds in _HURRIED_POLLS:
            self._node.set_timer(seconds, self.poll)
        self._node.set_timer(_POLL_SECONDS, self._dashboard.check_definitions)

    def poll(self, *, force: bool = False) -> None:
        self._forced |= force
        self._node.read(self._look, self._show)

    def _look(self, history: "History") -> _Changes | None:
        forced, self._forced = self._forced, False
        if not history.refresh() and not forced:
            return None
        notices = history.notices(limit=50)
        return _Changes(live_runs(self._dashboard.home), notices, list(history.warnings))

    def _show(self, changes: _Changes | None) -> None:
        if changes is None:
            return
        dashboard = self._dashboard
        dashboard.activity.live = changes.live
        dashboard.activity.update()
        self._announce(changes)
        self._let_go_of_removed_run()
        top_screen(self._node.app).reload()
        if not self._checked_definitions:
            self._checked_definitions = True
            self._node.set_timer(_POLL_SECONDS, dashboard.check_definitions)

    def _let_go_of_removed_run(self) -> None:
        dashboard = self._dashboard
        try:
            if dashboard.watched_run:
                refuse_if_removed(run_folder(dashboard.home, dashboard.watched_run))
        except RemovedError as error:
            dashboard.watched_run = None
            dashboard.tell(str(error), "History", "warning")

    def _tick(self) -> None:
        app = self._node.app
        if app.is_running and app.screen_stack:
            self._dashboard.activity.update()
            top_screen(app).update_live()

    def _announce(self, changes: _Changes) -> None:
        for warning in [text for text in changes.warnings if text not in self._warned][:3]:
            self._dashboard.tell(warning, "History", "warning")
        self._warned.update(changes.warnings)
        known, self._known_notices = self._known_notices, set(changes.notices)
        watched = {self._dashboard.watched_run, *changes.live}
        fresh = [
            notice
            for notice in changes.notices
            if (notice.run_id in watched if known is None else notice not in known)
        ]
        deviations = [notice for notice in fresh if notice.level == "deviation"]
        self._deviations += len(deviations)
        if deviations:
            more = f"\nAnd {len(deviations) - 1} more." if len(deviations) > 1 else ""
            self.tell_once(excerpt(deviations[0].text) + more, "warning", "‼ Left its assignment")
        if warnings := [notice for notice in fresh if notice.level == "warning"]:
            self.tell_once(excerpt(warnings[0].text, 200), "warning", "Warning")

    def tell_once(self, message: str, severity: SeverityLevel, title: str = "") -> None:
        """A toast, unless its like is still there: a stream of them would bury the screen."""
        now = time.monotonic()
        self._told_at = {key: at for key, at in self._told_at.items() if now - at < _QUIET_SECONDS}
        if (title or message) not in self._told_at:
            self._told_at[title or message] = now
            self._dashboard.tell(message, title, severity)

    def note(self, *, starting: bool) -> Text:
        """For the top bar: the live runs, and the deviations since the dashboard opened."""
        activity = self._dashboard.activity
        statuses = activity.statuses.values()
        done, total = sum(s.done for s in statuses), sum(s.total for s in statuses)
        runs = f"{len(activity.live)} runs " if len(activity.live) > 1 else ""
        on_run = top_screen(self._node.app).about()[0] == "Run" and not runs
        elsewhere = not on_run or self._dashboard.watched_run not in activity.live
        return joined(
            Text("starting…", ACCENT) if starting else "",
            Text(f"‼ {self._deviations} deviated", ALARM) if self._deviations else "",
            Text(f"▸ {runs}{done:,}/{total:,}", ACCENT) if statuses and elsewhere else "",
            between="  ",
        )
