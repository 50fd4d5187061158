"""Every tool that a configuration can reach, and the cases that its trials make."""

import inspect
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError, InputError, Problem, suggest
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.conversation import Function
from tauglich.engine.records import PLAIN_VARIANT, CaseInfo
from tauglich.engine.tools import user_code
from tauglich.engine.tools.deadlines import describe
from tauglich.engine.tools.readiness import ReadyTool, get_ready
from tauglich.engine.tools.sources import (
    ToolSource,
    Variant,
    built_in_names,
    built_in_trials,
    make_built_in,
)
from tauglich.engine.tools.tool import Tool
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.format.loading import Trial
from tauglich.engine.trials.format.loading import TrialFile as TrialFile
from tauglich.engine.trials.format.loading import load_trials as load_trials
from tauglich.engine.trials.validation import faults


class ToolCatalog:
    """Every method raises `InputError` for what a user must mend."""

    def __init__(self, config: Config, sources: Mapping[str, ToolSource] | None = None) -> None:
        self.warnings: list[Problem] = []
        self._config = config
        self._built_in = built_in_names()
        self._sources = dict.fromkeys(self._built_in, ToolSource()) | dict(sources or {})
        self._tools: dict[tuple[str, str], Tool] = {}
        self._ready: dict[tuple[str, str], ReadyTool] = {}
        self._files: dict[Path, TrialFile] = {}

    def names(self) -> list[str]:
        return sorted(self._sources)

    def variants(self, tool: str) -> list[str]:
        """Beside the plain one."""
        return list(self._variants(tool))

    def trial_files(self, tool: str) -> list[TrialFile]:
        source = self._source(tool)
        own = built_in_trials(tool) if source.make is None else _own_trials(self._tool(tool))
        paths = {path.resolve(): path for path in (*own, *source.trial_files)}
        return [self._file(path, tool) for path in paths.values()]

    def read(self, path: Path) -> TrialFile:
        """A trial file of any tool. Each is loaded only once."""
        if path not in self._files:
            self._files[path] = load_trials(path)
            self.warnings += self._files[path].warnings
        return self._files[path]

    async def functions(self, tool: str, variant: str = PLAIN_VARIANT) -> list[Function]:
        return list((await self._get_ready(tool, variant)).functions)

    async def fingerprint(self, tool: str, variant: str = PLAIN_VARIANT) -> str:
        return (await self._get_ready(tool, variant)).fingerprint

    async def cases(
        self,
        tool: str,
        *,
        file: Path | None = None,
        only: Collection[str] | None = None,
        variant: str = PLAIN_VARIANT,
        system_prompt: str | None = None,
    ) -> list[TrialCase]:
        """With a system prompt, `variant` may be a mere label for it."""
        files = self.trial_files(tool) if file is None else [self._file(file, tool)]
        trials = _chosen(tool, files, only)
        is_label = system_prompt is not None and variant not in self._variants(tool)
        own = await self._get_ready(tool, PLAIN_VARIANT if is_label else variant)
        cases, problems = [], []
        for trial in trials:
            try:
                cases.append(await self._case(trial, own, variant, system_prompt))
            except FileError as error:
                problems += error.problems
        if problems:
            raise FileError(dict.fromkeys(problems))
        return cases

    async def _case(
        self, trial: Trial, own: ReadyTool, variant: str, system_prompt: str | None
    ) -> TrialCase:
        others = [name for name in dict.fromkeys(trial.spec.with_) if name != own.name]
        for name in others:
            if name not in self._sources:
                raise FileError([trial.problem(("with",), self._unknown(name))])
        toolbox = Toolbox([own, *[await self._get_ready(name, PLAIN_VARIANT) for name in others]])
        info = CaseInfo(
            kind="trial",
            suite=own.name,
            case_id=trial.id,
            variant=variant,
            case_fingerprint=trial.case_fingerprint,
            tool_fingerprint=toolbox.fingerprint,
            system_fingerprint="" if system_prompt is None else fingerprint(system_prompt),
            file=str(trial.document.path),
            line=trial.line,
            title=trial.trap,
            advice=trial.advice,
            counterpart=trial.counterpart,
        )
        return _reviewed(TrialCase(info, trial, toolbox, system_prompt))

    def _source(self, tool: str) -> ToolSource:
        if tool not in self._sources:
            raise InputError(self._unknown(tool))
        source = self._sources[tool]
        if source.make is None and tool not in self._built_in:
            message = f"{tool} is no built-in tool. Say where it is, with `mcp:` or `python:`."
            raise FileError([self._config.problem(("tools", tool), message)])
        return source

    def _unknown(self, tool: str) -> str:
        advice = suggest(tool, self._sources)
        return f"There is no tool {tool!r}. {advice} Your own go under `tools` in tauglich.yaml."

    def _file(self, path: Path, tool: str) -> TrialFile:
        file = self.read(path)
        if tool not in self._sources:
            raise FileError([file.document.problem(("tool",), self._unknown(tool))])
        # A tool's own trials may call it by the name that its class has.
        if file.tool != tool and file.tool != self._tool(tool).name:
            message = f"These trials are for {file.tool!r}, but are used for {tool!r}. Change one."
            raise FileError([file.document.problem(("tool",), message)])
        return file

    def _variants(self, tool: str) -> dict[str, Variant]:
        own = {name: Variant(options) for name, options in self._tool(tool).variants.items()}
        return own | dict(self._source(tool).variants)

    def _variant(self, tool: str, variant: str) -> Variant:
        if variant == PLAIN_VARIANT:
            return Variant()
        known = self._variants(tool)
        if variant not in known:
            raise InputError(f"{tool} has no variant {variant!r}. {suggest(variant, known)}")
        return known[variant]

    def _options(self, tool: str, variant: str) -> dict[str, Any]:
        return {**self._source(tool).options, **self._variant(tool, variant).options}

    def _tool(self, name: str, variant: str = PLAIN_VARIANT) -> Tool:
        if (name, variant) not in self._tools:
            make, options = self._source(name).make, self._options(name, variant)
            try:
                tool = make(options) if make else make_built_in(name, options)
            except InputError:
                raise
            except Exception as error:
                message = f"{name} cannot be made ({describe(error)}). Check its code and options."
                raise FileError([self._config.problem(("tools", name), message)]) from error
            tool.name = tool.name or name
            self._tools[name, variant] = tool
        return self._tools[name, variant]

    async def _get_ready(self, name: str, variant: str) -> ReadyTool:
        if (name, variant) not in self._ready:
            change = replace(self._variant(name, variant), options=self._options(name, variant))
            tool, files = self._tool(name, variant), self._source(name).files()
            self._ready[name, variant] = await get_ready(name, tool, change, files)
        return self._ready[name, variant]


