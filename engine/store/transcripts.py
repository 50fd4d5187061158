"""Reads what the index leaves out of an attempt: its transcript, and its long calls."""

import contextlib
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec

from tauglich.engine.records import Attempt, Entry, Transcript
from tauglich.engine.store import layout
from tauglich.engine.store.long_calls import IN_JOURNAL, restored

Line = TypeVar("Line", Attempt, Transcript)
Warn = Callable[[str], object]

_ATTEMPT_ID = re.compile(rb'"attempt_id": ?"([^"]+)"')
_BLOCK = 1 << 20


def read_transcript(folder: Path, attempt: Attempt, warn: Warn = str) -> list[Entry]:
    """The attempt's transcript, or nothing if it has none that can be read."""
    if attempt.transcript_at is None:
        return []
    file = folder / layout.TRANSCRIPTS
    if found := _find(file, Transcript, attempt.attempt_id, attempt.transcript_at):
        return found.entries
    warn(damage_warning(file))
    return []


def damage_warning(file: Path) -> str:
    return f"{file}: a transcript is left out, because it is damaged."


def read_whole(folder: Path, attempt: Attempt, warn: Warn = str) -> tuple[Attempt, list[Entry]]:
    """An attempt from a journal or the index with its long calls whole, and its transcript."""
    if any(call.whole_in == IN_JOURNAL for call in attempt.calls):
        attempt = _find(folder / layout.JOURNAL, Attempt, attempt.attempt_id, None) or attempt
    transcript = read_transcript(folder, attempt, warn)
    return restored(attempt, transcript), transcript


def _find(file: Path, kind: type[Line], attempt_id: str, offset: int | None) -> Line | None:
    """Damage to an earlier line may have moved this one from its offset."""

    def line_at(offset: int | None) -> Line | None:
        if offset is not None:
            with contextlib.suppress(ValueError, RecursionError), file.open("rb", _BLOCK) as lines:
                lines.seek(offset)
                found = msgspec.json.decode(lines.readline(), type=kind)
                return found if found.attempt_id == attempt_id else None
        return None

    try:
        status = file.stat()
        version = status.st_size, status.st_mtime_ns
        return line_at(offset) or line_at(_offsets(file, version).get(attempt_id.encode()))
    except OSError:
        return None


@lru_cache(maxsize=64)
def _offsets(file: Path, version: tuple[int, int]) -> dict[bytes, int]:
    """Where the first line about each attempt starts."""
    offsets: dict[bytes, int] = {}
    with file.open("rb", _BLOCK) as lines:
        offset = 0
        for line in lines:
            if found := _ATTEMPT_ID.search(line, 0, 200):
                offsets.setdefault(found[1], offset)
            offset += len(line)
    return offsets
