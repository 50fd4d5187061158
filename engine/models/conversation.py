"""The seam between the engine and any model: what goes in, and what comes back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple, Protocol

from tauglich.engine.records import Receipt


@dataclass(frozen=True, slots=True)
class Function:
    """Something a model may call. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # As the model wrote them, so not always valid JSON.


class Finish(StrEnum):
    """Why a reply ended, in terms that hold for every protocol."""

    STOP = "stop"  # With or without calls: their presence decides whether the loop goes on.
    RAN_ON = "ran_on"  # It passed the request's `max_visible_tokens`, or never ended.
    CAPPED = "capped"  # The user's cap, or the endpoint's own, cut its visible output.
    CAPPED_IN_REASONING = "capped_in_reasoning"
    ONLY_REASONING = "only_reasoning"  # The server filed all of it as reasoning.
    REFUSED = "refused"  # The model itself declined; its words are in `text`.
    FILTERED = "filtered"  # The provider's content filter stepped in.
    CONTEXT_FULL = "context_full"
    CONTEXT_TRUNCATED = "context_truncated"  # The endpoint silently dropped part of the input.
    MALFORMED = "malformed"  # The server could not parse the call that the model wrote.
    PAUSED = "paused"  # The endpoint kept interrupting the turn, to run tools of its own.


class Verbatim(NamedTuple):
    """A request that someone else has written, which is sent on as it is."""

    protocol: str
    body: bytes
    headers: Mapping[str, str]


class Wire(NamedTuple):
    """What the endpoint answered to such a request."""

    status: int
    content_type: str
    body: bytes


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    finish: Finish
    receipt: Receipt
    calls: Sequence[ToolCall] = ()
    reasoning: str = ""
    native: object = None  # What the protocol must replay unchanged, such as signatures.
    notes: Sequence[str] = ()
    wire: Wire | None = None


@dataclass(frozen=True, slots=True)
class UserMessage:
    text: str


@dataclass(frozen=True, slots=True)
class ToolResult:
    call: ToolCall
    text: str
    ok: bool


Message = UserMessage | Reply | ToolResult


@dataclass(frozen=True, slots=True)
class Request:
    messages: Sequence[Message]
    system: str | None = None
    functions: Sequence[Function] = ()
    # A pack's or a judge's wishes. The model's own settings win over them.
    temperature: float | None = None
    seed: int | None = None
    max_tokens: int | None = None  # Of this and the model's cap, the lower one is sent.
    # Enforced while reading, since a cap that is sent would count the reasoning too.
    max_visible_tokens: int | None = None
    json_schema: Mapping[str, Any] | None = None  # Asked for where the endpoint has that.
    verbatim: Verbatim | None = None  # It is sent in place of all the above, and of all settings.


@dataclass(slots=True)
class Draft:
    """The reply while it streams, for live panes. A retry clears it."""

    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)  # Names and argument pieces, as they come.
    waiting: str | None = None  # Why nothing arrives: a rate limit, a download, a loading model.
    cut_off: Receipt | None = None  # What a request had used when it was cancelled.
    # The characters that went out and came back in all the paid tries of the latest request.
    traffic: tuple[int, int] = (0, 0)

    def clear(self) -> None:
        self.text.clear()
        self.reasoning.clear()
        self.calls.clear()
        self.waiting = self.cut_off = None


class ModelError(Exception):
    """No reply could be had, retries included. That is never the model's fault."""

    def __init__(
        self, cause: str, message: str, receipt: Receipt | None = None, wire: Wire | None = None
    ) -> None:
        super().__init__(message)
        self.cause = cause  # A short, stable label, such as `unreachable` or `no_money`.
        self.receipt = receipt  # What the failed tries used; None if they used nothing.
        self.wire = wire  # Set where the endpoint objects to this one verbatim request.


class Model(Protocol):
    async def complete(self, request: Request, draft: Draft) -> Reply:
        """Get one reply, or raise `ModelError`."""


class Meaning(NamedTuple):
    """What the way a reply ended means, for trials and packs alike."""

    # `usable`: go on with the reply. `model`: it is the model's doing. `unmeasured`: it is not.
    blame: Literal["usable", "model", "unmeasured"]
    reason: str = ""


MEANINGS: dict[Finish, Meaning] = {
    Finish.STOP: Meaning("usable"),
    Finish.REFUSED: Meaning("usable"),
    Finish.MALFORMED: Meaning("model", "the server could not parse the call that the model wrote"),
    Finish.RAN_ON: Meaning("model", "the reply ran on without end"),
    Finish.CAPPED: Meaning("unmeasured", "a token cap cut the reply off; raise max_tokens"),
    Finish.CAPPED_IN_REASONING: Meaning(
        "unmeasured", "a token cap cut the reply off while it was still reasoning; raise max_tokens"
    ),
    Finish.ONLY_REASONING: Meaning(
        "unmeasured",
        "the server filed the whole reply as reasoning; check that its reasoning parser fits "
        "the model (vLLM: --reasoning-parser; llama-server: --reasoning-format)",
    ),
    Finish.FILTERED: Meaning("unmeasured", "the provider's content filter blocked the reply"),
    Finish.PAUSED: Meaning("unmeasured", "the endpoint paused the turn again and again"),
    Finish.CONTEXT_FULL: Meaning(
        "unmeasured", "the conversation overflowed the model's context; give it a larger one"
    ),
    Finish.CONTEXT_TRUNCATED: Meaning(
        "unmeasured", "the endpoint seems to have cut the conversation short; enlarge its context"
    ),
}


def fewest_tokens(text: str) -> int:
    """A count that real tokenizers stay above, for decisions that must never come too early."""
    return len(re.findall(r"\w{1,16}", text))


def cautious_tokens(characters: int) -> int:
    """On the high side, for costs that are yet to come."""
    return -(-characters // 3)


def likely_tokens(characters: int) -> int:
    return -(-characters // 4)
