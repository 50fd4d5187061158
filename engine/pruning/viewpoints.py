"""Every place from which the history is looked at. What is old in one may be current in another."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from tauglich.engine.config.load import load_config
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import TauglichError
from tauglich.engine.project.staleness import built_in_trials, mark_stale
from tauglich.engine.store.projects import Viewpoint, is_project, project_of
from tauglich.engine.store.rehearsal import Rehearsal

Answer = TypeVar("Answer")

_OUTSIDE = os.devnull  # No run was started there.


class Viewpoints:
    """Those of these folders, also of ones that are gone, of this one, and of no project at all."""

    def __init__(self, history: Rehearsal, folders: Iterable[str]) -> None:
        self._history = history
        self._built_in = built_in_trials()
        self.configs: dict[str, Config] = {}
        self.unreadable: list[str] = []
        for project in sorted({project_of(folder) for folder in {*folders, "."}} - {""}):
            self.configs[project] = Config()
            try:
                if is_project(project):
                    self.configs[project] = load_config(Path(project))
            except TauglichError:
                self.unreadable.append(project)

    @property
    def places(self) -> list[str]:
        return [*self.configs, _OUTSIDE]

    async def ask(self, place: str, query: Callable[[], Answer]) -> tuple[Answer, Answer]:
        """The answers that the commands get there."""
        plain = self._history.viewpoint = Viewpoint(place)
        await mark_stale(self._history, self.configs.get(place) or Config(), self._built_in)
        answer = query()
        # `scorecard`, and `matrix RUN` in another project, do not compare the projects' files.
        self._history.viewpoint = plain
        return answer, query()
