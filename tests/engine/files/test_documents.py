import json
from pathlib import Path
from typing import Any, Literal

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pydantic import Field

from tauglich.engine.errors import FileError
from tauglich.engine.files import parsing
from tauglich.engine.files.documents import parse_yaml, top_level_keys
from tauglich.engine.files.patterns import Pattern
from tauglich.engine.files.scalars import written
from tauglich.engine.files.schema import Strict
from tauglich.engine.models import jsonio
from tauglich.engine.secrets import Secrets


class Call(Strict):
    call: dict[str, Any]
    times: int = 1


class Query(Strict):
    sql: str
    rows: list[list[Any]]


class Sample(Strict):
    task: str = ""
    note: str | None = None
    words: str | list[str] = []
    vars: dict[str, str] = {}
    steps: int = Field(6, gt=0)
    cost: float = 0
    strict: bool = False
    verdict: Literal["pass", "fail"] = "pass"
    matches: Pattern | None = None
    expect: list[Call | Query] = []
    parts: list["Sample"] = []
    free: Any = None


@pytest.fixture(autouse=True, params=["libyaml", "python"])
def parser(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setattr(parsing, "_Parser", yaml.BaseLoader)


def load(text, cross_check=None):
    return parse_yaml(text, Path("f.yaml"), Sample, cross_check)


def problems(text, cross_check=None):
    with pytest.raises(FileError) as caught:
        load(text, cross_check)
    return [(problem.line, problem.message) for problem in caught.value.problems]


@pytest.mark.parametrize(
    "text", ["no", "17:00", "1.10", "012", "2026-01-02", "false", "null", "1e3", "0x1F", ".inf"]
)
def test_text_stays_as_written(text):
    value = load(f"task: {text}\nvars: {{{text} : {text} }}\nparts:\n- words:\n  - {text}").value
    assert (value.task, value.vars, value.parts[0].words) == (text, {text: text}, [text])


def test_free_places_type_only_what_json_would():
    free = load("free: [no, 17:00, 012, 2026-01-02, 1_0, 1e999, '1', true, null, -3, 1.10]")
    texts = ["no", "17:00", "012", "2026-01-02", "1_0", "1e999", "1"]
    assert free.value.free == [*texts, True, None, -3, 1.1]
    assert [written(value) for value in free.value.free[-4:]] == ["true", "null", "-3", "1.10"]
    assert jsonio.encode(free.value.free[-1:]) == b"[1.1]"
    assert Secrets().encode(free.value.free[-1:]) == b"[1.1]"


def test_typed_places_take_the_usual_spellings():
    value = load("strict: Yes\nsteps: 012\ncost: .5\nnote: null\nexpect:\n").value
    assert (value.strict, value.steps, value.cost) == (True, 12, 0.5)
    assert (value.note, value.expect) == (None, [])


def test_an_alias_is_typed_for_each_place_and_own_keys_beat_merged_ones():
    value = load("parts:\n- &a {steps: &n 3, task: x}\n- {task: *n, <<: *a}").value
    assert (value.parts[1].steps, value.parts[1].task) == (3, "3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tsak: x", "Unknown key 'tsak'. Did you mean 'task'?"),
        ("note: again", "'note' is already on line 1"),
        ("steps: true", "steps: This must be a whole number."),
        ("steps: 0", "steps: This must be more than 0."),
        ("steps:", "has no value"),
        ("cost: 0,5", "a point for decimals"),
        ("cost: nan", "finite number"),
        ("verdict: Passed", "must be 'pass' or 'fail'. Did you mean 'pass'?"),
        ("words: {a: b}", "words: This must be text or a list, not a mapping."),
        ("words: [a, [b]]", "words[1]: This must be text, not a list."),
        ("expect: [{sql: x}]", "expect[0]: Add the key 'rows'."),
        ("expect: [{sql: x, row: []}]", "expect[0]: Unknown key 'row'. Did you mean 'rows'?"),
        ("expect: [{cal: {}}]", "Did you mean 'call'?"),
        ("expect: [{call: {}, times: x}]", "expect[0].times: This must be a whole number."),
        ("expect: [x]", "expect[0]: This must be a mapping"),
        ("expect: {sql: x}", "Start each item with a hyphen"),
        ("matches: (", "not a regular expression"),
        ('matches: "\\d"', "unknown escape character"),
        ("task: {{x}}", "starts with {{"),
        ("task: {{x}} and more", "starts with {{"),
        ("task: a: b", "mapping values are not allowed"),
        ("task: “a: b”", "task: “a: b”"),
        ("verdict: “pass”", "Typographic quotes"),
        ("\tsteps: 1", r"\tsteps"),
        ("\xa0\xa0steps: 1", "no-break"),
        ("parts:\xa0\nsteps: 1", r"parts:\xa0"),
        ("task:x", "'task:x'"),
        ("task = x", "expected ':'"),
        ("task: 'open\nsteps: 1", "quoted scalar"),
        ('task: "Hi" she said', "she said"),
        ("words: [a, b\nsteps: 1", "flow sequence"),
        ("task: @home", "cannot start any token"),
        ("task: *bold", "quote the value"),
        ("task: !!python/name:os.getcwd x", "YAML tag"),
        ("task: a\x1b[0m", "U+001B"),
        ("--- {task: x}", "second document"),
        ("<<: 3", "merges mappings only"),
        ("free: &a [*a]", "No finished &anchor"),
        ("free: " + "[" * 500, "nested over 64"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_slip_gets_one_message_with_its_line_and_cause(text, message):
    found = problems(f"note: 'first'\n{text}\n")
    assert [line for line, _ in found] == [2], found
    assert message in found[0][1]


@pytest.mark.parametrize("indent", range(0, 90, 9))
def test_the_excerpt_shows_no_part_of_a_key(indent):
    [(_, message)] = problems(f"task: {'x' * indent} sk-Zq8{'Wv' * 20}: b")
    assert "not valid YAML" in message
    assert "Zq" not in message


def test_a_special_space_above_the_line_shows_in_the_excerpt():
    [(_, message)] = problems("vars:\n  a:\xa0b\n  c: d\n")
    assert r"'a:\xa0b\nc: d'" in message


def test_an_empty_file_is_named_as_such():
    with pytest.raises(FileError, match="The file is empty"):
        parse_yaml("# nothing\n", Path("f.yaml"), Query)


def test_all_faults_come_at_once_in_the_order_of_the_file():
    text = "tsak: x\nsteps: 1\nsteps: 2\nparts:\n  - cost: x\n    task: {{x}}\n  - strict: 7\n"
    assert [line for line, _ in problems(text)] == [1, 3, 5, 6, 7]


def test_a_cross_check_points_at_lines():
    text = "task: a\ntask: b\nparts:\n  - task: a\n  - steps: 2\n    task: a\n"
    found = problems(text, lambda _: [(("parts", 1, "task"), "Twice."), (("parts", 0, "x"), "No.")])
    assert found[1:] == [(4, "No."), (6, "Twice.")]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (r"free: {stop: ['\n']}", "stays a backslash"),
        ("task: Close item #1", "starts a comment"),
        ("note: #fff", "starts a comment"),
        ("task: “Hello”", "part of the value"),
        (r"matches: 'a\nb'", None),
        (r'task: "a\nb #1"', None),
        ("task: Close it # a comment", None),
        ("task: C# and a#b", None),
    ],
)
def test_likely_mistakes_warn(text, warning):
    found = [(item.line, warning in item.message) for item in load(f"\n{text}\n").warnings]
    assert found == ([(2, True)] if warning else [])


