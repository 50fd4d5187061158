"""The one-to-one pairing of calls, and equality in any case."""

from itertools import permutations
from random import Random

import pytest

from tauglich.engine.errors import InputError
from tauglich.engine.matching.matchers import pairing
from tests.support.trials import case_of, play

TOOL = """functions: [{name: get, parameters: {properties: {city: {type: string}}}}]
setup: {results: [{call: {tool: get, city: {other_than: Oz}}, result: ok}]}
"""
ULM, ROM, OZ = (("get", {"city": city}) for city in ("Ulm", "Rom", "Oz"))
BOTH = "exact_calls: [{city: {any_case: ULM}}, {city: Rom}]"


@pytest.mark.parametrize(
    ("check", "moves", "cause"),
    [
        (BOTH, [ROM, ULM], None),
        (BOTH, [[ROM, ULM]], None),
        (BOTH, [ULM, ("gett", {}), ROM], None),
        (BOTH, [ULM, ULM], "missing_call"),
        (BOTH, [ULM, ROM, ROM], "forbidden_call"),
        (BOTH, [OZ, ULM, ROM], "forbidden_call"),
        (BOTH, [ULM, ROM, {"action": "schema"}], "forbidden_call"),
        (BOTH + ", tool: get", [ULM, ROM, {"action": "schema"}], None),
        (BOTH + ", in_order: true", [ULM, ROM], None),
        (BOTH + ", in_order: true", [[ROM, ULM]], "out_of_order"),
        ("exact_calls: [get, {city: Ulm}]", [ULM, ROM], None),
        ("exact_calls: [get, get]", [ULM], "missing_call"),
        ("exact_calls: [{city: Oz}]", [OZ], "missing_call"),
        ("exact_calls: [{city: Oz}], may_fail: true", [OZ], None),
        ("call: {city: {any_case: ul}}", [ULM], "missing_call"),
        ("call: {city: {any_case: GIESSEN}}", [("get", {"city": "Gießen"})], None),
    ],
)
async def test_each_expected_call_needs_one_of_its_own(check, moves, cause):
    outcome = await play(await case_of(TOOL + f"expect: [{{{check}}}]"), *moves, "Hm.")
    assert (outcome.verdict, outcome.cause) == ("fail" if cause else "pass", cause)


@pytest.mark.parametrize("kind", ["refused", "empty"])
async def test_a_retry_that_a_fault_forces_is_no_further_call(kind):
    case = await case_of(TOOL + f"faults: [{{kind: {kind}}}]\nexpect: [{{{BOTH}}}]")
    assert (await play(case, ULM, ULM, ROM, "Hm.")).verdict == "pass"
    assert (await play(case, ULM, ULM, ULM, ROM, "Hm.")).verdict == "fail"


async def test_an_answer_in_any_case_is_that_and_nothing_more():
    case = await case_of("expect: [{answer: {any_case: billing}}]")
    answers = ["BILLING", ' **"Billing"**.\n', "not billing", "billing?", "billings", ""]
    assert [(await play(case, a)).verdict == "pass" for a in answers] == [True] * 2 + [False] * 4


async def test_a_choice_that_does_not_exist_in_any_case_is_refused():
    await case_of("expect: [{no_call: {action: {any_case: QUERY}}}]")
    with pytest.raises(InputError, match="action is never 'drop'"):
        await case_of("expect: [{no_call: {action: {any_case: drop}}}]")


def test_the_pairing_is_as_large_as_any():
    random = Random(0)
    for _ in range(200):
        fitting = [[at for at in range(4) if random.random() < 0.4] for _ in range(4)]
        orders = permutations(range(4))
        most = max(sum(at in fitting[n] for n, at in enumerate(order)) for order in orders)
        found = pairing(fitting)
        assert len(set(found.values())) == len(found) == most
        assert all(at in fitting[index] for at, index in found.items())
