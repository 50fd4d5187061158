"""Has a judge grade labelled answers, exactly as it would in a run."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from tauglich.engine.cases import Recorder, TokenEstimate
from tauglich.engine.models.conversation import Model
from tauglich.engine.packs.cases import PromptCase, prompt_cases
from tauglich.engine.packs.checks import run_checks
from tauglich.engine.packs.judge import Answer, Judge, judge_estimate
from tauglich.engine.packs.labels import Label, LabelSet
from tauglich.engine.packs.loading import PackFile
from tauglich.engine.records import Judgement


@dataclass(frozen=True)
class Sample:
    """A labelled answer, ready for the judge. The answer's id is its file and line."""

    case: PromptCase
    label: Label
    answer: Answer

    def estimate(self) -> TokenEstimate:
        return judge_estimate(self.case, self.answer.text)


@dataclass(slots=True)
class Allowance:
    """Keeps a calibration within a budget, by expecting each grade to cost the most so far."""

    left: float
    dearest: float
    billed: bool = False

    def covers(self, grades: int) -> bool:
        # Only a real bill shows what a grade costs, so the first one runs alone.
        return grades * self.dearest <= self.left and (self.billed or grades == 1)

    def charge(self, cost: float | None) -> None:
        self.left -= self.dearest if cost is None else cost
        self.dearest = max(self.dearest, cost or 0.0)
        self.billed = True


def samples_of(pack_file: PackFile, label_sets: Sequence[LabelSet], run_id: str) -> list[Sample]:
    cases = {case.prompt.id: case for case in prompt_cases(pack_file)}
    samples = []
    for labels in label_sets:
        for line, label in labels.by_line:
            case = cases[label.prompt]
            checks = run_checks(case.prompt.checks, case.prompt.prompt, label.answer)
            answer = Answer(run_id, f"{labels.path}:{line}", label.answer, checks)
            samples.append(Sample(case, label, answer))
    return samples


async def grade_samples(
    judge: Judge,
    model: Model,
    samples: Sequence[Sample],
    *,
    slots: Callable[[], int],
    keep: Callable[[Judgement], Awaitable[None]],
    allowance: Allowance | None = None,
) -> list[Judgement | None]:
    """One judgement per sample, or None for one that the judge was never asked about.

    No more are started than there are slots, so that a judge that is stopped costs nothing more.
    """
    judgements: list[Judgement | None] = [None] * len(samples)
    waiting = deque(enumerate(samples))
    running: set[asyncio.Task[None]] = set()

    async def grade(index: int, sample: Sample) -> None:
        judgement = await judge.grade_answer(model, sample.case, sample.answer, Recorder())
        judgements[index] = judgement
        if allowance is not None:
            allowance.charge(judgement.cost_usd)
        await keep(judgement)

    def has_room() -> bool:
        affordable = allowance is None or allowance.covers(len(running) + 1)
        return judge.stopped is None and len(running) < max(1, slots()) and affordable

    while True:
        while waiting and has_room():
            running.add(asyncio.create_task(grade(*waiting.popleft())))
        if not running:
            return judgements
        done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
        await asyncio.gather(*done)
