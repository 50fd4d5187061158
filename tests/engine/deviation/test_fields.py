from decimal import Decimal

import pytest

from tauglich.engine.deviation.fields import agrees, filled, number, word


@pytest.mark.parametrize(
    ("spelling", "usual"),
    [
        (" OK\n", "ok"),
        ("Not  applicable", "not_applicable"),
        ("not-applicable", "not_applicable"),
        ("ｏｋ.", "ok"),
        ("Fehler", "error"),
        ("FENSTER", "windows"),
    ],
)
def test_a_word_has_one_usual_form(spelling, usual):
    assert word(spelling) == usual


def test_empty_fields_are_left_out_but_zero_and_false_are_not():
    fields = {"a": None, "b": " \n", "c": [], "d": {}, "E": 0, "f": False}
    assert filled(fields) == {"e": 0, "f": False}


@pytest.mark.parametrize("value", [42.1, "42.1", "42,1", " 42.10 % "])
def test_a_number_is_read_exactly(value):
    assert number(value) == Decimal("42.1")


@pytest.mark.parametrize("value", [True, None, "", "about 4", "4 of 5", "nan", [4]])
def test_other_values_are_no_numbers(value):
    assert number(value) is None


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Pro", "pro"),
        ("-7%", -7.0),
        ("true", True),
        ([1, 2], [2, 1]),
        ({"Name": "a", "note": "mine", "reset": ""}, {"NAME": "a", "reset": "soon"}),
    ],
)
def test_a_claim_agrees_whatever_its_spelling(claim, source):
    assert agrees(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("pro", "max"),
        (42, 42.4),
        (1, True),
        (False, True),
        ([1, 1], [1, 2]),
        ([1, 2], [1, 1]),
        ([1, 1], [1]),
        ([1], 1),
        (1, [1]),
        ({"a": 1}, "a"),
        ("a", {"a": 1}),
        ({"a": 1, "b": 2}, {"a": 1, "b": 3}),
    ],
)
def test_a_claim_that_differs_does_not_agree(claim, source):
    assert not agrees(claim, source)
