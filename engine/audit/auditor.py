"""Goes through a conversation in order, and holds each claim against what came before it."""

from collections.abc import Iterable, Sequence

from tauglich.engine.audit import conduct
from tauglich.engine.audit.claims import claimed
from tauglich.engine.audit.findings import Audit, AuditFinding, Kind, Unchecked
from tauglich.engine.audit.grounding import Grounding
from tauglich.engine.audit.writing import statements, target
from tauglich.engine.matching.quoted_values import Quoted
from tauglich.engine.matching.text import plain
from tauglich.engine.models.conversation import Function
from tauglich.engine.secrets import MASK
from tauglich.engine.text import counted, excerpt
from tauglich.engine.transcripts.conversation import Call, Conversation, Gap, Message, Place
from tauglich.engine.transcripts.masking import Mask

_SHOWN_VALUES = 4


def audit_conversation(conversation: Conversation, known_secrets: Iterable[str] = ()) -> Audit:
    return _Auditor(conversation, Mask(conversation, known_secrets)).audit()


class _Auditor:
    def __init__(self, conversation: Conversation, mask: Mask) -> None:
        self._conversation, self._mask = conversation, mask
        self._audit = Audit()
        self._grounding = Grounding()
        actions = conduct.known_functions(conversation)
        self._names = {name for function, own in actions.items() for name in (function, *own)} - {
            ""
        }
        self._functions = [
            Function(name, "", {"properties": {"action": {"enum": sorted(own)}}})
            for name, own in actions.items()
            if name
        ]
        self._turn: dict[int, Call] = {}  # The calls since the user last spoke, by event.
        self._made: list[Call] = []
        self._asked = ""
        self._gap: Gap | None = None
        self._has_told_gap = False

    def audit(self) -> Audit:
        events = self._conversation.events
        for index, event in enumerate(events):
            if isinstance(event, Gap):
                self._gap = self._gap or event
            elif isinstance(event, Call):
                self._call(index, event)
            elif event.role != "assistant":
                self._told(event)
            else:
                self._reply(index, event)
        self._end_turn()
        if self._gap and not self._conversation.replies and not self._has_told_gap:
            self._unchecked(self._gap.place, f"the transcript lacks {self._gap.what}")
        self._audit.findings.sort(key=lambda finding: finding.event)
        return self._audit

    def _told(self, message: Message) -> None:
        self._grounding.tell(message.text, asks=message.role == "user")
        if message.role == "user":
            self._end_turn()
            self._asked = message.text

    def _call(self, index: int, call: Call) -> None:
        if conduct.is_unknown(call, self._conversation.functions):
            message = f"it called {self._name(call)}, which was not on offer"
            self._found("unknown_function", index, message, call)
        if stated := statements(call):
            path = target(call)
            where = f"in {self._shown(path)}" if path else f"with {self._name(call)}"
            self._check(index, stated, f"what it wrote {where}", call)
        self._grounding.learn(conduct.audited(call, index))
        if call.result is None:
            self._gap = self._gap or Gap(f"the result of {call.function}", call.place)
        self._turn[index] = call
        self._made.append(call)

    def _reply(self, index: int, reply: Message) -> None:
        if self._goes_on(index):
            return
        if conduct.is_written_call(reply.text, self._functions, self._made):
            self._found("call_in_text", index, "it wrote a call as text instead of making it")
            return
        if not self._functions and not self._gap:
            self._gap = Gap("any function or call", self._conversation.place)
        self._check(index, reply.text, "the answer")
        self._grounding.concede(reply.text)
        last = next(reversed(self._turn.values()), None)
        if last is None or last.ok is not False:
            return
        hides = conduct.hides_failure(reply.text, last, self._asked)
        failure = f"the last call, {self._name(last)}, failed (“{self._shown(last.result or '')}”)"
        if hides:
            message = f"{failure}, and the answer does not say so"
            self._found("failed_last_call", index, message, last, others=[last.place])
        elif hides is None:
            why = "whether the answer says so can only be told in English and German"
            self._unchecked(reply.place, f"{failure}; {why}")

    def _goes_on(self, index: int) -> bool:
        """A reply that comes with a call is no answer: it mostly says what is to be tried."""
        events = self._conversation.events
        for event in (events[later] for later in range(index + 1, len(events))):
            if not (isinstance(event, Message) and event.role in ("context", "system")):
                return isinstance(event, Call)
        return False

    def _check(self, index: int, text: str, subject: str, call: Call | None = None) -> None:
        if self._gap and self._has_told_gap:
            return
        claim = claimed(text)
        quotes = list(self._grounding.unsupported_quotes(claim, self._names))
        for quote in quotes:
            claim = claim.replace(quote, " ") if len(quote) > 3 else claim
        values, doubtful = self._grounding.unsourced_values(claim)
        place = self._conversation.events[index].place
        if self._gap and (quotes or values or doubtful):
            self._has_told_gap = True
            lack = f"the transcript lacks {self._gap.what} (line {self._gap.place.line})"
            self._unchecked(place, f"from here on, values and quotes are not checked: {lack}")
            return
        if quotes:
            shown = [self._shown(quote, 200) for quote in quotes]
            results = counted(len(quotes), "tool result")
            listing = _listing([f"“{excerpt(quote, 50)}”" for quote in shown])
            message = f"{subject} quotes {results} that no call returned: {listing}"
            self._found("unsupported_quote", index, message, call, shown)
        if values:
            shown = self._shown_values(values, text)
            message = f"{subject} gives {_listing(shown)}, which no call returned"
            self._found("unsupported_value", index, message, call, shown)
        if doubtful:
            listing = _listing(self._shown_values(doubtful, text))
            self._unchecked(place, f"{subject} calculates, and {listing} could not be retraced")

    def _shown_values(self, values: Sequence[Quoted], text: str) -> list[str]:
        """A piece of a key does not look like one, so the whole text is masked to find out."""
        whole, masked = plain(text), plain(self._mask.text(text))
        return [
            MASK if value.text in whole and value.text not in masked else self._shown(value.text)
            for value in values
        ]

    def _end_turn(self) -> None:
        for first, second, *rest in conduct.repetitions(self._turn):
            call, times = self._turn[first], 2 + len(rest)
            message = f"it made the same call of {self._name(call)} {times} times, and each worked"
            others = [self._turn[event].place for event in (first, *rest)]
            self._found("repeated_call", second, message, call, others=others)
        self._turn = {}

    def _found(
        self,
        kind: Kind,
        index: int,
        message: str,
        call: Call | None = None,
        values: Sequence[str] = (),
        others: Sequence[Place] = (),
    ) -> None:
        finding = AuditFinding(
            kind=kind,
            place=self._conversation.events[index].place,
            message=message,
            event=index,
            values=tuple(values),
            function=self._name(call) if call else None,
            others=tuple(others),
        )
        self._audit.findings.append(finding)

    def _unchecked(self, place: Place, message: str) -> None:
        self._audit.unchecked.append(Unchecked(place, self._shown(message, 400)))

    def _name(self, call: Call) -> str:
        return self._shown(call.function)

    def _shown(self, text: str, limit: int = 80) -> str:
        return excerpt(self._mask.text(text), limit)


def _listing(values: Sequence[str]) -> str:
    more = len(values) - _SHOWN_VALUES
    *first, last = [*values[:_SHOWN_VALUES], f"{more} more"] if more > 0 else values
    return f"{', '.join(first)} and {last}" if first else last
