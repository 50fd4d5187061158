"""The one way into a trial file: what is added has been through the self-check first."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from tauglich.engine.authoring import files
from tauglich.engine.authoring.deriving import GROUNDED, Derivation
from tauglich.engine.authoring.observation import Observation, observe
from tauglich.engine.authoring.recording import Exchange, literal, map_texts, written_example
from tauglich.engine.authoring.written import Written
from tauglich.engine.authoring.yaml_text import added, dumped
from tauglich.engine.blame import Broken
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.errors import FileError, InputError
from tauglich.engine.files.decoding import read_text
from tauglich.engine.files.nodes import Location
from tauglich.engine.limits import MAX_KEPT_CALLS
from tauglich.engine.paths import SHIPPED_TRIALS
from tauglich.engine.project.check import ROWS_PLAYED
from tauglich.engine.project.sampling import sample_of
from tauglich.engine.project.selection import Library
from tauglich.engine.project.self_check import FAILED_CALL, Review, SelfCheck
from tauglich.engine.project.starter import schema_line
from tauglich.engine.tools.python_tool import usual_trial_file
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.catalog import TrialCatalog
from tauglich.engine.trials.format.loading import Trial, load_trials
from tauglich.engine.trials.format.schema import TO_FILL_IN

_ROUNDS = 4
TO_DECIDE = {
    "label": "gives the right answer",
    "answer": {"contains": f"{TO_FILL_IN}: a fact that a right answer gives"},
}


class Unsound(InputError):
    """The self-check has refused it. `faults` name no place."""

    def __init__(self, *faults: str) -> None:
        self.faults = faults
        super().__init__("\n  ".join(["Nothing was written, since the self-check fails:", *faults]))


class Addition(NamedTuple):
    trial: str
    at: Location
    item: dict[str, Any]
    comment: str = ""


@dataclass
class Checked:
    """An addition that has been through the self-check, and is not yet written."""

    addition: Addition
    review: Review
    notes: list[str] = field(default_factory=list)
    is_finished: bool = True

    @property
    def warnings(self) -> list[str]:
        """What `check --strict` would object to."""
        remarks = [r.message.partition(": ")[2] for r in self.review.remarks if r.level != "ok"]
        survivors = [one for one in self.review.survivors if not one.accepted]
        return remarks + [f"{one.name} passes: {one.what}. {one.fix}" for one in survivors]


def own_file(tool: str, library: Library) -> Path:
    """Where the user's trials of a tool are found, or will be."""
    config, entry = library.config, library.config.tools.get(tool)
    named = [config.folder / Path(file).expanduser() for file in entry.trial_files] if entry else []
    return named[0] if named else usual_trial_file(tool, config.folder)


