"""Reads what the index leaves out of an attempt: its transcript, and its long calls.

A pruned transcript leaves a line that says so, which therefore travels with the run.
"""

import contextlib
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from tauglich.engine.records import Attempt, Entry, Transcript
from tauglich.engine.store import layout
from tauglich.engine.store.appending import replace_durably, whole_lines
from tauglich.engine.store.long_calls import IN_JOURNAL, restored

PRUNED = "Its transcript was removed by `tauglich prune`."  # A note on an attempt that was read.


class _Stored(Transcript, kw_only=True):
    pruned: bool = False


Line = TypeVar("Line", Attempt, _Stored)
Warn = Callable[[str], object]

_ATTEMPT_ID = re.compile(rb'"attempt_id": ?"([^"]+)"')
_PRUNED_END = b',"pruned":true}\n'
_BLOCK = 1 << 20


def read_transcript(folder: Path, attempt: Attempt, warn: Warn = str) -> list[Entry]:
    """The attempt's transcript, or nothing if it has none that can be read."""
    return _stored(folder, attempt, warn).entries


def is_pruned(folder: Path, attempt: Attempt) -> bool:
    return _stored(folder, attempt, str).pruned


def _stored(folder: Path, attempt: Attempt, warn: Warn) -> _Stored:
    if attempt.transcript_at is not None:
        file = folder / layout.TRANSCRIPTS
        if found := _find(file, _Stored, attempt.attempt_id, attempt.transcript_at):
            return found
        warn(damage_warning(file))
    return _Stored(attempt_id=attempt.attempt_id, entries=[])


def damage_warning(file: Path) -> str:
    return f"{file}: a transcript is left out, because it is damaged."


def read_whole(folder: Path, attempt: Attempt, warn: Warn = str) -> tuple[Attempt, list[Entry]]:
    """An attempt from a journal or the index with its long calls whole, and its transcript."""
    if any(call.whole_in == IN_JOURNAL for call in attempt.calls):
        attempt = _find(folder / layout.JOURNAL, Attempt, attempt.attempt_id, None) or attempt
    stored = _stored(folder, attempt, warn)
    if stored.pruned:
        attempt = replace(attempt, notes=[*attempt.notes, PRUNED])
    return restored(attempt, stored.entries, stored.pruned), stored.entries


def is_pruned_line(line: bytes) -> bool:
    return line.endswith(_PRUNED_END)


def pruned_line(line: bytes) -> bytes:
    """What a prune leaves of a line. One that is no attempt's transcript stays as it is."""
    if not (found := _ATTEMPT_ID.search(line, 0, 200)):
        return line
    left = _Stored(attempt_id=found[1].decode(errors="replace"), entries=[], pruned=True)
    return msgspec.json.encode(left) + b"\n"


def savings(folder: Path) -> Iterator[int]:
    """For each transcript that the run still has, the bytes that pruning it would free."""
    for line in whole_lines(folder / layout.TRANSCRIPTS):
        if (left := pruned_line(line)) != line:
            yield max(0, len(line) - len(left))


def prune_transcripts(folder: Path) -> None:
    """The caller is `holding_off_changes`, and the run has no worker."""
    file = folder / layout.TRANSCRIPTS
    replace_durably(file, map(pruned_line, whole_lines(file)))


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
