"""One trial, ready to run: it opens an environment, an agent acts in it, and a grader reads it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeGuard

from tauglich.engine.blame import Broken, blame
from tauglich.engine.cases import Agent, Case, Recorder, TokenEstimate
from tauglich.engine.errors import Problem
from tauglich.engine.models.conversation import ModelError
from tauglich.engine.records import CaseInfo, Outcome
from tauglich.engine.tools.deadlines import describe
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import Ending, OwnCheck
from tauglich.engine.trials.format.loading import Trial
from tauglich.engine.trials.format.report import report_function
from tauglich.engine.trials.format.schema import passing
from tauglich.engine.trials.format.templates import Values
from tauglich.engine.trials.format.values import seed_for
from tauglich.engine.trials.grading.grader import Grader
from tauglich.engine.trials.grading.judge_checks import Panel, StoredPanel
from tauglich.engine.trials.grading.judge_question import question_estimate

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
    panel: Panel = field(default_factory=StoredPanel)  # Until it is given one, nobody has judged.

    @cached_property
    def statements(self) -> list[str]:
        """Those of its `judge:` checks."""
        return [check.judge for _, check in self.trial.spec.checks() if check.judge]

    def missing_judge(self, fix: str) -> Problem:
        at = next(at for at, check in self.trial.spec.checks() if check.judge)
        name = f"{self.info.suite}:{self.info.case_id}"
        return self.trial.problem(at, f"{name} has a `judge:` check, but there is no judge. {fix}")

    @cached_property
    def shared_state(self) -> frozenset[str]:
        return frozenset(ready.name for ready in self.toolbox.tools if ready.tool.shared_state)

    def estimate(self) -> TokenEstimate:
        spec = self.trial.spec
        steps = self._usual_steps
        offered = [(f.name, f.description, dict(f.parameters)) for f in self.toolbox.functions]
        text = self._opening + json.dumps(offered)
        if spec.report is not None:
            text += str(report_function(spec.report))
        bulk = sum(entry.count for entry in spec.setup.generate) * _TOKENS_PER_BULK_ITEM
        history = (_TOKENS_PER_REPLY + _TOKENS_PER_RESULT) * steps * (steps - 1) // 2
        sent = steps * round(len(text) / _CHARACTERS_PER_TOKEN) + history + bulk * (steps - 1)
        return TokenEstimate(sent, steps * _TOKENS_PER_REPLY)

    def judge_estimate(self) -> TokenEstimate:
        """For one judge, over all statements."""
        spec, steps = self.trial.spec, self._usual_steps
        told = len(self._opening) / _CHARACTERS_PER_TOKEN
        bulk = sum(entry.count for entry in spec.setup.generate) * _TOKENS_PER_BULK_ITEM
        record = round(told) + bulk + (_TOKENS_PER_REPLY + _TOKENS_PER_RESULT) * steps
        each = [question_estimate(statement, record, steps) for statement in self.statements]
        return TokenEstimate(*map(sum, zip(*each, strict=True)))

    @property
    def _opening(self) -> str:
        spec = self.trial.spec
        return f"{self.system_prompt or ''}{self.toolbox.instructions}{spec.frame}{spec.task}"

    @property
    def _usual_steps(self) -> int:
        example, limits = passing(self.trial.spec.examples), self.trial.spec.limits
        return len(example.calls) + 1 if example else min(limits.steps, limits.max_steps)

    def seed(self, repeat: int) -> int:
        return seed_for(self.info.suite, self.info.case_id, repeat)

    def values(self, repeat: int) -> Values:
        return self.trial.spec.setup.draw(self.seed(repeat))

    def grader(self, environment: Environment, recorder: Recorder) -> Grader:
        return Grader(self.trial, environment, self.own_checks, recorder, self.panel)

    async def attempt(self, agent: Agent, repeat: int, recorder: Recorder) -> Outcome:
        spec, outcome = self.trial.spec, None
        environment = Environment(spec, self.toolbox, self.seed(repeat), self.system_prompt)
        grader = self.grader(environment, recorder)
        recorder.begin(environment.system_prompt, environment.task)
        try:
            async with environment.open():
                outcome = await grader.grade(await _act(agent, environment, recorder))
        except Broken as error:
            if outcome is None:
                return await grader.grade(Ending.of(error))
            recorder.notes.append(f"After the verdict, {error}")
        return outcome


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
