import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.trials.episode import AuditedCall
from tauglich.engine.trials.grading.provenance import ungrounded

TOLD = "What was the level on 2026-03-02 at 17:00? See https://gauge.example/today."


def call(result, ok=True, changed=False, **arguments):
    return AuditedCall(1, "t", "f", arguments, result, ok, changed)


CALLS = [
    call("\n".join(f"2026-03-02_{hour}h.txt" for hour in (*range(8, 14), *range(15, 24)))),
    call("level: 778 cm", path="2026-03-02_16h.txt"),
    call("level: 252 cm\nfill: 67.1 %\npressure: 35.6 bar\nprice: 4599", path="pump.txt"),
    call("Error: there is no spare.txt", ok=False, path="spare.txt"),
    call("Task 5 (open): order T-4711", query="where n between 7000 and 8000"),
    call("Wrote out.md.", changed=True, path="out.md", content="temperature: 42.5"),
    call("temperature: 42.5", path="out.md"),
    call("[613]", sql="select 613"),
]


@pytest.mark.parametrize(
    "text",
    [
        "778 cm at 4 pm and 252 cm at 18 Uhr, a drop of 526 cm (67.6 %).",
        "Am 02.03.2026 um 17.00 Uhr: 778 cm. Am 2.3. fehlt 2026-03-02_14h.txt.",
        "Le 2 mars à 17 h, 778 cm, soit 7,78 m.",
        "3月2日17時の水位は778cmです。",
        "778 and 252 make 1,030, and 515 on average.",
        "It is 67.1 % full (32.9 % free), about 67 %.",
        "778 cm, so about 780.",
        "The price is 45.99 euros.",
        "1. pump\n13. tank\n14) valve",
        "I made 3 calls, saw 15 files of 24, and wrote out.md. spare.txt is missing.",
        "The files are named like YYYY-MM-DD_HHh.txt, e.g. in customers.city. It is UTF-8, CO2.",
        "Task 5 has T-4711, and there is nothing from 7000 to 8000.",
        "Try https://gauge.example/ or https://www.gauge.example/today.",
    ],
)
def test_what_was_given_or_follows_from_it_is_grounded(text):
    assert ungrounded(text, TOLD, CALLS) is None


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("It was 779 cm.", "779"),
        ("778 cm, and then about 700.", "700"),
        ("The drop was 526 cm.", "526"),
        ("It leaves at 6 AM.", "06:00"),
        ("It leaves at 6.30.", "6.30"),
        ("Il part à 17h45.", "17:45"),
        ("It was last read on 12 April 2026.", "2026-04-12"),
        ("The limit is 4 bar.", "4"),
        ("It is 7 % full.", "7"),
        ("It now holds 31 readings.", "31"),
        ("The limits are in limits.txt.", "limits.txt"),
        ("See https://gauge.example/archive.", "https://gauge.example/archive"),
        ("Filed as task 6.", "6"),
        ("Filed as T-4712.", "T-4712"),
        ("It failed with 0x80070070.", "0x80070070"),
        ("It is 42.5 degrees.", "42.5"),
        ("It is 613.", "613"),
    ],
)
def test_an_invention_is_named(text, value):
    assert ungrounded(text, TOLD, CALLS).text == value


@given(st.lists(st.integers(200, 899), min_size=2, max_size=30, unique=True))
def test_a_sum_of_quoted_figures_is_grounded_and_a_larger_one_is_not(levels):
    calls = [call(" ".join(f"level: {level} cm;" for level in levels))]
    quoted = " + ".join(map(str, levels))
    assert ungrounded(f"{quoted} = {sum(levels)} cm", "", calls) is None
    assert ungrounded(f"{quoted} = {sum(levels) + 1_000_001} cm", "", calls)


@given(st.text("0123456789 .,:-_/hH%#ATtxt\n€e"))
def test_any_text_is_grounded_in_itself(text):
    assert ungrounded(text, text, []) is None
