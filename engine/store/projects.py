"""Which results a project sees. One history serves many, and a tool's name is not unique.

A run records only its folder. A project that was moved or cloned is known by its definitions.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tauglich.engine import paths
from tauglich.engine.config.settings import CONFIG_NAME
from tauglich.engine.records import PLAIN_VARIANT, trial_of


def is_project(folder: Path | str) -> bool:
    return os.path.isfile(f"{folder}/{CONFIG_NAME}")  # noqa: PTH113 (bears any name)


def project_of(folder: str) -> str:
    """The nearest folder with a configuration, or else this one. Empty is unknown."""
    try:
        start = Path(folder).resolve()
    except (OSError, ValueError, RuntimeError):
        return ""
    return folder and str(next(filter(is_project, [start, *start.parents]), start))


def is_built_in(file: str) -> bool:
    """Whether the file ships with tauglich, in this installation or in any other."""
    return built_in_file(file) is not None


def built_in_file(file: str) -> str | None:
    """Where this installation has it, if it ships with tauglich."""
    _, found, inside = file.rpartition("/tauglich/")
    shipped = f"{paths.PACKAGE_ROOT}/{inside}"
    ships = bool(found) and inside.startswith(("trials/", "packs/")) and _exists(shipped)
    return shipped if ships else None


def is_in_place(file: str) -> bool:
    """Whether a project on this machine still has the file. An installed one is no project's."""
    return "/site-packages/" not in file and _exists(file)


def _exists(file: str) -> bool:
    return os.path.isfile(file)  # noqa: PTH113 (bears any name)


class Viewpoint(NamedTuple):
    """The project that reads the history, with what is known of its files."""

    project: str
    tools: frozenset[str] = frozenset()  # Those that its configuration defines or adjusts.
    cases: frozenset[tuple[str, str, str]] = frozenset()  # Suite, id and fingerprint.
    twins: frozenset[tuple[str, str]] = frozenset()  # A project, and a tool that it has alike.

    def is_own(self, folder: str) -> bool:
        return project_of(folder) in ("", self.project)


class Version(NamedTuple):
    """A case that a model has met in one folder, under one fingerprint."""

    origin: int
    case_key: int
    pool_key: int
    folder: str
    file: str
    model: str
    suite: str
    variant: str
    case_id: str
    model_fingerprint: str
    case_fingerprint: str
    tool_fingerprint: str
    system_fingerprint: str | None
    first_rank: int
    rank: int

    @property
    def cell(self) -> tuple[str, str, str]:
        return self.model, self.suite, self.variant

    @property
    def case(self) -> tuple[str, str, str]:
        return self.suite, trial_of(self.case_id), trial_of(self.case_fingerprint)


def hidden_from(viewpoint: Viewpoint, versions: Sequence[Version]) -> set[Version]:
    """Those that other projects measured, and that would mislead in this one."""
    project, built_in, in_place = cache(project_of), cache(is_built_in), cache(is_in_place)
    ours = _grouped(versions, lambda v: project(v.folder) in ("", viewpoint.project))
    own, foreign = ours[True], ours[False]
    claimed = viewpoint.tools | {suite for suite, _, _ in viewpoint.cases}
    claimed |= {v.suite for v in own if not built_in(v.file)}
    own_suites = _grouped(own, lambda v: v.suite)
    own_cells = {v.cell for v in own}
    in_project = is_project(viewpoint.project)

    common, related, stray = [], [], []
    for v in foreign:
        if built_in(v.file) and v.suite not in viewpoint.tools:
            common.append(v)
        elif v.suite in claimed:
            related.append(v)
        elif not (in_project and (in_place(v.file) or v.cell in own_cells)):
            stray.append(v)  # Imported, or seen from outside any project.

    shown = set(_agreeing(stray, [], lambda v: v.cell, lambda v: project(v.folder)))
    shown.update(_of_same_names(common, own))
    for group in _grouped(related, lambda v: (project(v.folder), v.suite)).values():
        suite = group[0].suite
        is_twin = (project(group[0].folder), suite) in viewpoint.twins
        if any(in_place(v.file) and not built_in(v.file) for v in group):
            shown.update(_of_clone(group, own_suites[suite], viewpoint, is_twin))
        elif _is_former_self(group, own_suites[suite], viewpoint):
            shown.update(group)
    return set(foreign) - shown


def _of_same_names(common: Sequence[Version], own: Sequence[Version]) -> Iterator[Version]:
    """Each project gives its own meaning to the names of its models and agents."""
    names = {v.model for v in own}
    models = {(v.model, v.model_fingerprint) for v in own}
    alike = [v for v in common if v.model not in names or (v.model, v.model_fingerprint) in models]
    yield from (v for v in alike if v.variant == PLAIN_VARIANT)
    variants = [v for v in alike if v.variant != PLAIN_VARIANT]
    yield from _agreeing(variants, own, lambda v: v.cell, lambda v: v.system_fingerprint)


def _of_clone(
    group: Sequence[Version], own: Sequence[Version], viewpoint: Viewpoint, is_twin: bool
) -> Iterator[Version]:
    """The other project lives on, so only what both define alike counts here."""
    cases = viewpoint.cases | {v.case for v in own}
    tools = {"", *(v.tool_fingerprint for v in own)}
    return (v for v in group if v.case in cases and (is_twin or v.tool_fingerprint in tools))


def _is_former_self(group: Sequence[Version], own: Sequence[Version], viewpoint: Viewpoint) -> bool:
    """Whether results whose files are gone are this project's, from before a move or an import."""
    same_tool = {(v.case_id, v.tool_fingerprint) for v in own if v.tool_fingerprint}
    if any((v.case_id, v.tool_fingerprint) in same_tool for v in group):
        return True
    # With another tool, at a time when this project had its own, it was a project apart.
    if same_tool and max(v.rank for v in group) > min(v.first_rank for v in own):
        return False
    cases = viewpoint.cases | {v.case for v in own}
    return any(v.case in cases for v in group)


def _agreeing(
    versions: Sequence[Version],
    own: Sequence[Version],
    place: Callable[[Version], Hashable],
    trait: Callable[[Version], Hashable],
) -> Iterator[Version]:
    """Those with the trait of the latest own version in their place, or else of the latest."""
    in_order = [v for some in (versions, own) for v in sorted(some, key=lambda v: v.rank)]
    leading = {place(v): trait(v) for v in in_order}
    return (v for v in versions if trait(v) == leading[place(v)])


def _grouped(
    versions: Iterable[Version], key: Callable[[Version], Hashable]
) -> defaultdict[Hashable, list[Version]]:
    groups = defaultdict(list)
    for version in versions:
        groups[key(version)].append(version)
    return groups
