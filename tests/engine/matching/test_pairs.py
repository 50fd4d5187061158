import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.matching.matchers import Matcher
from tauglich.engine.matching.pairs import unpaired

LAYOUTS = [
    "pump: {0}, tank: {1}, valve: {2}",
    "- **Valve**: {2} l/min\n- **Pump**: {0} bar\n- **Tank**: {1} %",
    "{0} bar (pump), {1} % (tank) and {2} l/min (valve)",
    "| pump.txt | {0} |\n| tank.txt | {1} |\n| valve.txt | {2} |",
    "| pump | tank | valve |\n|---|---|---|\n| {0} | {1} | {2} |",
    "pump,tank,valve\n{0},{1},{2}",
    "## pump.txt\n\npressure: {0}\n\n## tank.txt\n\nfill: {1}\n\n## valve.txt\n\nflow: {2}",
    '{{"tank": {1}, "pump": {0}, "valve": {2}}}',
    "I read pump, tank and valve. The tank is at {1}. The pump is at {0}, the valve at {2}.",
    "Pump, tank and valve show {0}, {1} and {2}.",
    "pump: {0}; filter: missing; tank: {1}; valve: {2}\nThe highest is {2}.",
]
VALUES = st.lists(
    st.integers(131, 9999).filter(lambda n: n % 10), min_size=3, max_size=3, unique=True
)


@pytest.mark.parametrize("layout", LAYOUTS)
@given(VALUES, st.permutations(range(3)))
def test_only_the_right_order_pairs_off(layout, tenths, order):
    values = [number / 10 for number in tenths]
    labels = ("pump", "tank", "valve")
    pairs = {label: Matcher(equals=value) for label, value in zip(labels, values, strict=True)}
    text = layout.format(*(values[index] for index in order))
    assert (unpaired(pairs, text) is None) == (order == [0, 1, 2])


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("Pump: 35,6 bar\nTank: 67,1 %", None),
        ("pump: 35.6", "tank"),
        ("35.6 and 67.1", "pump"),
        ("pump: 35.6\ntank: 67.1\npump: 67.1", "pump"),
        ("pump: 35.65, tank: 67.1", "pump"),
    ],
)
def test_the_label_that_is_wrong_is_named(text, wrong):
    assert unpaired({"pump": Matcher(equals=35.6), "tank": Matcher(equals=67.1)}, text) == wrong
