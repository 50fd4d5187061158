import pytest

from tauglich.engine.files import patterns
from tauglich.engine.files.patterns import PatternTimeout, check_pattern, find_all, search


def test_matches_are_found():
    assert search(r"ticket \d+", "See Ticket 12.", ignore_case=True) == "Ticket 12"
    assert search(r"ticket \d+", "See Ticket 12.") is None
    assert [match[0] for match in find_all(r"\d+", "1 and 22")] == ["1", "22"]


@pytest.mark.parametrize("run", [search, find_all])
def test_a_runaway_pattern_is_stopped(run, monkeypatch):
    monkeypatch.setattr(patterns, "PATTERN_SECONDS", 0.02)
    with pytest.raises(PatternTimeout, match="Simplify it"):
        run(r"(a|aa)+$", "a" * 200 + "b")


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("(unclosed", "not a regular expression"),
        ("(" * 2000 + ")" * 2000, "not a regular expression"),
        ("\bword\b", "backspace"),
        ("((a{1000}){1000}){1000}", "counts multiply"),
    ],
    ids=["unclosed", "deep", "backspace", "huge"],
)
def test_a_bad_pattern_is_refused(pattern, message):
    with pytest.raises(ValueError, match=message):
        check_pattern(pattern)


@pytest.mark.parametrize("pattern", [r"\d{4}-\d{2}", r"^.{0,500000}$", r"[({]{900}\){900}"])
def test_ordinary_counts_are_accepted(pattern):
    assert check_pattern(pattern) == pattern
