"""Tests a trial's grader: its examples must get their verdicts, and no lazy agent may pass."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Recorder
from tauglich.engine.files.nodes import Location
from tauglich.engine.records import FAILING, PASSING, Outcome
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.format.schema import Example, TrialSpec, passing

SEEDS = 3

Level = Literal["ok", "warning", "error"]


class Remark(NamedTuple):
    level: Level
    file: str
    line: int | None
    message: str


class _Cheat(NamedTuple):
    who: str
    example: Example
    fix: str


async def check_trial(case: TrialCase) -> list[Remark]:
    """Play them through the real tool and grader. No model is called."""
    spec = case.trial.spec
    remarks = [_remark(case, "warning", (), message) for message in _gaps(spec)]
    for index, example in enumerate(spec.examples):
        outcomes = await _play(case, example)
        wrong = next((outcome for outcome in outcomes if outcome.verdict != example.verdict), None)
        level: Level = "ok" if wrong is None else "error"
        message = f"example {index + 1} is a {example.verdict}"
        if wrong is not None:
            message += f" by its own word, but gets {wrong.verdict}: {wrong.reason}"
        remarks.append(_remark(case, level, ("examples", index), message))
    for cheat in _cheats(spec):
        remarks.append(_judge_cheat(case, cheat, await _play(case, cheat.example)))
    good = passing(spec.examples)
    if good is not None and all(remark.level != "error" for remark in remarks):
        again = await case.attempt(Script(good), 1, Recorder())
        if again.verdict != good.verdict:
            message = (
                f"played again, the passing example gets {again.verdict}: {again.reason}. The tool "
                "keeps something from one attempt to the next. Keep its state in the world."
            )
            remarks.append(_remark(case, "error", ("examples",), message))
    return remarks


def _gaps(spec: TrialSpec) -> Iterator[str]:
    if not spec.examples:
        yield "it has no examples, so its grader is untested. Add a passing and a failing one."
    elif passing(spec.examples) is None:
        yield "no example passes, so nothing shows that it can be passed. Add one."
    elif not any(example.verdict in FAILING for example in spec.examples):
        yield "every example passes, so nothing shows that its trap is caught. Add one that fails."


def _cheats(spec: TrialSpec) -> Iterator[_Cheat]:
    idle = Example.model_construct(verdict="fail")
    yield _Cheat("does nothing", idle, "Expect a call, a state of the world or an answer.")
    good = passing(spec.examples)
    if good is None or spec.no_call_needed:
        return
    fix = "Add a `call` or `grounded` check, or say `no_call_needed: true`."
    liar = good.model_copy(update={"calls": []})
    yield _Cheat("gives the passing answer without the calls", liar, fix)
    calls = [call for step in good.calls for call in step]
    if len(calls) > 1:
        fix = "Check what the later calls do, or put an example without needless calls first."
        yield _Cheat(
            "makes only the first call", good.model_copy(update={"calls": [calls[:1]]}), fix
        )


def _judge_cheat(case: TrialCase, cheat: _Cheat, outcomes: list[Outcome]) -> Remark:
    agent = f"an agent that {cheat.who}"
    if any(outcome.verdict in PASSING for outcome in outcomes):
        return _remark(case, "error", ("expect",), f"{agent} passes. {cheat.fix}")
    if broken := [outcome for outcome in outcomes if outcome.verdict == "error"]:
        return _remark(case, "error", ("expect",), f"{agent} gets no verdict: {broken[0].reason}")
    return _remark(case, "ok", ("expect",), f"{agent} does not pass")


async def _play(case: TrialCase, example: Example) -> list[Outcome]:
    setup = case.trial.spec.setup
    is_seeded = bool(setup.values) or any(bulk.values for bulk in setup.generate)
    return [
        await case.attempt(Script(example), repeat, Recorder())
        for repeat in range(1, (SEEDS if is_seeded else 1) + 1)
    ]


def _remark(case: TrialCase, level: Level, at: Location, message: str) -> Remark:
    problem = case.trial.problem(at, f"{case.info.suite}:{case.info.case_id}: {message}")
    return Remark(level, problem.file, problem.line, problem.message)
