"""What the user's endpoints offer."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.models.client.connections import Connections
from tauglich.engine.models.client.health import describe
from tauglich.engine.models.failures import Failure
from tauglich.engine.models.jsonio import amount, count, dig
from tauglich.engine.models.local.names import BUILT_IN_NAMES
from tauglich.engine.models.setup.endpoints import (
    entry_of,
    locate,
    provider_names,
    variable_of,
    with_access,
)
from tauglich.engine.models.setup.prices import list_price
from tauglich.engine.models.setup.resolve import SCRIPTED_AGENTS
from tauglich.engine.models.setup.spec import EndpointSpec
from tauglich.engine.secrets import Secrets

_TIMEOUT = 10.0
_CONTEXT_FIELDS = (
    "context_length",
    "max_input_tokens",
    "max_model_len",
    "context_window",
    "max_context_length",
)
_BUILT_IN = {"local": BUILT_IN_NAMES, "reference": SCRIPTED_AGENTS}


@dataclass(frozen=True)
class ListedModel:
    id: str  # `PROVIDER/NAME`.
    input_price: float | None = None  # USD per million tokens.
    output_price: float | None = None
    context: int | None = None


@dataclass(frozen=True)
class Listing:
    endpoint: str
    offers: list[ListedModel]
    problem: str | None = None


def configured_endpoints(config: Config) -> list[str]:
    """Those that the user set up. No other is contacted unless it is named."""
    in_use = {model.id.partition("/")[0] for model in config.models.values()}
    return [
        name
        for name in provider_names(config)
        if name in config.endpoints
        or name in in_use
        or any(config.env.get(variable_of(name, end)) for end in ("API_KEY", "BASE_URL"))
    ]


async def list_models(config: Config, names: Sequence[str] = ()) -> list[Listing]:
    chosen = dict.fromkeys(names or configured_endpoints(config))
    return await asyncio.gather(*(_list(name, config) for name in chosen))


async def _list(name: str, config: Config) -> Listing:
    if name in _BUILT_IN:
        return Listing(
            name, [ListedModel(f"{name}/{model}", 0.0, 0.0) for model in _BUILT_IN[name]]
        )
    entry = entry_of(name, config)
    try:
        headers = {header.lower(): value for header, value in entry.headers.items()}
        endpoint = with_access(locate(name, config), headers, config)
    except InputError as error:
        return Listing(name, [], str(error))
    secrets = Secrets(endpoint.secrets)
    try:
        rows = await _rows(endpoint, entry.protocol or endpoint.provider.protocol)
    except Failure as failure:
        failure.advice = "Check the base URL." if failure.status == 404 else failure.advice
        return Listing(name, [], describe(failure, secrets))
    named = {secrets.redact(row["id"]): row for row in rows if isinstance(dig(row, "id"), str)}
    return Listing(name, [_offer(endpoint, model, named[model]) for model in sorted(named)])


async def _rows(endpoint: EndpointSpec, protocol: str) -> list[Any]:
    connections = Connections(endpoint)
    url = endpoint.url(protocol, "/models", endpoint.provider.models_query)
    try:
        page = await connections.get(url, endpoint.request_headers(protocol), _TIMEOUT)
    finally:
        await connections.close()
    rows = page if isinstance(page, list) else dig(page, "data")
    if isinstance(rows, list):
        return rows
    if dig(page, "object") == "list":  # Ollama without any model gives `data: null`.
        return []
    raise Failure("bad_endpoint", "its answer is no list of models", "Check the base URL.")


def _offer(endpoint: EndpointSpec, listed: str, row: dict[str, Any]) -> ListedModel:
    model = listed.removeprefix(endpoint.provider.listed_prefix)
    sizes = (*(row.get(name) for name in _CONTEXT_FIELDS), dig(row, "meta", "n_ctx"))
    context = next(filter(None, map(count, sizes)), None)
    prices: tuple[float | None, float | None] = (None, None)
    if endpoint.local:
        prices = (0.0, 0.0)
    elif isinstance(pricing := row.get("pricing"), dict) and "prompt" in pricing:
        prices = (_per_million(pricing.get("prompt")), _per_million(pricing.get("completion")))
    elif rates := list_price(endpoint.provider, model):
        prices = (rates.input, rates.output)
    return ListedModel(f"{endpoint.name}/{model}", *prices, context)


def _per_million(per_token: Any) -> float | None:
    """A router lists -1, which means that it depends."""
    try:
        return amount(round(float(per_token) * 1e6, 9))
    except (TypeError, ValueError, OverflowError):
        return None
