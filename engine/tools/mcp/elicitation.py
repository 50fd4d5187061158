"""The answers that a trial gives in the user's place when a server asks a question."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from tauglich.engine.files.schema import Strict
from tauglich.engine.matching.matchers import Match, Matcher, matches
from tauglich.engine.tools.arguments import as_taken, properties, validate
from tauglich.engine.tools.mcp.failures import in_short

HOW_TO_ANSWER = "Script the answer under `setup.elicitation` in the trial"


class NoAnswer(Exception):
    """Its text follows the function's name."""


class UserAnswer(Strict):
    question: Match | None = Field(None, description="Which questions it is for. By default, all.")
    action: Literal["accept", "decline", "cancel"] = "accept"
    content: dict[str, Any] = Field({}, description="The fields of the server's form.")

    @model_validator(mode="after")
    def _fills_in_only_to_accept(self) -> Self:
        if self.content and self.action != "accept":
            raise ValueError("only `action: accept` takes `content`. Remove one of them")
        return self

    def is_for(self, question: str) -> bool:
        wanted: Matcher | None = self.question
        return wanted is None or matches(wanted, question)


def answer_to(
    question: str, form: Mapping[str, Any], script: Sequence[UserAnswer]
) -> tuple[str, dict[str, Any] | None]:
    """The action and the filled form. Raises `NoAnswer` if the script has none that fits."""
    asked = f'asked the user "{in_short(question)}"'
    try:
        answer = next((answer for answer in script if answer.is_for(question)), None)
        content = None
        if answer is not None and answer.action == "accept" and form:
            content = as_taken(answer.content, form)
            validate(content, form)
    except Exception as error:  # The SDK would send it to the server, and the model would get it.
        advice = "Correct `setup.elicitation`"
        raise NoAnswer(f"{asked}, and the trial's answer does not fit: {error}. {advice}") from None
    if answer is None:
        names = in_short(", ".join(properties(form)))
        raise NoAnswer(f"{asked}{names and f', with the fields {names}'}. {HOW_TO_ANSWER}")
    return answer.action, content
