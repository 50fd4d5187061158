"""What tokens cost. An unknown price is None, never 0."""

from functools import lru_cache
from typing import Any

from tauglich.engine.config.models import Price
from tauglich.engine.models.setup.providers import Provider
from tauglich.engine.models.setup.spec import ModelSpec

# Each price holds for requests with more input tokens than its number. The first number is -1.
_Tiers = tuple[tuple[int, Price], ...]

_RATE_FIELDS = {
    "input": "input_mtok",
    "output": "output_mtok",
    "cached_input": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
    "cache_write_1h": "cache_write_1h_mtok",
}
_FREE = Price.model_construct(input=0.0, output=0.0)


def price_of(
    spec: ModelSpec,
    input_tokens: int | None,
    output_tokens: int | None,
    cached_tokens: int = 0,
    cache_write_tokens: int = 0,
    served_by: str | None = None,
    cache_write_1h_tokens: int = 0,
) -> float | None:
    """One request's cost in USD. Each count of input tokens includes the more special ones."""
    rates = rates_of(spec, input_tokens or 0, served_by)
    if rates is not None and rates.input == rates.output == 0:
        return 0.0
    if rates is None or input_tokens is None or output_tokens is None:
        return None
    fresh = max(0, input_tokens - cached_tokens - cache_write_tokens)
    brief = cache_write_tokens - cache_write_1h_tokens
    # Only Anthropic has such writes, and charges twice the input's price for them.
    hourly = 2 * rates.input if rates.cache_write_1h is None else rates.cache_write_1h
    return (
        fresh * rates.input
        + cached_tokens * (rates.input if rates.cached_input is None else rates.cached_input)
        + cache_write_1h_tokens * hourly
        + brief * (rates.input if rates.cache_write is None else rates.cache_write)
        + output_tokens * rates.output
    ) / 1e6


def rates_of(spec: ModelSpec, input_tokens: int = 0, served_by: str | None = None) -> Price | None:
    """USD per million tokens: the user's price, else 0 for a local model, else the list price."""
    if spec.price is not None:
        return spec.price
    if spec.endpoint.local:
        return _FREE
    model = served_by if served_by and spec.provider.named_by_deployment else spec.model
    return list_price(spec.provider, model, input_tokens)


def list_price(provider: Provider, model: str, input_tokens: int = 0) -> Price | None:
    tiers = _tiers(provider.price_list, model) if provider.price_list else ()
    return next((price for start, price in reversed(tiers) if input_tokens > start), None)


@lru_cache(maxsize=1024)
def _tiers(price_list: str, model: str) -> _Tiers:
    from genai_prices import Usage, calc_price

    try:
        listed = calc_price(Usage(), model, provider_id=price_list).model_price
    except LookupError:
        return ()
    rates = {ours: getattr(listed, theirs, None) for ours, theirs in _RATE_FIELDS.items()}
    if rates["input"] is None or rates["output"] is None:
        return ()
    starts = {tier.start for rate in rates.values() for tier in getattr(rate, "tiers", ())}
    return tuple(
        (start, Price.model_validate({name: _rate(rate, start) for name, rate in rates.items()}))
        for start in sorted({-1, *starts})
    )


def _rate(rate: Any, start: int) -> float | None:
    if not hasattr(rate, "tiers"):
        return None if rate is None else float(rate)
    reached = [(tier.start, tier.price) for tier in rate.tiers if tier.start <= start]
    return float(max(reached)[1] if reached else rate.base)
