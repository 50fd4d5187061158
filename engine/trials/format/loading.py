"""Reads a trial file, and finds every fault that shows without its tool."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from tauglich.engine.config.conditions import RESULT
from tauglich.engine.errors import FileError, InputError, Problem, suggest
from tauglich.engine.files.decoding import read_text
from tauglich.engine.files.documents import Document, Fault, collector_paused, load_yaml
from tauglich.engine.files.nodes import Location
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.conversation import Function
from tauglich.engine.models.function_definitions import DefinitionError
from tauglich.engine.tools.canned import defined_functions, load_functions, sentence
from tauglich.engine.tools.user_code import sources_of
from tauglich.engine.trials.format.checks import EXPLAINING, Check
from tauglich.engine.trials.format.rows import TableRow, trials_of_rows
from tauglich.engine.trials.format.schema import PromptFile, TrialFileSpec, TrialSpec
from tauglich.engine.trials.format.templates import (
    Values,
    fill,
    has_placeholders,
    lone_placeholder,
    placeholders,
)

# These explain or test a trial, and never change a model's result.
_NOT_DECISIVE = {
    "trap",
    "advice",
    "counterpart",
    "examples",
    "no_call_needed",
    "tags",
    "accept",
    "cases",
}
_TEMPLATED = {"task", "frame", "turns", "faults", "setup", "expect", "prefer", "examples"}
_TEMPLATED_BY_ROWS = {*_TEMPLATED, "id", "tags", "trap", "advice", "system_prompt"}


@dataclass(frozen=True, eq=False)
class Trial:
    spec: TrialSpec
    document: Document[TrialFileSpec]
    index: int
    counterpart: str  # The trial that this one names, or that names this one.
    # These are set together, for a row of a table.
    template: "Trial | None" = None
    row: TableRow | None = None

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def trap(self) -> str:
        return self.spec.trap

    @property
    def advice(self) -> str:
        return self.spec.advice

    @cached_property
    def line(self) -> int:
        return self.template.line if self.template else self.document.line("trials", self.index)

    @property
    def functions(self) -> list[Function]:
        """The canned ones that it brings along."""
        return [Function(**definition) for definition in self.spec.functions or ()]

    @cached_property
    def case_fingerprint(self) -> str:
        if self.template and self.row:
            cells = [self.spec.setup.cells[name] for name in self.row.deciding]
            return fingerprint(self.template.case_fingerprint, self.id, cells)
        references = [check.python for _, check in self.spec.checks() if check.python]
        folder = self.document.path.parent
        sources = [text for reference in references for text in sources_of(reference, folder)]
        # Without the defaults, so that a new optional key leaves every history as it is.
        decisive = self.spec.model_dump(mode="json", exclude=_NOT_DECISIVE, exclude_defaults=True)
        _drop_explanations([*decisive["expect"], *decisive.get("prefer", ())])
        for turn in decisive.get("turns", ()):
            _drop_explanations([*turn.get("expect", ()), *turn.get("when", ())])
        return fingerprint(decisive, sources)

    @cached_property
    def has_templated_checks(self) -> bool:
        return has_placeholders([self.spec.expect, self.spec.prefer])

    def filled_checks(self, values: Values) -> tuple[list[Check], list[Check]]:
        """`expect` and `prefer`. Every model and every mutant of a repeat gets the same."""
        if not self.has_templated_checks:
            return self.spec.expect, self.spec.prefer
        return _filled_checks(self, tuple(values.items()))

    def problem(self, location: Location, message: str) -> Problem:
        if self.row:
            message += f" (The row is {self.row.path}:{self.row.line}.)"
        return self.document.problem(("trials", self.index, *location), message)


@lru_cache(maxsize=64)
def _filled_checks(
    trial: Trial, values: tuple[tuple[str, Any], ...]
) -> tuple[list[Check], list[Check]]:
    return fill(trial.spec.expect, dict(values)), fill(trial.spec.prefer, dict(values))


def _drop_explanations(checks: Sequence[dict[str, Any]]) -> None:
    for check in checks:
        for key in EXPLAINING:
            check.pop(key, None)
        _drop_explanations(check.get("any_of", ()))


@dataclass(frozen=True)
class TrialFile:
    tool: str  # Or the name of its suite.
    path: Path
    trials: Sequence[Trial]
    document: Document[TrialFileSpec]

    @property
    def warnings(self) -> list[Problem]:
        return self.document.warnings


def load_trials(path: Path) -> TrialFile:
    """Raises `FileError`."""
    # Built first, its schema serves the file's too. Otherwise pydantic would work it out twice.
    TrialSpec.model_rebuild()
    document = load_yaml(path, TrialFileSpec, _faults)
    specs = [
        _with_functions(spec, document, index)
        for index, spec in enumerate(_with_system_prompts(document))
    ]
    named_by = {spec.counterpart: spec.id for spec in reversed(specs)}
    trials = []
    for index, spec in enumerate(specs):
        trial = Trial(spec, document, index, spec.counterpart or named_by.get(spec.id, ""))
        trials += _rows(trial) if spec.cases else [trial]
    return TrialFile(document.value.tool or document.value.suite, path, trials, document)


@collector_paused()
def _rows(template: Trial) -> list[Trial]:
    spec, document = template.spec, template.document
    uses = [(at, name) for at, name, _ in _undrawn(spec) if at[0] in _TEMPLATED_BY_ROWS]
    if column := _column_of_functions(spec):
        uses.append((("functions",), column))
    path = document.path.parent / os.path.expanduser(spec.cases)  # noqa: PTH111 (bears any name)
    try:
        rows = trials_of_rows(spec, uses, path, template.problem, document.warnings)
    except FileError as error:
        # A fault of the whole table has no line there, so it is shown where the table is named.
        placed = (p if p.line else template.problem(("cases",), str(p)) for p in error.problems)
        raise FileError(placed) from None
    return [Trial(own, document, template.index, "", template, row) for own, row in rows]


def _column_of_functions(spec: TrialSpec) -> str | None:
    is_text = spec.cases and isinstance(spec.functions, str)
    return lone_placeholder(spec.functions) if is_text else None


def _with_functions(spec: TrialSpec, document: Document[TrialFileSpec], index: int) -> TrialSpec:
    """With its definitions in one form, wherever and however they were written."""
    if _column_of_functions(spec):
        return spec
    if spec.functions is None:
        needs_no_call = document.value.suite and not spec.with_
        return spec.model_copy(update={"no_call_needed": True}) if needs_no_call else spec
    try:
        if isinstance(spec.functions, str):
            functions = load_functions(document.path.parent / Path(spec.functions).expanduser())
        else:
            functions = defined_functions(spec.functions)
    except (InputError, RuntimeError, DefinitionError) as error:
        message = sentence(error) if isinstance(error, DefinitionError) else str(error)
        raise FileError([document.problem(("trials", index, "functions"), message)]) from None
    return spec.model_copy(update={"functions": list(map(asdict, functions))})


def _with_system_prompts(document: Document[TrialFileSpec]) -> Iterator[TrialSpec]:
    """Each with the text of its own, or else of the file's."""

    def text(prompt: str | PromptFile | None, *at: str | int) -> str | None:
        if not isinstance(prompt, PromptFile):
            return prompt
        try:
            written = read_text(document.path.parent / Path(prompt.file).expanduser())
        except (InputError, RuntimeError) as error:
            raise FileError([document.problem((*at, "system_prompt"), str(error))]) from None
        if not written.strip():
            empty = f"{prompt.file} is empty. Write the system prompt into it."
            raise FileError([document.problem((*at, "system_prompt"), empty)])
        return "\n".join(written.strip().splitlines())

    common = text(document.value.system_prompt)
    for index, spec in enumerate(document.value.trials):
        own = text(spec.system_prompt, "trials", index)
        prompt = common if own is None else own
        yield spec if prompt is None else spec.model_copy(update={"system_prompt": prompt or None})


