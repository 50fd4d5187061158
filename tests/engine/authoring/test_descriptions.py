from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.authoring.descriptions import read_descriptions, save_description
from tauglich.engine.config.load import load_config
from tauglich.engine.errors import InputError
from tauglich.engine.wording import INSTRUCTIONS, TextPlace
from tests.support.projects import write

TOOL, SQL = TextPlace("database"), TextPlace("database", "sql")
LAYOUTS = [
    "# Mine.\ntools:\n  database:  # Built in.\n    variants:\n      v:\n"
    "        instructions: Old.  # Why.\n          # Deeper.\n\n# The end.\njudge: a/b\n",
    "tools: {database: {variants: {v: {instructions: 'Old.', options: {}}}}}  # All on a line.\n",
    "tools:\n    database:\n        variants:\n            v:\n                instructions: >-\n"
    "                    Old.\n\n            # Another.\n            w: {}\n",
]
ODD = ["no", "1e3", "a: b # c", " x\n  y\n\n", "x\n \ny", "a\nb\n", "{{a}}", "\\n", "", "~", "\x1b"]


def described(config, variant="v"):
    if config is not None:
        write("tauglich.yaml", config)
    return read_descriptions(load_config(), "database", variant)


def written():
    return Path("tauglich.yaml").read_text()


def test_any_text_is_read_back_and_all_comments_stay():
    known = described(LAYOUTS[0])

    @given(st.sampled_from(LAYOUTS), st.sampled_from(ODD) | st.text("a \n\"'#:|é", max_size=9))
    def holds(layout, text):
        write("tauglich.yaml", layout)
        save_description(known, SQL, text)
        save_description(known, INSTRUCTIONS, text)
        variant = load_config().tools["database"].variants["v"]
        assert variant.parameter_descriptions == {"database": {"sql": text}}
        assert variant.instructions == (text or None)
        comments = [line[line.index("#") :] for line in layout.splitlines() if "#" in line]
        assert all(comment in written() for comment in comments)

    holds()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_edit_that_is_taken_out_leaves_the_file_as_it_was(layout):
    known = described(layout)
    save_description(known, SQL, "One statement.\nNo more.")
    assert described(None).texts[SQL] == "One statement.\nNo more."
    save_description(known, SQL, known.unedited[SQL])
    assert written() == layout


def test_a_first_edit_makes_the_file_and_one_description_stays_one():
    known = described(None)
    save_description(known, TOOL, "Runs SQL.")
    assert written().endswith("v:\n        descriptions:\n          database: Runs SQL.\n")
    save_description(known, TOOL, known.unedited[TOOL])
    assert written().endswith("      v: {}\n")

    save_description(described("tools: {database: {description: A.}}\n", "none"), TOOL, "B.")
    assert written() == "tools: {database: {description: B.}}\n"


@pytest.mark.parametrize(
    ("later", "complaint"),
    [
        ("tools: {database: {variants: {v: &a {instructions: A.}, w: *a}}}\n", "an alias"),
        ("tools: {database: {variants: {w: &a {instructions: A.}, v: *a}}}\n", "as it was"),
        ("tools:\n  database:\n    timeot: 5\n", "tauglich.yaml:3: .*timeout"),
        ("tools: [\n", r"tauglich.yaml:\d"),
    ],
)
def test_what_cannot_be_written_changes_nothing(later, complaint):
    known = described(LAYOUTS[0])
    write("tauglich.yaml", later)
    with pytest.raises(InputError, match=complaint):
        save_description(known, INSTRUCTIONS, "New.")
    assert (written(), known.texts[INSTRUCTIONS]) == (later, "Old.")


def test_a_name_that_is_none_or_is_the_tools_own_is_refused():
    with pytest.raises(InputError, match="letters, digits"):
        described(None, "my variant")
    with pytest.raises(InputError, match="in its code"):
        read_descriptions(load_config(), "filerw", "unsorted")
