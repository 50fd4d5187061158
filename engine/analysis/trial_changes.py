"""Whether one trial has changed from one side to the other, and what would settle an open case."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, islice
from math import comb
from typing import Literal, NamedTuple

from msgspec import Struct

from tauglich.engine.analysis.balance import SIGNIFICANCE
from tauglich.engine.records import PASSING
from tauglich.engine.store.rows import ComparedAttempt

MOST_FURTHER_REPEATS = 100

# The first four are beyond chance, and `maybe_` ones are not. The last two lack one side.
Shift = Literal[
    "broken", "worse", "fixed", "better", "maybe_worse", "maybe_better", "same", "unchecked", "new"
]
Gain = Literal["gain", "unconfirmed", "mixed", "loss", "open", "none"]

_Outcomes = dict[int, list[bool]]  # Of each repeat's attempts, whether they passed.


class PassCount(Struct, frozen=True):
    passes: int
    attempts: int

    @property
    def rate(self) -> float:
        return self.passes / self.attempts


class Repeats(Struct, frozen=True):
    """Those that each side is to run."""

    before: list[int]
    after: list[int]


class TrialChange(Struct, frozen=True):
    suite: str
    case_id: str
    shift: Shift
    before: PassCount
    after: PassCount
    p_value: float | None  # None if a side has no result.
    # What would settle an open case if both sides kept their pass rates. None if too many would.
    to_settle: Repeats | None = None

    @property
    def is_open(self) -> bool:
        return self.shift in ("maybe_worse", "maybe_better")

    @property
    def is_unchecked(self) -> bool:
        """Whether it may have broken without anyone having looked."""
        fails = self.after.passes < self.after.attempts
        return self.shift == "unchecked" or (self.shift == "new" and fails)


class _Test(NamedTuple):
    lean: float  # Above zero if the later side looks better.
    p_value: float


def trial_changes(
    before: Iterable[ComparedAttempt],
    after: Iterable[ComparedAttempt],
    trials: Iterable[tuple[str, str]] = (),
) -> list[TrialChange]:
    """`trials` are further ones, each with its tool in front, that neither side need have run."""
    old, new = outcomes_of(before), outcomes_of(after)
    return [
        _change(*trial, old.get(trial, {}), new.get(trial, {}))
        for trial in sorted({*old, *new, *trials})
    ]


def outcomes_of(results: Iterable[ComparedAttempt]) -> dict[tuple[str, str], _Outcomes]:
    found: dict[tuple[str, str], _Outcomes] = defaultdict(dict)
    for each in results:
        if each.verdict != "error":
            repeats = found[each.suite, each.case_id]
            repeats.setdefault(each.repeat, []).append(each.verdict in PASSING)
    return dict(found)


def gain_of(trials: Sequence[TrialChange]) -> Gain:
    """A change to a tool is a gain only once none of the tool's other trials speaks against it."""
    shifts = {trial.shift for trial in trials}
    has_won = not shifts.isdisjoint({"fixed", "better"})
    if not shifts.isdisjoint({"broken", "worse"}):
        return "mixed" if has_won else "loss"
    if not has_won:
        return "open" if any(trial.is_open for trial in trials) else "none"
    is_doubtful = "maybe_worse" in shifts or any(trial.is_unchecked for trial in trials)
    return "unconfirmed" if is_doubtful else "gain"


def _change(suite: str, case_id: str, old: _Outcomes, new: _Outcomes) -> TrialChange:
    before, after = _score(old), _score(new)
    if not (old and new):
        return TrialChange(suite, case_id, "new" if new else "unchecked", before, after, None)
    lean, p_value = _test(old, new)
    shift: Shift = "same"
    if p_value < SIGNIFICANCE and lean > 0:
        shift = "fixed" if after.rate == 1 else "better"
    elif p_value < SIGNIFICANCE:
        shift = "broken" if before.rate == 1 else "worse"
    elif lean:
        shift = "maybe_better" if lean > 0 else "maybe_worse"
        return TrialChange(suite, case_id, shift, before, after, p_value, _to_settle(old, new))
    return TrialChange(suite, case_id, shift, before, after, p_value)


def _score(outcomes: _Outcomes) -> PassCount:
    return PassCount(sum(map(sum, outcomes.values())), sum(map(len, outcomes.values())))


def _test(old: _Outcomes, new: _Outcomes) -> _Test:
    """It must hold over all attempts, and also over the repeats that both sides have, once each.

    The first alone would take easier seeds for progress. The second alone would be fooled by luck
    where only the failures were run again.
    """
    before, after, shared = _score(old), _score(new), old.keys() & new.keys()
    was, now = (PassCount(sum(all(side[n]) for n in shared), len(shared)) for side in (old, new))
    overall, paired = after.rate - before.rate, now.passes - was.passes
    if overall * paired > 0:
        return _Test(paired, max(fisher(before, after), fisher(was, now)))
    # Only one side has ever failed, or only one has ever passed.
    is_one_sided = any((before.rate == end) != (after.rate == end) for end in (0, 1))
    return _Test(paired or overall * is_one_sided, 1.0)


def _to_settle(old: _Outcomes, new: _Outcomes) -> Repeats | None:
    """A repeat that one side has already comes first, since it takes only one attempt."""
    sides = [(dict(side), _in_proportion(_score(side))) for side in (old, new)]
    unused = (repeat for repeat in count(1) if repeat not in old and repeat not in new)
    for repeat in islice(chain(sorted(old.keys() ^ new.keys()), unused), MOST_FURTHER_REPEATS):
        for side, expected in sides:
            if repeat not in side:
                side[repeat] = [next(expected)]
        (before, _), (after, _) = sides
        if _test(before, after).p_value < SIGNIFICANCE:
            return Repeats(sorted(before.keys() - old), sorted(after.keys() - new))
    return None


def _in_proportion(score: PassCount) -> Iterator[bool]:
    """Passes and failures that stay as close to this rate as whole numbers can."""
    passes = 0
    for attempts in count(1):
        is_due = (2 * passes + 1) * score.attempts <= 2 * attempts * score.passes
        passes += is_due
        yield is_due


@lru_cache(maxsize=4096)
def fisher(one: PassCount, other: PassCount) -> float:
    """The exact two-sided p: how often these passes, dealt out at random, fall so unevenly."""
    passes = one.passes + other.passes
    fewest, most = max(0, passes - other.attempts), min(passes, one.attempts)
    ways = [comb(one.attempts, fewest) * comb(other.attempts, passes - fewest)]
    for own in range(fewest, most):
        grown = ways[-1] * (one.attempts - own) * (passes - own)
        ways.append(grown // ((own + 1) * (other.attempts - passes + own + 1)))
    seen = ways[one.passes - fewest]
    return sum(each for each in ways if each <= seen) / sum(ways)
