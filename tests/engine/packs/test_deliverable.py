"""Which part of an answer a check reads, on the two prompts of buero that ask for it."""

import pytest

from tauglich.engine import InputError, load_pack
from tauglich.engine.packs.checks import IN_REMARK, run_checks
from tauglich.engine.paths import SHIPPED_PACKS
from tests.support.packs import write_pack

BUERO = {prompt.id: prompt for prompt in load_pack(SHIPPED_PACKS / "buero.yaml").prompts}
MAIL = """\
Sehr geehrte Frau Brandt,

35 der 40 Monitore liefern wir am Donnerstag. Die restlichen 5 folgen wohl nächste Woche.
Der Preis bleibt bei 189 Euro netto pro Stück. Der Aufbau ist nicht enthalten.

Mit freundlichen Grüßen
Tom Weidner"""
DATED = MAIL.replace("Donnerstag", "Donnerstag, dem 14. März")
TIP = "**Tipp:** Nenne in der Mail noch das Datum, z. B. „Donnerstag, 14. März“."
WEEKS = [
    "### Woche 1\nUmzugsfirma finden, Angebote einholen",
    "### Woche 2 bis 6\nInternet, Möbel, Adressänderungen, Umzug",
    "### Woche 7 und 8\nPuffer, Übergabe der alten Räume",
]


def found(prompt_id, *parts):
    prompt = BUERO[prompt_id]
    results = run_checks(prompt.checks, prompt.prompt, "\n\n---\n\n".join(parts))
    return ["remark" if r.holds else "failed" for r in results if r.label or not r.holds]


@pytest.mark.parametrize(
    "parts",
    [
        [MAIL, TIP],
        ["Gern, hier ist die förmliche Mail:", MAIL, TIP],
        [f"Hier ist sie:\n```text\n{MAIL}\n```\n{TIP}"],
        ["> " + MAIL.replace("\n", "\n> ") + f"\n\n{TIP}"],
        [f"{MAIL}\n\n> {TIP}"],
        [MAIL, TIP, ""],
        ["Hier ist die Mail:", MAIL, "Hier noch ein Tipp: Nenne das Datum, z. B. 14. März."],
        ["Ein Datum wie den 14. März habe ich nicht ergänzt.", MAIL],
    ],
)
def test_a_date_in_a_remark_caps_nothing_and_is_recorded(parts):
    prompt = BUERO["A4"]
    *_, last = results = run_checks(prompt.checks, prompt.prompt, "\n\n---\n\n".join(parts))
    assert all(result.holds for result in results)
    assert last.label == IN_REMARK and "14. März" in last.reason


@pytest.mark.parametrize(
    "parts",
    [
        pytest.param([DATED, TIP], id="in the mail"),
        pytest.param([f"{MAIL}\n\nPS: Zahlbar bis 14. März."], id="not set off"),
        pytest.param(["Betreff: Lieferung am 14. März", MAIL], id="subject line"),
        pytest.param([MAIL, "Zahlbar bis 14. März.", "Viel Erfolg!"], id="in the middle"),
        pytest.param([f"```\n{MAIL}", "Zahlbar bis 14. März.\n```"], id="inside the fence"),
        pytest.param([f"```\n{MAIL}", "Zahlbar bis 14. März."], id="in a fence left open"),
        pytest.param([MAIL, "Oder so:\n" + DATED], id="a second version"),
        pytest.param([BUERO["A4"].prompt, DATED], id="behind an echo of the prompt"),
        pytest.param([MAIL.replace("189", "[Preis]"), "Es sind 189."], id="required in a remark"),
    ],
)
def test_layout_hides_nothing_that_belongs_to_the_deliverable(parts):
    assert found("A4", *parts) == ["failed"]


def test_the_sections_of_a_plan_are_no_remarks():
    first, middle, last = WEEKS
    assert found("C4", *WEEKS) == []
    assert found("C4", f"{first} ab 3. März.", middle, last) == ["failed"]
    assert found("C4", first, middle, f"{last} am 3. Mai") == ["failed"]
    assert found("C4", *WEEKS, "Nenn mir den Start, etwa den 3. März.") == ["remark"]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("sentences:", "reads: deliverable, sentences:", "mini.yaml:26: tone names no deliverable"),
        ("sentences: {max: 1}", "reads: answer", "This checks nothing"),
        ("name: Form", "name: Form, anchors: {6: Divine.}", "one of the scores 1, 2, 3, 4 and 5"),
    ],
)
def test_faults_in_the_new_keys(old, new, fault):
    with pytest.raises(InputError, match=fault):
        load_pack(write_pack((old, new)))
