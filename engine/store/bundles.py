"""Moves runs between machines, as a zip file of their journals with a checksum for each."""

import contextlib
import hashlib
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from tauglich.engine.errors import InputError, StorageError
from tauglich.engine.paths import private_folder
from tauglich.engine.records import Transcript
from tauglich.engine.store import layout
from tauglich.engine.store.appending import (
    LineFile,
    replace_durably,
    whole_lines,
    whole_lines_length,
)
from tauglich.engine.store.journal import JournalTail
from tauglich.engine.store.opening import decode
from tauglich.engine.store.overrulings import has_more_overrulings, merge_overrulings
from tauglich.engine.store.transcripts import damage_warning, is_pruned_line, pruned_line
from tauglich.engine.store.whole_files import replacing

_FORMAT = 1
_MANIFEST = "manifest.json"
_FILES = (layout.TRANSCRIPTS, layout.JOURNAL)  # A transcript always lands before its attempt.
_BLOCK = 1 << 20
_LARGEST_MANIFEST = 32 << 20
_LARGEST_BUNDLE = 32 << 30
_LONGEST_LINE = 128 << 20
# What the zip and JSON readers raise over a file that is not what it claims to be.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError)


class _File(Struct):
    size: Annotated[int, Meta(ge=0)]
    sha256: str


class _Run(Struct):
    files: dict[str, _File]
    excluded: bool


class _Manifest(Struct):
    format: int
    # A run's id becomes a folder's name, so it must not be able to name any other place.
    runs: dict[Annotated[str, Meta(pattern=r"\A[0-9A-Za-z][0-9A-Za-z_-]{0,63}\Z")], _Run]


class Imported(NamedTuple):
    added: list[str]
    extended: list[str]
    unchanged: list[str]


def write_bundle(home: Path, run_ids: Iterable[str], path: Path) -> list[str]:
    """Of a live run, the bundle takes what is durable so far. Returns warnings about damage."""
    runs, warnings = {}, []
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as bundle:
        for run in dict.fromkeys(run_ids):
            folder = layout.run_folder(home, run)
            try:
                tail = _checked(folder)
            except ValueError as error:
                warnings.append(f"{run} is not in the bundle: {error}.")
                continue
            runs[run] = _pack(bundle, folder, tail.offset)
            warnings += tail.problems[:1] or _transcript_problems(folder)
        bundle.writestr(_MANIFEST, msgspec.json.encode(_Manifest(_FORMAT, runs)))
    return warnings


def _transcript_problems(folder: Path) -> list[str]:
    file = folder / layout.TRANSCRIPTS
    problems = {}
    for line in whole_lines(file):
        if is_pruned_line(line):
            problems["pruned"] = (
                f"{folder.name} lacks the transcripts that `tauglich prune` removed."
            )
        elif _is_damaged(layout.TRANSCRIPTS, line):
            problems["damaged"] = damage_warning(file)
    return list(problems.values())


def _pack(bundle: zipfile.ZipFile, folder: Path, journal_length: int) -> _Run:
    sizes = {layout.JOURNAL: journal_length}
    sizes[layout.TRANSCRIPTS] = whole_lines_length(folder / layout.TRANSCRIPTS)
    if graded := whole_lines_length(folder / layout.OVERRULINGS):
        sizes[layout.OVERRULINGS] = graded
    files = {}
    for name, size in sizes.items():
        digest = hashlib.sha256()
        with bundle.open(f"{folder.name}/{name}", "w", force_zip64=True) as member:
            for block in _blocks(folder / name, size):
                digest.update(block)
                member.write(block)
        files[name] = _File(size, digest.hexdigest())
    return _Run(files, excluded=(folder / layout.EXCLUDED).exists())


def import_bundle(home: Path, path: Path) -> Imported:
    """Add a bundle's runs to the history. Nothing changes unless all of it is sound."""
    from tauglich.engine.store.removal import finish_removal

    try:
        runs = private_folder(layout.runs_folder(home))
        with TemporaryDirectory(prefix=".import-", dir=runs) as staging:
            staged = _unpack(path, Path(staging))
            with layout.holding_off_changes(home):
                finish_removal(home)  # Or a run that comes back would be taken for one that goes.
                return _merge(home, staged)
    except OSError as error:
        raise StorageError(f"Cannot import into {home}: {error.strerror}.") from error


def _unpack(path: Path, staging: Path) -> list[Path]:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Name one from `tauglich export --bundle`.")
    try:
        with zipfile.ZipFile(path) as bundle:
            manifest = _read_manifest(bundle, room=shutil.disk_usage(staging).free)
            return [_unpack_run(bundle, run, staging / name) for name, run in manifest.runs.items()]
    except (OSError, *_UNREADABLE) as error:
        raise InputError(
            f"Nothing was imported, because {path} is damaged or cannot be unpacked: {error}. "
            "Write it again with `tauglich export --bundle`."
        ) from error


def _read_manifest(bundle: zipfile.ZipFile, room: int) -> _Manifest:
    if any(member.compress_type > zipfile.ZIP_DEFLATED for member in bundle.infolist()):
        raise ValueError("it is compressed in an unknown way")  # Others unpack without bounds.
    with bundle.open(_MANIFEST) as member:
        manifest = msgspec.json.decode(member.read(_LARGEST_MANIFEST), type=_Manifest)
    if manifest.format > _FORMAT:
        raise InputError("A newer tauglich wrote this bundle. Upgrade tauglich to import it.")
    size = sum(file.size for run in manifest.runs.values() for file in run.files.values())
    if size > (limit := min(room, _LARGEST_BUNDLE)):
        raise InputError(
            f"The bundle unpacks to {size >> 20:,} MB, and at most {limit >> 20:,} MB fit. "
            "Free some disk space, or bundle fewer runs."
        )
    return manifest


