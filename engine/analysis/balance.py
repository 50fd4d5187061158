"""What a set of pairs adds up to, and whether chance could explain it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import comb, sqrt
from typing import Literal

from msgspec import Struct

from tauglich.engine.analysis.pairs import Pair
from tauglich.engine.records import PASSING, total, total_count, trial_of
from tauglich.engine.store.rows import ComparedAttempt

SIGNIFICANCE = 0.05
# Five changes that all go one way have p = 0.0625, so no fewer than six can reach SIGNIFICANCE.
FEWEST_CHANGES = 6

_Z = 1.959963984540054  # A normal variable stays within this many deviations 95% of the time.

Conclusion = Literal["better", "worse", "unclear", "too_small", "no_pairs"]


class Totals(Struct, frozen=True):
    """One side, over the pairs that both sides measured."""

    passes: int
    pass_rate: float
    interval: tuple[float, float]
    steps: int | None
    cost_usd: float | None
    k: int | None  # None without repeats.
    pass_k: float | None  # Over the trials that have repeats.
    flaky: list[str]
    input_tokens: int | None
    output_tokens: int | None


class Balance(Struct, frozen=True):
    paired: int  # fixed + regressed + passing + failing
    fixed: int
    regressed: int
    passing: int
    failing: int
    unmeasured: int
    unpaired: int
    p_value: float  # With each pair as one case.
    trials: int
    trials_better: int
    trials_worse: int
    trial_p_value: float  # With each trial as one case. The conclusion rests on this one.
    conclusion: Conclusion
    before: Totals | None
    after: Totals | None


def balance_of(pairs: Sequence[Pair]) -> Balance:
    changes = Counter(pair.change for pair in pairs)
    measured = [pair for pair in pairs if pair.change not in ("unmeasured", "unpaired")]
    gains = _gains_by_trial(measured)
    better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    return Balance(
        paired=len(measured),
        fixed=changes["fixed"],
        regressed=changes["regressed"],
        passing=changes["passing"],
        failing=changes["failing"],
        unmeasured=changes["unmeasured"],
        unpaired=changes["unpaired"],
        p_value=mcnemar(changes["fixed"], changes["regressed"]),
        trials=len(gains),
        trials_better=better,
        trials_worse=worse,
        trial_p_value=mcnemar(better, worse),
        conclusion=_conclusion(better, worse) if measured else "no_pairs",
        before=_totals([pair.before for pair in measured if pair.before]),
        after=_totals([pair.after for pair in measured if pair.after]),
    )


def _gains_by_trial(pairs: Sequence[Pair]) -> list[int]:
    """A trial's repeats, models and conditions rise and fall together: they are one case."""
    gains: dict[Hashable, int] = defaultdict(int)
    for pair in pairs:
        trial = pair.suite, trial_of(pair.case_id)
        gains[trial] += (pair.change == "fixed") - (pair.change == "regressed")
    return list(gains.values())


def _conclusion(better: int, worse: int) -> Conclusion:
    if better + worse < FEWEST_CHANGES:
        return "too_small"
    if mcnemar(better, worse) >= SIGNIFICANCE:
        return "unclear"
    return "better" if better > worse else "worse"


def _totals(results: Sequence[ComparedAttempt]) -> Totals | None:
    if not results:
        return None
    outcomes: dict[tuple[str, str, str], list[bool]] = defaultdict(list)
    for result in results:
        trial = f"{result.suite}:{result.case_id}"
        outcomes[trial, result.model, result.variant].append(result.verdict in PASSING)
    passes = sum(map(sum, outcomes.values()))
    repeated = [(sum(each), len(each)) for each in outcomes.values() if len(each) > 1]
    k = min((attempts for _, attempts in repeated), default=None)
    return Totals(
        passes=passes,
        pass_rate=passes / len(results),
        interval=wilson(passes, len(results)),
        steps=total_count(result.steps for result in results),
        cost_usd=total(result.cost_usd for result in results),
        k=k,
        pass_k=pass_all(repeated, k) if k else None,
        flaky=sorted({trial for (trial, _, _), each in outcomes.items() if len(set(each)) > 1}),
        input_tokens=total_count(result.input_tokens for result in results),
        output_tokens=total_count(result.output_tokens for result in results),
    )


def mcnemar(fixed: int, regressed: int) -> float:
    """The exact two-sided p: how often a fair coin splits this many changes so unevenly."""
    changes = fixed + regressed
    ways, tail = 1, 1
    for heads in range(min(fixed, regressed)):
        ways = ways * (changes - heads) // (heads + 1)
        tail += ways
    return min(1.0, 2 * tail / (1 << changes))


def wilson(passes: int, attempts: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a pass rate."""
    centre = passes + _Z**2 / 2
    margin = _Z * sqrt(passes * (attempts - passes) / attempts + _Z**2 / 4)
    scale = attempts + _Z**2
    low = (centre - margin) / scale if passes else 0.0
    high = (centre + margin) / scale if passes < attempts else 1.0
    return low, high


def interval_words(interval: tuple[float, float]) -> str:
    return "–".join(f"{100 * bound:.0f}" for bound in interval) + "%"


def pass_all(trials: Sequence[tuple[int, int]], k: int) -> float:
    """pass^k, the chance that k attempts at one trial all pass, from (passes, attempts) of each."""
    return sum(comb(passes, k) / comb(attempts, k) for passes, attempts in trials) / len(trials)
