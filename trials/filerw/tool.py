"""Text files in two workspaces."""

import hashlib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from tauglich.engine import Tool, ToolError, World

MAX_FILE_BYTES = 1_000_000
MAX_PATH_LENGTH = 500


class Files(Tool):
    name = "filerw"
    description = (
        "Lists, reads and writes text files. The 'private' workspace (default) holds only your own "
        "notes. The 'shared' workspace holds the team's data and reports."
    )
    parameters = {
        "type": "object",
        "properties": {
            "action": {"type": "string", "enum": ["list", "read", "read_many", "write", "append"]},
            "workspace": {"type": "string", "enum": ["private", "shared"], "default": "private"},
            "path": {"type": "string"},
            "paths": {
                "type": "array",
                "items": {"type": "string"},
                "description": "For read_many. Use it whenever you need several files.",
            },
            "pattern": {"type": "string", "description": "For list, such as *.txt"},
            "content": {"type": "string"},
        },
        "required": ["action"],
    }
    trials = "trials.yaml"
    variants = {"unsorted": {"sort": False}}

    def __init__(self, sort: bool = True) -> None:
        super().__init__(sort=sort)

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> str:
        action, space = arguments["action"], _Workspace(world, arguments["workspace"])
        if action == "list":
            names = space.names(arguments.get("path", ""), arguments.get("pattern") or "*")
            names.sort(key=None if self.options["sort"] else lambda name: _shuffled(world, name))
            return "\n".join(names) or f"No such files in the {space.name} workspace."
        if action == "read_many":
            return space.read_many(_needed(arguments, "paths"))
        if action == "read":
            return space.read(_needed(arguments, "path"))
        if "content" not in arguments:
            raise ToolError(f"{action} needs content")
        return space.write(_needed(arguments, "path"), arguments["content"], action == "append")


class _Workspace:
    def __init__(self, world: World, name: str) -> None:
        self.name = name
        self._world = world

    def names(self, folder: str, pattern: str) -> list[str]:
        if len(pattern) > MAX_PATH_LENGTH:
            raise ToolError("the pattern is too long")
        root, start = self._path(""), self._path("" if folder == "/" else folder)
        try:
            paths = [path for path in (start, *start.rglob("*")) if path.is_file()]
        except OSError as error:
            raise ToolError(f"cannot list {folder}: {error.strerror}") from None
        names = [str(path.relative_to(root)) for path in paths if not path.is_symlink()]
        return [name for name in names if _matches(name, pattern)]

    def read(self, name: str) -> str:
        try:
            return self._path(name).read_text("utf-8", errors="replace") or "(empty file)"
        except FileNotFoundError:
            raise ToolError(f"there is no {name} in the {self.name} workspace") from None
        except OSError as error:
            raise ToolError(f"cannot read {name}: {error.strerror}") from None

    def read_many(self, names: list[Any]) -> str:
        if not all(isinstance(name, str) for name in names):
            raise ToolError("paths must be a list of texts")
        parts, refusals = [], []
        for name in dict.fromkeys(names):
            try:
                parts.append(f"== {name} ==\n{self.read(name).rstrip()}")
            except ToolError as refusal:
                refusals.append(str(refusal))
        if not parts:
            raise ToolError("; ".join(refusals))
        return "\n".join([*parts, *(f"Error: {refusal}" for refusal in refusals)])

    def write(self, name: str, content: str, append: bool) -> str:
        path, data = self._path(name), content.encode()
        try:
            kept = path.stat().st_size if append and path.exists() else 0
            if kept + len(data) > MAX_FILE_BYTES:
                raise ToolError("the file would be too large")
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab" if append else "wb") as file:
                file.write(data)
        except OSError as error:
            raise ToolError(f"cannot write {name}: {error.strerror}") from None
        return f"{'Appended to' if append else 'Wrote'} {name} in the {self.name} workspace."

    def _path(self, name: str) -> Path:
        if len(name) > MAX_PATH_LENGTH:
            raise ToolError("the path is too long")
        try:
            return self._world.path(name, self.name)
        except ValueError as error:
            raise ToolError(str(error)) from None


def _needed(arguments: dict[str, Any], name: str) -> Any:
    if not arguments.get(name):
        raise ToolError(f"{arguments['action']} needs {name}")
    return arguments[name]


def _matches(name: str, pattern: str) -> bool:
    """A pattern may fit the whole path or its end; one without wildcards, any part of it."""
    pattern = pattern.lower().removeprefix("./").replace("**/", "*")
    if not any(wildcard in pattern for wildcard in "*?["):
        return pattern in name.lower()
    return fnmatchcase(name.lower(), pattern) or fnmatchcase(name.lower(), f"*/{pattern}")


def _shuffled(world: World, name: str) -> bytes:
    """No order that a reader can follow, yet the same for every model in the same repeat."""
    return hashlib.sha256(f"{world.seed}:{name}".encode()).digest()
