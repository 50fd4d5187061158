"""A run's journal, the one truth about it: written durably, and read while it grows."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from tauglich.engine.errors import StorageError
from tauglich.engine.paths import private_folder
from tauglich.engine.records import FORMAT_VERSION, AnyRecord, Attempt, RunStarted, Transcript
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.appending import LineFile, hold_reserve
from tauglich.engine.store.long_calls import brief, without_copies
from tauglich.engine.store.opening import OPENING, Copy, decode, read_start

if TYPE_CHECKING:
    import asyncio

_CHUNK_BYTES = 1 << 20
_NEWER = "a newer tauglich wrote it. Upgrade tauglich to read it"


class _Write(NamedTuple):
    records: Sequence[AnyRecord]
    transcript: Transcript | None
    landed: "asyncio.Future[None]"


class JournalWriter:
    """The one writer of a run. While it is open, the run counts as running."""

    def __init__(self, folder: Path, secrets: Secrets) -> None:
        self.trouble: str | None = None  # Once set, only results in flight should follow.
        self._folder = folder
        self._secrets = secrets
        self._waiting: list[_Write] = []
        self._committing: asyncio.Task[None] | None = None
        try:
            self._open()
        except OSError as error:
            raise StorageError(self._explain(error)) from error

    def _open(self) -> None:
        folder = self._folder
        private_folder(folder.parent.parent)
        with layout.changing(folder), contextlib.ExitStack() as stack:
            self._lock = layout.take_lock(private_folder(folder))
            stack.callback(os.close, self._lock)
            self._transcripts = LineFile(folder / layout.TRANSCRIPTS)
            stack.callback(self._transcripts.close)
            self._journal = LineFile(folder / layout.JOURNAL)
            stack.callback(self._journal.close)
            layout.publish_synced_length(self._lock, self.offset)
            stack.callback(self._release_reserve)
            hold_reserve(folder / layout.RESERVE)
            layout.sync_folder(folder)
            layout.sync_folder(folder.parent)
            layout.announce_change(folder)
            self._opened = stack.pop_all()

    @property
    def offset(self) -> int:
        """Where the next record will start."""
        return self._journal.length

    async def append(self, *records: AnyRecord, transcript: Transcript | None = None) -> None:
        """Return once the records are durable. Cancelling the wait does not take them back."""
        import asyncio  # Readers import this module too, and need no event loop.

        landed = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(records, transcript, landed))
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_waiting())
        await landed

    async def _commit_waiting(self) -> None:
        import asyncio

        while self._waiting:
            group, self._waiting = self._waiting, []
            try:
                failures = await asyncio.to_thread(self._commit, group)
            except Exception as error:  # Whatever went wrong, nobody may wait for ever.
                failures = [error] * len(group)
            for write, failure in zip(group, failures, strict=True):
                if write.landed.cancelled():
                    continue
                if failure is None:
                    write.landed.set_result(None)
                else:
                    write.landed.set_exception(failure)

    def _commit(self, group: list[_Write]) -> list[Exception | None]:
        try:
            self._write(group)
        except OSError as error:
            self.trouble = self._explain(error)
            self._release_reserve()
            return [self._salvage(write) for write in group]
        return [None] * len(group)

    def _salvage(self, write: _Write) -> StorageError | None:
        """A result was paid for, so it is kept even where its transcript no longer fits."""
        bare = write._replace(transcript=None)
        briefs = [brief(each) if isinstance(each, Attempt) else each for each in write.records]
        for form in (write, bare, bare._replace(records=briefs)):
            with contextlib.suppress(OSError):
                self._write([form])
                return None
        return StorageError(self.trouble)

    def _write(self, group: list[_Write]) -> None:
        transcripts, lines = bytearray(), bytearray()
        for records, transcript, _ in group:
            at, opening = self._transcripts.length + len(transcripts), bytearray()
            if transcript:
                transcripts += self._secrets.encode(transcript) + b"\n"
            for record in records:
                if isinstance(record, Attempt):
                    record.transcript_at = at if transcript else None
                    record = without_copies(record, transcript.entries if transcript else [])
                elif isinstance(record, RunStarted):
                    record.place = self._place(record)
                lines += (line := self._secrets.encode(record) + b"\n")
                if isinstance(record, OPENING):
                    opening += line
            if opening:
                lines += msgspec.json.encode(Copy.of(records[0].run_id, bytes(opening))) + b"\n"
        self._transcripts.append(bytes(transcripts))
        self._journal.append(bytes(lines))
        # The records have landed. At worst, readers see them only when the run ends.
        with contextlib.suppress(OSError):
            layout.publish_synced_length(self._lock, self.offset)

    def _place(self, start: RunStarted) -> float:
        if first := read_start(self._folder / layout.JOURNAL):
            return first.position
        return layout.next_place(self._folder.parent.parent, start.at)

    def _explain(self, error: OSError) -> str:
        return (
            f"the history in {self._folder.parent.parent} cannot be written ({error.strerror}); "
            "free some disk space, or set TAUGLICH_HOME to a folder that you can write"
        )

    def _release_reserve(self) -> None:
        with contextlib.suppress(OSError):
            (self._folder / layout.RESERVE).unlink()

    def close(self) -> None:
        self._opened.close()


class JournalTail:
    """Follows a journal. It sees whole lines only, and of a live run only the durable ones.

    Of a long call it may give only the start, which `transcripts.read_whole` makes whole.
    """

    def __init__(self, folder: Path, offset: int = 0) -> None:
        self.offset = offset
        self.problems: list[str] = []  # One for each line that had to be skipped.
        self.is_newer = False  # Whether one of them is in a format that came after ours.
        self._folder = folder

    def read(self) -> list[AnyRecord]:
        """The records that are new since the last call."""
        return list(self)

    def __iter__(self) -> Iterator[AnyRecord]:
        """Like `read`, with only a small part of the journal in memory at a time."""
        try:
            with (self._folder / layout.JOURNAL).open("rb", buffering=_CHUNK_BYTES) as journal:
                end = os.fstat(journal.fileno()).st_size
                if (synced := layout.synced_length(self._folder)) is not None:
                    end = min(end, synced)
                journal.seek(self.offset)
                since, known_problems = self.offset, len(self.problems)
                for line in journal:
                    if self.offset + len(line) > end or not line.endswith(b"\n"):
                        return
                    record, start = self._decode(line), self.offset
                    self.offset += len(line)
                    if isinstance(record, Copy):
                        if len(self.problems) > known_problems:
                            yield from self._lost(record, since, start)
                        since, known_problems = self.offset, len(self.problems)
                    elif record is not None:
                        yield record
                    elif not (start or self.is_newer):
                        yield from filter(None, [read_start(self._folder / layout.JOURNAL)])
        except FileNotFoundError:
            return
        except OSError as error:
            raise StorageError(f"Cannot read {error.filename}: {error.strerror}.") from error

    def _lost(self, copy: Copy, start: int, end: int) -> Iterator[AnyRecord]:
        """The copy's records that cannot be read in this stretch of the journal."""
        intact = set()
        with (self._folder / layout.JOURNAL).open("rb") as journal:
            journal.seek(start)
            while journal.tell() < end and (line := journal.readline()):
                if isinstance(record := decode(line), OPENING):
                    intact.add(repr(record))
        return (record for record in copy.records() if repr(record) not in intact)

    def _decode(self, line: bytes) -> AnyRecord | Copy | None:
        record = decode(line)
        if record is not None and record.v <= FORMAT_VERSION:
            return record
        is_newer = _version(line) > FORMAT_VERSION
        self.is_newer |= is_newer
        why = _NEWER if is_newer else "it is damaged"
        place = f"{self._folder / layout.JOURNAL}: the line at byte {self.offset:,}"
        self.problems.append(f"{place} is left out, because {why}.")
        return None


class Versioned(msgspec.Struct):
    """The one field that every version of a stored format has."""

    v: int


def _version(line: bytes) -> int:
    try:
        return msgspec.json.decode(line, type=Versioned).v
    except (ValueError, RecursionError):
        return 0
