"""The throwaway state of one attempt. Each part is made when it is first used."""

import os
from collections.abc import Mapping
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from tauglich.engine.blame import MACHINE_FAULT, Broken
from tauglich.engine.tools import world_folders
from tauglich.engine.tools.database import Database

WORKSPACES = ("private", "shared")


class World:
    """Files, a database, tasks and pages. Use it in a `with` block, which removes it afterwards."""

    def __init__(self, seed: int = 0, data: Mapping[str, Any] | None = None) -> None:
        self.seed = seed
        self.data = dict(data or {})  # The trial's `setup.data`, for a tool's own use.
        self.state: dict[Any, Any] = {}  # For whatever a tool keeps during the attempt.
        self.tasks: list[dict[str, Any]] = []  # Each has id, title, body, status and comments.
        self.pages: dict[str, str] = {}  # HTML by URL.
        self.elicitation: list[Any] = []  # The user's answers to an MCP server's questions.
        self._root: Path | None = None
        self._database: Database | None = None
        self._removed = False

    @property
    def folder(self) -> Path:
        """The private workspace, which is `{world}` in a server's command."""
        return self.workspace("private")

    @property
    def database(self) -> Database:
        if self._database is None:
            self._database = Database()
        return self._database

    def parts_in_use(self) -> tuple[Path | None, Database | None]:
        """The folder of the workspaces and the database, without making either."""
        return self._root, self._database

    def workspace(self, name: str) -> Path:
        if name not in WORKSPACES:
            raise ValueError(f"there is no workspace {name!r}")
        if self._removed:  # A tool that hung may wake up after its attempt.
            raise RuntimeError("the attempt is over, and its world is gone")
        if self._root is None:
            self._root = self._make_root()
        return self._root / name

    def _make_root(self) -> Path:
        root = None
        try:
            root = world_folders.make()
            for workspace in WORKSPACES:
                (root / workspace).mkdir()
        except OSError as error:  # A tool would take that for a file that is missing.
            world_folders.remove(root)
            raise no_folder(error.strerror) from None
        return root

    def path(self, name: str, workspace: str = "private") -> Path:
        """Where a file of that name is. Raises `ValueError` for any that leaves the workspace."""
        if not name.replace("\t", " ").isprintable():
            raise ValueError("a path must not hold control characters")
        folder = self.workspace(workspace)
        path = Path(os.path.realpath(folder / name))
        if name.startswith("/") or not path.is_relative_to(folder):
            raise ValueError(f"{name} is outside the workspace; use a relative path")
        return path

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if self._removed:
            return
        self._removed = True
        if self._database is not None:
            self._database.close()
        world_folders.remove(self._root)


def no_folder(why: str | None) -> Broken:
    reason = f"this machine has no temporary folder to work in ({why}). Check TMPDIR."
    return Broken("machine", MACHINE_FAULT, reason)
