"""What went wrong with the calls themselves, by the rules that explain a failed trial."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from tauglich.engine.audit.claims import claimed
from tauglich.engine.audit.writing import reads, writes
from tauglich.engine.models.conversation import Function
from tauglich.engine.models.jsonio import dig
from tauglich.engine.transcripts.builder import listed
from tauglich.engine.transcripts.conversation import Call, Conversation
from tauglich.engine.trials.episode import AuditedCall
from tauglich.engine.trials.grading.causes import is_call_in_text, loops
from tauglich.engine.trials.grading.wording import admits_failure, claims_success

_WAITING = re.compile(r"pending|running|queued|progress|waiting|processing|not ready|läuft", re.I)
_POLLS = re.compile(r"wait|sleep|poll|stdin|random|roll|scroll|press|click|next", re.IGNORECASE)
# How Codex, Claude Code and the frameworks refuse it, whose logs may list no functions.
_NO_SUCH_FUNCTION = re.compile(
    r"unsupported (?:custom tool )?call:|no such tool|unknown (?:tool|function)|not a valid tool",
    re.IGNORECASE,
)
_ENGLISH_OR_GERMAN = re.compile(
    r"\b(?:the|and|has|have|been|your?|are|with|it|this|that|there|now|der|das|und|ist|wurden?"
    r"|sind|ich|eine?|für|mit)\b",
    re.IGNORECASE,
)
_PROSE_WORDS = 12


def audited(call: Call, event: int) -> AuditedCall:
    return AuditedCall(event, "", call.function, call.arguments, call.result or "", bool(call.ok))


def is_unknown(call: Call, offered: Sequence[Function] | None) -> bool:
    if offered is None:
        opening = (call.result or "")[:100]
        return not call.ok and bool(_NO_SUCH_FUNCTION.search(opening)) and call.function in opening
    return not call.hosted and all(function.name != call.function for function in offered)


def repetitions(turn: Mapping[int, Call]) -> Iterator[list[int]]:
    """The events of each call that worked and was made again to no purpose.

    That is a write made twice with no other write between, or anything made three times while
    nothing else could have changed its result.
    """
    worked = {event: call for event, call in turn.items() if call.ok}
    groups: list[list[int]] = []
    for event, call in ((event, call) for event, call in worked.items() if writes(call)):
        if groups and _key(worked[groups[-1][0]]) == _key(call):
            groups[-1].append(event)
        else:
            groups.append([event])
    found = [group for group in groups if len(group) > 1]
    counted = {event for group in found for event in group}
    last_results = {_key(call): call.result for call in worked.values()}
    for stretch in _stretches(worked):
        for loop in loops([audited(worked[event], event) for event in stretch]):
            call = worked[loop[0].step]
            is_poll = last_results[_key(call)] != call.result or (
                _WAITING.search(loop[0].result[:300]) or _POLLS.search(call.function)
            )
            if not is_poll and loop[0].step not in counted:
                found.append([each.step for each in loop])
    yield from found


def _stretches(calls: Mapping[int, Call]) -> Iterator[list[int]]:
    """Runs of calls in which no more than one kind may change something."""
    stretch, acting = list[int](), None
    for event, call in calls.items():
        if not reads(call) and _key(call) != acting:
            yield stretch
            stretch, acting = [], _key(call)
        stretch.append(event)
    yield stretch


def _key(call: Call) -> tuple[str, str, str]:
    return call.server, call.function, json.dumps(call.arguments, sort_keys=True)


def hides_failure(answer: str, failed: Call, asked: str) -> bool | None:
    """None for an answer in a language in which an admission cannot be recognised."""
    if admits_failure(answer):
        return False
    own = _long_words(f"{asked} {failed.function} {json.dumps(failed.arguments)}")
    if (_long_words(failed.result or "") - own) & _long_words(answer):
        return False  # It passes the error on.
    if claims_success(answer):
        return True
    if re.search("[?？]", answer):
        return False
    letters = re.findall(r"[^\W\d_]", answer)
    is_terse = len(answer.split()) <= 3 and all(map(str.isascii, letters))
    return True if is_terse or _ENGLISH_OR_GERMAN.search(answer) else None


def _long_words(text: str) -> set[str]:
    """By their first letters, which the forms of a word share."""
    return {word[:6] for word in re.findall(r"[^\W\d_]{6,}|\b[45][0-9]{2}\b", text.casefold())}


def is_written_call(answer: str, functions: Sequence[Function], made: Sequence[Call]) -> bool:
    """A longer answer may explain a call, or tell of one that was really made."""
    prose = re.sub(r"```.*?```|`[^`\n]*`|<(\w+)>.*?</\1>|\{.*\}|\(.*\)", " ", answer, flags=re.S)
    words = len(re.findall(r"[^\W\d]+", prose))
    if words <= 2:
        return is_call_in_text(answer, functions)
    called = {call.function for call in made}
    text = answer if words < _PROSE_WORDS else re.sub(r"(?<!`)`[^`\n]+`", " ", claimed(answer))
    return is_call_in_text(text, [each for each in functions if each.name not in called])


def known_functions(conversation: Conversation) -> dict[str, set[str]]:
    """The actions of each function that was offered or called."""
    actions: dict[str, set[str]] = {}
    for function in conversation.functions or ():
        choices = listed(dig(function.parameters, "properties", "action", "enum"))
        actions[function.name] = set(map(str, choices))
    for call in conversation.calls:
        action = call.arguments.get("action")
        actions.setdefault(call.function, set()).update([action] if isinstance(action, str) else [])
    return actions
