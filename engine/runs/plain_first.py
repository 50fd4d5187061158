"""A trial runs under its conditions only once it has passed plainly, on all its repeats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from tauglich.engine.records import FAILING, FAILS_PLAINLY, Attempt, now, trial_of
from tauglich.engine.runs.jobs import Forecast, Job, Result, RunningJob
from tauglich.engine.runs.work import AttemptJob, Work


@dataclass
class _Waiting:
    """After an error it waits for ever, and so is still owed when the run is resumed."""

    results_needed: int
    spare: int  # How many of them may be failures.
    work: list[Work] = field(default_factory=list)

    def after(self, attempt: Attempt, result: Result) -> Result:
        self.results_needed -= attempt.verdict != "error"
        self.spare -= attempt.verdict in FAILING
        if self.spare < 0 or attempt.verdict == "deviated":
            plans = [each.record(attempt.run_id, now()) for each in self.work]
            skips = [
                replace(p, repeats=0, reruns={}, only=[], skipped=FAILS_PLAINLY) for p in plans
            ]
            self.work = []
            return result._replace(records=[*result.records, *skips])
        if self.results_needed:
            return result
        released = [AttemptJob(each, repeat) for each in self.work for repeat in each.repeats]
        return result._replace(next_jobs=[*result.next_jobs, *released])


@dataclass(frozen=True, slots=True)
class _PlainJob(AttemptJob):
    waiting: _Waiting
    expected: Sequence[Forecast]

    @property
    def may_follow(self) -> Sequence[Forecast]:
        return self.expected

    async def perform(self, running: RunningJob) -> Result | None:
        result = await AttemptJob.perform(self, running)
        if result is not None and isinstance(attempt := result.records[0], Attempt):
            return self.waiting.after(attempt, result)
        return result


def attempt_jobs(work: Sequence[Work], spare: Mapping[str, int]) -> Iterator[Job]:
    """Those that can start now. The others follow from them."""
    plain = [each for each in work if each.repeats and not each.case.info.condition]
    waiting = {
        _trial(each): _Waiting(len(each.repeats), spare.get(each.case.info.name, 0))
        for each in plain
    }
    free: list[Work] = []
    for each in (each for each in work if each.repeats and each.case.info.condition):
        (waiting[_trial(each)].work if _trial(each) in waiting else free).append(each)
    for each in plain:
        held = waiting[_trial(each)]
        expected = [later.forecast for later in held.work for _ in later.repeats]
        for repeat in each.repeats:
            brings = expected if repeat == each.repeats[-1] else ()
            yield _PlainJob(each, repeat, held, brings) if held.work else AttemptJob(each, repeat)
    yield from (AttemptJob(each, repeat) for each in free for repeat in each.repeats)


def _trial(work: Work) -> tuple[str, str, str, str]:
    info = work.case.info
    return work.agent.name, info.suite, trial_of(info.case_id), info.variant
