"""Finds the secrets in a conversation, and takes them out of what is shown, sent or written."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from tauglich.engine.models.conversation import Function
from tauglich.engine.secrets import MASK, Secrets, masked_in_full, secrets_in, secrets_in_text
from tauglich.engine.transcripts.builder import as_written, listed
from tauglich.engine.transcripts.conversation import Call, Conversation, Event, Message


class Mask:
    """Hides `known` keys, all that stands anywhere under a secret's name, and likely keys."""

    def __init__(self, conversation: Conversation, known: Iterable[str] = ()) -> None:
        self._conversation, self._known = conversation, known

    def text(self, text: str) -> str:
        return masked_in_full(text, self._secrets)

    def data(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {self.text(key): self._field(key, item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.data, value))
        if isinstance(value, str):
            return self.text(value)
        return value if self._secrets.redact(str(value)) == str(value) else MASK

    def _field(self, name: str, value: Any) -> Any:
        """A password is hidden here even if it is too short to be sought in other places."""
        is_password = name.lower().endswith(("password", "passwd", "passphrase"))
        return MASK if is_password and value and type(value) in (str, int) else self.data(value)

    def conversation(self) -> Conversation:
        whole = self._conversation
        functions = whole.functions and [
            Function(self.text(each.name), self.text(each.description), self.data(each.parameters))
            for each in whole.functions
        ]
        return replace(whole, events=list(map(self._event, whole.events)), functions=functions)

    def _event(self, event: Event) -> Event:
        if isinstance(event, Message):
            return replace(event, text=self.text(event.text))
        if not isinstance(event, Call):
            return replace(event, what=self.text(event.what))
        return replace(
            event,
            function=self.text(event.function),
            arguments=self.data(event.arguments),
            result=event.result and self.text(event.result),
        )

    @cached_property
    def _secrets(self) -> Secrets:
        """In "a token is required", the last word is none, and masking it would spoil a schema."""
        whole = self._conversation
        names = {call.function for call in whole.calls}
        for function in whole.functions or ():
            names |= {function.name, *_keys(function.parameters)}
        named = (text.rstrip("}]") for text in self._named())  # A number may end its object.
        return Secrets([*self._known, *(text for text in named if text not in names)])

    def _named(self) -> Iterator[str]:
        for event in self._conversation.events:
            if isinstance(event, Message):
                yield from secrets_in_text(event.text)
            elif isinstance(event, Call):
                # In a call, `code` is a program.
                yield from secrets_in({k: v for k, v in event.arguments.items() if k != "code"})
                yield from secrets_in_text(f"{as_written(event.arguments)}\n{event.result}")


def _keys(schema: object) -> Iterator[str]:
    if isinstance(schema, Mapping):
        yield from schema
        schema = list(schema.values())
    for item in listed(schema):
        yield from _keys(item)
