"""The `endpoints` and `models` sections."""

from typing import Any, Literal

from pydantic import Field

from tauglich.engine.files.schema import Strict

ProtocolName = Literal["chat", "responses", "anthropic"]


class Price(Strict):
    """USD per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)
    cache_write_1h: float | None = Field(None, ge=0)


class RequestSettings(Strict):
    """What an endpoint sets for all its models, and a model for itself."""

    protocol: ProtocolName | None = None
    headers: dict[str, str] = {}  # A value may name variables, as in `Bearer ${TOKEN}`.
    extra_body: dict[str, Any] = {}
    reasoning_effort: str | None = None
    max_tokens: int | None = Field(None, gt=0)
    context: int | None = Field(None, ge=256)  # In tokens. `local/` loads the model with it.


class EndpointConfig(RequestSettings):
    base_url: str | None = None
    api_key_env: str | None = None
    provider: str | None = None  # A built-in provider that this endpoint behaves like.
    api_version: str | None = None
    proxy: str | None = None
    ca_bundle: str | None = None
    local: bool | None = None
    max_slots: int | None = Field(None, gt=0, le=1024)


class ModelConfig(RequestSettings):
    id: str
    temperature: float | None = Field(None, ge=0)
    top_p: float | None = Field(None, gt=0, le=1)
    seed: int | None = None
    price: Price | None = None