def _own_trials(tool: Tool) -> list[Path]:
    if tool.trials is None:
        return []
    if Path(tool.trials).is_absolute():
        return [Path(tool.trials)]
    owner = next((kind for kind in type(tool).__mro__[:-2] if "trials" in vars(kind)), type(tool))
    return [Path(inspect.getfile(owner)).parent / tool.trials]


def _chosen(tool: str, files: Sequence[TrialFile], only: Collection[str] | None) -> list[Trial]:
    trials: dict[str, Trial] = {}
    for trial in (trial for file in files for trial in file.trials):
        first = trials.setdefault(trial.id, trial)
        if first is not trial:
            message = f"{trial.id} is also in {first.document.path}:{first.line}. Rename one."
            raise FileError([trial.problem(("id",), message)])
    for name in only or ():
        if name not in trials:
            raise InputError(f"{tool} has no trial {name!r}. {suggest(name, trials)}")
    return [trial for trial in trials.values() if only is None or trial.id in only]


def _reviewed(case: TrialCase) -> TrialCase:
    """The case with its own checks loaded. Raises `FileError` for all that is wrong with it."""
    trial, loaded = case.trial, {}
    problems = [trial.problem(*fault) for fault in faults(trial.spec, case.toolbox, case.values(1))]
    for at, check in trial.spec.checks():
        if check.python is not None:
            try:
                loaded[check.python] = user_code.load(check.python, trial.document.path.parent)
            except ValueError as error:
                problems.append(trial.problem((*at, "python"), str(error)))
    if problems:
        raise FileError(sorted(problems, key=lambda problem: problem.line or 0))
    return replace(case, own_checks=loaded)
