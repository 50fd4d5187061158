"""A long call is stored whole once, in the transcript. The journal and the index hold its start."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tauglich.engine.records import Attempt, Call, Entry

IN_JOURNAL = -1  # As `whole_in`: the journal's line is whole, and only this copy of it is cut.

_LONG = 1000
_KEPT = 200
_LOST = " [the rest is lost, because its line in the history is damaged]"
_PRUNED = " [the rest was removed by tauglich prune]"


def without_copies(attempt: Attempt, transcript: Sequence[Entry]) -> Attempt:
    """For the journal. A call that the transcript does not hold word for word stays whole."""
    if not any(map(_is_long, attempt.calls)):
        return attempt
    places = {(e.arguments, e.text, e.real_result): at for at, e in enumerate(transcript)}
    calls = [_cut(c, places.get((c.arguments, c.result, c.real_result))) for c in attempt.calls]
    return replace(attempt, calls=calls)


def brief(attempt: Attempt) -> Attempt:
    """For whoever holds many attempts at once."""
    if not any(map(_is_long, attempt.calls)):
        return attempt
    return replace(attempt, calls=[_cut(call, IN_JOURNAL) for call in attempt.calls])


def restored(attempt: Attempt, transcript: Sequence[Entry], pruned: bool = False) -> Attempt:
    missing = _PRUNED if pruned else _LOST
    return replace(attempt, calls=[_whole(call, transcript, missing) for call in attempt.calls])


def _is_long(call: Call) -> bool:
    return len(call.arguments) + len(call.result) + len(call.real_result or "") > _LONG


def _cut(call: Call, place: int | None) -> Call:
    if place is None or not _is_long(call):
        return call
    return replace(with_texts(call, _start), whole_in=place)


def with_texts(call: Call, change: Callable[[str], str]) -> Call:
    real = call.real_result and change(call.real_result)
    arguments, result = change(call.arguments), change(call.result)
    return replace(call, arguments=arguments, result=result, real_result=real)


def _start(text: str) -> str:
    return text if len(text) <= _KEPT else text[:_KEPT] + "…"


def _whole(call: Call, transcript: Sequence[Entry], missing: str) -> Call:
    if call.whole_in is None:
        return call
    if 0 <= call.whole_in < len(transcript):
        entry = transcript[call.whole_in]
        call = replace(
            call, arguments=entry.arguments, result=entry.text, real_result=entry.real_result
        )
    else:
        call = with_texts(call, lambda text: text + missing * (len(text) > _KEPT))
    return replace(call, whole_in=None)
