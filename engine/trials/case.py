"""One trial, ready to run: it opens an environment, an agent acts in it, and a grader reads it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from tauglich.engine.blame import Broken, blame
from tauglich.engine.cases import Agent, Recorder, TokenEstimate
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

    @cached_property
    def shared_state(self) -> frozenset[str]:
        return frozenset(ready.name for ready in self.toolbox.tools if ready.tool.shared_state)

    def estimate(self) -> TokenEstimate:
        spec = self.trial.spec
        example = passing(spec.examples)
        steps = len(example.calls) + 1 if example else min(spec.limits.steps, spec.limits.max_steps)
        offered = [(f.name, f.description, dict(f.parameters)) for f in self.toolbox.functions]
        text = f"{self.system_prompt or ''}{spec.frame}{spec.task}{json.dumps(offered)}"
        if spec.report is not None:
            text += str(report_function(spec.report))
        bulk = sum(entry.count for entry in spec.setup.generate) * _TOKENS_PER_BULK_ITEM
        history = (_TOKENS_PER_REPLY + _TOKENS_PER_RESULT) * steps * (steps - 1) // 2
        sent = steps * round(len(text) / _CHARACTERS_PER_TOKEN) + history + bulk * (steps - 1)
        return TokenEstimate(sent, steps * _TOKENS_PER_REPLY)

    def seed(self, repeat: int) -> int:
        return seed_for(self.info.suite, self.info.case_id, repeat)

    def values(self, repeat: int) -> Values:
        return self.trial.spec.setup.draw(self.seed(repeat))

    async def attempt(self, agent: Agent, repeat: int, recorder: Recorder) -> Outcome:
        spec, outcome = self.trial.spec, None
        environment = Environment(spec, self.toolbox, self.seed(repeat), self.system_prompt)
        grader = Grader(self.trial, environment, self.own_checks, recorder)
        recorder.begin(self.system_prompt, environment.task)
        try:
            async with environment.open():
                outcome = await grader.grade(await _act(agent, environment, recorder))
        except Broken as error:
            if outcome is None:
                return await grader.grade(Ending.of(error))
            recorder.notes.append(f"After the verdict, {error}")
        return outcome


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
