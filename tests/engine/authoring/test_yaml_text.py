from pathlib import Path
from typing import Any

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.authoring.recording import literal
from tauglich.engine.authoring.yaml_text import added, dumped
from tauglich.engine.files.documents import parse_yaml
from tauglich.engine.files.schema import Strict
from tauglich.engine.trials.format.templates import fill

ODD = ["1e3", "no", "17:00", "a\\nb", "“x”", "{{name}}", "\\{{a}}", "a: b", "# c", "x\n y\n", "<<"]
TEXTS = st.sampled_from(ODD) | st.text(st.characters(exclude_categories=["Cs"]), max_size=30)
VALUES = st.recursive(
    TEXTS | st.integers(-999, 999) | st.booleans() | st.none() | st.sampled_from([0.5, 1e20]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXTS, inner, max_size=4),
    max_leaves=12,
)


class Anything(Strict):
    items: list[Any]


@given(VALUES)
def test_what_is_added_is_read_back_as_it_was_without_a_warning(value):
    text = added("items:\n  - 1  # one\n", ("items",), [literal(value)])
    document = parse_yaml(text, Path("a.yaml"), Anything)
    assert (fill(document.value.items, {"name": "x"}), document.warnings) == ([1, value], [])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "models: {}  # none\n",
        "tools:  # mine\n#  old: {}\nmodels: {}\n",
        "tools: {}  # none yet\n",
        "tools: ~\n",
        "tools: {a: {timeout: 1},}  # one\n",
        "---\ntools:\n    a:\n        watch:\n        - x  # this\n\n# next\nmodels: {}",
        "base: &b {timeout: 1}\ntools:\n  a: *b\n",
        "tools:\n  a:\n    note: |\n      one\n      # two\nmodels: {}\n",
        '{"models": {}}',
        '{"tools": null}',
    ],
)
def test_every_layout_keeps_its_comments_and_its_values(text):
    before = yaml.safe_load(text) or {}
    new = added(text, ("tools",), {"shop": {"mcp": {"command": ["a", "b"]}}})
    tools = (before.get("tools") or {}) | {"shop": {"mcp": {"command": ["a", "b"]}}}
    assert yaml.safe_load(new) == before | {"tools": tools}
    assert all(f"#{line.partition('#')[2]}" in new for line in text.split("\n") if "#" in line)


def test_a_list_that_an_alias_shares_is_not_added_to():
    with pytest.raises(ValueError, match="no place"):
        added("a: &x\n  - 1\nb: *x\n", ("a",), [2])


def test_short_values_stand_on_one_line_and_long_texts_as_blocks():
    trial = {"task": "one\ntwo", "expect": [{"call": {"id": 7}, "times": 1}]}
    assert dumped(trial, open_levels=2) == (
        "task: |-\n  one\n  two\nexpect:\n  - {call: {id: 7}, times: 1}\n"
    )
