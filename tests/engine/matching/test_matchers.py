import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from tauglich.engine.matching.matchers import Matcher, matches
from tauglich.engine.trials.format.templates import fill, fill_text, placeholders

SCALARS = st.one_of(st.integers(-5, 5), st.text("abc", max_size=2))


def holds(written, value):
    return matches(Matcher.model_validate({"one_of": [written]}), value)


@pytest.mark.parametrize(
    ("written", "good", "bad"),
    [
        ("shared", "shared", "Shared"),
        (7, "7", "77"),
        ("7", 7.0, 8),
        (21.5, "21,5", 21.51),
        (0.3, 0.1 + 0.2, 0.31),
        (-3, "-3", "3"),
        (True, "true", False),
        (None, None, ""),
        (["a", "b"], ["a", "b"], ["b", "a"]),
        ({"one_of": ["a", {"contains": "x"}]}, "box", "b"),
        ({"contains": ["EUR", "kurse"]}, "Kurse eur", "Kurse"),
        ({"contains": "b.txt"}, ["a.txt", "./b.txt"], ["a.txt"]),
        ({"pattern": "^select"}, "SELECT 1", None),
        ({"any_order": [{"contains": "a"}, "a"]}, ["a", "ab"], ["a", "b"]),
        ({"any_order": ["a", "b"]}, ["b", "a"], ["a", "b", "b"]),
        ({"other_than": 7}, 8, 7),
        ({"city": {"contains": "ulm"}}, {"city": "Neu-Ulm", "zip": 1}, "Ulm"),
        ({"equals": {"pattern": "x"}}, {"pattern": "x"}, "x"),
    ],
)
def test_matchers(written, good, bad):
    assert holds(written, good)
    assert not holds(written, bad)


@given(st.lists(SCALARS, max_size=6), st.randoms())
def test_any_order_takes_every_permutation_and_nothing_longer(items, random):
    shuffled = random.sample(items, len(items))
    assert holds({"any_order": items}, shuffled)
    assert not holds({"any_order": items}, [*shuffled, "a"])


@given(SCALARS, SCALARS)
def test_other_than_is_the_opposite(wanted, value):
    assert holds({"other_than": wanted}, value) != holds(wanted, value)


@given(st.text(st.characters(exclude_characters="{\\")), st.text())
def test_a_value_is_filled_in_once_and_as_it_is(around, value):
    template = around + "{{a}}" + around
    assert fill_text(template, {"a": value + "{{a}}"}) == around + value + "{{a}}" + around
    assert [name for _, name in placeholders(template)] == ["a"]


def test_a_lone_placeholder_keeps_its_type_and_a_backslash_keeps_the_braces():
    template = {"{{n}}": ["{{n}}", "x{{ n }}", r"\{{n}}", '{"a":{"b":1}}']}
    assert fill(template, {"n": 7}) == {"7": [7, "x7", "{{n}}", '{"a":{"b":1}}']}


def test_in_a_pattern_a_value_stands_for_itself():
    matcher = fill(TypeAdapter(Matcher).validate_python({"pattern": "^{{t}}$"}), {"t": 21.5})
    assert matches(matcher, "21.5")
    assert not matches(matcher, "2105")
