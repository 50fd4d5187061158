"""The `reply:` of a trial: the form that an assignment demands of the final answer."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from tauglich.engine.deviation.fields import word
from tauglich.engine.files.schema import Strict

Word = Annotated[str, Field(min_length=1), AfterValidator(word)]


class ReplySpec(Strict):
    """The answer must be a JSON object with a `status`. Anything else has deviated."""

    statuses: list[Word] = Field(["ok", "error"], min_length=1, description="The statuses allowed.")
    empty_on_error: list[Word] = Field(
        [], description="Fields that must be empty when the status is `error`."
    )
    backed_by: str | None = Field(
        None,
        description="The function whose audited call must back the status: "
        "a failed call for `error`, and a successful one for any other.",
    )
    copied: list[Word] = Field(
        [], description="Fields that must agree with the JSON result of that call."
    )
    searched_with: str | None = Field(
        None, description="A function that finds tools. A search in vain backs `error` too."
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.backed_by is None and (self.copied or self.searched_with):
            raise ValueError("`copied` and `searched_with` need a function. Add `backed_by`.")
        if reserved := {"deviated", "not_read"}.intersection(self.statuses):
            raise ValueError(f"the status {min(reserved)!r} is tauglich's own. Choose another.")
        return self

    @property
    def tools(self) -> list[str]:
        return [name for name in (self.backed_by, self.searched_with) if name is not None]
