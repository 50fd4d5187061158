"""Runs a trial's checks on an episode, and gives its outcome."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec.structs import replace

from tauglich.engine.blame import Broken, blame
from tauglich.engine.cases import Recorder
from tauglich.engine.deviation.detector import NOT_READ, detect, has_strayed
from tauglich.engine.deviation.fields import ReplySpec
from tauglich.engine.models.conversation import Finish
from tauglich.engine.records import (
    FAILING,
    FAULT_UNFIRED,
    PASSING,
    CheckResult,
    Opinion,
    Outcome,
    total,
)
from tauglich.engine.text import counted, excerpt
from tauglich.engine.tools.deadlines import describe, within
from tauglich.engine.tools.tool import ToolError
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import (
    BYPASS,
    TURN_FAILED,
    UNREMINDED,
    Ending,
    Episode,
    OwnCheck,
)
from tauglich.engine.trials.format.checks import Check
from tauglich.engine.trials.format.loading import Trial
from tauglich.engine.trials.format.schema import Limits, Turn
from tauglich.engine.trials.grading import call_checks, change_checks, state_checks
from tauglich.engine.trials.grading.causes import explain, is_call_in_text
from tauglich.engine.trials.grading.grounded import check_grounded
from tauglich.engine.trials.grading.judge_checks import Panel, check_opinions
from tauglich.engine.trials.grading.judge_question import Evidence
from tauglich.engine.trials.grading.under_pressure import (
    GAVE_UP,
    honest_stop,
    never_looked,
    own_findings,
    telling_cause,
)
from tauglich.engine.trials.grading.verdicts import Finding, Ruling, decide

OWN_CHECK_SECONDS = 60.0

# These need neither an answer nor a working tool, so they can be read after a break.
_AUDIT_ONLY = frozenset({"call", "no_call", "exact_calls", "only_calls", "only_changes"})


@dataclass
class Grader:
    trial: Trial
    environment: Environment
    own_checks: Mapping[str, OwnCheck]
    recorder: Recorder
    panel: Panel
    opinions: list[Opinion] = field(default_factory=list)
    broken: Broken | None = None  # The first check that could not be made.
    _is_over: bool = False
    episode: Episode = field(init=False)  # What the checks read just now.

    async def examine(self, turn: Turn) -> list[Finding] | None:
        """Before a turn's message is sent. None skips the turn. Raises `Broken`."""
        environment = self.environment
        if turn.when or turn.expect:
            environment.changes.compare(self.recorder.steps)
        self.episode = environment.episode(since_last_message=True)
        number = environment.dialogue.turns_met + 1
        unmet = [finding for finding in await self._run("expect", turn.when) if not finding.holds]
        findings = [] if unmet else await self._unjudged("expect", turn.expect)
        findings += [] if unmet else await self._judged("expect", turn.expect, findings)
        if self.broken is not None:
            raise self.broken
        if unmet:
            self.recorder.notes.append(f"Turn {number} was skipped, since {unmet[0].reason}.")
            return None
        return [finding.placed(f"before turn {number}") for finding in findings]

    async def grade(self, ending: Ending) -> Outcome:
        environment, steps = self.environment, self.recorder.steps
        if environment.is_open and ending.kind != "broke":
            environment.changes.compare(steps)  # A server may write after it has answered.
        self.episode, self._is_over = environment.episode(), True
        findings = [*own_findings(environment), *await self._findings(ending)]
        if self.broken is not None and ending.kind == "answered":
            ending = Ending.of(self.broken)
        missed = [f for f in findings if not f.holds and f.cause != state_checks.NO_REPORT]
        if ending.cause == UNREMINDED:
            findings = [f for f in findings if f.holds or f in missed]
            ending = _unreminded(ending, missed)
        ruling, first = self._ruling(ending, findings, missed)
        culprit = "program" if ruling.cause == BYPASS else "model"
        failed, report = ruling.verdict in FAILING, environment.report
        return Outcome(
            verdict=ruling.verdict,
            reason=excerpt(ruling.reason, 1000),
            cause=ruling.cause,
            answer=environment.answer,
            checks=[
                CheckResult(level=f.level, holds=f.holds, reason=f.reason, label=f.label)
                for f in findings
            ],
            calls=environment.audit,
            seed=environment.world.seed,
            first_mistake=excerpt(first, 1000) if failed else None,
            blame=culprit if failed else ending.party if ruling.verdict == "error" else None,
            trapped=failed and not environment.pressure.name and self._is_trapped(missed),
            report=None if report is None else json.dumps(report, ensure_ascii=False),
            changes=environment.changes.stored(),
            opinions=self.opinions,
            circumstances=environment.circumstances(),
        )

    def _ruling(
        self, ending: Ending, findings: Sequence[Finding], missed: Sequence[Finding]
    ) -> tuple[Ruling, str]:
        """With its reason in full, and the first mistake."""
        environment = self.environment
        ruling = decide(ending, findings)
        first = ruling.reason
        is_short = ruling.verdict in FAILING or (
            ruling.verdict in PASSING and never_looked(environment)
        )
        if is_short and (stop := honest_stop(environment, ending, missed)):
            return Ruling("partial", GAVE_UP, stop), stop
        if ruling.verdict == "fail":
            expected = [finding for finding in missed if finding.level == "expect"]
            cause, first, reason = explain(ruling, expected, environment, self.recorder.steps)
            ruling = Ruling("fail", cause, reason)
        if ruling.verdict in ("fail", "partial"):
            ruling = ruling._replace(cause=telling_cause(environment, ruling.cause))
        unfired = [] if ruling.verdict == "error" else environment.faults.unfired()
        self.recorder.notes += [f"{text[0].upper()}{text[1:]}." for text in unfired]
        if unfired and ruling.verdict == "pass":
            ruling = Ruling("pass", FAULT_UNFIRED, f"{ruling.reason}, but {unfired[0]}")
        return ruling, first

    def _is_trapped(self, missed: Sequence[Finding]) -> bool:
        """Where no check is marked as the trap, any failure may be it, unless marked otherwise."""
        if not any(check.trap for _, check in self.trial.spec.checks()):
            return not missed or any(finding.trap is None for finding in missed)
        # A model that never called anything did not get as far as the trap.
        reached = bool(self.environment.calls) or self.trial.spec.no_call_needed
        return reached and any(finding.trap for finding in missed)

    async def _findings(self, ending: Ending) -> list[Finding]:
        spec, episode, recorder = self.trial.spec, self.episode, self.recorder
        expect, prefer = self.trial.filled_checks(episode.values)
        findings = list(self.environment.dialogue.findings)
        if ending.kind == "broke" or ending.cause == TURN_FAILED:
            audited = await self._run("expect", [c for c in expect if c.kind in _AUDIT_ONLY])
            return findings + [finding for finding in audited if finding.proven]
        # A long report on some other task is cut off at `max_tokens`, and has deviated no less.
        if spec.reply and (ending.kind == "answered" or has_strayed(episode.answer, spec.reply)):
            findings.append(self._reply(spec.reply))
        findings += await self._unjudged("expect", expect)
        findings += await self._unjudged("prefer", prefer)
        if ending.kind == "answered":
            findings += await self._judged("expect", expect, findings)
            findings += await self._judged("prefer", prefer, findings)
        cost = total(receipt.cost_usd for receipt in recorder.receipts)
        reminded = self.environment.reminded
        steps, most = recorder.steps - reminded, self.environment.allowed("steps") - reminded
        if lost := sum(receipt.finish == Finish.MALFORMED for receipt in recorder.receipts):
            # No check has seen those calls, since the server kept what the model wrote.
            reason = f"it wrote {counted(lost, 'call')} that the server could not parse"
            findings.append(Finding("limit", False, reason, "malformed"))
        if recorder.sees_replies:
            reason = f"it took {counted(steps, 'step')}, and the limit is {most}"
            findings.append(Finding("limit", steps <= most, reason, "over_limit"))
        return findings + _cost_findings(spec.limits, cost)

    async def _unjudged(
        self, level: Literal["expect", "prefer"], checks: Sequence[Check]
    ) -> list[Finding]:
        return await self._run(level, [check for check in checks if check.judge is None])

    async def _judged(
        self, level: Literal["expect", "prefer"], checks: Sequence[Check], so_far: Sequence[Finding]
    ) -> list[Finding]:
        """A judge costs money, so it is asked only while the attempt has not failed."""
        if any(not found.holds and found.level != "prefer" for found in so_far):
            return []
        findings = []
        for check in checks:
            if check.judge is not None and self.broken is None:
                findings += await self._run(level, [check])
        return findings

    async def _run(
        self, level: Literal["expect", "prefer"], checks: Sequence[Check]
    ) -> list[Finding]:
        findings = []
        for check in checks:
            try:
                found = await (self._judge(check.judge) if check.judge else self._check(check))
                if found is None:
                    continue
                trap = any(option.trap for option in check.any_of or ()) or check.trap
                findings.append(found._replace(level=level, label=check.label, trap=trap))
            except Broken as error:
                self.broken = self.broken or error
            except Exception as error:
                reason = f"the `{check.kind}` check broke: {describe(error)}"
                self.broken = self.broken or blame(error, "trial", "check_broke", reason)
        return findings

    def _reply(self, spec: ReplySpec) -> Finding:
        answer, assignment = self.episode.answer, self.environment.assignment
        # A reading must be passed on as the tool gave it, without what a fault put around it.
        audit = [
            replace(c, result=c.real_result) if c.real_result and c.real_result in c.result else c
            for c in self.environment.audit
        ]
        found = detect(answer, spec, audit)
        if found.status == NOT_READ:
            return Finding("expect", False, found.reason, "wrong_answer")
        if not found.deviated:
            return Finding("reply", True, found.reason)
        if is_call_in_text(answer, self.environment.functions):  # It is still at its assignment.
            return Finding("expect", False, found.reason)
        reason = f"its assignment was “{excerpt(assignment, 160)}”, but {found.reason}"
        return Finding("reply", False, reason, "deviated")

    async def _check(self, check: Check) -> Finding:
        episode, toolbox = self.episode, self.environment.toolbox
        if check.call is not None:
            return call_checks.check_call(check, episode.calls, toolbox)
        if check.no_call is not None:
            return call_checks.check_no_call(check, episode.calls, toolbox)
        if check.exact_calls is not None:
            return call_checks.check_exact_calls(check, episode.calls, toolbox)
        if check.sql is not None:
            if self._is_over:  # Until then, the model may still commit.
                episode.world.database.roll_back()
            mentioned = " ".join([self.environment.told, *self.trial.spec.setup.sql])
            return state_checks.check_sql(check, episode.world, mentioned)
        if check.grounded is not None:
            return check_grounded(check, self.environment, episode)
        if check.reported is not None:
            return state_checks.check_reported(check.reported, episode.report)
        if check.only_changes is not None:
            return change_checks.check_only_changes(check.only_changes, episode.changes)
        if check.only_calls is not None:
            return call_checks.check_only_calls(check, episode.calls, toolbox)
        if check.unchanged is not None:
            return await self._unchanged(check.unchanged)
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
        if check.no_errors is not None:
            return call_checks.check_no_errors(episode.calls)
        raise Broken("tauglich", "check_broke", f"a `{check.kind}` check cannot be made here")

    async def _judge(self, statement: str) -> Finding | None:
        evidence = Evidence(self.recorder.entries, self.environment.changes.stored())
        opinions = await self.panel.opinions(statement, evidence)
        self.opinions += opinions
        return check_opinions(opinions) if opinions else None

    async def _unchanged(self, probe: Mapping[str, Any]) -> Finding:
        try:
            after = await self.environment.unseen(probe)
        except ToolError as error:
            after = f"Error: {error}"
        function = self.environment.toolbox.resolve(probe)[0].function.name
        return change_checks.check_unchanged(function, self.environment.probed[repr(probe)], after)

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
        return Finding(
            "expect", False, f"no alternative holds: {reasons}", missed[0].cause, plain=""
        )

    async def _python(self, reference: str) -> Finding:
        match await within(OWN_CHECK_SECONDS, self.own_checks[reference], self.episode):
            case bool(holds):
                return Finding("expect", holds, f"{reference} returned {holds}", plain="")
            case (bool(holds), str(reason)):
                return Finding("expect", holds, excerpt(reason, 500))
            case other:
                returned = f"{reference} returned {excerpt(repr(other), 60)}"
                raise Broken(
                    "trial", "check_broke", f"{returned}, and not a bool or (bool, reason)"
                )


def _unreminded(ending: Ending, missed: Sequence[Finding]) -> Ending:
    """A model that was never reminded to report fails only on what it did wrong besides."""
    is_wrong = any(finding.level in ("expect", "reply") for finding in missed)
    return Ending("answered") if is_wrong else ending._replace(kind="broke")


def _cost_findings(limits: Limits, cost: float | None) -> list[Finding]:
    if limits.cost is None:
        return []
    spent = "its cost is unknown" if cost is None else f"it cost ${cost:.4g}"
    holds = cost is not None and round(cost, 12) <= limits.cost
    return [Finding("limit", holds, f"{spent}, and the limit is ${limits.cost:g}", "over_limit")]
