"""What a gate still has to measure for one agent, and the orders that would do it."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from tauglich.engine.agents.spec import resolve_agent
from tauglich.engine.cases import Case
from tauglich.engine.config.settings import Config
from tauglich.engine.gate.pools import Pool
from tauglich.engine.gate.reports import Workload
from tauglich.engine.gate.requirements import Requirements
from tauglich.engine.records import PLAIN_VARIANT, is_selected
from tauglich.engine.runs.judges import JudgeSpec
from tauglich.engine.runs.orders import Allowance, ModelEstimate, NewRun, Rejudge
from tauglich.engine.runs.plan import estimate
from tauglich.engine.runs.work import Work
from tauglich.engine.store.scoring import Scores
from tauglich.engine.trials.case import needs_judge


@dataclass(frozen=True)
class _Ungraded:
    judge: str
    run_id: str
    attempt_id: str
    case: Case


class OwedWork:
    def __init__(self, requirements: Requirements, pools: list[Pool], scores: Scores) -> None:
        self._requirements = requirements
        self._pools = pools
        self._owed: list[Pool] = []
        self._ungraded: list[_Ungraded] = []
        if requirements.obstacles:
            return
        self._owed = [pool for pool in pools if pool.owed]
        answers = {
            a.attempt_id: (a, pool.requirement.case) for pool in pools for a in pool.measured
        }
        for gap in scores.unjudged:
            answer, case = answers[gap.attempt_id]
            self._ungraded.append(_Ungraded(gap.judge, answer.run_id, answer.attempt_id, case))

    def __bool__(self) -> bool:
        return bool(self._owed or self._ungraded)

    @property
    def _to_judge(self) -> int:
        """How many of the owed attempts each judge will see."""
        return sum(
            len(each.missing)
            for each in self._owed
            if each.case.info.kind == "prompt" or needs_judge(each.case)
        )

    @property
    def workload(self) -> Workload:
        return Workload(
            self._selectors(self._owed),
            attempts=sum(len(each.missing) for each in self._owed),
            judgements=self._to_judge * len(self._requirements.judges) + len(self._ungraded),
        )

    @property
    def models(self) -> dict[str, bool]:
        """Those that would get a request, each with whether it must call a tool."""
        kinds = {each.case.info.kind for each in self._owed}
        judges = self._requirements.judges if self._to_judge else [u.judge for u in self._ungraded]
        own = {self._requirements.model: "trial" in kinds} if kinds else {}
        return own | {judge: False for judge in judges if judge not in own}

    def orders(self, fresh: bool, pack_by_pack: bool = False) -> list[NewRun | Rejudge]:
        """With a run for each pack, one pack's score is known before the next is paid for."""
        by_run: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for each in self._ungraded:
            by_run[each.run_id, each.judge].append(each.attempt_id)
        rejudges = [
            Rejudge(run_id=run_id, judges=[judge], attempts=attempts)
            for (run_id, judge), attempts in by_run.items()
        ]
        # A fresh run would set aside what this gate has just measured for another agent.
        anew = [each for each in self._owed if fresh and not (each.measured or each.is_shared)]
        rest = [each for each in self._owed if not fresh or each.measured or each.is_shared]
        groups: defaultdict[tuple[str, bool], list[Pool]] = defaultdict(list)
        for pools in (anew, rest):
            for pool in pools:
                is_apart = pack_by_pack and pool.case.info.kind == "prompt"
                groups[pool.case.info.suite if is_apart else "", pools is rest].append(pool)
        runs = [self._new_run(groups[key], fresh=not key[1]) for key in sorted(groups)]
        return [*runs, *rejudges]

    def _allowance(self) -> Allowance:
        policy = self._requirements.policy
        trials = [pool for pool in self._pools if pool.case.info.kind == "trial"]
        sizes = Counter(suite for suite, _ in {pool.trial for pool in trials})
        failed = defaultdict(list)
        for suite, trial in (pool.trial for pool in trials if pool.failed):
            failed[suite].append(trial)
        return Allowance(
            attempts={pool.case.info.name: pool.spare for pool in trials if pool.spare > 0},
            trials={suite: policy.spare_trials(size) for suite, size in sizes.items()},
            failed=dict(failed),
            reserved=policy.allow_reserved,
        )

    def estimates(self, config: Config) -> list[ModelEstimate]:
        agents = {name: resolve_agent(name, config) for name in self.models}
        judges = {n: JudgeSpec(agents[n].model) for n in self._requirements.judges if n in agents}
        work = [
            Work(agents[self._requirements.model], d.case, d.missing, {}, [*judges.values()])
            for d in self._owed
        ]
        return estimate(work, [judges[each.judge].forecast(each.case) for each in self._ungraded])

    def _new_run(self, pools: list[Pool], fresh: bool) -> NewRun:
        plain = any(each.case.info.variant == PLAIN_VARIANT for each in pools)
        return NewRun(
            models=[self._requirements.model],
            selectors=self._selectors(pools),
            only={each.case.info.name: each.missing for each in pools if each.measured},
            variants=[PLAIN_VARIANT] if plain else [],
            repeats=self._requirements.policy.repeats,
            agent=self._requirements.agent,
            fresh=fresh,
            allowance=self._allowance(),
        )

    def _selectors(self, pools: list[Pool]) -> list[str]:
        required = (each.case.info for each in self._requirements.cases)
        whole = Counter(info.suite for info in required if not info.condition)
        cases = [each.case for each in pools]
        # A tool's name alone would leave its hard trials and its conditions out.
        plain = [case.info for case in cases if not case.info.condition]
        owed = Counter(info.suite for info in plain if is_selected(info.tags))
        names = (
            info.suite
            if owed[info.suite] == whole[info.suite] and not info.condition
            else info.name
            for case in cases
            for info in [case.info]
        )
        return list(dict.fromkeys(names))
