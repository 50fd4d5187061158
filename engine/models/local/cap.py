"""The cap on an embedded model's reply, where the user set none.

llama.cpp holds back what may still become a call. Only a cap ends a model that runs on there.
"""

from tauglich.engine.models.conversation import Request
from tauglich.engine.models.local.server import DEFAULT_CONTEXT

_REASONING_TOKENS = 2048


def default_cap(request: Request, context: int | None, may_reason: bool) -> int:
    """A reply that reaches this many tokens ran on, unless it `reasoned_at_length`."""
    longest = max(context or 0, DEFAULT_CONTEXT) // 2
    limit = request.max_visible_tokens or longest
    # A trial's limit is its author's choice. A pack's is ours, and exceeds the usual context.
    visible = limit if request.functions else min(limit, longest)
    return visible + 1 + (_REASONING_TOKENS if may_reason else 0)


def reasoned_at_length(reasoning: str) -> bool:
    """Whether it may have taken more than its share of the cap. No token is less than a byte."""
    return len(reasoning.encode(errors="replace")) > _REASONING_TOKENS
