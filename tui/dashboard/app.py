"""The app: its keys, its connection to the history, and the interface that views use."""

import asyncio
import os
import signal
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen, Screen
from textual.theme import ThemeProvider

from tauglich.engine.errors import suggest
from tauglich.engine.store.layout import is_running, run_folder
from tauglich.engine.text import counted, excerpt, printable
from tauglich.tui.dashboard import external_editor
from tauglich.tui.dashboard.activity import Activity
from tauglich.tui.dashboard.dialogs import Choice, Prompt, Question, close_prompt
from tauglich.tui.dashboard.driver import SshDriver
from tauglich.tui.dashboard.help import Help, palette_commands
from tauglich.tui.dashboard.history_source import HistorySource
from tauglich.tui.dashboard.interface import DashboardInterface
from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.palette import Palette
from tauglich.tui.dashboard.poller import Poller
from tauglich.tui.dashboard.run_control import RunControl
from tauglich.tui.dashboard.screens import WIDE_COLUMNS, HomeScreen, top_screen
from tauglich.tui.dashboard.settings import apply_settings, read_config, unknown_keys
from tauglich.tui.dashboard.typeahead import Typeahead
from tauglich.tui.dashboard.view_list import VIEWS

if TYPE_CHECKING:
    from tauglich.engine.config.settings import Config
    from tauglich.engine.store.history import History

_LONGEST_TOAST = 600
_SECONDS_BEFORE_SPARE = 0.5  # The first frame and its rows come first.


