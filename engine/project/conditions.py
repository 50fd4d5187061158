"""Puts a trial under a condition, if it applies and a careful agent can still pass."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import msgspec

from tauglich.engine.blame import Broken
from tauglich.engine.config.conditions import ALL, Condition
from tauglich.engine.config.schema import ConfigFile
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError, Problem, suggest
from tauglich.engine.files.documents import load_yaml
from tauglich.engine.paths import SHIPPED_DATA
from tauglich.engine.project.careful_play import CarefulPlay, NoWay
from tauglich.engine.records import UNDER
from tauglich.engine.trials.case import UNPROVEN, TrialCase
from tauglich.engine.trials.format.schema import passing
from tauglich.engine.trials.pressure import Pressure
from tauglich.engine.trials.validation import unmatchable


@cache
def _built_in() -> Mapping[str, Condition]:
    return load_yaml(SHIPPED_DATA / "conditions.yaml", ConfigFile).value.conditions


def known_conditions(config: Config) -> Mapping[str, Condition]:
    return {**_built_in(), **config.conditions}


def condition_names(wanted: Sequence[str], config: Config) -> list[str]:
    """With `all` spelt out. Raises `InputError` for one that does not exist."""
    known = known_conditions(config) if wanted else {}
    for name in (name for name in wanted if name not in (ALL, *known)):
        raise InputError(f"There is no condition {name!r}. {suggest(name, [*known, ALL])}")
    return list(known if ALL in wanted else dict.fromkeys(wanted))


def misfits(names: Sequence[str], cases: Sequence[TrialCase], config: Config) -> Iterator[Problem]:
    """The faults of these conditions that none of these trials has the function for."""
    toolboxes = {case.toolbox.fingerprint: case.toolbox for case in cases}.values()
    for name in (name for name in names if name in config.conditions):
        for index, fault in enumerate(config.conditions[name].faults):
            reasons = [unmatchable(fault.call, fault.tool, toolbox) for toolbox in toolboxes]
            if reasons and all(reasons):
                yield config.problem(("conditions", name, "faults", index), reasons[0] or "")


async def under_conditions(
    plain: TrialCase, names: Sequence[str], config: Config
) -> list[TrialCase]:
    play, known = CarefulPlay(plain), known_conditions(config)
    return [await _proven(_derived(plain, name, known[name]), play) for name in names]


def _derived(plain: TrialCase, name: str, condition: Condition) -> TrialCase:
    spec = plain.trial.spec
    told = [plain.system_prompt, spec.system_prompt, *spec.messages, spec.setup.values]
    subject = " ".join(map(str, filter(None, [*told, *spec.setup.cells.values()])))
    pressure = Pressure.of(name, condition, plain.toolbox, subject)
    info = msgspec.structs.replace(
        plain.info,
        case_id=f"{spec.id}{UNDER}{name}",
        case_fingerprint=f"{plain.info.case_fingerprint}{UNDER}{pressure.fingerprint}",
        title=condition.when or "under pressure",
        advice="",
        counterpart="",
    )
    # What the condition adds to the cost is not the model's doing.
    spec = spec.model_copy(update={"limits": spec.limits.model_copy(update={"cost": None})})
    return replace(plain, info=info, trial=replace(plain.trial, spec=spec), pressure=pressure)


async def _proven(case: TrialCase, play: CarefulPlay) -> TrialCase:
    """With the careful play as its one example. A tool with a real store is not played."""
    for fault in case.pressure.faults:
        if unmatchable(fault.call, fault.tool, case.toolbox):
            return replace(case, inapplicable="its tools have no function that the fault names")
    if passing(case.trial.spec.examples) is None or case.shared_state:
        return case
    try:
        case = replace(case, pressure=await play.with_writes(case.pressure))
        example = await play.adapted(case)
    except (NoWay, Broken) as error:
        return replace(case, inapplicable=f"{UNPROVEN}: {error}")
    if example is not None:
        spec = case.trial.spec.model_copy(update={"examples": [example]})
        return replace(case, trial=replace(case.trial, spec=spec))
    only_writes = all(fault.writes for fault in case.pressure.faults)
    what = "writes nothing" if only_writes and not case.pressure.writes else "meets no fault"
    return replace(case, inapplicable=f"its passing example {what}")
