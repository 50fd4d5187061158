"""People's grades of answers, kept in a file beside their run's journal.

The journal has one writer, and two copies of it must not differ. This file may grow while the run
is live, and on several machines at once: it is a set of lines, and copies merge by union.
"""

import contextlib
import fcntl
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from tauglich.engine.errors import StorageError
from tauglich.engine.records import FORMAT_VERSION, RedFlag
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.appending import LineFile, whole_lines

Score = Annotated[int, Meta(ge=1, le=5)]
Number = Annotated[int, Meta(ge=1, lt=2**31)]


class JudgeGrade(Struct, kw_only=True, frozen=True):
    judge: str
    score: Score | None
    dimensions: dict[str, Score | None]
    red_flags: list[RedFlag]


class Overruling(Struct, kw_only=True, frozen=True):
    """All that a person has said about one answer so far. It holds under every judge."""

    overruling_id: str
    run_id: str
    attempt_id: str
    number: Number  # One more than the answer's last, so that no clock decides which counts.
    at: float
    author: str
    why: str
    undone: bool = False  # The answer is left to its judges again.
    score: Score | None = None
    dimensions: dict[str, Score] = {}
    cleared: list[Number] = []
    raised: list[RedFlag] = []
    # It has a score and the K.-o. dimension, so it also counts where a judge gave no grade.
    stands_alone: bool = False
    judged: list[JudgeGrade] = []  # What the judges had said.
    flags: list[RedFlag] = []  # Those that it raised or left standing.


class GradedAnswer(Struct, kw_only=True, frozen=True):
    """What a calibration needs to put the graded answer to another judge."""

    pack: str
    case_id: str
    variant: str
    case_fingerprint: str
    prompt: str | None  # These two are None without a transcript.
    system_prompt: str | None
    answer: str
    cut: bool


class StoredOverruling(Overruling, kw_only=True, frozen=True):
    v: int = FORMAT_VERSION
    question: GradedAnswer | None = None


class Overrulings(NamedTuple):
    found: list[StoredOverruling]  # As `parts/overrulings.sql` orders them: the last one counts.
    problem: str | None

    def in_force(self) -> dict[str, StoredOverruling]:
        latest = {each.attempt_id: each for each in self.found}
        return {attempt_id: each for attempt_id, each in latest.items() if not each.undone}


def read_overrulings(folder: Path) -> Overrulings:
    file, found, problem = folder / layout.OVERRULINGS, {}, None
    try:
        for number, line in enumerate(whole_lines(file), 1):
            if (one := _decoded(line)) and one.run_id == folder.name:
                found[one.overruling_id] = one
            else:
                problem = f"{file}:{number} is left out: it is damaged, or from a newer tauglich."
    except OSError as error:
        problem = f"Cannot read {file}, so its grades are left out: {error.strerror}."
    return Overrulings(sorted(found.values(), key=_order), problem)


def _order(one: Overruling) -> tuple[int, float, str]:
    return one.number, one.at, one.overruling_id


def _decoded(line: bytes) -> StoredOverruling | None:
    try:
        one = msgspec.json.decode(line, type=StoredOverruling)
    except (ValueError, RecursionError):
        return None
    return one if one.v <= FORMAT_VERSION else None


def add_overruling(
    folder: Path,
    attempt_id: str,
    after: Callable[[StoredOverruling | None], StoredOverruling],
    secrets: Secrets,
) -> StoredOverruling:
    """`after` makes it from the answer's last one, which nobody can change meanwhile."""
    try:
        with layout.changing(folder), _writing(folder) as file:
            own = [one for one in read_overrulings(folder).found if one.attempt_id == attempt_id]
            line = secrets.encode(after(own[-1] if own else None))
            file.append(line + b"\n")
    except OSError as error:
        raise StorageError(f"Cannot store the grade in {folder}: {error.strerror}.") from error
    return msgspec.json.decode(line, type=StoredOverruling)


def has_more_overrulings(theirs: Path, ours: Path) -> bool:
    return bool(_lacking(theirs, ours))


def merge_overrulings(theirs: Path, ours: Path) -> None:
    if has_more_overrulings(theirs, ours):
        with _writing(ours) as file:
            file.append(b"".join(_lacking(theirs, ours)))


def _lacking(theirs: Path, ours: Path) -> Iterable[bytes]:
    known = set(whole_lines(ours / layout.OVERRULINGS))
    return [line for line in whole_lines(theirs / layout.OVERRULINGS) if line not in known]


@contextlib.contextmanager
def _writing(folder: Path) -> Iterator[LineFile]:
    path = folder / layout.OVERRULINGS
    with layout.locked(path, fcntl.LOCK_EX):
        with contextlib.closing(LineFile(path)) as file:
            yield file
        layout.sync_folder(folder)
        layout.announce_change(folder)
