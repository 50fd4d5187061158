"""The body of a request: the model's settings over the caller's wishes, less what is refused."""

import re
from collections.abc import Set
from dataclasses import dataclass

from tauglich.engine.models.conversation import Request
from tauglich.engine.models.failures import Failure
from tauglich.engine.models.jsonio import decode, merged
from tauglich.engine.models.local.cap import default_cap
from tauglich.engine.models.protocols import anthropic, chat, responses
from tauglich.engine.models.protocols.protocol import Json, Options
from tauglich.engine.models.setup.spec import ModelSpec

PROTOCOLS = {
    "chat": chat.PROTOCOL,
    "responses": responses.PROTOCOL,
    "anthropic": anthropic.PROTOCOL,
}

# What a request can do without, and how an error names it. `top_p` comes first, since some
# models take either it or the temperature.
_DISPENSABLE = {
    "top_p": r"\btop_?p\b",
    "temperature": r"\btemperature\b",
    "seed": r"\b(random_)?seed\b",
    "random_seed": r"\brandom_seed\b",
    "top_k": r"\btop_?k\b",
    "frequency_penalty": r"\bfrequency_penalty\b",
    "presence_penalty": r"\bpresence_penalty\b",
    "json_schema": r"response_format|schema|(text|output_config)\.format|structured.output|grammar",
    "stream_options": r"stream_options|include_usage",
    "include": r"^include\b|encrypted.content",
    "cap_field": r"(unsupported|unknown|unrecognized|extra).*max_(completion_)?tokens"
    r"|max_(completion_)?tokens.*(not supported|not permitted|unsupported)",
}
# Going without these changes nothing about what is measured.
_HARMLESS = frozenset({"stream_options", "include", "cap_field"})
_OTHER_CAP_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


@dataclass(frozen=True, slots=True)
class Body:
    fields: Json
    dispensable: Set[str]
    dropped: list[str]  # Settings that were asked for and are not sent.
    cap: int | None
    cap_is_visible_limit: bool

    def refused_in(self, failure: Failure) -> str | None:
        """The dispensable part that the endpoint objects to, if that is what went wrong."""
        if failure.cause not in ("rejected", "server_error") or failure.status not in (400, 422):
            return None
        for text in (failure.param, failure.message[:2000].lower()):
            for name, pattern in _DISPENSABLE.items():
                if name in self.dispensable and re.search(pattern, text):
                    return name
        return None


def body_for(request: Request, spec: ModelSpec, refused: Set[str], stream: bool = True) -> Body:
    if request.verbatim:
        return Body(decode(request.verbatim.body), frozenset(), [], None, False)
    protocol, row = PROTOCOLS[spec.protocol], spec.provider
    wishes = {"temperature": request.temperature, "seed": request.seed, **spec.sampling}
    wanted = {name: value for name, value in wishes.items() if value is not None}
    cap, is_limit = _cap(request, spec)
    options = Options(
        model=spec.model,
        provider=row,
        sampling={name: value for name, value in wanted.items() if name in protocol.sampling},
        cap=cap,
        cap_field=_OTHER_CAP_FIELD[row.cap_field] if "cap_field" in refused else row.cap_field,
        effort=spec.reasoning_effort,
        json_schema=None if "json_schema" in refused else request.json_schema,
    )
    full = merged(protocol.build(request, options) | {"stream": stream}, dict(spec.extra_body))
    if not full.get("stream"):
        full.pop("stream_options", None)
    fields = {k: value for k, value in full.items() if value is not None and k not in refused}
    dispensable = fields.keys() & _DISPENSABLE.keys()
    if options.json_schema:
        dispensable.add("json_schema")
    if cap and spec.protocol == "chat" and "cap_field" not in refused:
        dispensable.add("cap_field")
    asked = {*full, "json_schema"} if request.json_schema else full.keys()
    dropped = (wanted.keys() - protocol.sampling) | (asked & (refused - _HARMLESS))
    return Body(fields, dispensable, sorted(dropped), cap, is_limit)


def _cap(request: Request, spec: ModelSpec) -> tuple[int | None, bool]:
    cap = min(filter(None, (request.max_tokens, spec.max_tokens)), default=None)
    if spec.weights and not cap and not spec.extra_body.keys() & {*_OTHER_CAP_FIELD, "n_predict"}:
        return default_cap(request, spec.context, spec.provider.reasoning != "never"), True
    limit = request.max_visible_tokens
    if limit and spec.provider.reasoning == "never" and (cap is None or limit < cap):
        return limit + 1, True  # The token that ends a reply counts too.
    return cap, False