class TrialFile:
    """Every method raises `InputError`, and `Unsound` where the episode itself is the cause."""

    def __init__(self, library: Library, tool: str, path: Path | None = None) -> None:
        self.path = path or own_file(tool, library)
        self._library = library
        self._tool = tool
        self._secrets = known_secrets(library.config)
        self._self_check = SelfCheck()
        if self.path.is_relative_to(SHIPPED_TRIALS):
            raise InputError(
                "That trial came with tauglich. Copy it into a file of your own first."
            )
        if self.path.exists():
            load_trials(self.path)

    def trials(self) -> list[Trial]:
        return list(load_trials(self.path).trials) if self.path.exists() else []

    def free_id(self, wanted: str) -> str:
        tools = self._library.tools
        paths = tools.trial_paths(self._tool) if self._tool in tools.names() else []
        others = [path for path in paths if path.exists() and path != self.path]
        trials = [*self.trials(), *(t for path in others for t in load_trials(path).trials)]
        names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        return next(name for name in names if all(name != trial.id for trial in trials))

    async def observe(self, start: Mapping[str, Any], right: Exchange) -> Observation:
        """`start` is a trial up to its checks: its id, its task and its setup."""
        _refuse_too_long([right])
        try:
            return await observe(await self.case(_new({**start, "expect": [GROUNDED]})), right)
        except Broken as error:
            raise Unsound(str(error)) from None

    async def from_right(
        self,
        start: Mapping[str, Any],
        seen: Observation,
        wrong: Sequence[Exchange] = (),
        comment: str = "",
    ) -> Checked:
        """A trial that this episode passes, with as few survivors as can be had."""
        missed: list[str] = []
        best: Checked | None = None
        for _ in range(_ROUNDS):
            derivation = Derivation(seen, missed)
            addition = _new({**start, **derivation.parts(wrong)}, comment)
            if best is not None and addition == best.addition:
                break
            try:
                checked = await self._reviewed(addition)
            except Unsound:
                if best is None:
                    raise
                break
            if best is None or len(checked.warnings) < len(best.warnings):
                best = replace(checked, notes=derivation.notes)
            if not (kinds := {one.kind for one in checked.review.survivors}):
                break
            missed += kinds
        assert best is not None
        return best

    async def from_wrong(
        self,
        start: Mapping[str, Any],
        wrong: Sequence[Exchange],
        checks: Sequence[Mapping[str, Any]] = (),
        comment: str = "",
    ) -> Checked:
        """A trial that this episode fails. Only the user knows what would have been right."""
        _refuse_too_long(wrong)
        trial = {**start, "expect": [*literal(list(checks)), GROUNDED, TO_DECIDE]}
        toolbox = (await self.case(_new(trial))).toolbox
        trial["examples"] = [written_example("fail", wrong, toolbox)]
        return replace(await self._reviewed(_new(trial, comment)), is_finished=False)

    async def with_example(self, trial: Trial, example: dict[str, Any]) -> Checked:
        """Rows share their examples, so it is also played on those that `check` plays."""
        addition = Addition(trial.id, ("trials", trial.index, "examples"), example)
        checked = await self._reviewed(addition)
        if trial.row is not None:
            rows = ((self._tool, row.id) for row in self.trials() if row.index == trial.index)
            others = [name for _, name in sorted(sample_of(rows, ROWS_PLAYED)) if name != trial.id]
            for case in await self._cases(addition, others) if others else ():
                await self._sound(case)
            checked.notes.append("All rows of its table now have this example.")
        return checked

    def write(self, checked: Checked) -> Written:
        addition = checked.addition
        files.extend(self.path, lambda text: self._grown(text, addition))
        tools, file = self._library.tools, os.path.relpath(self.path)
        is_own = self._tool in self._library.config.tools and self.path in (
            own_file(self._tool, self._library),
            *tools.trial_paths(self._tool),
        )
        return Written(
            file=file,
            selector=f"{self._tool if is_own else file}:{addition.trial}",
            trial=addition.trial,
            text=dumped([self._masked(addition.item)], open_levels=2),
            mutants_caught=checked.review.caught,
            notes=[*checked.notes, *filter(None, [checked.review.left_out])],
            warnings=checked.warnings,
            is_finished=checked.is_finished,
        )

    async def case(self, addition: Addition) -> TrialCase:
        """The trial as it would be with this addition."""
        return (await self._cases(addition, [addition.trial]))[0]

    async def _cases(self, addition: Addition, ids: Sequence[str]) -> list[TrialCase]:
        text = self._grown(read_text(self.path) if self.path.exists() else None, addition)
        with files.beside(self.path, text) as path:
            catalog = TrialCatalog(self._library.tools)
            try:
                return await catalog.cases(self._tool, file=path, only=ids)
            except FileError as error:
                if any(problem.file != str(path) for problem in error.problems):
                    raise
                raise Unsound(*(problem.message for problem in error.problems)) from None

    async def _sound(self, case: TrialCase) -> Review:
        review = await self._self_check.review(case)
        if errors := [r.message.partition(": ")[2] for r in review.remarks if r.level == "error"]:
            raise Unsound(*errors)
        if not review.remarks:
            raise Unsound(review.left_out)
        return review

    async def _reviewed(self, addition: Addition) -> Checked:
        review = await self._sound(await self.case(addition))
        failed = [r for r in review.remarks if f": {FAILED_CALL} in example" in r.message]
        if failed and addition.at == ("trials",):
            accept = {"accept": {FAILED_CALL: "The call failed in the episode too."}}
            addition = addition._replace(item=addition.item | accept)
            review.remarks = [remark for remark in review.remarks if remark not in failed]
        return Checked(addition, review)

    def _masked(self, item: dict[str, Any]) -> dict[str, Any]:
        return dict(map_texts(item, self._secrets.redact))

    def _grown(self, text: str | None, addition: Addition) -> str:
        item = self._masked(addition.item)
        if text is None:
            text = f"{schema_line('trials')}{dumped({'tool': self._tool})}trials:\n"
        try:
            return added(text, addition.at, [item], addition.comment)
        except ValueError as error:
            own = dumped([item], open_levels=2)
            raise InputError(f"{self.path} is as it was: {error}. Add this:\n{own}") from None


def _new(trial: dict[str, Any], comment: str = "") -> Addition:
    return Addition(trial["id"], ("trials",), trial, comment)


def _refuse_too_long(exchanges: Sequence[Exchange]) -> None:
    if (calls := sum(len(exchange.acts) for exchange in exchanges)) > MAX_KEPT_CALLS:
        raise Unsound(f"it has {calls:,} calls, and a trial is made of {MAX_KEPT_CALLS} at most.")
