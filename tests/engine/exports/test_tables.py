import csv
import io
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.exports.tables import csv_lines, json_lines, unique_names


def as_json(columns, rows):
    def refuse(name):
        raise AssertionError(f"{name} is no JSON")

    return json.loads("".join(json_lines(columns, rows)), parse_constant=refuse)


def as_csv(columns, rows):
    return list(csv.reader(io.StringIO("".join(csv_lines(columns, rows)))))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (float("nan"), None),
        ([float("inf"), 1.5], [None, 1.5]),
        (Decimal("1.50"), 1.5),
        (Decimal(2**70 + 1), 2**70 + 1),
        (datetime(2026, 1, 2, 3, 4, tzinfo=UTC), "2026-01-02T03:04:00+00:00"),
        (timedelta(minutes=1), 60),
        ({date(2026, 1, 2): (1, None)}, {"2026-01-02": [1, None]}),
        (b"a\xff", "a\\xff"),
    ],
)
def test_json_has_real_values(value, expected):
    assert as_json(["v"], [(value,)]) == [{"v": expected}]


def test_no_rows_are_an_empty_array_or_a_header():
    assert as_json(["a"], []) == []
    assert as_csv(["a"], []) == [["a"]]


@given(st.lists(st.sampled_from(["a", "a_1", "a_2", "b", ""])))
def test_no_column_hides_another_or_loses_its_name_to_a_repeat(columns):
    names = unique_names(columns)
    assert len(set(names)) == len(columns)
    assert all(names[columns.index(column)] == column for column in columns)


@given(st.lists(st.text()))
def test_json_keeps_any_text_and_is_plain_ascii(texts):
    rows = [(text,) for text in texts]
    assert as_json(["v"], rows) == [{"v": text} for text in texts]
    assert "".join(json_lines(["v"], rows)).replace("\n", "").isprintable()


@given(st.text(alphabet='=+-@ \t\r\n",a\x1b'))
def test_csv_text_is_one_field_and_never_a_formula(text):
    _, (field, other) = as_csv(["v", "w"], [(text, "end")])
    assert other == "end"
    assert not field.lstrip().startswith(("=", "+", "-", "@"))
    assert "\x1b" not in field


def test_csv_leaves_numbers_and_ordinary_text_alone():
    row = (-1, -0.5, Decimal("-1.50"), None, True, 'say "ja", bitte\nDanke', ["a"])
    expected = ["-1", "-0.5", "-1.50", "", "true", row[5], '["a"]']
    assert as_csv(list("abcdefg"), [row])[1] == expected
