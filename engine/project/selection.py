"""From selectors, or from what an earlier run planned, to the cases as they are defined now."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, cached_property
from glob import glob, has_magic
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from tauglich.engine.cases import Case
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError, InputError, Problem, suggest
from tauglich.engine.files.documents import file_kind
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.paths import PACKAGE_ROOT
from tauglich.engine.project.sampling import sample_of
from tauglich.engine.records import (
    AGENT_VARIANT,
    DEFAULT_TAG,
    HARD_TAG,
    PLAIN_VARIANT,
    UNDER,
    CaseInfo,
    Kind,
    is_selected,
    trial_of,
)
from tauglich.engine.store.projects import is_built_in
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.catalog import TrialCatalog
from tauglich.engine.trials.format.loading import Trial

if TYPE_CHECKING:
    from tauglich.engine.config.schema import AgentConfig
    from tauglich.engine.packs.catalog import PackCatalog
    from tauglich.engine.packs.loading import PackFile

# In place of a system prompt's fingerprint, it keeps an agent's results apart from the plain ones.
_NO_PROMPT = fingerprint(["an agent's tools together"])


@dataclass(frozen=True)
class Pick:
    """Some or all cases of one tool or pack."""

    kind: Kind
    suite: str
    file: Path | None = None  # In place of the suite's own files.
    only: tuple[str, ...] | None = None  # A trial's id may carry a condition.
    is_glob: bool = False  # `only` is what a pattern matched, so tags still choose among it.


def complete_id(prefix: str, known: Collection[str], what: str) -> str:
    """The one id that is, or starts with, the prefix."""
    if prefix in known:
        return prefix
    matches = sorted(name for name in known if prefix and name.startswith(prefix))
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{prefix!r} could be {' or '.join(matches)}. Give more of the name.")
    raise InputError(f"There is no {what} {prefix!r}. {suggest(prefix, known)}")


class Library:
    """Every tool and pack that a configuration can reach."""

    def __init__(self, config: Config, folder: Path = Path()) -> None:
        self.config = config
        self._folder = folder  # Where the path in a selector starts.
        self.tools = ToolCatalog(config)
        self.trials = TrialCatalog(self.tools)
        self.packs_used: dict[str, PackFile] = {}
        self._renamed: dict[Problem, None] = {}

    @cached_property
    def packs(self) -> "PackCatalog":
        from tauglich.engine.packs.catalog import PackCatalog

        return PackCatalog(self.config)

    @property
    def warnings(self) -> list[Problem]:
        packs = [problem for pack in self.packs_used.values() for problem in pack.warnings]
        found = [*self.config.warnings, *self.trials.warnings, *self._renamed, *packs]
        return list(dict.fromkeys(found))

    def picks(self, selectors: Sequence[str]) -> list[Pick]:
        """What the selectors name. With none, every tool's trials."""
        if not selectors:
            names = self.tools.in_use()
            return [Pick("trial", name) for name in names if self.trials.files(name)]
        picks, problems = [], []
        suites, ids = cache(self._suites), cache(lambda pick: dict.fromkeys(self.case_ids(pick)))
        for selector in selectors:
            try:
                picks += self._picks(selector, suites, ids)
            except FileError as error:
                problems += error.problems
        if problems:
            raise FileError(dict.fromkeys(problems))
        return picks

    async def select(
        self,
        selectors: Sequence[str],
        variants: Sequence[str] = (),
        agent: str | None = None,
        tags: Sequence[str] = (),
        under: Sequence[str] = (),
        sample: int | None = None,
    ) -> list[Case]:
        """The cases to run. A suite that has none of the `variants` runs as it would without."""
        picks = [self._tagged(pick, tags or [DEFAULT_TAG]) for pick in self.picks(selectors)]
        picks = _joined(picks if sample is None else self._sampled(picks, sample))
        offered = {pick: self._variants(pick) for pick in picks}
        known = {name for names in offered.values() for name in names}
        wanted = [complete_id(name, known, "variant") for name in variants]
        cases: dict[tuple[str, str, str], Case] = {}
        for pick, own in offered.items():
            if agent is not None and self._differs_from_plain(agent, pick):
                chosen = [AGENT_VARIANT + agent]
            else:
                usual = [PLAIN_VARIANT] if pick.kind == "trial" else own
                chosen = [name for name in own if name in wanted] or usual
            for variant in chosen:
                for case in await self.cases(pick, variant):
                    _add_once(cases, case)
        for case in await self.under(under, list(cases.values())):
            _add_once(cases, case)
        return list(cases.values())

    async def under(self, wanted: Sequence[str], cases: Sequence[Case]) -> list[TrialCase]:
        """The plain trials among these, under each of those conditions."""
        if not wanted:
            return []
        from tauglich.engine.project.conditions import condition_names, misfits, under_conditions

        names = condition_names(wanted, self.config)
        trials = [case for case in cases if isinstance(case, TrialCase) and not case.info.condition]
        if problems := list(misfits(wanted, trials, self.config)):
            raise FileError(problems)
        # A condition is fitted to the trial's own tools, so that no other changes its fingerprint.
        return [
            await self._as_deployed(derived, case.info.variant)
            for case in trials
            for derived in await under_conditions(case.beside(()), names, self.config)
        ]

    def tested_tools(self, agent: str) -> list[str]:
        tools = dict.fromkeys(self._agent(AGENT_VARIANT + agent).tools)
        return [tool for tool in tools if any(file.trials for file in self.trials.files(tool))]

    def _differs_from_plain(self, name: str, pick: Pick) -> bool:
        agent = self._agent(AGENT_VARIANT + name)
        has_others = pick.kind == "trial" and bool(set(agent.tools) - {pick.suite})
        return has_others or agent.system_prompt is not None

    async def _as_deployed(self, case: TrialCase, variant: str) -> TrialCase:
        """In an agent's variant, a trial has all the agent's tools on offer."""
        if not variant.startswith(AGENT_VARIANT):
            return case
        tools = dict.fromkeys(self._agent(variant).tools)
        case = case.beside([await self.tools.ready(name) for name in tools])
        if clashes := case.toolbox.clashes:
            names = (f"{each.owner.name}.{each.function.name} as {each.alias}" for each in clashes)
            message = f"Functions of one name are offered under others: {', '.join(names)}."
            place = ("agents", variant.removeprefix(AGENT_VARIANT), "tools")
            self._renamed[self.config.problem(place, message)] = None
        return replace(case, info=in_variant(case, variant))

    def refuse_unknown_tags(self, tags: Sequence[str], selectors: Sequence[str]) -> None:
        picks = [pick for pick in self.picks(selectors) if pick.kind == "trial"] if tags else []
        known = {tag for pick in picks for trial in self._trials(pick) for tag in trial.spec.tags}
        for tag in (tag for tag in tags if tag not in {*known, DEFAULT_TAG, HARD_TAG}):
            raise InputError(f"None of these trials has the tag {tag!r}. {suggest(tag, known)}")

    def _tagged(self, pick: Pick, tags: Sequence[str]) -> Pick:
        """A trial that is named runs whatever its tags."""
        if pick.kind != "trial" or not (pick.only is None or pick.is_glob):
            return pick
        tagged = [trial.id for trial in self._trials(pick) if is_selected(trial.spec.tags, tags)]
        if pick.only is None:
            return replace(pick, only=tuple(tagged))
        kept = set(tagged)
        return replace(pick, only=tuple(name for name in pick.only if trial_of(name) in kept))

    def _sampled(self, picks: Sequence[Pick], size: int) -> list[Pick]:
        ids = [(pick, self.case_ids(pick) if pick.only is None else pick.only) for pick in picks]
        drawn = sample_of(((pick.suite, trial_of(name)) for pick, own in ids for name in own), size)
        return [
            replace(pick, only=kept)
            for pick, own in ids
            if (kept := tuple(name for name in own if (pick.suite, trial_of(name)) in drawn))
        ]

    def _trials(self, pick: Pick) -> list[Trial]:
        files = [self.trials.read(pick.file)] if pick.file else self.trials.files(pick.suite)
        return [trial for file in files for trial in file.trials]

    async def as_now(self, infos: Iterable[CaseInfo]) -> dict[CaseInfo, Case]:
        """Today's definition of each case that an earlier run planned."""
        groups: dict[tuple[Kind, str, str, str], dict[CaseInfo, None]] = {}
        for info in infos:
            groups.setdefault((info.kind, info.suite, info.file, info.variant), {})[info] = None
        found: dict[CaseInfo, Case] = {}
        for (kind, suite, file, variant), members in groups.items():
            ids = tuple(info.case_id for info in members)
            pick = Pick(kind, suite, _own_path(file), ids)
            present = set(self.case_ids(pick))
            plain = map(trial_of, ids) if kind == "trial" else ids
            for gone in (name for name in plain if name not in present):
                raise InputError(f"{suite}:{gone} is no longer in {file}. {suggest(gone, present)}")
            cases = {case.info.case_id: case for case in await self.cases(pick, variant)}
            found |= {info: cases[info.case_id] for info in members}
        return found

    def under_variant(self, infos: Collection[CaseInfo], name: str) -> dict[CaseInfo, CaseInfo]:
        """Each of an earlier run's cases under that variant, if its tool or pack has it."""
        for info in (info for info in infos if info.variant.startswith(AGENT_VARIANT)):
            raise InputError(
                f"That ran as {info.variant}, which is a variant of its own. "
                "To change what an agent reads, put the texts in the tool's own entry."
            )
        picks = {info: Pick(info.kind, info.suite, _own_path(info.file)) for info in infos}
        offered = {pick: self._variants(pick) for pick in set(picks.values())}
        variant = complete_id(name, {each for own in offered.values() for each in own}, "variant")
        return {
            info: msgspec.structs.replace(info, variant=variant)
            for info, pick in picks.items()
            if variant in offered[pick]
        }

    async def cases(self, pick: Pick, variant: str) -> Sequence[Case]:
        system_prompt = self._system_prompt(variant)
        if pick.kind == "trial":
            is_bare = variant.startswith(AGENT_VARIANT) and system_prompt is None
            trials = await self.trials.cases(
                pick.suite,
                file=pick.file,
                only=pick.only and [*map(trial_of, pick.only)],
                variant=PLAIN_VARIANT if is_bare else variant,
                system_prompt=system_prompt,
            )
            trials = [await self._as_deployed(case, variant) for case in trials]
            return await self._as_named(trials, pick.only) if pick.only else trials
        from tauglich.engine.packs.cases import prompt_cases
        from tauglich.engine.packs.schema import PromptVariant

        pack = self._pack(pick)
        own = {entry.id: entry for entry in pack.pack.prompt_variants}
        if system_prompt is not None:
            own[variant] = PromptVariant.model_construct(id=variant, system_prompt=system_prompt)
        if variant not in own:
            raise InputError(f"{pack.path} has no variant {variant!r}. {suggest(variant, own)}")
        return prompt_cases(pack, only=pick.only, variants=[own[variant]])

    async def _as_named(self, trials: Sequence[TrialCase], ids: Sequence[str]) -> list[TrialCase]:
        wanted: dict[str, list[str]] = {}
        for trial_id, _, condition in (name.partition(UNDER) for name in ids):
            wanted.setdefault(trial_id, []).append(condition)
        cases, by_id = [], {case.trial.id: case for case in trials}
        for trial_id, conditions in wanted.items():
            case = by_id[trial_id]
            cases += [case] if "" in conditions else []
            cases += await self.under([*filter(None, conditions)], [case])
        return cases

    def _picks(
        self,
        selector: str,
        suites: Callable[[str], list[Pick]],
        ids: Callable[[Pick], Collection[str]],
    ) -> list[Pick]:
        name, colon, case_id = selector.rpartition(":")
        if not colon or (self._folder / selector).is_file():
            name, case_id = selector, ""
        picks = []
        for pick in suites(name):
            start = trial_of(case_id) if pick.kind == "trial" else case_id
            if not case_id:
                picks.append(pick)
                continue
            if has_magic(start) or self._is_glob(name):
                found = [each for each in ids(pick) if fnmatchcase(each, start)]
            else:
                found = [complete_id(start, ids(pick), f"{pick.kind} in {pick.suite} named")]
            if only := tuple(each + case_id.removeprefix(start) for each in found):
                picks.append(replace(pick, only=only, is_glob=has_magic(start)))
        if not picks:
            raise InputError(f"Nothing matches {selector!r}. See what there is with: tauglich list")
        return picks

    def _is_glob(self, name: str) -> bool:
        return has_magic(name) and not (self._folder / name).is_file()

    def _suites(self, name: str) -> list[Pick]:
        is_path = name.lower().endswith((".yaml", ".yml")) or "/" in name
        if not self._is_glob(name):
            path = (self._folder / Path(name).expanduser()).absolute() if is_path else None
            return [self._pick_file(path) if path else self._pick_suite(name)]
        if is_path:
            found = glob(str(Path(name).expanduser()), root_dir=self._folder, recursive=True)  # noqa: PTH207
            paths = [(self._folder / each).absolute() for each in sorted(found)]
            paths = [path for path in paths if path.suffix.lower() in (".yaml", ".yml")]
            return [self._pick_file(p) for p in paths if file_kind(p) in ("trials", "pack")]
        tools = self.tools.in_use()
        names = [
            each for each in dict.fromkeys([*tools, *self.packs.names()]) if fnmatchcase(each, name)
        ]
        return [self._pick_suite(n) for n in names if n not in tools or self.trials.files(n)]

    def _pick_suite(self, name: str) -> Pick:
        tools = self.tools.names()
        if name not in tools:
            name = complete_id(name, {*tools, *self.packs.names()}, "tool or pack")
        if name not in tools:
            return Pick("prompt", name)
        if not self.trials.files(name):
            raise InputError(f"The tool {name} has no trials. Write one: tauglich init {name}")
        return Pick("trial", name)

    def _pick_file(self, path: Path) -> Pick:
        kind = file_kind(path)
        if kind in ("configuration", "labels"):
            raise InputError(f"{path} holds no trials. Name a tool, a trial file or a pack.")
        if kind == "trials":
            return Pick("trial", self.trials.read(path).tool, path)
        return Pick("prompt", self._pack(Pick("prompt", "", path)).pack.id, path)

    def _pack(self, pick: Pick) -> "PackFile":
        from tauglich.engine.packs.loading import read_pack_file

        for used in self.packs_used.values():
            if used.path == pick.file:
                return used
        pack = read_pack_file(pick.file) if pick.file else self.packs.get(pick.suite)
        first = self.packs_used.setdefault(pack.pack.id, pack)
        if first.path != pack.path:
            raise InputError(
                f"{first.path} and {pack.path} both have the id {pack.pack.id!r}. Rename one."
            )
        return first

    def case_ids(self, pick: Pick) -> list[str]:
        if pick.kind == "prompt":
            return [prompt.id for prompt in self._pack(pick).pack.prompts]
        return [trial.id for trial in self._trials(pick)]

    def _variants(self, pick: Pick) -> list[str]:
        if pick.kind == "prompt":
            return [variant.id for variant in self._pack(pick).pack.prompt_variants]
        known = pick.suite in self.tools.names()
        return [PLAIN_VARIANT, *(self.tools.variants(pick.suite) if known else [])]

    def _system_prompt(self, variant: str) -> str | None:
        return self._agent(variant).system_prompt if variant.startswith(AGENT_VARIANT) else None

    def _agent(self, variant: str) -> "AgentConfig":
        name, agents = variant.removeprefix(AGENT_VARIANT), self.config.agents
        if name not in agents:
            raise InputError(f"There is no agent {name!r}. {suggest(name, agents)}")
        return agents[name]


