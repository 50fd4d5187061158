"""One conversation of a transcript, whatever format it came in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tauglich.engine.errors import FileError, Problem
from tauglich.engine.models.conversation import Function
from tauglich.engine.secrets import without_likely_keys

# `context` is what the agent's program added by itself, such as the date or a summary.
Role = Literal["system", "context", "user", "assistant"]


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int
    within: str = ""  # Such as `messages[3]`, since one line may hold a whole conversation.

    def __str__(self) -> str:
        return f"{self.file}:{self.line} {self.within}".rstrip()

    def refusal(self, message: str) -> FileError:
        text = f"At {self.within}: {message}" if self.within else message
        return FileError([Problem(self.file, self.line, without_likely_keys(text))])


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    text: str
    place: Place


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    function: str  # Without the `mcp__SERVER__` that clients put in front.
    arguments: Mapping[str, Any]  # What is no JSON object stands under `input`, as text.
    place: Place
    result: str | None = None  # None if the transcript has none.
    ok: bool | None = None  # By the format's flag, or else by the look of the result.
    server: str = ""  # The MCP server or namespace.
    hosted: bool = False  # The provider ran it, so it needs no definition.


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that the model saw, and that the transcript does not hold as text."""

    what: str
    place: Place


Event = Message | Call | Gap


@dataclass(frozen=True, slots=True)
class Conversation:
    """It may hold keys: pass it through `masking.py` before you show or write any of it."""

    format: str
    place: Place
    events: Sequence[Event]  # In the order in which they happened.
    functions: Sequence[Function] | None = None  # None if the transcript does not say.

    @property
    def system_prompt(self) -> str:
        return "\n\n".join(message.text for message in self._said_by("system"))

    @property
    def user_messages(self) -> list[Message]:
        return self._said_by("user")

    @property
    def replies(self) -> list[Message]:
        return self._said_by("assistant")

    @property
    def calls(self) -> list[Call]:
        return [event for event in self.events if isinstance(event, Call)]

    def _said_by(self, role: Role) -> list[Message]:
        return [e for e in self.events if isinstance(e, Message) and e.role == role]
