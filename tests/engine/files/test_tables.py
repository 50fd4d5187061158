"""Tables are read alike however they were saved, or refused with the line."""

import csv
import io
import json
from pathlib import Path
from random import Random

import pytest

from tauglich.engine.errors import FileError
from tauglich.engine.files import tables
from tauglich.engine.files.tables import read_table

CLEAN = 'id,question,expected answer\n007,"Größe, bitte?",1.10\n8,"Say ""hi""\nnow",a;b\n'
CELLS = [
    {"id": "007", "question": "Größe, bitte?", "expected_answer": "1.10"},
    {"id": "8", "question": 'Say "hi"\nnow', "expected_answer": "a;b"},
]


def read(text, name="t.csv", columns=tuple(CELLS[0]), encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return read_table(Path(name), columns)


def cells(*arguments, **options):
    return [row.cells for row in read(*arguments, **options).rows]


def saved(rows, **options):
    csv.writer(out := io.StringIO(), **options).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_spreadsheet_with_a_title_and_empty_rows(encoding, delimiter):
    _, first, second = csv.reader(io.StringIO(CLEAN))
    header, empty = [" ID", "Question ", "Expected-Answer"], ["", "", ""]
    rows = [["Question", "", ""], empty, header, first, [], empty, header, second, empty]
    table = read(saved(rows, delimiter=delimiter), encoding=encoding)
    assert table.rows == [(4, CELLS[0]), (8, CELLS[1])]


def test_any_cells_come_back_as_they_were_written():
    random = Random(0)
    for _ in range(100):
        names = ["a", "b", "c"][: random.randint(1, 3)]
        noise = lambda: "x" + "".join(random.choices(',;\t|"\n {}0ß', k=5)) + "x"  # noqa: E731
        rows = [{name: noise() for name in names} for _ in range(3)]
        delimiter = random.choice(",;\t") if names[1:] else ","
        text = saved([names, *(row.values() for row in rows)], delimiter=delimiter)
        assert cells(text, columns=names) == rows
        assert cells("\n".join(map(json.dumps, rows)), "t.jsonl", names) == rows


def test_a_single_column_keeps_its_commas_and_a_final_separator_is_harmless():
    assert cells("q\nWhy, though?\n", columns=["q"]) == [{"q": "Why, though?"}]
    assert cells("q,a\n1,2,\n3,4,\n", columns=["a"]) == [{"a": "2"}, {"a": "4"}]


def test_an_accent_is_joined_to_its_letter():
    assert cells("U\u0308bung\nGro\u0308ße\n", columns=["ubung"]) == [{"ubung": "Gr\xf6ße"}]


def test_json_values_become_text_as_they_are_spelt():
    line = '{"A": 1.10, "b": null, "c": true, "d": [1, "ü"], "e": NaN, "f": "x\u2028\\ud800"}'
    [row] = read(f"\ufeff\r\n{line}\r\n\r\n", "t.jsonl", "abcdef").rows
    assert (row.line, *row.cells.values()) == (
        2,
        "1.10",
        "",
        "true",
        '[1, "ü"]',
        "",
        "x\u2028\ufffd",
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "q,a\nWhy, though?,b\n", "t.csv:2: This row has 3 cells, and the header has 2"),
        ("t.csv", "q,a,n\n1,2,3\nWhy, though?,b,\n", "t.csv:3: This row has 4 cells"),
        ("t.csv", "q,a\n1,2\nTotal: 1\n", "t.csv:3: This row has 1 cell"),
        ("t.csv", 'q,a\n"open,1\n"next",2\n', "t.csv:2: A quote in this row"),
        ("t.csv", "q,a,A\n1,2,3\n", "t.csv:1: Two columns are named 'a'"),
        ("t.csv", "q,a\n,\n", "t.csv: The table has no rows"),
        ("t.csv", "", "t.csv: The table has no rows"),
        ("t.csv", "q,a\n" + "1,2\n" * 4, "t.csv: It is over the limit of 3 rows"),
        ("t.xlsx", "PK", "t.xlsx: This is no table"),
        ("t.jsonl", '{"q": 1, "a": 2}\n{"q": 1}', "t.jsonl:2: This row has no 'a'"),
        ("t.jsonl", '{"q": 1, "a": 2}\n{"q": 1,', "t.jsonl:2: This is not valid JSON"),
        ("t.jsonl", '{"q": 1, "a": 2, "a": 3}', "t.jsonl:1: .* the key 'a' twice"),
        ("t.jsonl", '[{"q": 1, "a": 2}]', "t.jsonl:1: Write one object to a line"),
    ],
)
def test_what_is_ambiguous_is_refused(monkeypatch, name, text, message):
    monkeypatch.setattr(tables, "MAX_TABLE_ROWS", 3)
    with pytest.raises(FileError, match=message):
        read(text, name, ["q", "a"])
