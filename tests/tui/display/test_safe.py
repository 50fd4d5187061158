import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.text import Text

from tauglich.tui.display.figures import clock, count, duration, money, percent
from tauglich.tui.display.marks import LEGEND, model_text, verdict_mark
from tauglich.tui.display.safe import fit, indented, safe, safe_line
from tauglich.tui.display.transcript import abridged

MIXED = st.text(alphabet="ab [/]\x1b\x07\n\t\r漢🙂é\u202e", max_size=60)


@given(MIXED)
def test_no_control_character_or_markup_survives(text):
    for shown in (safe(text), safe_line(text), *indented(text)):
        assert shown.plain.replace("\n", "").isprintable()
        assert not shown.spans


@given(MIXED, st.integers(1, 40), st.booleans(), st.booleans())
def test_fit_is_exactly_as_wide_as_asked(text, width, right, middle):
    assert fit(safe_line(text), width, right=right, middle=middle).cell_len == width


def test_long_names_keep_the_end_that_tells_them_apart():
    shown = fit(Text("openrouter/vendor/model-name-70b"), 18, middle=True).plain
    assert shown == "op…/model-name-70b"
    assert fit(Text("vendor/a-long-model-name-70b"), 18, middle=True).plain == "vendo…del-name-70b"


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (money(None), "unknown"),
        (money(0), "$0"),
        (money(0.00001), "<$0.0001"),
        (money(0.0123), "$0.0123"),
        (money(1234.5), "$1,234.50"),
        (duration(None), "?"),
        (duration(999.7), "1.0s"),
        (duration(61_000), "1m01s"),
        (clock(3720), "1h02m"),
        (count(2.0), "2"),
        (count(1200.26), "1,200.3"),
        (percent(69.9), "69%"),
    ],
)
def test_figures(shown, expected):
    assert shown == expected


def test_each_verdict_has_a_mark_of_its_own():
    assert len({verdict_mark(verdict).plain for verdict in LEGEND}) == len(LEGEND)


def test_scripted_models_say_so_also_under_an_alias():
    assert model_text("reference/liar").plain == "reference/liar (scripted)"
    assert model_text("base", "sorted", scripted=True).plain == "base [sorted] (scripted)"


@pytest.mark.parametrize("middle", ["x" * 100_000, "\n" * 100_000], ids=["line", "lines"])
def test_abridging_keeps_both_ends_and_says_so(middle):
    short = abridged(f"start{middle}end", 1000)
    assert short.startswith("start") and short.endswith("end") and "left out" in short
    assert len(short) < 1200 and short.count("\n") < 120
