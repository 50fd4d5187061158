from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.analysis.balance import (
    FEWEST_CHANGES,
    SIGNIFICANCE,
    mcnemar,
    pass_all,
    wilson,
)

samples = st.integers(1, 300).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@pytest.mark.parametrize(
    ("fixed", "regressed", "p"),
    [(0, 0, 1), (1, 0, 1), (5, 0, 0.0625), (0, 6, 0.03125), (9, 1, 22 / 1024), (16, 6, 0.052479)],
)
def test_mcnemar_on_known_values(fixed, regressed, p):
    assert mcnemar(fixed, regressed) == pytest.approx(p, abs=1e-6)


@given(st.integers(0, 6), st.integers(0, 6))
def test_mcnemar_is_the_share_of_coin_tosses_that_are_as_uneven(fixed, regressed):
    tosses = list(product((1, -1), repeat=fixed + regressed))
    as_uneven = sum(abs(sum(toss)) >= abs(fixed - regressed) for toss in tosses)
    assert mcnemar(fixed, regressed) == as_uneven / len(tosses)


def test_mcnemar_on_thousands_of_changes_meets_the_normal_approximation():
    assert mcnemar(5100, 4900) == pytest.approx(0.0466, abs=1e-4)


def test_the_fewest_changes_that_can_tell():
    assert mcnemar(FEWEST_CHANGES, 0) < SIGNIFICANCE < mcnemar(FEWEST_CHANGES - 1, 0)


# The examples of Newcombe (1998), "Two-sided confidence intervals for the single proportion".
@pytest.mark.parametrize(
    ("passes", "attempts", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_wilson_on_known_values(passes, attempts, interval):
    assert wilson(passes, attempts) == pytest.approx(interval, abs=5e-5)


@given(samples)
def test_wilson_holds_the_rate_is_symmetric_and_narrows_with_more_attempts(sample):
    passes, attempts = sample
    low, high = wilson(passes, attempts)
    more_low, more_high = wilson(2 * passes, 2 * attempts)

    assert 0 <= low <= passes / attempts <= high <= 1
    assert wilson(attempts - passes, attempts) == pytest.approx((1 - high, 1 - low))
    assert more_high - more_low < high - low


@given(st.lists(st.booleans(), min_size=3, max_size=8), st.integers(1, 3))
def test_pass_all_is_the_share_of_draws_in_which_all_pass(outcomes, k):
    draws = [all(draw) for draw in combinations(outcomes, k)]
    assert pass_all([(sum(outcomes), len(outcomes))], k) == pytest.approx(sum(draws) / len(draws))


def test_pass_all_weighs_trials_equally():
    assert pass_all([(3, 3), (2, 3), (4, 5)], 3) == pytest.approx((1 + 0 + 0.4) / 3)
