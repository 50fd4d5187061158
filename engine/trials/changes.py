"""What each call changed in a world, found by comparing the world before and after it."""

import hashlib
import json
import os
import stat
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tauglich.engine.limits import MAX_DIFF_CHARS, MAX_STORED_CHANGES
from tauglich.engine.records import Change
from tauglich.engine.tools.database import Table
from tauglich.engine.tools.world import WORKSPACES, World, no_folder

Kind = Literal["file", "table", "schema", "task", "page", "data"]

# A file's time stamp is coarse, so one this young may change again without a new stamp.
_SETTLED_NS = 2_000_000_000
_LARGEST_TEXT_BYTES = 1_000_000
_SMALL_BYTES = 4096
_KEPT_BYTES = 20_000_000  # Of all files together. Beyond it, a file is known by its digest.
_LONGEST_COMPARISON = 2_000  # In lines. Matching them up takes quadratic time.
_FOLDER = "(a folder)"
_NO_TABLE = Table("", [], Counter())


@dataclass(frozen=True)
class Difference:
    """One change in full, as checks see it."""

    step: int
    kind: Kind
    name: str
    action: Literal["created", "changed", "removed"]
    removed: Sequence[str]  # Lines, or a table's rows as JSON.
    added: Sequence[str]
    rows: Sequence[Mapping[str, Any]] = ()  # A table's rows that went or came.

    @property
    def is_folder(self) -> bool:
        return [*self.removed, *self.added] == [_FOLDER]


class _File(NamedTuple):
    stamp: tuple[int, ...] | None  # None until it has settled.
    text: str


class ChangeLog:
    def __init__(self, world: World) -> None:
        """What the world holds now is the start."""
        self.differences: list[Difference] = []
        self._world = world
        self._files: dict[str, _File] = {}
        self._texts, self._tables = self._look()
        self.at_start = self._texts

    def compare(self, step: int) -> bool:
        """Note what has changed since the last look, and tell whether anything has."""
        texts, tables = self._look()
        found = [
            difference
            for kind, now in texts.items()
            if now != self._texts[kind]
            for difference in _text_differences(step, kind, self._texts[kind], now)
        ]
        if tables is not self._tables:
            found += _table_differences(step, self._tables, tables)
        self._texts, self._tables = texts, tables
        self.differences += found
        return bool(found)

    def state(self) -> dict[tuple[str, str], str]:
        """All that the world held at the last look, by kind and name."""
        texts = self._texts.items()
        found = {(str(kind), name): text for kind, own in texts for name, text in own.items()}
        for name, table in self._tables.items():
            rows = sorted(map(repr, table.rows.elements()))
            found["table", name] = "\n".join([table.schema, *rows])
        return found

    def stored(self) -> list[Change]:
        return [
            Change(step=d.step, kind=d.kind, name=d.name, action=d.action, diff=_diff(d))
            for d in self.differences[:MAX_STORED_CHANGES]
        ]

    def _look(self) -> tuple[dict[Kind, dict[str, str]], Mapping[str, Table]]:
        world = self._world
        root, database = world.parts_in_use()
        texts: dict[Kind, dict[str, str]] = {
            "file": self._read_files(root) if root else {},
            "task": {str(task.get("id")): task_text(task) for task in world.tasks},
            "page": dict(world.pages),
            "data": {str(key): _as_lines(value) for key, value in world.data.items()},
        }
        return texts, database.tables() if database else {}

    def _read_files(self, root: Path) -> dict[str, str]:
        if not root.is_dir():
            raise no_folder("it was removed during the attempt")
        settled, room, files = time.time_ns() - _SETTLED_NS, _KEPT_BYTES, {}
        for name, path, status in _entries(str(root), ""):
            stamp = status.st_ctime_ns, status.st_size, status.st_ino
            known = self._files.get(name)
            if known is None or known.stamp != stamp:
                was_digest = known is not None and known.text.startswith("(sha256 ")
                keep = known is not None or status.st_size <= room
                text = _content(path, status, keep and not was_digest)
                known = _File(stamp if status.st_ctime_ns < settled else None, text)
            files[name] = known
            room -= len(known.text)
        self._files = files
        return {name: file.text for name, file in files.items() if name not in WORKSPACES}


def _entries(folder: str, prefix: str) -> Iterator[tuple[str, str, os.stat_result]]:
    """A server may be at work meanwhile, or have locked a folder."""
    try:
        with os.scandir(folder) as listing:
            found = [(entry, entry.stat(follow_symlinks=False)) for entry in listing]
    except FileNotFoundError:
        yield from _entries(folder, prefix) if os.path.isdir(folder) else ()  # noqa: PTH112
        return
    except PermissionError:
        return
    for entry, status in found:
        yield prefix + entry.name, entry.path, status
        if stat.S_ISDIR(status.st_mode):
            yield from _entries(entry.path, f"{prefix}{entry.name}/")


