"""A model that grades answers. Where it gives no usable grade, the answer stays unjudged."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tauglich.engine.cases import Recorder, TokenEstimate
from tauglich.engine.models.conversation import (
    MEANINGS,
    Finish,
    Model,
    ModelError,
    Reply,
    Request,
    UserMessage,
    cautious_tokens,
)
from tauglich.engine.packs.briefing import INSTRUCTIONS, briefing, reply_schema, second_request
from tauglich.engine.packs.cases import CUT, PromptCase
from tauglich.engine.packs.grades import (
    Grade,
    NoGrade,
    capped,
    is_one_object,
    raises_a_flag,
    read_grade,
)
from tauglich.engine.records import (
    JUDGE_STOPPED,
    Attempt,
    CheckResult,
    Judgement,
    RedFlag,
    now,
    total,
)

JUDGE_DOWN = "judge_down"
FAILURES_IN_A_ROW = 3

_USUAL_GRADE_TOKENS = 250
_LONGEST_GRADE_TOKENS = 1_500
_TOKENS_PER_DIMENSION = 20
# The run itself ended the request, which says nothing about the judge.
_INTERRUPTIONS = ("stopped", "budget")


class Answer(NamedTuple):
    """All that a judge may know of an attempt. The model's name is not part of it."""

    run_id: str
    attempt_id: str
    text: str
    checks: Sequence[CheckResult]
    cut: bool = False
    missing: str | None = None  # Why there is none, which is not the same as an empty one.

    @classmethod
    def of(cls, attempt: Attempt) -> "Answer":
        text, cut = attempt.answer or "", attempt.cause == CUT
        missing = None if attempt.verdict == "answered" else attempt.reason or "it failed"
        return cls(attempt.run_id, attempt.attempt_id, text, attempt.checks, cut, missing)


class Judge:
    def __init__(self, name: str) -> None:
        self.name = name
        self.stopped: str | None = None  # Why it is asked no more.
        self._failures = 0

    async def grade(
        self, model: Model, case: PromptCase, answer: Answer, recorder: Recorder
    ) -> Judgement:
        """Whatever breaks leaves the answer unjudged; only cancellation is raised."""
        if answer.missing:
            fault = NoGrade(f"there is no answer to judge: {answer.missing}", "no_answer")
            return self._judgement(answer, fault)
        if not answer.text.strip():
            return self._judgement(answer, _grade_of_nothing(case))
        if self.stopped is not None:
            return self._judgement(answer, NoGrade(self.stopped, JUDGE_STOPPED))
        earlier = len(recorder.receipts)
        unusable: list[str] = []
        result: Grade | NoGrade
        try:
            result = capped(await _hear(model, case, answer, recorder, unusable), answer.checks)
        except NoGrade as fault:
            result = fault
        self._keep_count(result)
        cost = total(receipt.cost_usd for receipt in recorder.receipts[earlier:])
        return self._judgement(answer, result, cost, unusable)

    def _keep_count(self, result: Grade | NoGrade) -> None:
        if isinstance(result, Grade):
            self._failures = 0
        elif result.cause not in _INTERRUPTIONS:
            self._failures += 1
            if self._failures >= FAILURES_IN_A_ROW and self.stopped is None:
                self.stopped = (
                    f"the judge {self.name} was stopped after {FAILURES_IN_A_ROW} failures "
                    f"in a row (the last: {result})"
                )

    def _judgement(
        self,
        answer: Answer,
        result: Grade | NoGrade,
        cost_usd: float | None = 0.0,
        replies: Sequence[str] = (),
    ) -> Judgement:
        judgement = partial(
            Judgement,
            run_id=answer.run_id,
            attempt_id=answer.attempt_id,
            judge=self.name,
            at=now(),
            cost_usd=cost_usd,
            replies=list(replies),
        )
        if isinstance(result, NoGrade):
            return judgement(score=None, rationale=str(result), cause=result.cause)
        return judgement(
            score=result.score,
            rationale=result.rationale,
            dimensions=result.dimensions,
            red_flags=result.red_flags,
        )


def judge_estimate(case: PromptCase, answer: str = "") -> TokenEstimate:
    """Without an answer, one of the usual length is assumed."""
    characters = len(INSTRUCTIONS) + len(briefing(case.pack, case.prompt, answer, [], cut=False))
    answer_tokens = 0 if answer else case.estimate().output_tokens
    return TokenEstimate(cautious_tokens(characters) + answer_tokens, _USUAL_GRADE_TOKENS)


async def _hear(
    model: Model, case: PromptCase, answer: Answer, recorder: Recorder, unusable: list[str]
) -> Grade:
    """Ask, and once more if need be. Replies that gave no grade are added to `unusable`."""
    task = briefing(case.pack, case.prompt, answer.text, answer.checks, cut=answer.cut)
    recorder.begin(INSTRUCTIONS, task)
    first = await _ask(model, case, task, recorder)
    try:
        return _read(first, case, answer)
    except NoGrade as fault:
        unusable.append(first.text)
        task += second_request(str(fault))
    second = await _ask(model, case, task, recorder)
    try:
        grade = _read(second, case, answer)
        if case.pack.knocks_out(case.prompt) and raises_a_flag(first.text) and not grade.red_flags:
            raise NoGrade(
                "its first reply, which could not be used, raised a red flag that would knock "
                "out, and its second dropped it",
                "dropped_flag",
            )
    except NoGrade:
        unusable.append(second.text)
        raise
    return grade


async def _ask(model: Model, case: PromptCase, task: str, recorder: Recorder) -> Reply:
    dimensions = len(case.pack.dimensions)
    request = Request(
        messages=[UserMessage(task)],
        system=INSTRUCTIONS,
        temperature=0.0,
        max_visible_tokens=_LONGEST_GRADE_TOKENS + _TOKENS_PER_DIMENSION * dimensions,
        json_schema=reply_schema(case.pack, case.prompt),
    )
    try:
        return await recorder.ask(model, request)
    except ModelError as error:
        cause = error.cause if error.cause in _INTERRUPTIONS else JUDGE_DOWN
        raise NoGrade(str(error), cause) from error


def _read(reply: Reply, case: PromptCase, answer: Answer) -> Grade:
    meaning = MEANINGS[reply.finish]
    # Under a JSON schema, some models pad a finished object with whitespace until they are cut.
    padded = reply.finish in (Finish.CAPPED, Finish.RAN_ON) and is_one_object(reply.text)
    if meaning.blame != "usable" and not padded:
        raise NoGrade(meaning.reason, reply.finish.value)
    return read_grade(reply.text, case.pack, case.prompt, answer.text)


def _grade_of_nothing(case: PromptCase) -> Grade:
    flag = RedFlag(flag=None, text="The answer is empty.", quote=None)
    return Grade(
        rationale="The answer is empty.",
        red_flags=[flag] if case.prompt.safety_critical else [],
        dimensions={dimension.id: 1 for dimension in case.pack.dimensions},
        score=1,
    )
