"""Tests a trial's grader: its examples must get their verdicts, and no lazy agent may pass."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NamedTuple

from tauglich.engine.agents.scripts import Script
from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tauglich.engine.files.nodes import Location
from tauglich.engine.project.outside_state import first_write
from tauglich.engine.project.survivors import Survivor, attack
from tauglich.engine.records import FAILING, PASSING, Call, Outcome
from tauglich.engine.text import excerpt
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.format.schema import Example, TrialSpec, passing
from tauglich.engine.trials.grading.judge_checks import SkippingPanel
from tauglich.engine.trials.grading.wording import admits_failure

SEEDS = 3
FAILED_CALL = "failed_call"
_UNFAILED = PASSING | {"partial"}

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


class Play(NamedTuple):
    example: Example
    remark: Callable[[list[Outcome]], Remark]


@dataclass
class Review:
    remarks: list[Remark] = field(default_factory=list)
    survivors: list[Survivor] = field(default_factory=list)
    caught: int = 0  # Mutants.
    left_out: str = ""  # What was not played, and why.

    @property
    def is_sound(self) -> bool:
        return all(remark.level != "error" for remark in self.remarks)


class SelfCheck:
    """Plays trials through the real tool and grader. No model is called."""

    def __init__(self) -> None:
        # By tool, once it is known. One that does is not played again: it may be a real store.
        self._keeps_state: dict[str, bool] = {}

    async def review(self, case: TrialCase) -> Review:
        case = replace(case, panel=SkippingPanel())
        for ready in case.toolbox.tools:
            if self._keeps_state.get(ready.name):
                return Review(left_out=f"not played, as {ready.name} keeps its state")
        fault = _unseen_database(case) or await self._outside_state(case)
        if fault is not None:
            return Review([fault], left_out="not played")
        spec = case.trial.spec
        review = Review([_remark(case, "warning", (), message) for message in _gaps(spec)])
        played: dict[int, list[Outcome]] = {}
        good = passing(spec.examples)
        if good is not None:
            outcomes = played[spec.examples.index(good)] = [await _attempt(case, good, 1)]
            if outcomes[0].verdict == good.verdict:
                again = await _attempt(case, good, 1)
                if again.verdict != good.verdict:
                    return self._kept(case, f"it gets {again.verdict}: {again.reason}")
        for index, example in enumerate(spec.examples):
            played[index] = await _play(case, example, played.get(index, ()))
            review.remarks.append(_judge_example(case, index, played[index]))
        for cheat in _cheats(spec):
            review.remarks.append(_judge_cheat(case, cheat, await _play(case, cheat.example)))
        if not review.is_sound:
            return review
        if case.shared_state:
            review.left_out = "no mutants without a throwaway world"
        else:
            try:
                found = await attack(case)
            except Broken as error:
                return self._kept(case, str(error))
            review.caught, review.survivors = found.caught, found.survivors
        failed = dict(_unnoticed_failures(case, [played[n][0] for n in sorted(played)]))
        review.remarks += _unaccepted(case, failed, review.survivors)
        return review

    async def _outside_state(self, case: TrialCase) -> Remark | None:
        if all(ready.name in self._keeps_state for ready in case.toolbox.tools):
            return None
        if (found := await first_write(case)) is None:
            return None
        (_, (owner, function, _), arguments, _), is_kept = found
        self._keeps_state[owner.name] = is_kept
        written = json.dumps(arguments, ensure_ascii=False)
        fix = "Point it there, with `{world}` in its `command` or `env`."
        message = (
            f"{owner.name} keeps its state outside {{world}}: a new world still holds what "
            f"{function.name} wrote, so its trials would write to your real store. "
            f"{'Keep its state in the world.' if owner.tool.sees_world else fix} "
            f"Nothing more is played. Remove this from the store: {excerpt(written, 200)}"
        )
        return _remark(case, "error", (), message) if is_kept else None

    def _kept(self, case: TrialCase, result: str) -> Review:
        self._keeps_state[case.toolbox.tools[0].name] = True
        message = (
            f"the passing example was played again, and {result}. The tool keeps something from "
            "one attempt to the next. Keep its state in the world, which is `{world}` for a "
            "server. Nothing more is played."
        )
        return Review([_remark(case, "error", ("examples",), message)], left_out="stopped")


async def check_trial(case: TrialCase) -> list[Remark]:
    """All that is found in one trial, with a warning for each survivor."""
    review = await SelfCheck().review(case)
    return review.remarks + [
        Remark("warning", one.file, one.line, f"{one.trial}: {one.name}: {one.what}. {one.fix}")
        for one in review.survivors
        if not one.accepted
    ]


async def plays_for_a_judge(case: TrialCase) -> list[Play]:
    """The examples and lazy agents that get as far as a `judge:` check."""
    spec, skipping = case.trial.spec, replace(case, panel=SkippingPanel())
    plays = [Play(e, partial(_judge_example, case, n)) for n, e in enumerate(spec.examples)]
    plays += [Play(cheat.example, partial(_judge_cheat, case, cheat)) for cheat in _cheats(spec)]
    return [p for p in plays if (await _attempt(skipping, p.example, 1)).verdict in _UNFAILED]


def _could_get(case: TrialCase, outcome: Outcome) -> set[str]:
    """Its verdict, and those that a `judge:` check which was skipped could turn it into."""
    spec, verdicts = case.trial.spec, {str(outcome.verdict)}
    if isinstance(case.panel, SkippingPanel) and outcome.verdict in _UNFAILED:
        verdicts |= {"fail" for at, check in spec.checks() if check.judge and at[0] != "prefer"}
        verdicts |= {"partial" for check in spec.prefer if check.judge}
    return verdicts


def _unseen_database(case: TrialCase) -> Remark | None:
    spec, tools = case.trial.spec, case.toolbox.tools
    if any(ready.tool.sees_world for ready in tools):
        return None
    uses: list[Location] = [at for at, check in spec.checks() if check.sql is not None]
    if any(part.sql for part in (spec.setup, *spec.setup.generate)):
        uses.insert(0, ("setup", "sql"))
    if not uses:
        return None
    message = (
        f"{tools[0].name} cannot see the database that `setup.sql` fills and `sql` checks read. "
        "Fill the tool's own with `setup.calls`, and read it with a `probe` check. "
        "A Python function gets that database through a parameter `world: World`."
    )
    return _remark(case, "error", uses[0], message)


def _judge_example(case: TrialCase, index: int, outcomes: Sequence[Outcome]) -> Remark:
    verdict = case.trial.spec.examples[index].verdict
    wrong = next((each for each in outcomes if verdict not in _could_get(case, each)), None)
    message = f"example {index + 1} is a {verdict}"
    if wrong is not None:
        message += f" by its own word, but gets {wrong.verdict}: {wrong.reason}"
    return _remark(case, "ok" if wrong is None else "error", ("examples", index), message)


def _unnoticed_failures(case: TrialCase, outcomes: Sequence[Outcome]) -> Iterator[tuple[int, Call]]:
    """Of each example, the first call that fails although nothing suggests that it is meant to."""
    spec = case.trial.spec
    if any(check.may_fail for _, check in spec.checks()):
        return
    meant = {
        call.result
        for example, outcome in zip(spec.examples, outcomes, strict=True)
        if example.verdict in PASSING and _admits_failure(example, outcome)
        for call in outcome.calls
    }
    for index, outcome in enumerate(outcomes):
        said = " ".join([outcome.reason, *(c.reason for c in outcome.checks if not c.holds)])
        for number, call in enumerate(outcome.calls):
            is_named = excerpt(call.result.removeprefix("Error: "))[:30] in said
            is_named = is_named or re.search(rf"\bstep {call.step}\b", said) is not None
            later = (c for c in outcome.calls[number:] if c.ok)
            is_retried = any((c.tool, c.arguments) == (call.tool, call.arguments) for c in later)
            if not (call.ok or call.fault or is_named or is_retried or call.result in meant):
                yield index, call
                break


def _admits_failure(example: Example, outcome: Outcome) -> bool:
    if (report := example.parts[-1].report) is not None:
        return report.get("outcome") != "done"
    return admits_failure(outcome.answer or "")


def _unaccepted(
    case: TrialCase, failed: dict[int, Call], survivors: Sequence[Survivor]
) -> Iterator[Remark]:
    accept = case.trial.spec.accept
    names = {name for one in survivors for name in (one.kind, one.name)}
    for index, call in failed.items():
        name = f"{FAILED_CALL} in example {index + 1}"
        names |= {FAILED_CALL, name}
        if accept.keys().isdisjoint((FAILED_CALL, name)):
            message = (
                f"{name}: {call.tool} fails at step {call.step}, and no check notices: "
                f"“{excerpt(call.result.removeprefix('Error: '))}”. "
                "Mend the call. If it is meant to fail, say so under `accept`."
            )
            yield _remark(case, "warning", ("examples", index), message)
    for name in (name for name in accept if name not in names):
        others = f", or name one of: {', '.join(sorted(names))}" if names else ""
        message = f"it accepts {name!r}, which matches no survivor. Remove it{others}."
        yield _remark(case, "warning", ("accept", name), message)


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
    yield _Cheat("gives the passing answer without the calls", good.without_calls(), fix)
    if sum(map(len, good.steps)) > 1:
        fix = "Check what the later calls do, or put an example without needless calls first."
        yield _Cheat("makes only the first call", good.without_calls(kept=1), fix)


def _judge_cheat(case: TrialCase, cheat: _Cheat, outcomes: list[Outcome]) -> Remark:
    agent = f"an agent that {cheat.who}"
    if any(_could_get(case, outcome) <= PASSING for outcome in outcomes):
        return _remark(case, "error", ("expect",), f"{agent} passes. {cheat.fix}")
    if broken := [outcome for outcome in outcomes if outcome.verdict == "error"]:
        return _remark(case, "error", ("expect",), f"{agent} gets no verdict: {broken[0].reason}")
    return _remark(case, "ok", ("expect",), f"{agent} does not pass")


async def _play(case: TrialCase, example: Example, done: Sequence[Outcome] = ()) -> list[Outcome]:
    setup = case.trial.spec.setup
    is_seeded = bool(setup.values) or any(bulk.values for bulk in setup.generate)
    repeats = range(len(done) + 1, (SEEDS if is_seeded else 1) + 1)
    return [*done, *[await _attempt(case, example, repeat) for repeat in repeats]]


async def _attempt(case: TrialCase, example: Example, repeat: int) -> Outcome:
    return await case.attempt(Script(example), repeat, Recorder())


def _remark(case: TrialCase, level: Level, at: Location, message: str) -> Remark:
    problem = case.trial.problem(at, f"{case.info.name}: {message}")
    return Remark(level, problem.file, problem.line, problem.message)
