"""Following a run to its end, in the dashboard or line by line."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.engine.store.layout import CALIBRATION, is_running, run_folder
from tauglich.tui.cli.following import Follower
from tauglich.tui.cli.options import Manner
from tauglich.tui.cli.output import ExitCode, note, on_terminal

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


@cache
def local_history(home: Path) -> "History":
    """One for the whole command, so that the summary finds DuckDB started and the runs read."""
    from tauglich.engine.store.history import History

    return History(home, shipped=None)


def load_ahead() -> None:
    """Import what `watch` needs. While a worker is starting, that costs no time."""
    import tauglich.tui.cli.summary  # noqa: F401


def watch(
    run_id: str, manner: Manner, offset: int, *, own: bool, judges: Collection[str] = ()
) -> ExitCode:
    """Only the command that started a run (`own`) stops it on Ctrl+C.

    With `judges`, the exit code speaks of those judges alone.
    """
    if run_id.startswith(CALIBRATION):
        from tauglich.tui.cli.calibration_report import watch_calibration

        return watch_calibration(run_id, offset, own, manner.as_json)
    from tauglich.tui.cli.summary import summarise

    interrupted = False
    with local_history(paths.home()) as history:
        if on_terminal() and not (manner.plain or manner.as_json):
            from tauglich.tui.dashboard.launch import run_dashboard

            run_dashboard(run_id)
        else:
            follower = Follower(paths.home(), run_id, offset, quiet=manner.as_json)
            with follower.stopping_on_signals(own):
                history.connect()  # Now, while the worker is busy anyway.
                follower.follow()
            interrupted = follower.interrupted
        code = summarise(history, run_id, manner.as_json, judges)
    return ExitCode.INTERRUPTED if interrupted else code


def open_dashboard() -> None:
    if not on_terminal():
        raise InputError(
            "The dashboard needs a terminal. Try `tauglich matrix`, or see `tauglich --help`."
        )
    from tauglich.tui.dashboard.launch import run_dashboard

    watched = run_dashboard()
    if watched is not None and is_running(run_folder(paths.home(), watched)):
        note(f"The run goes on. Watch it again with: tauglich attach {watched}")
