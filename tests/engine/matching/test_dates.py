import pytest

from tauglich.engine.matching.dates import standard_dates


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("at 6 AM sharp", "at 06:00 sharp"),
        ("at 6 am, or 12 am.", "at 06:00, or 00:00."),
        ("from 6.30 am\nto 7 am", "from 06:30\nto 07:00"),
    ],
)
def test_am_is_a_time_in_capitals_or_at_the_end_of_a_clause(text, standard):
    assert standard_dates(text) == standard


@pytest.mark.parametrize("text", ["Raum 6 am Montag", "6 AMPERE", "Lieferung 16 am: Montag"])
def test_any_other_am_stays(text):
    assert standard_dates(text) == text
