"""The throwaway files through which a worker shows what it is doing right now."""

from pathlib import Path

import msgspec
from msgspec import Struct

from tauglich.engine.records import Entry, Kind

STATUS_FILE = "status.json"
LOG_FILE = "worker.log"


class InFlight(Struct, kw_only=True):
    attempt_id: str
    model: str
    kind: Kind
    suite: str
    case_id: str
    variant: str
    repeat: int
    step: int | None  # Unknown for a program without the relay.
    started_at: float
    waiting: str | None = None  # A rate limit, a download or a loading model.
    judge: str | None = None  # Set while a judge, and no longer the model, is at work on it.


class EndpointStatus(Struct, kw_only=True):
    name: str
    slots: int
    busy: int
    reason: str  # Why it has that many slots.


class Status(Struct, kw_only=True):
    at: float
    done: int  # Attempts and judgements.
    total: int
    seconds_left: float | None
    spent_usd: float | None
    budget_usd: float | None
    stopping: bool = False
    in_flight: list[InFlight] = []
    endpoints: list[EndpointStatus] = []


def live_folder(run_folder: Path) -> Path:
    return run_folder / "live"


def read_status(run_folder: Path) -> Status | None:
    """The worker's last word, or None if it has ended. A worker that died leaves its last one."""
    try:
        return msgspec.json.decode(
            (live_folder(run_folder) / STATUS_FILE).read_bytes(), type=Status
        )
    except (OSError, msgspec.DecodeError):
        return None


def read_live_transcript(run_folder: Path, attempt_id: str) -> list[Entry] | None:
    """An attempt in flight, with its streaming reply last. None once it is in the journal."""
    try:
        return msgspec.json.decode(
            (live_folder(run_folder) / f"{attempt_id}.json").read_bytes(), type=list[Entry]
        )
    except (OSError, msgspec.DecodeError):
        return None
