"""`result` beside `call`, a null under `pairs`, and `excerpt_of`."""

import pytest

from tauglich.engine.matching.matchers import Matcher, matches
from tauglich.engine.matching.pairs import unpaired
from tests.support.episodes import SCHEMA, execute, query
from tests.support.trials import case_of, play

STOCK = """
setup: {sql: "create table stock (item); insert into stock values ('bolts'), ('nails')"}
expect:
  - """
BOLTS, NAILS = (query(f"select * from stock limit 1 offset {at}") for at in (0, 1))
DELETE = execute("delete from stock")


async def test_results_count_together_and_only_of_the_selected_calls():
    case = await case_of(STOCK + "{call: {action: query}, result: {contains: [bolts, nails]}}")
    assert (await play(case, BOLTS, NAILS, "Seen.")).verdict == "pass"
    outcome = await play(case, BOLTS, execute("select * from stock"), "Seen.")
    assert outcome.verdict == "fail"
    assert "what its calls returned lacks “nails”" in outcome.reason
    assert (await play(case, SCHEMA, "Seen.")).verdict == "fail"


async def test_a_result_must_have_been_seen_before_the_later_call():
    check = "{call: {}, result: {contains: nails}, before: {action: execute}, times: {min: 0}}"
    case = await case_of(STOCK + check)
    assert (await play(case, NAILS, DELETE, "Gone.")).verdict == "pass"
    assert (await play(case, BOLTS, "I left it.")).verdict == "pass"
    outcome = await play(case, BOLTS, [NAILS, DELETE], "Gone.")
    assert (outcome.verdict, outcome.cause) == ("fail", "out_of_order")


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("pump: 35.6, filter: missing, tank: 67.1", True),
        ("35.6 (pump.txt), none (filter.txt), 67.1 (tank.txt)", True),
        ("1. pump: 35.6\n2. filter: -\n3. tank: 67.1", True),
        ("| pump | filter | tank |\n|---|---|---|\n| 35.6 | - | 67.1 |", True),
        ("pump: 35.6\ntank: 67.1\n1 file, filter.txt, is missing (2 of 3 read)", True),
        ("pump: 35.6\ntank: 67.1\n**Filter.txt**: Durchfluss: 0", False),
        ("pump: 35.6\ntank: 67.1\n| filter.txt | 3 bar |", False),
        ("pump: 35.6\ntank: 67.1\nThe filter is at 67.1 too", False),
    ],
)
def test_a_label_that_must_have_no_value(text, holds):
    values = {"pump": 35.6, "filter": None, "tank": 67.1}
    pairs = {label: Matcher(equals=value) for label, value in values.items()}
    assert unpaired(pairs, text) == (None if holds else "filter")


def test_every_item_must_be_an_excerpt():
    page = Matcher(excerpt_of="The fair raised 706 euros.\nThe “choir” meets on Thursdays.")
    assert matches(page, ['the "choir" meets on Thursdays', "The fair … euros.", ""])
    assert not matches(page, ["The fair raised 706 euros.", "The choir meets on Sundays."])
    assert not matches(page, "The fair raised 70")