def in_variant(case: TrialCase, variant: str) -> CaseInfo:
    """For the plain variant or an agent's, which differ in nothing but what the agent brings."""
    system = case.info.system_fingerprint
    if case.system_prompt is None:
        system = "" if variant == PLAIN_VARIANT else _NO_PROMPT
    return msgspec.structs.replace(case.info, variant=variant, system_fingerprint=system)


def _own_path(file: str) -> Path | None:
    """A file that has moved, or that another installation shipped, is looked for by suite."""
    path = Path(file)
    is_ours = path.is_relative_to(PACKAGE_ROOT) or not is_built_in(file)
    return path if is_ours and path.is_absolute() and path.is_file() else None


def _joined(picks: Sequence[Pick]) -> list[Pick]:
    """Neighbours that name trials of one tool become one, since a gate may name thousands."""
    joined = []
    for whole, group in groupby(picks, lambda pick: Pick(pick.kind, pick.suite, pick.file)):
        if whole.kind == "trial":
            only = dict.fromkeys(name for pick in group for name in pick.only or ())
            joined.append(replace(whole, only=tuple(only)))
        else:
            joined += group
    return joined


def _add_once(cases: dict[tuple[str, str, str], Case], case: Case) -> None:
    info = case.info
    first = cases.setdefault((info.suite, info.case_id, info.variant), case).info
    if (first.kind, first.case_fingerprint) != (info.kind, info.case_fingerprint):
        message = f"{info.name} is also in {first.file}:{first.line}. Rename one."
        raise FileError([Problem(info.file, info.line, message)])
