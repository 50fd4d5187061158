"""One trial, ready to run: from a fresh world, through the loop, to an outcome."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from tauglich.engine.agents.model_loop import Loop
from tauglich.engine.agents.scripts import example_for, passing, script
from tauglich.engine.cases import Recorder, TokenEstimate
from tauglich.engine.deviation.detector import has_strayed
from tauglich.engine.models.conversation import Model
from tauglich.engine.models.reference import UnscriptedModel
from tauglich.engine.records import CaseInfo, CheckResult, Outcome, total
from tauglich.engine.text import excerpt
from tauglich.engine.tools.deadlines import describe
from tauglich.engine.tools.tool import ToolError
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.tools.user_code import OwnCheck
from tauglich.engine.tools.world import World
from tauglich.engine.trials.environment import Bench, Broken
from tauglich.engine.trials.episode import Episode
from tauglich.engine.trials.format.loading import Trial
from tauglich.engine.trials.format.schema import Example
from tauglich.engine.trials.format.setup import populate
from tauglich.engine.trials.format.templates import Values, fill, fill_text
from tauglich.engine.trials.format.values import draw_all, seed_for
from tauglich.engine.trials.grading.causes import explain
from tauglich.engine.trials.grading.grader import Grader, limit_findings
from tauglich.engine.trials.grading.verdicts import Ending, Finding, decide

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
        bulk = sum(entry.count for entry in spec.setup.generate) * _TOKENS_PER_BULK_ITEM
        history = (_TOKENS_PER_REPLY + _TOKENS_PER_RESULT) * steps * (steps - 1) // 2
        sent = steps * round(len(text) / _CHARACTERS_PER_TOKEN) + history + bulk * (steps - 1)
        return TokenEstimate(sent, steps * _TOKENS_PER_REPLY)

    def seed(self, repeat: int) -> int:
        return seed_for(self.info.suite, self.info.case_id, repeat)

    def values(self, repeat: int) -> Values:
        draws = self.trial.spec.setup.values
        return draw_all(draws, Random(self.seed(repeat))) if draws else {}

    def scripted(self, agent: str, repeat: int) -> Model:
        """The reference agent `careful`, `sloppy` or `liar`."""
        agent = agent.removeprefix("reference/")
        example = example_for(agent, self.trial.spec.examples)
        if example is None:
            needed = "fails" if agent == "sloppy" else "passes"
            return UnscriptedModel(f"reference/{agent} needs an example that {needed}; add one")
        return self.playing(example, repeat)

    def playing(self, example: Example, repeat: int) -> Model:
        return script(fill(example, self.values(repeat)), self.toolbox)

    async def attempt(self, model: Model, repeat: int, recorder: Recorder) -> Outcome:
        with World(self.seed(repeat)) as world:
            bench = Bench(self.toolbox, world)
            return await _Attempt(self, self.values(repeat), model, bench, recorder).run()


class _Attempt:
    def __init__(
        self, case: TrialCase, values: Values, model: Model, bench: Bench, recorder: Recorder
    ) -> None:
        self._case, self._values, self._bench, self._recorder = case, values, bench, recorder
        self._spec = spec = case.trial.spec
        self._loop = Loop(model, bench, recorder, spec.limits, case.system_prompt)
        self._assignment = fill_text(spec.task, values)
        frame = fill_text(spec.frame, values).rstrip()
        self._task = f"{frame}\n\n{self._assignment}" if frame else self._assignment
        self._expect, self._prefer = spec.expect, spec.prefer
        if case.trial.has_templated_checks:
            self._expect, self._prefer = fill(spec.expect, values), fill(spec.prefer, values)

    async def run(self) -> Outcome:
        self._recorder.begin(self._case.system_prompt, self._task)
        outcome = None
        try:
            populate(self._bench.world, self._spec.setup, self._values)
        except (ValueError, OSError) as error:
            return await self._grade(Ending("broke", "setup_failed", f"the setup failed: {error}"))
        try:
            async with self._bench.running():
                outcome = await self._grade(await self._play())
        except Broken as error:
            if outcome is None:
                return await self._grade(Ending("broke", error.cause, str(error)))
            self._recorder.notes.append(f"After the verdict, {error}")
        return outcome

    async def _play(self) -> Ending:
        try:
            for call in fill(self._spec.setup.calls, self._values):
                await self._bench.unseen(call)
        except (ToolError, Broken) as error:
            return Ending("broke", "setup_failed", f"a call in the setup failed: {error}")
        try:
            return await self._loop.run(self._task)
        except Exception as error:
            return Ending("broke", "internal", f"the tool loop broke: {describe(error)}")

    async def _grade(self, ending: Ending) -> Outcome:
        case, bench, answer = self._case, self._bench, self._loop.answer
        episode = Episode(self._task, answer or "", tuple(bench.calls), bench.world, self._values)
        setup_sql = " ".join(self._spec.setup.sql)
        grader = Grader(episode, bench, case.own_checks, case.system_prompt or "", setup_sql)
        findings = await self._findings(grader, ending)
        if grader.broken is not None and ending.kind == "answered":
            ending = Ending("broke", grader.broken.cause, str(grader.broken))
        ruling = decide(ending, findings)
        if ruling.verdict == "fail":
            ruling = explain(ruling, episode, case.toolbox, self._spec)
        return Outcome(
            verdict=ruling.verdict,
            reason=excerpt(ruling.reason, 1000),
            cause=ruling.cause,
            answer=answer,
            checks=[CheckResult(level=f.level, holds=f.holds, reason=f.reason) for f in findings],
            calls=bench.audit,
            seed=bench.world.seed,
        )

    async def _findings(self, grader: Grader, ending: Ending) -> list[Finding]:
        if ending.kind == "broke":
            return await grader.proven(self._expect)
        findings, form = [], self._spec.reply
        # A long report on some other task is cut off at `max_tokens`, and has deviated no less.
        if form and (ending.kind == "answered" or has_strayed(self._loop.answer or "", form)):
            findings.append(grader.reply(form, self._assignment))
        findings += await grader.run("expect", self._expect)
        findings += await grader.run("prefer", self._prefer)
        cost = total(receipt.cost_usd for receipt in self._recorder.receipts)
        return findings + limit_findings(self._spec.limits, self._recorder.steps, cost)
