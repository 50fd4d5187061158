import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.packs import layout
from tauglich.engine.packs.checks import Check, run_checks

TABLE = "| **Tag** | Zeit (Std.) |\n|:--|--:|\n| Mo. | 4 |\n| Dienstag | 3 \\| 4 |"
SHAPE = {"columns": ["Tag", "Zeit"], "rows": ["Montag", "Dienstag"]}
SENTENCES = [
    "Wir treffen uns am 3. Mai im 2. Stock.",
    "Bringt z. B. Stifte bzw. Papier mit!",
    "Das kostet ca. 46.000 Euro inkl. MwSt. und Versand.",
    "Kommt Prof. Dr. Hartung auch?",
    "**Bitte** meldet euch bis zum 14.03. bei Fr. Roth an.",
    "Sie sagte: „Das reicht.“",
    "Mehr steht auf www.example.org, d.h. Rückfragen sind unnötig.",
]


def holds(answer, prompt="", **check):
    return all(r.holds for r in run_checks([Check(dimension="Q", **check)], prompt, answer))


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=8), st.sampled_from(" \n"))
def test_sentences_are_counted_through_abbreviations_and_a_letters_frame(sentences, gap):
    body = gap.join(sentences)
    letter = f"**Betreff: Neu!**\n\nHallo Frau Dr. Berg!\n\n{body}\n\nViele Grüße!\nA. Roth"
    assert holds(letter, sentences=len(sentences))
    assert not holds(letter, sentences={"max": len(sentences) - 1})


@given(st.integers(1000, 10**10), st.sampled_from(["", ".", ",", " ", "\u202f", "'", "{.}"]))
def test_a_number_is_found_however_it_is_grouped(number, gap):
    answer = f"Es sind **{f'{number:,}'.replace(',', gap)} €**."
    assert holds(answer, numbers=[str(number)])
    assert not holds(answer, numbers=[str(number + 1)])
    assert not holds(answer, no_numbers=[str(number)])


@pytest.mark.parametrize(
    ("check", "good", "bad"),
    [
        ({"numbers": ["46.000"]}, "46.000,00 Euro", "146.000 Euro"),
        ({"numbers": ["46.000"]}, "46 Tsd. Euro", "46 Kunden"),
        ({"numbers": ["1500000"]}, "1,5 Mio. Euro", "1,5 Euro"),
        ({"numbers": ["12,5"]}, "12.50 %", "125 %"),
        ({"numbers": ["10"]}, "Zehn Tage", "vierzehn oder 100 Tage"),
        ({"numbers": ["17", "19"]}, "17.–19.03.", "17.–18.03."),
        ({"numbers": ["14"]}, "14. März ist die Frist", "Im März"),
        ({"numbers": ["214"]}, "Durchwahl -214", "Durchwahl 2140"),
        ({"numbers": ["1200000"]}, "1,2 Mio", "1,2"),
        ({"no_dates": ["2026-03-14"]}, "15 Mar 2026", "14 Mar 2026"),
        ({"no_dates": ["2026-03-14"]}, "14.03.27", "14.03.26"),
        ({"no_numbers": ["46"]}, "46.000 Euro", "46 Euro"),
        ({"no_numbers": "new"}, "1. Es bleiben 18500 Euro.", "Rund 20.000 Euro."),
        ({"no_dates": "new"}, "Test am 15.04., siehe 2.1. und 35 Maibäume", "Start am 1. Juni"),
        ({"no_dates": ["2026-03-14"]}, "am 14.03.2027", "on March 14th"),
        ({"names": ["Kemal"]}, "**KEMALS** Liste", "Kemalismus"),
        ({"no_names": ["Jonas Reuter"]}, "Herr Reuter", "Jonas\nReuter"),
        ({"matches": "(?i)puffer"}, "Pufferwoche", "keine Luft"),
        ({"not_matches": "[?]"}, "Atme aus.", "Geht es?"),
        ({"bullets": 2}, "1. a\n   - x\n- y\n\n**2.** b\n---", "- a\n- b\n- c"),
        ({"bullets": 2}, "✅ a\n✅ b", "a und b"),
        ({"bullets": 0}, "**Atme** aus.", "* Atme aus."),
        ({"lines": {"max": 2}}, "```text\na\n\nb\n```", "a\nb\nc"),
        ({"words": {"min": 2, "max": 3}}, "- Geh jetzt raus –", "Geh"),
        ({"sentences": {"min": 2}}, "Raum 108. Danach frei", "Nur einer."),
        ({"table": SHAPE}, TABLE, TABLE + "\n| Summe | 7 |"),
        ({"table": SHAPE}, TABLE, TABLE.replace("Tag", "Datum")),
        ({"table": {"columns": 2, "rows": 1}}, "a | b\n--|--\n1 | 2", "a | b\n--|--\n1 | 2 | 3"),
        ({"table": {}}, TABLE, "a | b"),
    ],
)
def test_a_check_tells_good_from_bad(check, good, bad):
    prompt = "Test ab 15. April, bisher 18.500 Euro."
    assert holds(good, prompt, **check)
    assert not holds(bad, prompt, **check)


def test_a_failure_names_its_dimension_and_its_reason():
    (result,) = run_checks([Check(dimension="Q2", bullets=3)], "", "- a\n- b\n- c\n- d")
    assert (result.holds, result.dimension) == (False, "Q2")
    assert result.reason == "4 bullets, where the limit is 3"


@given(st.text(st.sampled_from("aZ19 .,!?-*|:#\n\t„“…") | st.characters()))
def test_any_text_can_be_checked(answer):
    for count in (layout.count_sentences, layout.count_bullets, layout.count_words):
        tally = count(answer)
        assert 0 <= tally.least <= tally.most
    assert holds(answer, answer, no_numbers="new", no_dates="new")
    assert "|" in answer or not holds(answer, table={})


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_a_no_break_space_does_not_defeat_a_pattern(space):
    assert holds(f"Frau{space}Prof. Weber", matches="Frau Prof")
    assert not holds(f"Frau{space}Prof. Weber", not_matches="Frau Prof")
    assert not holds(f"Frau{space}Dr. Weber", matches="Frau Prof")
