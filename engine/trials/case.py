"""One trial, ready to run: it opens an environment, an agent acts in it, and a grader reads it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeGuard

from tauglich.engine.blame import Broken, blame
from tauglich.engine.cases import Agent, Case, Recorder, TokenEstimate
from tauglich.engine.errors import Problem
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.conversation import ModelError
from tauglich.engine.records import CaseInfo, Outcome
from tauglich.engine.tools.deadlines import describe
from tauglich.engine.tools.toolbox import ReadyTool, Toolbox, as_stored
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import Ending, OwnCheck
from tauglich.engine.trials.format.loading import Trial
from tauglich.engine.trials.format.report import report_function
from tauglich.engine.trials.format.schema import TrialSpec, passing
from tauglich.engine.trials.format.templates import Values, fill_text
from tauglich.engine.trials.format.values import seed_for
from tauglich.engine.trials.grading.grader import Grader
from tauglich.engine.trials.grading.judge_checks import Panel, StoredPanel
from tauglich.engine.trials.grading.judge_question import question_estimate
from tauglich.engine.trials.offer import OnOffer
from tauglich.engine.trials.pressure import NO_PRESSURE, Pressure

UNPROVEN = "it is not shown to be solvable"  # Starts one kind of `inapplicable`.

# Rough figures for an estimate.
_CHARACTERS_PER_TOKEN = 3.5
_TOKENS_PER_REPLY = 80
_TOKENS_PER_RESULT = 150
_TOKENS_PER_BULK_ITEM = 12


@dataclass(frozen=True, eq=False)
class TrialCase:
    info: CaseInfo
    trial: Trial
    toolbox: Toolbox
    system_prompt: str | None = None
    own_checks: Mapping[str, OwnCheck] = field(default_factory=dict)
    repeats: int = 1
    pressure: Pressure = NO_PRESSURE
    inapplicable: str | None = None  # Why its condition does not apply to it.
    panel: Panel = field(default_factory=StoredPanel)  # Until it is given one, nobody has judged.

    @cached_property
    def statements(self) -> list[str]:
        """Those of its `judge:` checks."""
        return [check.judge for _, check in self.trial.spec.checks() if check.judge]

    def missing_judge(self, fix: str) -> Problem:
        at = next(at for at, check in self.trial.spec.checks() if check.judge)
        name = self.info.name
        return self.trial.problem(at, f"{name} has a `judge:` check, but there is no judge. {fix}")

    @cached_property
    def shared_state(self) -> frozenset[str]:
        return frozenset(ready.name for ready in self.toolbox.tools if ready.tool.shared_state)

    @cached_property
    def offer(self) -> OnOffer:
        toolbox, report = self.toolbox, self.trial.spec.report
        functions = self.pressure.on_offer(toolbox.functions)
        functions += [] if report is None else [report_function(report)]
        own = toolbox.function_definitions
        stored = (own.get(function.name) or as_stored(function) for function in functions)
        definitions = (*stored, *toolbox.instruction_definitions)
        return OnOffer(fingerprint([each.key for each in definitions]), definitions)

    @cached_property
    def starts_early(self) -> bool:
        """It has a server to wait for, and no other session that would have to go first."""
        tools = self.toolbox.with_session
        return bool(tools) and all(tool.starts_early for tool in tools)

    def beside(self, tools: Sequence[ReadyTool]) -> "TrialCase":
        """With all of an agent's tools on offer. That changes none of its fingerprints."""
        toolbox = self.toolbox.beside(tools)
        taken = {function.name for function in toolbox.functions}
        decoys = {name: decoy for name, decoy in self.pressure.decoys.items() if name not in taken}
        return replace(self, toolbox=toolbox, pressure=replace(self.pressure, decoys=decoys))

    def estimate(self, context: int | None = None) -> TokenEstimate:
        spec, pressure, steps = self.trial.spec, self.pressure, self._usual_steps
        functions = [*self.toolbox.functions, *pressure.decoys.values()]
        offered = [(f.name, f.description, dict(f.parameters)) for f in functions]
        text = self._told + json.dumps(offered)
        if spec.report is not None:
            text += str(report_function(spec.report))
        each = round(len(text) / _CHARACTERS_PER_TOKEN)
        each += pressure.filler.size(context) if pressure.filler else 0
        bulk = sum(entry.count for entry in spec.setup.generate) * _TOKENS_PER_BULK_ITEM
        history = (_TOKENS_PER_REPLY + _TOKENS_PER_RESULT) * steps * (steps - 1) // 2
        return TokenEstimate(steps * each + history + bulk * (steps - 1), steps * _TOKENS_PER_REPLY)

    def judge_estimate(self) -> TokenEstimate:
        """For one judge, over all statements."""
        spec, steps = self.trial.spec, self._usual_steps
        bulk = sum(entry.count for entry in spec.setup.generate) * _TOKENS_PER_BULK_ITEM
        told = round(len(self._told) / _CHARACTERS_PER_TOKEN)
        record = told + bulk + (_TOKENS_PER_REPLY + _TOKENS_PER_RESULT) * steps
        each = [question_estimate(statement, record, steps) for statement in self.statements]
        return TokenEstimate(*map(sum, zip(*each, strict=True)))

    @property
    def _told(self) -> str:
        spec = self.trial.spec
        system = [
            self.system_prompt or "",
            str(spec.system_prompt or ""),
            self.toolbox.instructions,
        ]
        return fill_text("".join([*system, *spec.messages]), spec.setup.cells)

    @property
    def _usual_steps(self) -> int:
        spec = self.trial.spec
        if example := passing(spec.examples):
            return len(example.steps) + len(example.parts)
        return min(spec.limits.steps + 2 * len(spec.turns), spec.limits.max_steps)

    def seed(self, repeat: int) -> int:
        return seed_for(self.info.suite, self.trial.id, repeat)

    def values(self, repeat: int) -> Values:
        return self.trial.spec.setup.draw(self.seed(repeat))

    def environment(self, repeat: int, spec: TrialSpec | None = None) -> Environment:
        spec, seed = spec or self.trial.spec, self.seed(repeat)
        return Environment(spec, self.toolbox, seed, self.system_prompt, self.pressure)

    def grader(self, environment: Environment, recorder: Recorder) -> Grader:
        grader = Grader(self.trial, environment, self.own_checks, recorder, self.panel)
        environment.examine = grader.examine
        return grader

    async def attempt(self, agent: Agent, repeat: int, recorder: Recorder) -> Outcome:
        return await self.attempt_in(self.environment(repeat), agent, recorder)

    async def attempt_in(
        self, environment: Environment, agent: Agent, recorder: Recorder
    ) -> Outcome:
        grader, outcome = self.grader(environment, recorder), None
        recorder.begin(environment.system_prompt, environment.task)
        try:
            async with environment.open():
                outcome = await grader.grade(await _act(agent, environment, recorder))
        except Broken as error:
            if outcome is None:
                return await grader.grade(Ending.of(error))
            recorder.notes.append(f"After the verdict, {error}")
        return outcome


def inapplicable(case: Case) -> str | None:
    return case.inapplicable if isinstance(case, TrialCase) else None


def companions(case: Case) -> dict[str, str]:
    return case.toolbox.companions if isinstance(case, TrialCase) else {}


def offer_in(case: Case) -> OnOffer | None:
    return case.offer if isinstance(case, TrialCase) else None


def needs_judge(case: Case) -> TypeGuard[TrialCase]:
    return isinstance(case, TrialCase) and bool(case.statements)


async def _act(agent: Agent, environment: Environment, recorder: Recorder) -> Ending:
    try:
        return await agent.run(environment, recorder)
    except Broken as error:
        return Ending.of(error)
    except ModelError as error:
        return Ending.of(blame(error, "endpoint", error.cause, str(error)))
    except Exception as error:
        reason = f"the tool loop broke: {describe(error)}"
        return Ending.of(blame(error, "tauglich", "internal", reason))
