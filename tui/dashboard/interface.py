"""All that a view, a page or a widget may ask of the app. None of them imports the app itself."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from rich.text import Text
from textual.notifications import SeverityLevel

from tauglich.tui.dashboard.activity import Activity

if TYPE_CHECKING:
    from tauglich.engine.config.settings import Config
    from tauglich.engine.records import Attempt
    from tauglich.engine.runs.orders import Accepted, AnyOrder
    from tauglich.engine.store.history import History

Answer = TypeVar("Answer")
Started = Callable[[str], object]  # Gets the run's id, once a worker has taken the order.


class RunActions(Protocol):
    """Whatever may cost money asks the user first."""

    def start(self, order: "AnyOrder", then: Started, *, always_ask: bool = False) -> None: ...

    def rerun(
        self, attempts: Sequence["Attempt"], then: Started, variant: str | None = None
    ) -> None: ...

    def submit(self, order: "AnyOrder") -> "Accepted": ...

    def wait_for(self, ask: Callable[[], Answer], then: Callable[[Answer], object]) -> None: ...

    def resume(self, run_id: str) -> None: ...

    def ask_to_stop(self, run_id: str) -> None: ...


class DashboardInterface(Protocol):
    home: Path
    activity: Activity
    history_thread: Executor
    watched_run: str | None

    @property
    def config(self) -> "Config": ...

    @property
    def history(self) -> "History": ...

    @property
    def run_control(self) -> RunActions: ...

    def refresh_history(self) -> None: ...

    def expect_results(self) -> None: ...

    def check_definitions(self) -> None: ...

    # Speaking to the user

    def tell(
        self, message: str, title: str = "", severity: SeverityLevel = "information"
    ) -> None: ...

    def complain(self, message: str) -> None: ...

    def confirm(
        self, question: str, detail: str | Text = "", *, then: Callable[[], object], yes: str = ...
    ) -> None: ...

    def ask(
        self,
        label: str,
        then: Callable[[str], object],
        value: str = "",
        *,
        as_typed: bool = False,
        suggestions: Sequence[str] = (),
    ) -> None: ...

    def copy(self, text: str, what: str = ...) -> None: ...

    def status_note(self) -> Text: ...

    # Going places

    def show_view(self, name: str) -> None: ...

    def watch_run(self, run_id: str) -> None: ...

    def open_attempt(self, attempt_id: str, among: Sequence[str] = ()) -> None: ...

    def rerun(self, attempt_ids: Sequence[str], variant: str | None = None) -> None: ...

    def describe(self, attempt_ids: Sequence[str]) -> None: ...

    def open_diff(self, run_id: str) -> None: ...

    def edit(self, file: str | Path, line: int, case_id: str = "") -> None: ...
