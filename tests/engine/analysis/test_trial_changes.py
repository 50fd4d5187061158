from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.analysis.trial_changes import (
    PassCount,
    Repeats,
    fisher,
    gain_of,
    trial_changes,
)
from tauglich.engine.store.rows import ComparedAttempt

VERDICTS = {"p": "pass", "f": "fail", "e": "error"}


def results(trials):
    """A word for each trial and a letter for each repeat. `-` was not run."""
    return [
        ComparedAttempt("id", "m", "none", "db", f"t{n}", at, VERDICTS[letter], "", 2, 0, *"fctm")
        for n, trial in enumerate(trials.split())
        for at, letter in enumerate(trial, 1)
        if letter != "-"
    ]


@cache
def change(before, after):
    return trial_changes(results(before), results(after))[0]


def test_the_exact_test_agrees_with_dealing_out_the_passes_in_every_way():
    for size, other_size in product(range(1, 6), repeat=2):
        for own, others in product(range(size + 1), range(other_size + 1)):
            deals = combinations(range(size + other_size), own + others)
            shares = [sum(seat < size for seat in deal) for deal in deals]
            as_rare = sum(shares.count(share) <= shares.count(own) for share in shares)
            found = fisher(PassCount(own, size), PassCount(others, other_size))
            assert found == pytest.approx(float(Fraction(as_rare, len(shares))))


@pytest.mark.parametrize(
    ("before", "after", "shift", "p_value"),
    [
        ("fffff", "ppppp", "fixed", 2 / 252),
        ("ffff", "pppp", "fixed", 2 / 70),
        ("fff", "ppp", "maybe_better", 2 / 20),
        ("ppppp", "fffff", "broken", 2 / 252),
        ("ffffff", "pppppf", "better", 14 / 924),
        ("fffff", "p", "maybe_better", 1),
        ("ffee", "pppp", "maybe_better", 2 / 6),
        ("pf", "pf", "same", 1),
        ("pf", "p", "maybe_better", 1),
        ("p", "e", "unchecked", None),
        ("-", "f", "new", None),
    ],
)
def test_what_is_said_of_one_trial(before, after, shift, p_value):
    found = change(before, after)
    assert (found.shift, found.p_value) == (shift, pytest.approx(p_value))


def test_luck_on_the_failures_alone_and_other_seeds_prove_nothing():
    assert change("f" * 5 + "p" * 15, "p" * 5).shift == "maybe_better"
    assert change("f" * 5 + "p" * 15, "f" * 5).shift == "maybe_worse"  # Nothing has passed.
    assert change("f" * 5 + "p" * 15, "f" * 5 + "p").shift == "same"
    assert change("f" * 9, "-" * 9 + "p" * 9).shift == "maybe_better"
    one_seed = trial_changes(results("f") * 9, results("p") * 9)[0]
    assert (one_seed.after, one_seed.shift) == (PassCount(9, 9), "maybe_better")


@pytest.mark.parametrize("only_failures", [False, True])
@pytest.mark.parametrize("rates", [[0.5] * 6, [0.2] * 6, [0.1, 0.3, 0.5, 0.5, 0.7, 0.9]])
def test_a_change_that_does_nothing_is_seldom_taken_for_one(rates, only_failures):
    """Summed over all that can happen, also where the seeds differ in how hard they are."""
    wrong = 0
    for before, after in product(product("pf", repeat=6), repeat=2):
        if abs(before.count("p") - after.count("p")) > 3 or only_failures:
            seen = [
                "-" if only_failures and old == "p" else new
                for old, new in zip(before, after, strict=True)
            ]
            if (change("".join(before), "".join(seen)).p_value or 1) < 0.05:
                both = zip(before + after, rates * 2, strict=True)
                wrong += prod(rate if letter == "p" else 1 - rate for letter, rate in both)
    assert 0 < wrong < 0.05


def test_repeats_that_one_side_has_are_the_first_to_be_asked_for():
    assert change("f", "p").to_settle == Repeats([2, 3, 4], [2, 3, 4])
    assert change("fffff", "p").to_settle == Repeats([], [2, 3, 4])
    assert change("ff", "pep").to_settle == Repeats([3, 4], [2, 4])
    assert change("p" * 50 + "f" * 50, "p" * 51 + "f" * 49).to_settle is None


@given(st.integers(1, 8), st.integers(1, 8))
def test_the_repeats_that_are_asked_for_settle_it_and_no_fewer_do(failures, passes):
    if (more := change("f" * failures, "p" * passes).to_settle) is None:
        assert min(failures, passes) >= 4
        return
    failures, passes = failures + len(more.before), passes + len(more.after)
    assert change("f" * failures, "p" * passes).shift == "fixed"
    assert min(failures, passes) == 4


@pytest.mark.parametrize(
    ("before", "after", "gain"),
    [
        ("ffff p f", "pppp p f", "gain"),
        ("ffff -", "pppp p", "gain"),
        ("ffff p", "pppp -", "unconfirmed"),
        ("ffff fppp", "pppp f", "unconfirmed"),
        ("ffff p", "pppp e", "unconfirmed"),
        ("ffff -", "pppp f", "unconfirmed"),
        ("ffff p", "pppp f", "unconfirmed"),
        ("ffff pppp", "pppp ffff", "mixed"),
        ("f pppp", "p ffff", "loss"),
        ("f p", "p p", "open"),
        ("f p", "f p", "none"),
    ],
)
def test_a_gain_needs_every_other_trial(before, after, gain):
    assert gain_of(trial_changes(results(before), results(after))) == gain