def _faults(file: TrialFileSpec) -> Iterator[Fault]:
    if file.tool and file.suite:
        yield ("suite",), "`suite` is for trials that offer no tool. Remove it, or `tool`."
    if not (file.tool or file.suite):
        yield (), "Add the key 'tool'. For trials that offer none, write `suite: NAME`."
    ids = {trial.id for trial in file.trials if not trial.cases}
    seen = set()
    for index, trial in enumerate(file.trials):
        at = ("trials", index)
        if trial.id in seen and not has_placeholders(trial.id):
            yield (*at, "id"), f"Another trial has the id {trial.id!r} too. Rename one."
        seen.add(trial.id)
        if trial.counterpart and trial.cases:
            yield (*at, "counterpart"), "The rows of a table have no counterpart. Remove it."
        elif trial.counterpart and (trial.counterpart not in ids or trial.counterpart == trial.id):
            advice = suggest(trial.counterpart, ids - {trial.id})
            yield (*at, "counterpart"), f"This names no other trial in this file. {advice}"
        for location, message in _unknown_placeholders(trial):
            yield (*at, *location), message


def _unknown_placeholders(trial: TrialSpec) -> Iterator[Fault]:
    """With a table, each is a column."""
    for key in ("id", "tags"):
        for _, name in placeholders(getattr(trial, key)):
            if not trial.cases or name in trial.setup.values:
                yield (key,), f"Here {{{{{name}}}}} can only be a column of a table under `cases`."
    for location, name, known in () if trial.cases else _undrawn(trial):
        if location[0] in _TEMPLATED:
            advice = suggest(name, known) if known else "Draw it under `setup.values`."
            escape = "For braces that stand for themselves, put a backslash in front."
            yield location, f"{{{{{name}}}}} has no value. {advice} {escape}"


def _undrawn(trial: TrialSpec) -> Iterator[tuple[Location, str, set[str]]]:
    """Each placeholder for which the trial draws no value, and the names that it does have."""
    for location, name in placeholders(trial):
        known = set(trial.setup.values)
        if location[:2] == ("setup", "generate") and location[3] != "skip":
            known |= trial.setup.generate[int(location[2])].own_names
        if location[0] == "faults" and location[2] == "text":
            known.add(RESULT)
        if name not in known:
            yield location, name, known
