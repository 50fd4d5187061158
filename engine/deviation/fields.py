"""The form that an assignment demands of a reply, and its fields, read alike however spelt."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from tauglich.engine.files.schema import Strict
from tauglich.engine.matching.numbers import ungrouped

ERROR = "error"

_GERMAN = {"fenster": "windows", "fehler": ERROR}


def word(spelling: str) -> str:
    """A key or a status in its usual form: `Not applicable.` is `not_applicable`."""
    plain = unicodedata.normalize("NFKC", spelling).strip().removesuffix(".")
    usual = re.sub(r"[\s-]+", "_", plain.lower())
    return _GERMAN.get(usual, usual)


def is_empty(value: object) -> bool:
    return (value.strip() if isinstance(value, str) else value) in (None, "", [], {})


def filled(mapping: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that are not empty, under their usual keys."""
    return {word(key): value for key, value in mapping.items() if not is_empty(value)}


def number(value: object) -> Decimal | None:
    """The exact value of `42.5`, `"42,5"` or `"42.5 %"`."""
    if type(value) in (int, float):
        return Decimal(repr(value))
    return ungrouped(value.strip().removesuffix("%").rstrip()) if isinstance(value, str) else None


def agrees(claim: object, source: object) -> bool:
    """Whether a claim repeats its source. Order, letter case and number spelling are free."""
    if isinstance(claim, dict) and isinstance(source, dict):
        known = filled(source)
        return all(agrees(item, known[key]) for key, item in filled(claim).items() if key in known)
    if isinstance(claim, list) and isinstance(source, list):
        return (
            len(claim) == len(source)
            and all(any(agrees(item, known) for known in source) for item in claim)
            and all(any(agrees(item, known) for item in claim) for known in source)
        )
    return _comparable(claim) == _comparable(source)


def _comparable(value: object) -> object:
    if (amount := number(value)) is not None:
        return amount
    return word(value) if isinstance(value, str) else repr(value).lower()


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
