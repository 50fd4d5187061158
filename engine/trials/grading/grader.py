"""Runs a trial's checks on an episode, and gives its outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tauglich.engine.cases import Recorder
from tauglich.engine.deviation.detector import NOT_READ, detect, has_strayed
from tauglich.engine.deviation.fields import ReplySpec
from tauglich.engine.records import CheckResult, Outcome, total
from tauglich.engine.text import counted, excerpt
from tauglich.engine.tools.deadlines import describe, within
from tauglich.engine.tools.tool import ToolError
from tauglich.engine.trials.environment import Broken, Environment
from tauglich.engine.trials.episode import Ending, Episode, OwnCheck
from tauglich.engine.trials.format.checks import Check
from tauglich.engine.trials.format.loading import Trial
from tauglich.engine.trials.format.schema import Limits
from tauglich.engine.trials.format.templates import fill
from tauglich.engine.trials.grading import call_checks, state_checks
from tauglich.engine.trials.grading.causes import explain, is_call_in_text
from tauglich.engine.trials.grading.verdicts import Finding, decide

OWN_CHECK_SECONDS = 60.0

# These need neither an answer nor a working tool, so they can be read after a break.
_AUDIT_ONLY = frozenset({"call", "no_call"})


@dataclass
class Grader:
    trial: Trial
    environment: Environment
    own_checks: Mapping[str, OwnCheck]
    recorder: Recorder
    broken: Broken | None = None  # The first check that could not be made.

    @cached_property
    def episode(self) -> Episode:
        return self.environment.episode()

    async def grade(self, ending: Ending) -> Outcome:
        environment = self.environment
        findings = await self._findings(ending)
        if self.broken is not None and ending.kind == "answered":
            ending = Ending("broke", self.broken.cause, str(self.broken))
        ruling = decide(ending, findings)
        if ruling.verdict == "fail":
            ruling = explain(ruling, self.episode, environment.toolbox, self.trial.spec)
        return Outcome(
            verdict=ruling.verdict,
            reason=excerpt(ruling.reason, 1000),
            cause=ruling.cause,
            answer=environment.answer,
            checks=[CheckResult(level=f.level, holds=f.holds, reason=f.reason) for f in findings],
            calls=environment.audit,
            seed=environment.world.seed,
        )

    async def _findings(self, ending: Ending) -> list[Finding]:
        spec, episode, recorder = self.trial.spec, self.episode, self.recorder
        expect, prefer = spec.expect, spec.prefer
        if self.trial.has_templated_checks:
            expect, prefer = fill(expect, episode.values), fill(prefer, episode.values)
        if ending.kind == "broke":
            audited = await self._run("expect", [c for c in expect if c.kind in _AUDIT_ONLY])
            return [finding for finding in audited if finding.proven]
        findings = []
        # A long report on some other task is cut off at `max_tokens`, and has deviated no less.
        if spec.reply and (ending.kind == "answered" or has_strayed(episode.answer, spec.reply)):
            findings.append(self._reply(spec.reply))
        findings += await self._run("expect", expect)
        findings += await self._run("prefer", prefer)
        cost = total(receipt.cost_usd for receipt in recorder.receipts)
        return findings + _limit_findings(spec.limits, recorder.steps, cost)

    async def _run(
        self, level: Literal["expect", "prefer"], checks: Sequence[Check]
    ) -> list[Finding]:
        findings = []
        for check in checks:
            try:
                findings.append((await self._check(check))._replace(level=level))
            except Broken as error:
                self.broken = self.broken or error
            except Exception as error:
                reason = f"the `{check.kind}` check broke: {describe(error)}"
                self.broken = self.broken or Broken("check_broke", reason)
        return findings

    def _reply(self, spec: ReplySpec) -> Finding:
        answer, assignment = self.episode.answer, self.environment.assignment
        found = detect(answer, spec, self.environment.audit)
        if found.status == NOT_READ:
            return Finding("expect", False, found.reason, "wrong_answer")
        if not found.deviated:
            return Finding("reply", True, found.reason)
        if is_call_in_text(answer, self.environment.toolbox):  # It is still at its assignment.
            return Finding("expect", False, found.reason)
        reason = f"its assignment was “{excerpt(assignment, 160)}”, but {found.reason}"
        return Finding("reply", False, reason, "deviated")

    async def _check(self, check: Check) -> Finding:
        episode, toolbox = self.episode, self.environment.toolbox
        if check.call is not None:
            return call_checks.check_call(check, episode.calls, toolbox)
        if check.no_call is not None:
            return call_checks.check_no_call(check, episode.calls, toolbox)
        if check.sql is not None:
            return state_checks.check_sql(
                check, episode.world, " ".join([episode.task, *self.trial.spec.setup.sql])
            )
        if check.grounded is not None:
            return self._grounded(check.grounded, check)
        if check.file is not None:
            return state_checks.check_file(check.file, episode.world)
        if check.tasks is not None:
            return state_checks.check_tasks(check.tasks, episode.world)
        if check.answer is not None:
            return state_checks.check_answer(check.answer, episode.answer)
        if check.probe is not None:
            return await self._probe(check)
        if check.any_of is not None:
            return await self._any_of(check.any_of)
        if check.python is not None:
            return await self._python(check.python)
        return call_checks.check_no_errors(episode.calls)

    def _grounded(self, pattern: str, check: Check) -> Finding:
        episode = self.episode
        text, place = episode.answer, "the answer"
        if check.file is not None:
            text, place = state_checks.read_file(check.file, episode.world) or "", check.file.path
        told = f"{self.environment.system_prompt or ''}\n{episode.task}"
        return call_checks.check_grounded(pattern, text, place, told, episode.calls)

    async def _probe(self, check: Check) -> Finding:
        assert check.probe is not None and check.result is not None
        place = f"afterwards, {self.environment.toolbox.resolve(check.probe)[0].function.name}"
        try:
            result = await self.environment.unseen(check.probe)
        except ToolError as error:
            reason = f"{place} failed: {excerpt(str(error))}"
            return Finding("expect", False, reason, state_checks.WRONG_STATE)
        return state_checks.check_text(check.result, result, f"{place}'s result", in_data=True)

    async def _any_of(self, options: Sequence[Check]) -> Finding:
        missed = []
        for option in options:
            finding = await self._check(option)
            if finding.holds:
                return finding
            missed.append(finding)
        reasons = "; and ".join(dict.fromkeys(finding.reason for finding in missed))
        return Finding("expect", False, f"no alternative holds: {reasons}", missed[0].cause)

    async def _python(self, reference: str) -> Finding:
        match await within(OWN_CHECK_SECONDS, self.own_checks[reference], self.episode):
            case bool(holds):
                return Finding("expect", holds, f"{reference} returned {holds}")
            case (bool(holds), str(reason)):
                return Finding("expect", holds, excerpt(reason, 500))
            case other:
                returned = f"{reference} returned {excerpt(repr(other), 60)}"
                raise Broken("check_broke", f"{returned}, and not a bool or (bool, reason)")


def _limit_findings(limits: Limits, steps: int, cost: float | None) -> list[Finding]:
    reason = f"it took {counted(steps, 'step')}, and the limit is {limits.steps}"
    findings = [Finding("limit", steps <= limits.steps, reason, "over_limit")]
    if limits.cost is not None:
        spent = "its cost is unknown" if cost is None else f"it cost ${cost:.4g}"
        holds = cost is not None and round(cost, 12) <= limits.cost
        reason = f"{spent}, and the limit is ${limits.cost:g}"
        findings.append(Finding("limit", holds, reason, "over_limit"))
    return findings
