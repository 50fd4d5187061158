"""The trials that belong to each tool, and the cases that they make."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tauglich.engine.errors import FileError, InputError, Problem, suggest
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.records import PLAIN_VARIANT, CaseInfo
from tauglich.engine.tools.canned import is_canned, with_functions
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.tools.hosted.host import Host
from tauglich.engine.tools.hosted.messages import Code
from tauglich.engine.tools.hosted.proxies import hosted_check
from tauglich.engine.tools.toolbox import ReadyTool, Toolbox
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.format.loading import Trial, TrialFile, load_trials
from tauglich.engine.trials.format.report import REPORT
from tauglich.engine.trials.format.rows import FAULTY_ROWS_SHOWN
from tauglich.engine.trials.format.schema import TO_FILL_IN
from tauglich.engine.trials.table_review import TableReview
from tauglich.engine.trials.validation import faults


class TrialCatalog:
    """Every method raises `InputError` for what a user must mend."""

    def __init__(self, tools: ToolCatalog, review: bool = True) -> None:
        """Without `review`, the cases are good only for their fingerprints."""
        self._review = review
        self.warnings: list[Problem] = []
        self.tools = tools
        self._files: dict[Path, TrialFile] = {}

    def files(self, tool: str) -> list[TrialFile]:
        return [self._file(path, tool) for path in self.tools.trial_paths(tool)]

    def read(self, path: Path) -> TrialFile:
        """A trial file of any tool. Each is loaded only once."""
        if path not in self._files:
            file = load_trials(path)
            if file.document.value.suite and not self.tools.add_suite(file.tool):
                message = f"{file.tool} is a tool. Write `tool:` to offer it, or rename the suite."
                raise FileError([file.document.problem(("suite",), message)])
            self._files[path] = file
            self.warnings += file.warnings
        return self._files[path]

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
        files = self.files(tool) if file is None else [self._file(file, tool)]
        trials = _chosen(tool, files, only)
        is_label = system_prompt is not None and variant not in self.tools.variants(tool)
        own = partial(self.tools.ready, tool, PLAIN_VARIANT if is_label else variant)
        await own()  # A tool that does not start is no fault of a trial's.
        cases, problems = [], []
        tables: defaultdict[Trial, TableReview] = defaultdict(TableReview)
        for trial in trials:
            table = tables[trial.template] if trial.template else None
            if table and (case := table.like_an_earlier_row(trial)):
                cases.append(case)
            elif not table or table.faulty_rows < FAULTY_ROWS_SHOWN:
                try:
                    ready = await _with_options(trial, own)
                    cases.append(await self._case(trial, ready, variant, system_prompt))
                    if table:
                        table.note_sound(cases[-1])
                except FileError as error:
                    problems += error.problems
                    if table:
                        table.faulty_rows += 1
        if problems:
            raise FileError(dict.fromkeys(problems))
        cautions = (warning for case in cases for warning in self._cautions(case))
        self.warnings = list(dict.fromkeys([*self.warnings, *cautions]))
        return cases

    async def _case(
        self, trial: Trial, own: ReadyTool, variant: str, system_prompt: str | None
    ) -> TrialCase:
        others = [name for name in dict.fromkeys(trial.spec.with_) if name != own.name]
        for name in others:
            if name not in self.tools.names():
                raise FileError([trial.problem(("with",), self.tools.unknown(name))])
        tools = [
            *with_functions(own, trial.functions),
            *[await self.tools.ready(name) for name in others],
        ]
        reserved = [] if trial.spec.report is None else [REPORT]
        toolbox = Toolbox(tools, reserved, reads_cells=trial.row is not None)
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
            tags=tuple(trial.spec.tags),
        )
        case = TrialCase(info, trial, toolbox, system_prompt)
        return _reviewed(case, self.tools.host) if self._review else case

    def _cautions(self, case: TrialCase) -> Iterator[Problem]:
        for name in sorted(case.shared_state):
            message = (
                f"{name} has no throwaway world. What a model changes there stays, and its "
                "trials run one at a time. Use a server that holds only test data."
            )
            yield self.tools.config.problem(("tools", name), message)
        if not case.trial.spec.is_finished:
            message = f"No model can pass a starter trial. Replace each {TO_FILL_IN} in it."
            yield (case.trial.template or case.trial).problem(("task",), message)

    def _file(self, path: Path, tool: str) -> TrialFile:
        file = self.read(path)
        if tool not in self.tools.names():
            raise FileError([file.document.problem(("tool",), self.tools.unknown(tool))])
        # A tool's own trials may call it by the name that its class has.
        if file.tool != tool and file.tool != self.tools.tool(tool).name:
            message = f"These trials are for {file.tool!r}, but are used for {tool!r}. Change one."
            raise FileError([file.document.problem(("tool",), message)])
        return file


async def _with_options(trial: Trial, ready: Callable[..., Awaitable[ReadyTool]]) -> ReadyTool:
    try:
        own = await ready(trial.spec.options)
        if trial.spec.options and not own.tool.sees_world:
            what = "A canned tool" if is_canned(own) else "A server"
            raise InputError(f"{what} takes no options. Give it a variant instead.")
    except InputError as error:
        why = error.problems[0].message if isinstance(error, FileError) else str(error)
        raise FileError([trial.problem(("options",), why)]) from None
    return own


def _chosen(tool: str, files: Sequence[TrialFile], only: Collection[str] | None) -> list[Trial]:
    trials: dict[str, Trial] = {}
    for trial in (trial for file in files for trial in file.trials):
        first = trials.setdefault(trial.id, trial)
        if first is not trial:
            message = f"{trial.id} is also in {first.document.path}:{first.line}. Rename one."
            raise FileError([trial.problem(("id",), message)])
    wanted = set(trials if only is None else only)
    for name in only or ():
        if name not in trials:
            raise InputError(f"{tool} has no trial {name!r}. {suggest(name, trials)}")
    return [trial for trial in trials.values() if trial.id in wanted]


def _reviewed(case: TrialCase, host: Host) -> TrialCase:
    """The case with its own checks loaded. Raises `FileError` for all that is wrong with it."""
    trial, loaded = case.trial, {}
    problems = [trial.problem(*fault) for fault in faults(trial.spec, case.toolbox, case.values(1))]
    for at, check in trial.spec.checks():
        if check.python is not None:
            try:
                code = Code(check.python, trial.document.path.parent.absolute())
                loaded[check.python] = hosted_check(host, code)
            except InputError as error:
                problems.append(trial.problem((*at, "python"), str(error)))
    if problems:
        raise FileError(sorted(problems, key=lambda problem: problem.line or 0))
    return replace(case, own_checks=loaded)
