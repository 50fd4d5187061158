"""What there is to run, for lists, pickers and completion. It starts no tool."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.project.selection import Library
from tauglich.engine.records import PLAIN_VARIANT, is_selected


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    file: str
    line: int
    tags: list[str] = field(default_factory=list)
    table: str = ""  # The file of which it is a row.


@dataclass(frozen=True)
class Suite:
    kind: Literal["tool", "pack"]
    name: str
    title: str = ""
    variants: list[str] = field(default_factory=list)
    cases: list[Listed] = field(default_factory=list)
    problem: str | None = None  # Why it cannot be loaded. The others are listed all the same.

    @property
    def hard(self) -> int:
        """How many of its trials run only on request."""
        return sum(not is_selected(case.tags) for case in self.cases)


@dataclass(frozen=True)
class Inventory:
    suites: list[Suite]
    models: list[str]  # Those named in the configuration.


def inventory(config: Config) -> Inventory:
    library = Library(config)
    with closing(library.tools.host) as host:
        host.silence()  # What a module prints would garble the screen.
        tools = [_tool(library, name) for name in library.tools.in_use()]
    packs = [_pack(library, name) for name in library.packs.names()]
    return Inventory([*tools, *packs], list(config.models))


def _tool(library: Library, name: str) -> Suite:
    try:
        files = library.trials.files(name)
        variants = [PLAIN_VARIANT, *library.tools.variants(name)]
    except InputError as error:
        return Suite("tool", name, problem=str(error))
    trials = [
        Listed(trial.id, trial.trap, path, trial.line, trial.spec.tags, trial.spec.cases)
        for file in files
        for path in [str(file.path)]
        for trial in file.trials
    ]
    return Suite("tool", name, variants=variants, cases=trials)


def _pack(library: Library, name: str) -> Suite:
    try:
        file = library.packs.get(name)
    except InputError as error:
        return Suite("pack", name, problem=str(error))
    prompts = [
        Listed(prompt.id, prompt.title, str(file.path), file.lines[prompt.id])
        for prompt in file.pack.prompts
    ]
    variants = [variant.id for variant in file.pack.prompt_variants]
    return Suite("pack", name, file.pack.title, variants, prompts)
