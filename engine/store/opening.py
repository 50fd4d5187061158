"""The records that open a run. All its results rest on them, so a journal holds them twice."""

import contextlib
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tauglich.engine.records import AnyRecord, Judgement, PackUsed, Planned, Record, RunStarted

OPENING = (RunStarted, PackUsed, Planned)
NO_PID = 2**31 - 1  # No process has it, while a signal to 0 would reach our own group.

_LARGEST_COPY = 256 << 20


class Copy(Record, kw_only=True, tag="copy"):
    """The opening lines once more. It is unpacked only where a line before it is damaged."""

    lines: bytes

    @classmethod
    def of(cls, run_id: str, lines: bytes) -> "Copy":
        return cls(run_id=run_id, lines=zlib.compress(lines))

    def records(self) -> Iterator[AnyRecord]:
        with contextlib.suppress(zlib.error):
            for line in zlib.decompressobj().decompress(self.lines, _LARGEST_COPY).splitlines():
                if isinstance(record := decode(line), OPENING):
                    yield record


_LINE = msgspec.json.Decoder(AnyRecord | Copy)


def decode(line: bytes) -> AnyRecord | Copy | None:
    try:
        record: AnyRecord | Copy = _LINE.decode(line)
    except (ValueError, RecursionError):
        return None
    return record


def read_start(journal: Path) -> RunStarted | None:
    """How the run first started, or as much of that as the other lines tell."""
    at: float | None = None
    judges: dict[str, None] = {}
    with contextlib.suppress(OSError), journal.open("rb") as lines:
        for record in map(decode, lines):
            if isinstance(record, Copy):
                record = next(record.records(), None)
            if isinstance(record, RunStarted):
                record.at = at or record.at  # Or a resume would make it a later run.
                return record
            at = at or getattr(record, "at", None) or getattr(record, "finished_at", None)
            if isinstance(record, Judgement):
                judges[record.judge] = None
    if at is None:
        return None
    return RunStarted(run_id=journal.parent.name, at=at, pid=NO_PID, label="", judges=[*judges])
