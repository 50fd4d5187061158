"""The `endpoints` and `models` sections."""

from typing import Any, Literal

from pydantic import Field

from tauglich.engine.files.schema import Strict


class Price(Strict):
    """USD per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)


class RequestSettings(Strict):
    """What an endpoint sets for all its models, and a model for itself."""

    headers: dict[str, str] = {}
    extra_body: dict[str, Any] = {}
    reasoning_effort: str | None = None
    max_tokens: int | None = Field(None, gt=0)


class EndpointConfig(RequestSettings):
    base_url: str | None = None
    protocol: Literal["chat", "responses", "anthropic"] | None = None
    api_key_env: str | None = None


class ModelConfig(RequestSettings):
    id: str
    temperature: float | None = Field(None, ge=0)
    top_p: float | None = Field(None, gt=0, le=1)
    seed: int | None = None
    price: Price | None = None
