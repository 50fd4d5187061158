"""The statistics behind a comparison."""

from collections.abc import Sequence
from math import comb, sqrt

SIGNIFICANCE = 0.05
# Five changes that all go one way have p = 0.0625, so no fewer than six can reach SIGNIFICANCE.
FEWEST_CHANGES = 6

_Z = 1.959963984540054  # A normal variable stays within this many deviations 95% of the time.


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


def pass_all(trials: Sequence[tuple[int, int]], k: int) -> float:
    """pass^k, the chance that k attempts at one trial all pass, from (passes, attempts) of each."""
    return sum(comb(passes, k) / comb(attempts, k) for passes, attempts in trials) / len(trials)
