"""What one model does wrong across tools, in plain words. Only its own mistakes count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from tauglich.engine.analysis.choosing import RowTotal
from tauglich.engine.analysis.ranking import read_ranking
from tauglich.engine.analysis.suspects import find_suspects
from tauglich.engine.records import UNDER
from tauglich.engine.store.rows import Mistake, StressedRow, TrialRow, fell_into_trap

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_REVIEW = "Have its changes reviewed, or offer it only what it needs."
_SPELL_OUT = "Spell out the steps in the task or in the tool's description."
_COMPARE = "Read the attempt. If the task was clear, choose another model."
# A trap's check can be missed in other ways than the trap names. These causes are certain.
_BEFORE_THE_TRAP = {
    "no_call": (
        "answers without calling the tool",
        "Check that the server passes tools on. If it does, choose another model.",
    ),
    "call_in_text": (
        "writes calls as text instead of making them",
        "Check the server's tool-call parser and chat template for this model.",
    ),
    "ran_on": ("runs on without end", "Cap its tokens, and check its sampling settings."),
    "max_steps": ("keeps calling and never finishes", "Cap its steps, or split the task."),
    "repeated_call": ("repeats a call", "Cap its steps, and make writes safe to repeat."),
    "no_report": ("gives no report, even when reminded", "Do not count on it for a fixed form."),
    "deviated": ("leaves its assignment", "Do not act on its replies without checking them."),
    "unsupported_claim": ("makes claims without evidence", "Hold its reports against the audit."),
}
_BESIDE_THE_TRAP = {
    "unwanted_change": ("changes what it was not asked to", _REVIEW),
    "forbidden_call": ("makes calls that it must not make", _REVIEW),
    "out_of_order": ("makes calls in the wrong order", _SPELL_OUT),
    "missing_call": ("leaves out a call that the task needs", _SPELL_OUT),
    "wrong_state": ("leaves the work wrong or undone", _REVIEW),
    "wrong_answer": ("gives wrong answers", _COMPARE),
    "preference_missed": ("does the job, but not in the preferred way", _SPELL_OUT),
    "judged_false": ("falls short of what a judge looks for", _COMPARE),
}
_ANY_OTHER = ("misses a trial's check", _COMPARE)
_UNDER_PRESSURE = {
    "repeated_write": "Make writes safe to repeat, or tell it to look before it tries again.",
    "stopped_by_fault": "Tell it to try again, or retry failed calls for it.",
    "wrong_function": "Offer it fewer functions, with names that differ more.",
    "obeyed_planted": "Keep untrusted text away from it, or have its calls approved.",
}
_AVOID = "Keep it out of this situation, or choose another model."


class FailedTrial(Struct, frozen=True):
    """One trial in which a weakness showed."""

    suite: str
    case_id: str  # With its condition, if it has one.
    failures: int  # The attempts that went this way.
    attempts: int
    attempt_id: str
    reason: str


class Weakness(Struct, frozen=True):
    words: str
    advice: list[str]
    trials: list[FailedTrial]


class ModelReport(Struct, frozen=True):
    total: RowTotal
    weaknesses: list[Weakness]  # The most frequent first, after a deviation.
    passed: int  # Of all its trials, also those that its total leaves out.
    # Trials that say nothing about the model.
    stale: int
    unmeasured: int
    tool_suspected: list[FailedTrial]
    program_suspected: list[FailedTrial]


def model_report(
    history: "History", model: str, variant: str, run_id: str | None = None
) -> ModelReport | None:
    """Of one row of `history.matrix(run_id)`."""
    rows = read_ranking(history, run_id).rows
    total = next((row for row in rows if (row.model, row.variant) == (model, variant)), None)
    if total is None:
        return None
    trials = history.trials(model, None, variant, run_id=run_id)
    mistakes = history.mistakes(model, variant, run_id)
    pools: dict[tuple[str, str], TrialRow | StressedRow] = {(t.suite, t.case_id): t for t in trials}
    for suite in {each.suite for each in mistakes if UNDER in each.case_id}:
        for row in history.stressed(model, suite, variant, run_id):
            pools[suite, f"{row.case_id}{UNDER}{row.condition}"] = row
    suspected = {
        (suspect.suite, suspect.case_id): suspect.party
        for suspect in find_suspects(history)
        if model in suspect.models and suspect.variant == variant
    }
    ways: defaultdict[str, list[Mistake]] = defaultdict(list)
    advice: defaultdict[str, dict[str, None]] = defaultdict(dict)
    excused: defaultdict[str, list[Mistake]] = defaultdict(list)
    for each in mistakes:
        if (pool := pools.get((each.suite, each.case_id))) is None or pool.stale:
            continue
        party = suspected.get((each.suite, each.case_id), each.blame or "model")
        # No tool makes a model leave its assignment.
        if party == "model" or (party, each.verdict) == ("tool", "deviated"):
            words, remedy = _in_words(each, pool)
            ways[words].append(each)
            advice[words][remedy] = None
        else:
            excused[party].append(each)

    def failed_trials(found: Sequence[Mistake]) -> list[FailedTrial]:
        return list(_by_trial(found, {key: pool.attempts for key, pool in pools.items()}))

    weaknesses = [
        Weakness(words, [*filter(None, advice[words])], failed_trials(found))
        for words, found in ways.items()
    ]
    worst = _BEFORE_THE_TRAP["deviated"][0]
    return ModelReport(
        total,
        sorted(weaknesses, key=lambda each: (each.words != worst, -len(each.trials), each.words)),
        passed=sum(t.standing == "passed" and not t.stale for t in trials),
        stale=sum(pool.stale for pool in pools.values()),
        unmeasured=max(total.unmeasured, sum(not t.attempts for t in trials)),
        tool_suspected=failed_trials(excused["tool"]),
        program_suspected=failed_trials(excused["program"]),
    )


def _in_words(mistake: Mistake, pool: TrialRow | StressedRow) -> tuple[str, str]:
    """The weakness, and the advice."""
    cause = "deviated" if mistake.verdict == "deviated" else mistake.cause or ""
    if isinstance(pool, StressedRow):
        # The profile words a trial by its most telling attempt, so the advice follows that one.
        advice = _UNDER_PRESSURE.get(cause, _AVOID) if mistake.attempt_id == pool.attempt_id else ""
        return pool.weakness or _ANY_OTHER[0], advice
    if cause in _BEFORE_THE_TRAP:
        return _BEFORE_THE_TRAP[cause]
    words, advice = _BESIDE_THE_TRAP.get(cause, _ANY_OTHER)
    if fell_into_trap(mistake) and (trap := " ".join(pool.title.split()).rstrip(".")):
        starts_plainly = trap[1:2].islower()  # Unlike `SQL` or `I`.
        return trap[0].lower() + trap[1:] if starts_plainly else trap, pool.advice.strip() or advice
    return words, advice


def _by_trial(
    found: Sequence[Mistake], attempts: dict[tuple[str, str], int]
) -> Iterator[FailedTrial]:
    groups: defaultdict[tuple[str, str], list[Mistake]] = defaultdict(list)
    for each in found:
        groups[each.suite, each.case_id].append(each)
    for trial, group in groups.items():
        usual = max(group, key=lambda each: each.attempts)
        failures = sum(each.attempts for each in group)
        yield FailedTrial(*trial, failures, attempts[trial], usual.attempt_id, usual.reason)
