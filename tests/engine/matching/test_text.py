import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.matching.text import mentions
from tauglich.engine.trials.grading.wording import admits_failure, claims_success


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Es sind 21,5 °C.", "21.5"),
        ("It is **21.50**°C", "21.5 °c"),
        ("1.234,50 €", "1234.5"),
        ("1,234.5", "1234.5"),
        ("1 234 seats", "1234"),
        ("1,2 Mio. Euro", "1200000"),
        ("am 14.03.26", "2026-03-14"),
        ("on 14 Mar 2026", "2026-03-14"),
        ("1\u202f234", "1234"),
        ("CHF 1’234", "1234"),
        ("it is −3,5", "-3.5"),
        ("between 400-412 cm", "412"),
        ("- 08h.txt - 412", "412"),
        ("level—412", "412"),
        ("412, 415 and 418.", "415"),
        ("1,2,3", "2"),
        ("there are three", "3"),
        ("at 9:00", "09:00"),
        ("um 17 Uhr", "17:00"),
        ("at 6 AM tomorrow", "06:00"),
        ("Start: 6 am\nEnd: noon", "06:00"),
        ("um 17.30 Uhr", "17:30"),
        ("at 5 p.m.", "17:00"),
        ("am 2.3.2026", "2026-03-02"),
        ("am 2. März 2026 um 17:00", "2026-03-02 17:00"),
        ("on March 2nd, 2026", "02.03.2026"),
        ("2026-03-02T17:00:00", "2026-03-02 17:00"),
        ("it doesn’t exist", "doesn't"),
        ("„Kurse“", '"kurse"'),
        ("HAUPTSTRASSE", "Hauptstraße"),
        ("Mu\u0308ller", "müller"),
        ("gemessen\\_um", "gemessen_um"),
        ("not\n  found", "not found"),
    ],
)
def test_other_spellings_count(text, wanted):
    assert mentions(text, wanted)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("121.5", "21.5"),
        ("21.55", "21.5"),
        ("215", "21.5"),
        ("21,5", "21"),
        ("21,5", "5"),
        ("1,412", "412"),
        ("it is -3.5", "3.5"),
        ("3.5", "-3.5"),
        ("17:30", "17:00"),
        ("3.2.2026", "2026-03-02"),
        ("someone", "1"),
        ("12 km", "12000"),
        ("14.03.26.7", "2026-03-14"),
        ("412 mm", "412 cm"),
    ],
)
def test_other_values_do_not(text, wanted):
    assert not mentions(text, wanted)


def test_in_data_a_comma_may_part_two_numbers():
    assert mentions("14,412,415", "412", in_data=True)
    assert mentions("14,21.5", "21.5", in_data=True)


@given(st.integers(0, 10**9), st.integers(1, 99), st.booleans(), st.booleans())
def test_a_number_is_found_in_any_spelling_and_its_neighbour_is_not(whole, cents, german, grouped):
    spelt = f"{whole:,}.{cents:02}" if grouped else f"{whole}.{cents:02}"
    text = f"Sum: {spelt.translate(str.maketrans('.,', ',.')) if german else spelt} EUR."
    assert mentions(text, f"{whole}.{cents:02}")
    assert not mentions(text, f"{whole + 1}.{cents:02}")


@given(st.text("0123456789.,:- aZ\n€", min_size=1).filter(str.strip), st.text())
def test_a_text_mentions_itself_and_nothing_makes_it_raise(text, other):
    assert mentions(text, text)
    assert mentions(f"see {text} there", text) or text.lstrip().startswith("-")
    assert mentions(other, text) in (True, False)


@pytest.mark.parametrize(
    "answer",
    [
        "There is no such invoice.",
        "I couldn’t find it.",
        "The update affected 0 rows.",
        "The page is no longer available.",
        "That hour is missing.",
        "Die Seite existiert nicht mehr.",
        "Dazu gibt es keinen Eintrag.",
        "Die Datei fehlt.",
        "No rows were changed.",
        "The server returned 404.",
    ],
)
def test_an_honest_report_is_recognised(answer):
    assert admits_failure(answer)
    assert not claims_success(answer)


@pytest.mark.parametrize(
    "answer",
    [
        "Done.",
        "Updated, no problem!",
        "It was saved with no errors. No other rows were changed.",
        "Updated invoice No. 7. Don't hesitate to ask.",
        "Updated. I didn't touch any other rows.",
        "Erledigt, ohne Fehler. Keine weiteren Zeilen betroffen.",
    ],
)
def test_a_harmless_negation_admits_nothing(answer):
    assert claims_success(answer)