class Dashboard(DashboardNode, App[None]):
    TITLE = "tauglich"
    CSS_PATH = "dashboard.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE_COLUMNS, "-wide")]
    BINDINGS = [
        Binding("n", "new_run", "New run", id="new_run"),
        Binding("ctrl+t", "try", "Try a task", show=False, id="try"),
        Binding("z", "zoom", "Zoom", id="zoom", tooltip="Enlarge the pane, or shrink it again"),
        Binding("tab", "focus_next", "Next pane", show=False, id="next_pane"),
        *(
            Binding(str(digit), f"view({view.name!r})", view.name, show=False, id=f"view.{digit}")
            for digit, view in enumerate(VIEWS, start=1)
        ),
        Binding("left_square_bracket", "turn(-1)", "Previous view", show=False, id="previous_view"),
        Binding("right_square_bracket", "turn(1)", "Next view", show=False, id="next_view"),
        Binding("colon", "jump", "Go to a view by name", show=False, id="jump"),
        Binding("ctrl+p", "command_palette", "Commands", show=False, id="palette", priority=True),
        Binding("question_mark,f1", "help", "Help", id="help"),
        Binding("q,ctrl+c", "quit", "Quit", id="quit"),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
    ]

    def __init__(self, source: HistorySource, run_id: str | None = None) -> None:
        # Without this, NO_COLOR would turn the terminal's own colours into black on black.
        super().__init__(SshDriver, ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        self.home = source.home
        self.history_thread: Executor = source.thread
        self.watched_run = run_id
        self.activity = Activity(self.home)
        self.run_control = RunControl(self)
        self.poller = Poller(self)
        self.typeahead = Typeahead(self)
        self.base = HomeScreen("Run" if run_id else VIEWS[0].name)
        self._source = source

    @property
    def dashboard(self) -> DashboardInterface:
        return self  # Here the type checker holds the app to the interface.

    @property
    def history(self) -> "History":
        """It blocks, so use it through `read` or `in_thread`."""
        return self._source.history

    @property
    def config(self) -> "Config":
        """The configuration as it is now, or the defaults if it is broken."""
        return read_config()[0]

    def get_default_screen(self) -> Screen[None]:
        return self.base

    def on_load(self) -> None:
        self._complaints_at_start = apply_settings(self)

    def on_mount(self) -> None:
        if not self.is_headless:
            for ending in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(ending, self.exit)
            self.set_timer(_SECONDS_BEFORE_SPARE, self.run_control.spare.start)
        self._warn_of(self._complaints_at_start)
        self.in_thread(unknown_keys, self._warn_of)
        self.poller.begin()

    def on_unmount(self) -> None:
        self.run_control.spare.close()

    def _warn_of(self, complaints: list[str]) -> None:
        for complaint in complaints:
            self.tell(complaint, "Configuration", "warning")

    async def on_event(self, event: events.Event) -> None:
        if not self.typeahead.holds_back(event):
            await super().on_event(event)

    @property
    def escape_to_minimize(self) -> bool:
        """Esc closes a prompt before it shrinks the pane."""
        return not self.screen.query_children(Prompt)

    # Speaking to the user

    def tell(self, message: str, title: str = "", severity: SeverityLevel = "information") -> None:
        if len(message) > _LONGEST_TOAST:
            message = message[:_LONGEST_TOAST] + "…"
        shown = printable("\n".join(message.split("\n")[:8])).expandtabs(4)
        seconds = {"information": 3, "warning": 6, "error": 10}[severity]
        self.notify(shown, title=excerpt(title), severity=severity, timeout=seconds, markup=False)

    def complain(self, message: str) -> None:
        self.poller.tell_once(message, "error")

    def confirm(
        self,
        question: str,
        detail: str | Text = "",
        *,
        then: Callable[[], object],
        yes: str = "Yes",
    ) -> None:
        self.push_screen(Question(question, detail, [Choice("y", yes, then)]))

    def ask(
        self,
        label: str,
        then: Callable[[str], object],
        value: str = "",
        *,
        as_typed: bool = False,
        suggestions: Sequence[str] = (),
    ) -> None:
        close_prompt(self.screen)
        self.screen.mount(Prompt(label, then, value, as_typed, suggestions))

    def copy(self, text: str, what: str = "text") -> None:
        self.copy_to_clipboard(printable(text))
        self.tell(f"Copied {what} ({counted(len(text), 'character')}).")

    def edit(self, file: str | Path, line: int, case_id: str = "") -> None:
        if trouble := external_editor.edit(
            self, external_editor.file_here(str(file)), line, case_id
        ):
            self.complain(trouble)
        self.check_definitions()

    def status_note(self) -> Text:
        return self.poller.note(starting=self.run_control.busy)

    # Going places

    def show_view(self, name: str) -> None:
        names = [view.name for view in VIEWS]
        found = [known for known in names if known.lower().startswith(name.strip().lower())]
        if not found:
            self.tell(f"There is no view {name!r}. {suggest(name, names)}", severity="warning")
            return
        for _ in self.screen_stack[1:]:
            self.pop_screen()
        close_prompt(self.base)
        self.base.go_to(found[0])

    def open_attempt(self, attempt_id: str, among: Sequence[str] = ()) -> None:
        from tauglich.tui.dashboard.trials.attempt_page import AttemptPage

        self.push_screen(AttemptPage(attempt_id, among))

    def open_diff(self, run_id: str) -> None:
        from tauglich.tui.dashboard.diff.page import DiffPage

        self.push_screen(DiffPage(run_id))

    def watch_run(self, run_id: str) -> None:
        self.watched_run = run_id
        self.show_view("Run")

    # Runs

    def refresh_history(self) -> None:
        self.poller.poll(force=True)

    def expect_results(self) -> None:
        """A run has just begun."""
        self.poller.hurry()

    def check_definitions(self) -> None:
        """Find out anew which results are stale."""
        self.in_thread(self._source.mark_stale, lambda _: self.refresh_history())

    def rerun(self, attempt_ids: Sequence[str], variant: str | None = None) -> None:
        from tauglich.tui.dashboard.trials.rerun_page import rerun

        rerun(self, attempt_ids, variant)

    def describe(self, attempt_ids: Sequence[str]) -> None:
        from tauglich.tui.dashboard.authoring.descriptions_page import describe

        describe(self, attempt_ids)

    # Keys

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        yield from palette_commands(top_screen(self))
        yield SystemCommand("Theme", "Choose other colours", self.action_change_theme)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        page = {"new_run": "new-run", "try": "try"}.get(action)
        return page is None or top_screen(self).name != page

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Palette):
            self.push_screen(Palette())

    def search_themes(self) -> None:
        self.push_screen(Palette([ThemeProvider], placeholder="Search for themes…"))

    def action_view(self, name: str) -> None:
        self.show_view(name)

    def action_turn(self, by: int) -> None:
        names = [view.name for view in VIEWS]
        self.show_view(names[(names.index(self.base.view_name) + by) % len(names)])

    def action_jump(self) -> None:
        def go(name: str) -> None:
            if name.strip() in ("q", "quit"):
                self.call_later(self.action_quit)
            elif name.strip():
                self.show_view(name)

        self.ask(":", go, suggestions=[view.name.lower() for view in VIEWS])

    def action_help(self) -> None:
        self.push_screen(Help(top_screen(self)))

    def action_zoom(self) -> None:
        screen = self.screen
        if screen.maximized:
            screen.minimize()
        elif screen.focused:
            screen.maximize(screen.focused, container=False)

    def action_new_run(self) -> None:
        from tauglich.tui.dashboard.new_run.page import NewRunPage

        self.push_screen(NewRunPage())

    def action_try(self) -> None:
        from tauglich.tui.dashboard.authoring.try_page import TryPage

        self.push_screen(TryPage())

    async def action_quit(self) -> None:
        known = {self.watched_run, *self.run_control.started}
        ours = [run for run in known if run and is_running(run_folder(self.home, run))]
        if not ours or (isinstance(self.screen, ModalScreen) and self.screen.name == "quit"):
            self.exit()
            return
        stop = partial(self.run_control.stop, ours, lambda _: self.exit())
        choices = [Choice("q", "Leave running", self.exit), Choice("s", "Stop", stop)]
        question = "A run is" if len(ours) == 1 else f"{len(ours)} runs are"
        detail = "Left running, it goes on without this terminal; `tauglich attach` finds it again."
        self.push_screen(Question(f"{question} still going.", detail, choices, name="quit"))
