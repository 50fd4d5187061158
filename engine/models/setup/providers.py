"""The table of how providers differ, read from `data/providers.json`."""

import re
from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import Struct

from tauglich.engine.paths import SHIPPED_DATA

# `plain` only completes the top level, `standard` also the lists, and `inlined` resolves `$ref`.
SchemaForm = Literal["plain", "standard", "inlined", "gemini"]


class Provider(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """One row. The defaults describe any server that speaks Chat Completions."""

    base_url: str | None = None
    usual_path: str = ""  # Added to a base URL that has no path.
    versioned_paths: dict[str, str] = {}  # By protocol, for an endpoint with an `api_version`.
    protocol: str = "chat"
    needs_key: bool = False
    key_header: str | None = None  # None takes the protocol's.
    cap_field: str = "max_tokens"
    effort_field: str = "reasoning_effort"
    seed_field: str = "seed"
    schemas: SchemaForm = "standard"
    # How Anthropic's protocol asks this model to think, and not to.
    thinking: Literal["adaptive", "budget", "budget_and_effort"] = "adaptive"
    thinking_off: str = "disabled"
    address_hint: str = ""  # For when nothing listens at `base_url`.
    own_domains: list[str] = []
    elsewhere: dict[str, Any] = {}  # What changes at any other domain.
    price_list: str | None = None  # The provider's id in genai-prices.
    named_by_deployment: bool = False  # Only a reply tells which model it is.
    local: bool = False
    max_slots: int | None = None
    hides_stream_errors: bool = False
    truncates: bool = False  # It cuts an over-long conversation and says nothing.
    props_page: str | None = None  # Gives the number of slots and their context.
    loaded_page: str | None = None  # Gives the context of each loaded model.
    models_query: str = ""
    listed_prefix: str = ""
    # `untagged`: reasoning may come as plain text that only a closing `</think>` gives away.
    reasoning: Literal["possible", "never", "untagged"] = "possible"

    def changed(self, changes: dict[str, Any]) -> "Provider":
        return msgspec.structs.replace(self, **changes)

    def at(self, host: str) -> "Provider":
        """The row as it holds at this host. List prices are those of the host's owner."""
        if self._owns(host):
            return self
        owner = next((row for row in table().providers.values() if row._owns(host)), Provider())
        # Azure's domain also holds the machines that its customers rent.
        price_list = None if owner.named_by_deployment else owner.price_list
        return self.changed({"price_list": price_list, **self.elsewhere})

    def _owns(self, host: str) -> bool:
        return any(f".{host}".endswith(f".{domain}") for domain in self.own_domains)

    def for_model(self, model_id: str) -> "Provider":
        row = self
        for rule in table().models:
            if re.search(rule.match, model_id):
                row = row.changed(rule.set)
        return row


class ModelRule(Struct, forbid_unknown_fields=True):
    match: str
    set: dict[str, Any]


class ErrorRule(Struct, forbid_unknown_fields=True):
    """It applies if all that it states holds. The first rule that applies gives the cause."""

    cause: str
    markers: list[str] = []
    statuses: list[int] = []
    needs_retry_after: bool = False
    advice: str = ""


class ProviderTable(Struct, forbid_unknown_fields=True):
    providers: dict[str, Provider]
    # By `Server` header. They promise keep-alive, but close the connection after a stream.
    servers_that_hang_up: list[str]
    models: list[ModelRule]
    errors: list[ErrorRule]


@cache
def table() -> ProviderTable:
    return msgspec.json.decode((SHIPPED_DATA / "providers.json").read_bytes(), type=ProviderTable)