def _content(path: str, status: os.stat_result, keep: bool) -> str:
    if stat.S_ISDIR(status.st_mode):
        return _FOLDER
    if stat.S_ISLNK(status.st_mode):
        return f"(a link to {Path(path).readlink()})"
    if not stat.S_ISREG(status.st_mode):
        return "(no regular file)"
    try:
        if keep and status.st_size <= _SMALL_BYTES and (text := _small_text(path)) is not None:
            return text
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (thrice as fast)
            if keep and status.st_size <= _LARGEST_TEXT_BYTES:
                return file.readall().decode(errors="backslashreplace")
            return f"(sha256 {hashlib.file_digest(file, 'sha256').hexdigest()})"
    except (FileNotFoundError, PermissionError):
        return "(unreadable)"


def _small_text(path: str) -> str | None:
    """In one read, which takes half the time of a file object. None if it has grown."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        data = os.read(descriptor, _SMALL_BYTES + 1)
    finally:
        os.close(descriptor)
    return data.decode(errors="backslashreplace") if len(data) <= _SMALL_BYTES else None


def task_text(task: Mapping[str, Any]) -> str:
    fields = {**task, "id": "", "comments": ""}
    lines = [f"{name}: {value}" for name, value in fields.items() if value != ""]
    return "\n".join([*lines, *(f"comment: {text}" for text in task.get("comments", ()))])


def _as_lines(value: object) -> str:
    try:
        return json.dumps(value, indent=0, ensure_ascii=False, default=repr)
    except (TypeError, ValueError):  # A tool may keep anything there.
        return repr(value)


def _text_differences(
    step: int, kind: Kind, before: Mapping[str, str], after: Mapping[str, str]
) -> Iterator[Difference]:
    names = sorted(name for name in {*before, *after} if before.get(name) != after.get(name))
    parents = {name.rpartition("/")[0] for name in names} if kind == "file" else set()
    for name in names:
        old, new = before.get(name), after.get(name)
        # A folder that came or went with its files is no change of its own.
        if not (name in parents and {old, new} == {None, _FOLDER}):
            yield _difference(step, kind, name, old, new)


def _difference(step: int, kind: Kind, name: str, old: str | None, new: str | None) -> Difference:
    action: Any = "created" if old is None else "removed" if new is None else "changed"
    return Difference(step, kind, name, action, *changed_lines(old or "", new or ""))


def changed_lines(old: str, new: str) -> tuple[list[str], list[str]]:
    """Those that went, and those that came."""
    before, after = old.splitlines(), new.splitlines()
    if len(before) + len(after) > _LONGEST_COMPARISON:
        was, now = Counter(before), Counter(after)
        return list((was - now).elements()), list((now - was).elements())
    edits = [op for op in SequenceMatcher(None, before, after).get_opcodes() if op[0] != "equal"]
    return (
        [line for _, start, end, _, _ in edits for line in before[start:end]],
        [line for _, _, _, start, end in edits for line in after[start:end]],
    )


def _table_differences(
    step: int, before: Mapping[str, Table], after: Mapping[str, Table]
) -> Iterator[Difference]:
    for name in sorted({*before, *after}):
        old, new = before.get(name, _NO_TABLE), after.get(name, _NO_TABLE)
        if old.schema != new.schema:
            yield _difference(step, "schema", name, old.schema or None, new.schema or None)
        if old.rows != new.rows:
            went = [
                dict(zip(old.columns, r, strict=True)) for r in (old.rows - new.rows).elements()
            ]
            came = [
                dict(zip(new.columns, r, strict=True)) for r in (new.rows - old.rows).elements()
            ]
            lines = (
                [json.dumps(row, ensure_ascii=False, default=bytes.hex) for row in rows]
                for rows in (went, came)
            )
            yield Difference(step, "table", name, "changed", next(lines), next(lines), went + came)


def _diff(difference: Difference) -> str:
    halves = []
    for sign, lines in (("-", difference.removed), ("+", difference.added)):
        text = "\n".join(sign + line for line in lines[:MAX_DIFF_CHARS])
        if len(text) > MAX_DIFF_CHARS // 2:
            text = f"{text[: MAX_DIFF_CHARS // 2]}…\n{sign}(cut; {len(lines):,} lines in all)"
        halves.append(text)
    return "\n".join(filter(None, halves))
