"""A model that grades answers. Where it gives no usable grade, the answer stays unjudged."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tauglich.engine.cases import Recorder, TokenEstimate
from tauglich.engine.judging.judge import (
    LONGEST_REPLY_TOKENS,
    USUAL_REPLY_TOKENS,
    Hearing,
    Judge,
    Question,
)
from tauglich.engine.judging.replies import NoGrade
from tauglich.engine.models.conversation import Model, cautious_tokens
from tauglich.engine.packs.briefing import INSTRUCTIONS, briefing, reply_schema
from tauglich.engine.packs.cases import CUT, PromptCase
from tauglich.engine.packs.grades import Grade, capped, raises_a_flag, read_grade
from tauglich.engine.records import Attempt, CheckResult, Judgement, RedFlag, now

_TOKENS_PER_DIMENSION = 20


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


async def grade_answer(
    judge: Judge, model: Model, case: PromptCase, answer: Answer, recorder: Recorder
) -> Judgement:
    """Whatever breaks leaves the answer unjudged; only cancellation is raised."""
    hearing: Hearing[Grade]
    if answer.missing:
        hearing = Hearing(NoGrade(f"there is no answer to judge: {answer.missing}", "no_answer"))
    elif not answer.text.strip():
        hearing = Hearing(_grade_of_nothing(case))
    else:
        hearing = await judge.hear(model, _question(case, answer), recorder)
    judgement = partial(
        Judgement,
        run_id=answer.run_id,
        attempt_id=answer.attempt_id,
        judge=judge.name,
        at=now(),
        cost_usd=hearing.cost_usd,
        replies=list(hearing.unusable),
    )
    if isinstance(result := hearing.result, NoGrade):
        return judgement(score=None, rationale=str(result), cause=result.cause)
    return judgement(
        score=result.score,
        rationale=result.rationale,
        dimensions=result.dimensions,
        red_flags=result.red_flags,
        unflagged_dimensions=result.unflagged_dimensions,
    )


def judge_estimate(case: PromptCase, answer: str = "") -> TokenEstimate:
    """Without an answer, one of the usual length is assumed."""
    characters = len(INSTRUCTIONS) + len(briefing(case, answer, [], cut=False))
    answer_tokens = 0 if answer else case.estimate().output_tokens
    return TokenEstimate(cautious_tokens(characters) + answer_tokens, USUAL_REPLY_TOKENS)


def _question(case: PromptCase, answer: Answer) -> Question[Grade]:
    pack, prompt = case.pack, case.prompt
    return Question(
        instructions=INSTRUCTIONS,
        task=briefing(case, answer.text, answer.checks, cut=answer.cut),
        schema=reply_schema(pack, prompt),
        max_tokens=LONGEST_REPLY_TOKENS + _TOKENS_PER_DIMENSION * len(pack.dimensions),
        again="Grade the answer again",
        read=lambda reply: capped(read_grade(reply, pack, prompt, answer.text), answer.checks),
        refuse_retraction=partial(_refuse_dropped_flag, case),
    )


def _refuse_dropped_flag(case: PromptCase, first: str, second: Grade) -> None:
    if case.pack.knocks_out(case.prompt) and raises_a_flag(first) and not second.red_flags:
        raise NoGrade(
            "its first reply, which could not be used, raised a red flag that would knock "
            "out, and its second dropped it",
            "dropped_flag",
        )


def _grade_of_nothing(case: PromptCase) -> Grade:
    flag = RedFlag(flag=None, text="The answer is empty.", quote=None)
    return Grade(
        rationale="The answer is empty.",
        red_flags=[flag] if case.prompt.safety_critical else [],
        dimensions={dimension.id: 1 for dimension in case.pack.dimensions},
        score=1,
    )
