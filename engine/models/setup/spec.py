"""A model's name, resolved: where its requests go and what they carry."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlsplit

from tauglich.engine.config.models import Price
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.local.names import LocalModel
from tauglich.engine.models.setup.addresses import canonical_host
from tauglich.engine.models.setup.providers import Provider
from tauglich.engine.secrets import MASK, secrets_in

PATHS = {"chat": "/chat/completions", "responses": "/responses", "anthropic": "/messages"}
_ANTHROPIC_VERSION = "2023-06-01"
# Frozen, since a change would part a model from its results. `secrets.py` says what is secret.
_UNHASHED = re.compile(
    r"(?i)auth|key|secret|passw|credential|cookie|signature|jwt|(?<!eos_)token(?!s|iz)|^(sig|code)$"
)


@dataclass(frozen=True)
class EndpointSpec:
    name: str
    provider: Provider = field(repr=False)
    local: bool  # A server on the user's own hardware, which holds one model at a time.
    base_url: str = ""  # Without credentials and query. Empty for `local/` and `reference/`.
    key_variable: str = ""
    api_version: str | None = None
    ca_bundle: str | None = None
    query: str = field(default="", repr=False)
    key: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    proxy: str | None = field(default=None, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)

    @property
    def host(self) -> str:
        return canonical_host(urlsplit(self.base_url).hostname or "")

    @property
    def root(self) -> str:
        """Where a server has its pages that are not part of the protocol."""
        return self.base_url.removesuffix("/v1")

    @property
    def server(self) -> tuple[object, ...]:
        """Equal for all spellings of one server."""
        parts = urlsplit(self.root)
        return (self.host, parts.port or parts.scheme, parts.path) if self.host else (self.name,)

    def url(self, protocol: str, path: str, query: str = "") -> str:
        base = f"{self.root}/v1" if protocol == "anthropic" else self.base_url
        return self._with_query(base + path, query)

    def completion_url(self, protocol: str, model: str) -> str:
        if self.api_version and (path := self.provider.versioned_paths.get(protocol)):
            resource = self.base_url.partition("/openai/")[0].removesuffix("/openai")
            return self._with_query(resource + path.format(model=quote(model, safe="")))
        return self.url(protocol, PATHS[protocol])

    def request_headers(self, protocol: str) -> dict[str, str]:
        anthropic = protocol == "anthropic"
        headers = {"user-agent": "tauglich", "content-type": "application/json"}
        if anthropic:
            headers["anthropic-version"] = _ANTHROPIC_VERSION
        if self.key:
            name = self.provider.key_header or ("x-api-key" if anthropic else "authorization")
            headers[name] = f"Bearer {self.key}" if name == "authorization" else self.key
        return headers | dict(self.headers)

    def _with_query(self, url: str, extra: str = "") -> str:
        version = f"api-version={quote(self.api_version)}" if self.api_version else ""
        query = "&".join(filter(None, (self.query, version, extra)))
        return f"{url}?{query}" if query else url


@dataclass(frozen=True)
class ModelSpec:
    name: str  # As the user gave it.
    model: str  # As the endpoint knows it.
    endpoint: EndpointSpec
    provider: Provider = field(repr=False)  # With the rules for this model's name applied.
    protocol: str
    sampling: Mapping[str, float] = field(default_factory=dict)
    max_tokens: int | None = None
    reasoning_effort: str | None = None
    context: int | None = None
    price: Price | None = None
    weights: LocalModel | None = None  # For `local/`.
    extra_body: Mapping[str, Any] = field(default_factory=dict, repr=False)
    written_headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def id(self) -> str:
        return f"{self.endpoint.name}/{self.model}"

    @property
    def secrets(self) -> tuple[str, ...]:
        return (*self.endpoint.secrets, *secrets_in(self.extra_body))

    @property
    def settings(self) -> dict[str, Any]:
        """What a run records about this model."""
        place = {"base_url": self.endpoint.base_url, "headers": sorted(self.written_headers)}
        return self._behaviour() | {name: value for name, value in place.items() if value}

    @cached_property
    def fingerprint(self) -> str:
        # A header can switch a feature or a route. Its variables are not filled in here.
        headers = {k: v for k, v in self.written_headers.items() if not _UNHASHED.search(k)}
        model = {"model": self.weights.identity} if self.weights else {}
        return fingerprint(self._behaviour() | model, self.endpoint.host, headers)

    def _behaviour(self) -> dict[str, Any]:
        settings = {
            "model": self.id,
            "protocol": self.protocol if self.endpoint.base_url else None,
            **self.sampling,
            "max_tokens": self.max_tokens,
            "reasoning_effort": self.reasoning_effort,
            "context": self.context,
            "extra_body": _masked(self.extra_body) or None,
        }
        return {name: value for name, value in settings.items() if value is not None}


def _masked(value: object, name: str = "") -> object:
    if isinstance(value, Mapping):
        return {key: _masked(item, key) for key, item in value.items()}
    return MASK if isinstance(value, str) and _UNHASHED.search(name) else value
