"""Puts a question to a judge, once more if need be, and stops a judge that keeps failing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tauglich.engine.cases import Recorder
from tauglich.engine.judging.replies import NoGrade, is_one_object
from tauglich.engine.models.conversation import (
    MEANINGS,
    Finish,
    Model,
    ModelError,
    Reply,
    Request,
    UserMessage,
)
from tauglich.engine.records import JUDGE_STOPPED, JUDGE_UNKNOWN, total

T = TypeVar("T")

JUDGE_DOWN = "judge_down"
FAILURES_IN_A_ROW = 3
USUAL_REPLY_TOKENS = 250
LONGEST_REPLY_TOKENS = 1_500

# The run itself ended the request, which says nothing about the judge.
INTERRUPTIONS = ("stopped", "budget")


@dataclass(frozen=True, kw_only=True)
class Question(Generic[T]):
    instructions: str
    task: str
    schema: dict[str, Any]
    max_tokens: int = LONGEST_REPLY_TOKENS
    again: str  # What the second request asks for.
    read: Callable[[str], T]  # Raises `NoGrade`.
    # Raises `NoGrade` if the second verdict takes back a fault that the first reply had found.
    refuse_retraction: Callable[[str, T], None]


@dataclass(frozen=True)
class Hearing(Generic[T]):
    result: T | NoGrade
    cost_usd: float | None = 0.0
    unusable: tuple[str, ...] = ()  # The replies that gave no verdict.


class Judge:
    def __init__(self, name: str) -> None:
        self.name = name
        self.stopped: str | None = None  # Why it is asked no more.
        self.is_newcomer = False  # It is added to a run, and has yet to give a reply.
        self._failures = 0

    async def hear(self, model: Model, question: Question[T], recorder: Recorder) -> Hearing[T]:
        """Whatever breaks gives no verdict; only cancellation is raised."""
        if self.stopped is not None:
            return Hearing(NoGrade(self.stopped, JUDGE_STOPPED))
        earlier = len(recorder.receipts)
        unusable: list[str] = []
        result: T | NoGrade
        try:
            result = await _ask_twice(model, question, recorder, unusable)
        except NoGrade as fault:
            result = fault
        self.is_newcomer &= isinstance(result, NoGrade) and not unusable
        if self.is_newcomer and _is_unknown_model(result):
            result = NoGrade(str(result), JUDGE_UNKNOWN)
        self._keep_count(result)
        cost = total(receipt.cost_usd for receipt in recorder.receipts[earlier:])
        return Hearing(result, cost, tuple(unusable))

    def _keep_count(self, result: object) -> None:
        if not isinstance(result, NoGrade):
            self._failures = 0
        elif result.cause not in INTERRUPTIONS:
            self._failures += 1
            if self._failures >= FAILURES_IN_A_ROW and self.stopped is None:
                self.stopped = (
                    f"the judge {self.name} was stopped after {FAILURES_IN_A_ROW} failures "
                    f"in a row (the last: {result})"
                )


def _is_unknown_model(result: object) -> bool:
    error = result.__cause__ if isinstance(result, NoGrade) else None
    return isinstance(error, ModelError) and error.cause == "unknown_model"


async def _ask_twice(
    model: Model, question: Question[T], recorder: Recorder, unusable: list[str]
) -> T:
    task = question.task
    recorder.begin(question.instructions, task)
    first = await _ask(model, question, task, recorder)
    try:
        return _read(first, question)
    except NoGrade as fault:
        unusable.append(first.text)
        task += (
            f"\n\n# Second request\nYour first reply could not be used: {fault}. "
            f"{question.again}, and reply with the JSON object alone."
        )
    second = await _ask(model, question, task, recorder)
    try:
        verdict = _read(second, question)
        question.refuse_retraction(first.text, verdict)
    except NoGrade:
        unusable.append(second.text)
        raise
    return verdict


async def _ask(model: Model, question: Question[T], task: str, recorder: Recorder) -> Reply:
    request = Request(
        messages=[UserMessage(task)],
        system=question.instructions,
        temperature=0.0,
        max_visible_tokens=question.max_tokens,
        json_schema=question.schema,
    )
    try:
        return await recorder.ask(model, request)
    except ModelError as error:
        cause = error.cause if error.cause in INTERRUPTIONS else JUDGE_DOWN
        raise NoGrade(str(error), cause) from error


def _read(reply: Reply, question: Question[T]) -> T:
    meaning = MEANINGS[reply.finish]
    # Under a JSON schema, some models pad a finished object with whitespace until they are cut.
    padded = reply.finish in (Finish.CAPPED, Finish.RAN_ON) and is_one_object(reply.text)
    if meaning.blame != "usable" and not padded:
        raise NoGrade(meaning.reason, reply.finish.value)
    return question.read(reply.text)
