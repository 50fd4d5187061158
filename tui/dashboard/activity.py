"""What the workers are doing now, read from their locks and live files."""

from collections.abc import Iterator
from pathlib import Path

from tauglich.engine.runs.live import InFlight, Status, read_status
from tauglich.engine.store.layout import is_running, run_folder, run_ids, starts_in_order


def live_runs(home: Path) -> list[str]:
    """The runs that have a worker, the newest first."""
    running = [run_id for run_id in run_ids(home) if is_running(run_folder(home, run_id))]
    started = [run_id for run_id, _ in reversed(starts_in_order(home, running))]
    return started + sorted(set(running) - set(started))


class Activity:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.live: list[str] = []
        self.statuses: dict[str, Status] = {}

    def update(self) -> None:
        """Cheap enough for the UI's thread: one small file per live run."""
        found = {run_id: read_status(run_folder(self._home, run_id)) for run_id in self.live}
        self.statuses = {run_id: status for run_id, status in found.items() if status}

    def flights(self) -> Iterator[tuple[str, InFlight]]:
        """Each attempt that a model is at work on, with its run."""
        for run_id, status in self.statuses.items():
            yield from ((run_id, flight) for flight in status.in_flight if flight.judge is None)
