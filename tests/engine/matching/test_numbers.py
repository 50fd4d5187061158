from decimal import Decimal

import pytest

from tauglich.engine.matching.numbers import read_numbers, readings, ungrouped


@pytest.mark.parametrize(
    ("spelling", "value", "precision"),
    [
        ("21,5", "21.5", "0.1"),
        ("21.50", "21.5", "0.01"),
        ("1,250", "1250", "1"),
        ("1 250,75", "1250.75", "0.01"),
        ("1,2 Mio", "1200000", "100000"),
        ("46k", "46000", "1000"),
        (r"1\,250{,}5", "1250.5", "0.1"),
    ],
)
def test_a_number_has_a_value_a_precision_and_a_place(spelling, value, precision):
    text = f"Erst 3{{,}}5, dann {spelling} Euro"
    _, number = read_numbers(text)
    assert (number.value, number.precision) == (Decimal(value), Decimal(precision))
    assert text[number.start : number.end] == spelling


@pytest.mark.parametrize(
    ("digits", "values"),
    [("1,250", ["1250", "1.25"]), ("0,250", ["0.25"]), ("1,250,5", []), ("1k", [])],
)
def test_a_bare_number_has_every_reading_and_no_other(digits, values):
    assert readings(digits) == set(map(Decimal, values))


def test_an_ungrouped_number_has_one_mark_at_most():
    assert ungrouped("-1,250") == Decimal("-1.25")
    assert ungrouped("1,250,000") is None