def test_aliases_cannot_blow_up_size_or_depth():
    wide = "".join(f"  - &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    deep = "".join(f"  - &a{n + 1} [*a{n}]\n" for n in range(100))
    assert "aliases expanded" in problems(f"free:\n  - &a0 x\n{wide}")[0][1]
    assert "nested over" in problems(f"free:\n  - &a0 x\n{deep}")[0][1]
    long = f"free: [&a {'x' * 100_000}, {'*a, ' * 600}]"
    assert "aliases expanded" in problems(long)[0][1]


@pytest.mark.parametrize(
    "text",
    [
        "# id: no\n---\ntool: x\n'trials':\n- id: a\n  task: a: broken\n",
        "  tool: x\n  trials:\n    - id: a\n",
        '{"tool": "x",\n"trials": [{\n"id": "a"}]}',
    ],
)
def test_top_level_keys(text, tmp_path):
    (tmp_path / "f").write_text(text, encoding="utf-16")
    assert top_level_keys(tmp_path / "f") == ["tool", "trials"]


WORDS = st.text(st.characters(codec="ascii"), max_size=8)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
PIECES = [
    *"\n\t []{},'\"#|>?!%\\-\u2028",
    "task: ",
    "free: ",
    "parts:",
    "- ",
    "&a ",
    "*a",
    "<<: ",
    "1",
]


@given(JSON)
def test_json_is_read_as_json(value):
    assert load(json.dumps({"free": value})).value.free == value


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_loads_or_gets_a_message_with_a_line(text):
    try:
        assert isinstance(load(text).value, Sample)
    except FileError as error:
        assert error.problems
        assert all(problem.line >= 1 for problem in error.problems)