def _unpack_run(bundle: zipfile.ZipFile, run: _Run, folder: Path) -> Path:
    private_folder(folder)
    for name in (*_FILES, *run.files.keys() & {layout.OVERRULINGS}):
        with bundle.open(f"{folder.name}/{name}") as member:
            _unpack_file(member, run.files[name], folder / name)
    _checked(folder)
    if run.excluded:
        os.close(layout.open_private(folder / layout.EXCLUDED))
    layout.sync_folder(folder)
    return folder


def _unpack_file(member: IO[bytes], expected: _File, path: Path) -> None:
    digest = hashlib.sha256()
    with os.fdopen(layout.open_private(path), "wb") as file:
        while line := member.readline(_LONGEST_LINE):
            if not line.endswith(b"\n") or file.tell() + len(line) > expected.size:
                raise ValueError(f"{member.name} has the wrong length")
            digest.update(line)
            file.write(line)
        if digest.hexdigest() != expected.sha256:
            raise ValueError(f"{member.name} does not match its checksum")
        file.flush()
        os.fsync(file.fileno())


def _checked(folder: Path) -> JournalTail:
    """Reads a journal to its end. Damaged lines travel along, and every reader skips them."""
    tail = JournalTail(folder)
    owners = {record.run_id for record in tail}
    if tail.is_newer:
        raise ValueError("a newer tauglich wrote the run, so upgrade tauglich")
    if folder.name not in owners:
        raise ValueError(f"there is no readable journal of the run {folder.name}")
    return tail


def _merge(home: Path, staged: list[Path]) -> Imported:
    result, longer = Imported([], [], []), set[str]()
    with contextlib.ExitStack() as locks:
        for theirs in staged:
            ours = layout.run_folder(home, theirs.name)
            if not ours.exists():
                result.added.append(theirs.name)
            elif _continues(theirs, ours):
                locks.callback(os.close, layout.take_lock(ours))
                result.extended.append(theirs.name)
                longer.add(theirs.name)
            elif has_more_overrulings(theirs, ours):
                result.extended.append(theirs.name)
            else:
                result.unchanged.append(theirs.name)
        for theirs in staged:
            ours = layout.run_folder(home, theirs.name)
            if theirs.name in result.added:
                theirs.rename(ours)
            elif theirs.name in result.extended:
                if theirs.name in longer and _continues(theirs, ours):
                    _extend(ours, theirs)
                merge_overrulings(theirs, ours)
    layout.sync_folder(layout.runs_folder(home))
    return result


def _continues(theirs: Path, ours: Path) -> bool:
    """Whether their copy of a run is ours and more. Copies that went separate ways are refused."""
    for name in _FILES:
        if _shared_lines(theirs / name, ours / name) is None:
            raise InputError(
                f"Nothing was imported: the run {ours.name} went on differently here and in the "
                f"bundle. Leave it out of the bundle, or move {ours} away first."
            )
    journal = theirs / layout.JOURNAL
    is_longer = _shared_lines(journal, ours / layout.JOURNAL) != whole_lines_length(journal)
    return is_longer or _has_pruned_ones(theirs, ours)


def _has_pruned_ones(theirs: Path, ours: Path) -> bool:
    return any(mine != best for mine, best in _transcripts(theirs, ours))


def _transcripts(theirs: Path, ours: Path) -> Iterator[tuple[bytes, bytes]]:
    """Each of our lines, and what it becomes: theirs, where they have what we have pruned."""
    others = chain(whole_lines(theirs / layout.TRANSCRIPTS), repeat(b""))
    for mine, other in zip(whole_lines(ours / layout.TRANSCRIPTS), others, strict=False):
        is_back = is_pruned_line(mine) and pruned_line(other) == mine
        yield mine, other if is_back and not _is_damaged(layout.TRANSCRIPTS, other) else mine


def _shared_lines(theirs: Path, ours: Path) -> int | None:
    """How many bytes of their file ours has too, or None if the two differ where both are sound."""
    length = 0
    for one, other in zip(whole_lines(theirs), whole_lines(ours), strict=False):
        if one != other and not (_stands_for(one, other, ours) or _stands_for(other, one, ours)):
            return None
        length += len(one)
    return length


def _stands_for(line: bytes, other: bytes, file: Path) -> bool:
    """Whether it may once have been the other line."""
    return (is_pruned_line(line) and line == pruned_line(other)) or _is_damaged(file.name, line)


def _is_damaged(name: str, line: bytes) -> bool:
    if name == layout.JOURNAL:
        return decode(line) is None
    try:
        msgspec.json.decode(line, type=Transcript)
    except (ValueError, RecursionError):
        return True
    return False


def _extend(ours: Path, theirs: Path) -> None:
    if _has_pruned_ones(theirs, ours):
        replace_durably(ours / layout.TRANSCRIPTS, (best for _, best in _transcripts(theirs, ours)))
    for name in _FILES:
        with contextlib.closing(LineFile(ours / name)) as file, (theirs / name).open("rb") as rest:
            rest.seek(_shared_lines(theirs / name, ours / name) or 0)
            while lines := rest.readlines(_BLOCK):
                file.append(b"".join(lines))


def _blocks(path: Path, size: int) -> Iterator[bytes]:
    """The first `size` bytes of a file, which need not exist if that is none."""
    if size:
        with path.open("rb") as file:
            for start in range(0, size, _BLOCK):
                yield file.read(min(_BLOCK, size - start))
