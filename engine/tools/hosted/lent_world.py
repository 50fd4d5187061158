"""The world as users' code sees it. Only `state` is its own, and tauglich is asked for the rest."""

import pickle
import threading
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tauglich.engine.tools.database import Database
from tauglich.engine.tools.hosted.messages import COPIED_PARTS, Channel, StandIn, pack_plain
from tauglich.engine.tools.world import World

# Of the process and not of a world, which a tool may pickle for a process pool.
questions: Channel | None = None
_turn = threading.Lock()


def _ask(*question: object) -> Any:
    assert questions is not None
    with _turn:
        questions.send(pack_plain(question))
        answer, error = questions.receive()
    if error is not None:
        raise error
    return answer


class LentWorld(World):
    def __init__(self, visit: int, seed: int) -> None:
        super().__init__(seed)
        self._visit = visit
        self._database = _LentDatabase(visit)
        self._copies: dict[str, bytes] = {}  # Each part as tauglich knows it.
        for part in COPIED_PARTS:
            delattr(self, part)

    def __getattr__(self, name: str) -> Any:
        """A part is fetched on first use, so that a large one costs only those who use it."""
        if name not in COPIED_PARTS:
            raise AttributeError(f"'World' object has no attribute {name!r}")
        part = vars(self).setdefault(name, pickle.loads(_ask(self._visit, name)))
        self._copies.setdefault(name, pack_plain(part))
        return part

    def __getstate__(self) -> object:
        """A copy for a process pool is whole, since it has nobody to ask."""
        return {part: getattr(self, part) for part in COPIED_PARTS} | vars(self)

    def _make_root(self) -> Path:
        folder: Path = _ask(self._visit, "folder")
        return folder.parent

    def take_changes(self, parts: Mapping[str, bytes]) -> None:
        """What a built-in tool has done meanwhile."""
        for name, packed in parts.items():
            setattr(self, name, _updated(getattr(self, name), pickle.loads(packed)))
            self._copies[name] = pack_plain(getattr(self, name))

    def changed_parts(self) -> dict[str, bytes]:
        now = {name: pack_plain(vars(self)[name]) for name in COPIED_PARTS if name in vars(self)}
        changed = {name: packed for name, packed in now.items() if packed != self._copies.get(name)}
        self._copies = now
        return changed

    def expire(self) -> None:
        self._removed = True


class _LentDatabase(Database):
    def __init__(self, visit: int) -> None:
        for method in ("run", "tables", "roll_back", "close"):
            setattr(self, method, partial(_use_database, visit, method))


def _use_database(visit: int, method: str, *positional: object, **named: object) -> Any:
    return _ask(visit, "database", method, positional, named)


def _updated(old: Any, new: Any) -> Any:
    """In place, since a tool may keep a list or a task from one call to the next."""
    if isinstance(old, dict) and isinstance(new, dict):
        items = {key: _updated(old.get(key), value) for key, value in new.items()}
        old.clear()
        for key, value in items.items():
            old[key] = value
        return old
    if isinstance(old, list) and isinstance(new, list):
        by_id = {repr(item["id"]): item for item in old if isinstance(item, dict) and "id" in item}
        for index, item in enumerate(new):
            if isinstance(item, dict) and "id" in item:
                new[index] = _updated(by_id.pop(repr(item["id"]), None), item)
            elif index < len(old):
                new[index] = _updated(old[index], item)
        old[:] = new
        return old
    return old if isinstance(new, StandIn) else new
