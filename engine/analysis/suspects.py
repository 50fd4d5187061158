"""Model or tool? A trial that capable models all fail in the same way points at the tool."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from tauglich.engine.records import Call, CheckResult

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_NEWEST_ATTEMPTS = 10  # Of each model at one trial.
# What a seed may have drawn: numbers, and codes of capital consonants.
_SEEDED = re.compile(r"\d+(?:[.,]\d+)?|(?<![A-Za-z])[B-DF-HJ-NP-TV-XZ]{2,}(?![A-Za-z])")
# It tells of a server that does not parse the model's calls, which no tool can help.
_NOT_THE_TOOL = "call_in_text"

_REAL_MODELS = """
    SELECT DISTINCT model FROM part.pools
    WHERE source = 'local' AND kind = 'trial' AND NOT scripted LIMIT 2"""
# The local attempts behind the matrix, errors included.
POOLED_ATTEMPTS = """
    SELECT pool_key, model, variant, suite, case_id, attempt_id, verdict, finished_at
    FROM (FROM part.pools WHERE source = 'local' AND kind = 'trial') AS pool
    JOIN stored.attempts AS attempt USING (model, suite, variant, case_id, fingerprint)
    JOIN part.runs AS run ON run.run_id = attempt.run_id
    WHERE NOT excluded AND run.rank >= since_rank"""
_ACCUSED = """
    WITH evidence AS (FROM part.trials WHERE shown AND attempts > 0 AND NOT scripted AND NOT stale),
    capable AS (SELECT DISTINCT model FROM evidence WHERE standing = 'passed'),
    cleared AS (SELECT DISTINCT suite, variant, case_id FROM evidence WHERE passes > 0)
    SELECT pool_key AS key
    FROM evidence SEMI JOIN capable USING (model) ANTI JOIN cleared USING (suite, variant, case_id)
    WHERE source = 'local'
    WINDOW same_trial AS (PARTITION BY suite, variant, case_id)
    -- Two names for one model share a fingerprint, and are one witness.
    QUALIFY count(DISTINCT fingerprint) OVER same_trial > 1
        AND bool_or($1::VARCHAR IS NULL OR run_id = $1) OVER same_trial"""
_FAILURES = f"""
    WITH newest AS (
        SELECT attempt_id FROM ({POOLED_ATTEMPTS})
        WHERE verdict <> 'error' AND pool_key IN (SELECT unnest($1))
        QUALIFY row_number() OVER (PARTITION BY pool_key ORDER BY finished_at DESC) <= $2)
    SELECT attempt_id, model, suite, variant, case_id, cause, reason, checks, calls
    FROM stored.attempts SEMI JOIN newest USING (attempt_id)
    ORDER BY suite, case_id, variant, model, finished_at DESC"""


class Suspect(Struct, frozen=True):
    suite: str
    variant: str
    case_id: str
    models: list[str]
    cause: str | None
    reason: str
    call: Call | None  # The one that failed for all of them, or else the last that all made.
    attempt_ids: list[str]  # One for each model. `reason` and `call` are from the first.


class _Model(Struct):
    model: str


class _Pool(Struct):
    key: int


class _Failure(Struct):
    attempt_id: str
    model: str
    suite: str
    variant: str
    case_id: str
    cause: str | None
    reason: str
    checks: list[CheckResult]
    calls: list[Call]


def find_suspects(history: "History", run_id: str | None = None) -> list[Suspect]:
    """Over the pooled matrix. With a run, only the trials whose latest results it gave."""
    if len(history.rows(_REAL_MODELS, [], _Model)) < 2:
        return []
    pools = [pool.key for pool in history.rows(_ACCUSED, [run_id], _Pool)]
    if not pools:
        return []
    trials: dict[Hashable, dict[str, list[_Failure]]] = defaultdict(lambda: defaultdict(list))
    for failure in history.rows(_FAILURES, [pools, _NEWEST_ATTEMPTS], _Failure):
        trials[failure.suite, failure.variant, failure.case_id][failure.model].append(failure)
    found = (_suspect(list(by_model.values())) for by_model in trials.values())
    return [suspect for suspect in found if suspect]


def _suspect(failures_by_model: Sequence[list[_Failure]]) -> Suspect | None:
    first, *others = map(_usual_ways, failures_by_model)
    way = next((way for way in first if all(way in theirs for theirs in others)), None)
    if way is None:
        return None
    examples = [next(f for f in failures if way in _ways(f)) for failures in failures_by_model]
    shown = examples[0]
    return Suspect(
        shown.suite,
        shown.variant,
        shown.case_id,
        models=[example.model for example in examples],
        cause=shown.cause,
        reason=shown.reason,
        call=_common_call(examples),
        attempt_ids=[example.attempt_id for example in examples],
    )


def _usual_ways(failures: Sequence[_Failure]) -> list[Hashable]:
    """A model that fails now this way and now that would otherwise agree with any other."""
    counts = Counter(way for failure in failures for way in dict.fromkeys(_ways(failure)))
    return [way for way, count in counts.items() if 2 * count > len(failures)]


def _ways(failure: _Failure) -> Iterator[Hashable]:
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


def _common_call(examples: Sequence[_Failure]) -> Call | None:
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
