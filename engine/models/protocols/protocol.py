"""What a wire protocol provides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tauglich.engine.models.conversation import Function, Request
from tauglich.engine.models.jsonio import as_object
from tauglich.engine.models.protocols.reader import Reader
from tauglich.engine.models.protocols.schemas import adapted
from tauglich.engine.models.setup.providers import Provider

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Options:
    """What is sent beside the conversation."""

    model: str
    provider: Provider
    sampling: Mapping[str, float] = field(default_factory=dict)
    cap: int | None = None
    cap_field: str = "max_tokens"
    effort: str | None = None
    json_schema: Mapping[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class WireProtocol:
    build: Callable[[Request, Options], Json]
    reader: type[Reader]
    sampling: frozenset[str]  # The settings that it can carry.


def declared(function: Function, options: Options, schema_field: str = "parameters") -> Json:
    return {
        "name": function.name,
        "description": function.description,
        schema_field: adapted(function.parameters, options.provider.schemas),
    }


def replayable(arguments: str) -> str:
    """Servers refuse for good a history with broken arguments, so those go back as `{}`."""
    return "{}" if as_object(arguments) is None else arguments
