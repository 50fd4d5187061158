"""Keeps a stored attempt: a try as a new trial, and an attempt at a trial as its example."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tauglich.engine import paths
from tauglich.engine.agents.replay import WORLD_PATH
from tauglich.engine.authoring.recording import Act, Exchange, map_texts, written_example
from tauglich.engine.authoring.servers import harm_of_calls
from tauglich.engine.authoring.trial_file import Checked, TrialFile, Unsound
from tauglich.engine.authoring.tries import start_of
from tauglich.engine.authoring.written import Written
from tauglich.engine.errors import InputError
from tauglich.engine.project.selection import Library
from tauglich.engine.project.wrong_values import with_value
from tauglich.engine.records import FAILING, Entry, trial_of
from tauglich.engine.store.layout import is_try
from tauglich.engine.store.rows import AttemptDetail
from tauglich.engine.store.transcripts import PRUNED
from tauglich.engine.tools.arguments import parse_arguments
from tauglich.engine.tools.tool import ToolError
from tauglich.engine.trials.format.loading import Trial, load_trials
from tauglich.engine.trials.format.report import REPORT
from tauglich.engine.trials.format.templates import Values


async def keep(
    detail: AttemptDetail,
    library: Library,
    is_wrong: bool,
    name: str | None = None,
    on_real_data: bool = False,
) -> Written:
    """Raises `InputError`."""
    attempt, source = detail.attempt, Path(detail.case.file)
    if attempt.kind != "trial":
        raise InputError("That is an answer to a pack's prompt. Only work with a tool can be kept.")
    if attempt.verdict == "error":
        raise InputError(f"That attempt was not measured ({attempt.reason}). Try it again.")
    if PRUNED in attempt.notes:
        raise InputError(f"{PRUNED} Run it again with: tauglich rerun {attempt.attempt_id}")
    if not detail.transcript or detail.case.condition:
        why = "ran under a condition" if detail.transcript else "has no transcript"
        raise InputError(f"That attempt {why}, so it cannot be played as an example.")
    trials = {trial.id: trial for trial in load_trials(source).trials}
    if (trial := trials.get(trial_of(attempt.case_id))) is None:
        raise InputError(f"{attempt.case_id} is no longer in {source}. Run a trial of today's.")
    exchanges = _exchanges(detail.transcript, trial.spec.report is not None)
    called = [act.function for exchange in exchanges for act in exchange.acts]
    harm = harm_of_calls(await library.tools.ready(attempt.suite), called, library.config)
    if harm and not on_real_data:
        raise InputError(
            f"Keeping it makes its calls again, several times. {harm} "
            f"If that does no harm, run: tauglich keep {attempt.attempt_id} --on-real-data"
        )
    if not is_try(paths.home(), source):
        file = TrialFile(library, attempt.suite, source)
        values = _varying(trial, attempt.seed or 0)
        verdict = attempt.verdict if (attempt.verdict in FAILING) == is_wrong else None
        return file.write(
            await _example(file, library, trial, exchanges, values, is_wrong, verdict)
        )
    file, start = TrialFile(library, attempt.suite), start_of(trial)
    same = [
        own
        for own in file.trials()
        if own.row is None
        and (own.spec.task, own.spec.setup) == (trial.spec.task, trial.spec.setup)
        and own.spec.is_finished
    ]
    if same and name is None:
        return file.write(await _example(file, library, same[-1], exchanges, {}, is_wrong))
    if name is not None and file.free_id(name) != name:
        raise InputError(f"{attempt.suite} has a trial {name!r} already. Choose another --id.")
    start["id"] = file.free_id(name or trial.id)
    if is_wrong:
        return file.write(await file.from_wrong(start, exchanges))
    try:
        return file.write(await file.from_right(start, await file.observe(start, exchanges[0])))
    except Unsound as error:
        if attempt.verdict not in FAILING:
            raise
        advice = f"The attempt itself failed: {attempt.reason}. To keep it as such, add --wrong."
        raise Unsound(*error.faults, advice) from None


async def _example(
    file: TrialFile,
    library: Library,
    trial: Trial,
    exchanges: Sequence[Exchange],
    values: Values,
    is_wrong: bool,
    verdict: str | None = None,
) -> Checked:
    tool = trial.document.value.tool or trial.document.value.suite
    (case,) = await library.trials.cases(tool, file=trial.document.path, only=[trial.id])
    # An attempt at this very trial has ended as it has. A try knew of no report.
    reports = trial.spec.report is not None and verdict is None
    verdict = verdict or ("fail" if is_wrong else "pass")
    example = written_example(verdict, exchanges, case.toolbox, reports)
    example = _with_placeholders(example, values) | {"verdict": verdict}
    if any(
        _is_same(known.model_dump(exclude_unset=True), example) for known in trial.spec.examples
    ):
        raise InputError(f"{tool}:{trial.id} has this example already.")
    try:
        return await file.with_example(trial, example)
    except Unsound as error:
        fix = "Add a check that catches it" if is_wrong else "Loosen that check"
        place = f"{trial.document.path}:{trial.line}"
        advice = f"{fix} in {place}, then keep it again."
        if trial.row is not None:
            advice = f"All rows share their examples. Write one in {place} that holds for each."
        raise Unsound(*error.faults, advice) from None


def _varying(trial: Trial, seed: int) -> Values:
    """What was drawn, and the cells that a result depends on."""
    setup, deciding = trial.spec.setup, trial.row.deciding if trial.row else ()
    return {
        name: value
        for name, value in setup.draw(seed).items()
        if value != "" and (name in deciding or name not in setup.cells)
    }


def _is_same(known: dict[str, Any], example: dict[str, Any]) -> bool:
    def flat(part: dict[str, Any]) -> object:
        steps = [step if isinstance(step, list) else [step] for step in part.get("calls", ())]
        return part | {"calls": steps, "turns": list(map(flat, part.get("turns", ())))}

    return flat(known) == flat(example)


def _with_placeholders(value: Any, values: Values) -> Any:
    """An example is played on several seeds, so what was drawn must be drawn again."""
    if isinstance(value, dict):
        return {key: _with_placeholders(item, values) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_placeholders(item, values) for item in value]
    for name, drawn in sorted(values.items(), key=lambda pair: -len(str(pair[1]))):
        if isinstance(value, str):
            parts = re.split(r"(\{\{\w+\}\})", value)  # A placeholder's name is no value.
            parts[::2] = [with_value(part, str(drawn), f"{{{{{name}}}}}") for part in parts[::2]]
            value = "".join(parts)
        elif drawn in (value, str(value)) and not isinstance(value, bool | None):
            return f"{{{{{name}}}}}"
    return value


def _exchanges(entries: Sequence[Entry], has_report: bool) -> list[Exchange]:
    exchanges: list[Exchange] = []
    calling = {entry.step for entry in entries if entry.kind == "call"}
    for entry in entries:
        if entry.kind == "user" or (entry.kind == "task" and not entry.step):
            exchanges.append(Exchange(entry.text))
        elif entry.kind == "reply" and entry.step not in calling:
            exchanges[-1].answer = _in_any_world(entry.text)
        elif entry.kind == "call":
            arguments: Any = entry.arguments
            with suppress(ToolError):
                arguments = parse_arguments(entry.arguments)
            arguments, name = map_texts(arguments, _in_any_world), entry.called_as or entry.tool
            if not (has_report and name == REPORT):
                exchanges[-1].acts.append(Act(entry.step, name, arguments))
            elif entry.ok:
                exchanges[-1].report = arguments
    return exchanges


def _in_any_world(text: str) -> str:
    """Each world has another path, and a server takes one that starts in its world."""
    for path in WORLD_PATH.findall(text):
        text = text.replace(f"{path}/private/", "").replace(f"{path}/private", ".")
    return text
