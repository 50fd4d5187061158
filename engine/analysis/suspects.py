"""Model, tool or program?

A trial that capable models all fail in the same way points at the tool. One that a model passes
in our own loop and fails in a program points at the program.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from tauglich.engine.records import Attempt, Call
from tauglich.engine.store.rows import TrialRow
from tauglich.engine.text import abridged

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_KEPT = 2000  # Characters of each text in a call.
_NEWEST_ATTEMPTS = 10  # Of each model at one trial.
# What a seed may have drawn: numbers, and codes of capital consonants.
_SEEDED = re.compile(r"\d+(?:[.,]\d+)?|(?<![A-Za-z])[B-DF-HJ-NP-TV-XZ]{2,}(?![A-Za-z])")
# It tells of a server that does not parse the model's calls, which no tool can help.
_NOT_THE_TOOL = "call_in_text"


class Suspect(Struct, frozen=True):
    suite: str
    variant: str
    case_id: str
    models: list[str]
    cause: str | None
    reason: str
    call: Call | None  # The one that failed for all of them, or else the last that all made.
    attempt_ids: list[str]  # One for each model. `reason` and `call` are from the first.
    party: Literal["tool", "program"] = "tool"  # A program is the only one in `models`.
    passed_by: str = ""  # A program's model, by the name under which it has passed.


def find_suspects(history: "History", run_id: str | None = None) -> list[Suspect]:
    """Over the pooled matrix. With a run, only the trials whose latest results it gave."""
    programs = history.programs()
    # A program has faults of its own, so it is no witness against a tool.
    accused = [trial for trial in history.failed_by_all(run_id) if trial.model not in programs]
    return [*_tools(history, accused), *(_programs(history, run_id) if programs else ())]


def _programs(history: "History", run_id: str | None) -> Iterator[Suspect]:
    failures = history.failed_only_in_programs(run_id)
    attempts = history.latest_measured([each.fingerprint for each in failures], 1)
    latest = {(a.suite, a.case_id, a.fingerprint): _abridged(a) for a in attempts}
    for each in failures:
        shown = latest[each.suite, each.case_id, each.fingerprint]
        yield Suspect(
            each.suite,
            each.variant,
            each.case_id,
            models=[each.program],
            cause=shown.cause,
            reason=shown.reason,
            call=_common_call([shown]),
            attempt_ids=[shown.attempt_id],
            party="program",
            passed_by=each.model,
        )


def _tools(history: "History", accused: Sequence[TrialRow]) -> list[Suspect]:
    if not accused:
        return []
    pools: defaultdict[Hashable, list[Attempt]] = defaultdict(list)
    for each in history.latest_measured([trial.fingerprint for trial in accused], _NEWEST_ATTEMPTS):
        pools[each.suite, each.case_id, each.fingerprint].append(_abridged(each))
    found = []
    for _, trials in groupby(accused, lambda trial: (trial.suite, trial.case_id, trial.variant)):
        # Two names for one model share a fingerprint, and are one witness.
        own = list({trial.fingerprint: trial for trial in trials}.values())
        found.append(_suspect(own, [pools[t.suite, t.case_id, t.fingerprint] for t in own]))
    return [suspect for suspect in found if suspect]


def _abridged(attempt: Attempt) -> Attempt:
    calls = [
        replace(c, arguments=abridged(c.arguments, _KEPT), result=abridged(c.result, _KEPT))
        for c in attempt.calls
    ]
    return replace(attempt, calls=calls)


def _suspect(trials: list[TrialRow], failures_by_model: list[list[Attempt]]) -> Suspect | None:
    first, *others = map(_usual_ways, failures_by_model)
    way = next((way for way in first if all(way in theirs for theirs in others)), None)
    if way is None or not others:
        return None
    examples = [next(f for f in failures if way in _ways(f)) for failures in failures_by_model]
    shown = examples[0]
    return Suspect(
        shown.suite,
        trials[0].variant,
        shown.case_id,
        models=[trial.model for trial in trials],
        cause=shown.cause,
        reason=shown.reason,
        call=_common_call(examples),
        attempt_ids=[example.attempt_id for example in examples],
    )


def _usual_ways(failures: Sequence[Attempt]) -> list[Hashable]:
    """A model that fails now this way and now that would otherwise agree with any other."""
    counts = Counter(way for failure in failures for way in dict.fromkeys(_ways(failure)))
    return [way for way, count in counts.items() if 2 * count > len(failures)]


def _ways(failure: Attempt) -> Iterator[Hashable]:
    """A check is known by its place in the trial, since its wording holds seeded values."""
    if failure.cause == _NOT_THE_TOOL:
        return
    for call in failure.calls:
        if not call.ok:
            yield failure.cause, _refusal(call)
    for place, check in enumerate(failure.checks):
        if not check.holds:
            yield failure.cause, check.level, place
            return


def _common_call(examples: Sequence[Attempt]) -> Call | None:
    calls = examples[0].calls
    likenesses: list[tuple[Callable[[Call], Hashable], list[Call]]] = [
        (_refusal, [call for call in calls if not call.ok]),
        (_request, calls[::-1]),
    ]
    for likeness, candidates in likenesses:
        shared = set.intersection(*({*map(likeness, example.calls)} for example in examples))
        for call in candidates:
            if likeness(call) in shared:
                return call
    return None


def _refusal(call: Call) -> Hashable:
    return call.tool, call.ok, _unseeded(call.result)


def _request(call: Call) -> Hashable:
    try:
        arguments = json.dumps(json.loads(call.arguments), sort_keys=True)
    except (ValueError, RecursionError):
        arguments = call.arguments
    return call.tool, call.ok, _unseeded(arguments)


def _unseeded(text: str) -> str:
    return _SEEDED.sub("#", text[:1000])
