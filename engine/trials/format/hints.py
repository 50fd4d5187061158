"""Answers a likely first guess at the trial format with the spelling that is meant."""

from collections.abc import Mapping

from pydantic import BeforeValidator


def written_like(example: str, kind: type = dict) -> BeforeValidator:
    """Refuse a value of another kind by showing one that is right."""

    def check(value: object) -> object:
        if value is not None and not isinstance(value, kind):
            raise ValueError(f"write it like this: {example}")
        return value

    return BeforeValidator(check)


def refuse_keys(written: object, fixes: Mapping[str, str]) -> object:
    """For keys that the nearest spelling would put wrong, as `contains` does `not_contains`."""
    for key in written if isinstance(written, dict) else ():
        if key in fixes:
            raise ValueError(f"`{key}` cannot stand here. {fixes[key]}")
    return written
