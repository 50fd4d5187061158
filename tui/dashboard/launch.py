"""The way into the dashboard."""

import gc
import os
import sys

from tauglich.engine import paths
from tauglich.tui.dashboard.activity import live_runs
from tauglich.tui.dashboard.history_source import HistorySource
from tauglich.tui.dashboard.terminal_output import drawing_on_stdout

_ALLOCATIONS_PER_COLLECTION = 20_000


def run_dashboard(run_id: str | None = None) -> str | None:
    """Open on that run, else on a live one, else on the matrix. Returns the run last watched."""
    # Textual reads this on import, and would wait 100 ms to tell Esc from a key sequence.
    os.environ.setdefault("ESCDELAY", "10")
    # Nothing is drawn without a change, so this only shortens a key's wait for its frame.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    # Keys, frames and the history each have a thread, and would wait 5 ms for every turn.
    sys.setswitchinterval(0.001)
    # Start-up makes much that stays. Looking through it for garbage would delay frames and keys.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    home = paths.home()
    with HistorySource(home, paths.SHIPPED_MEASUREMENTS) as source, drawing_on_stdout():
        # The history opens in its thread while Textual loads.
        from tauglich.tui.dashboard.app import Dashboard

        dashboard = Dashboard(source, run_id or next(iter(live_runs(home)), None))
        gc.freeze()
        dashboard.run()
    return dashboard.watched_run
