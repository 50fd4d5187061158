"""An answer made ready for a pane, off the UI's thread, since finding a quote can take a while."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace
from rich.text import Text

from tauglich.engine.store.rows import AttemptDetail
from tauglich.tui.display.answer import grading_lines, marked_answer

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


class Answer(NamedTuple):
    detail: AttemptDetail
    text: list[Text]
    grading: list[Text]


def read_answer(history: "History", attempt_id: str, judge: str | None) -> Answer:
    """As the one judge saw it."""
    detail = history.attempt(attempt_id)
    detail = replace(detail, judgements=[row for row in detail.judgements if row.judge == judge])
    return answer_of(detail)


def answer_of(detail: AttemptDetail) -> Answer:
    """As all its judges saw it."""
    several = len(detail.judgements) > 1
    return Answer(detail, marked_answer(detail), grading_lines(detail, name_judges=several))
