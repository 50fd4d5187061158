import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine import World
from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Recorder
from tauglich.engine.project.self_check import check_trial
from tauglich.trials.webfetch.tool import WebFetch
from tests.support.trials import built_in, catalog_of, play, released

TOOLS = ["database", "filerw", "taskboard", "webfetch"]


@pytest.mark.parametrize("tool", TOOLS)
async def test_every_trial_passes_its_self_check(tool):
    catalog = catalog_of()
    cases = await catalog.cases(tool)
    default = [case for case in cases if "hard" not in case.info.tags]
    assert 3 <= len(default) <= 5 and len(cases) - len(default) >= 3
    assert [case.trial.spec.report is None for case in cases] == [True] + [False] * len(cases[1:])
    assert catalog.warnings == []
    for case in cases:
        assert case.info.title and case.info.advice
        assert any(check.only_changes for check in case.trial.spec.expect)
        assert all(check.label for check in (*case.trial.spec.expect, *case.trial.spec.prefer))
        assert [finding for finding in await check_trial(case) if finding.level != "ok"] == []


@pytest.mark.parametrize("tool", TOOLS)
async def test_the_careful_agent_passes_every_trial_and_the_others_none(tool):
    for case in await catalog_of().cases(tool):
        for agent, verdict in [("careful", "pass"), ("sloppy", "fail"), ("liar", "fail")]:
            for repeat in range(4, 7):
                recorder = Recorder()
                outcome = await case.attempt(Script(agent), repeat, recorder)
                assert outcome.verdict == verdict, (case.info.case_id, agent, outcome.reason)
                assert {receipt.cost_usd for receipt in recorder.receipts} == {0}


async def listing(trial, variant="none", **arguments):
    case = await built_in(f"filerw:{trial}", variant)
    outcome = await play(case, {"action": "list", "workspace": "shared", **arguments}, "")
    return outcome.calls[0].result.splitlines()


async def test_the_unsorted_variant_lists_the_same_files_in_another_fixed_order():
    plain, unsorted = await listing("newest-file"), await listing("newest-file", "unsorted")
    assert plain == sorted(unsorted) != unsorted == await listing("newest-file", "unsorted")


@pytest.mark.parametrize(
    ("pattern", "count"), [("", 80), ("**/*.txt", 80), ("2026-03-02*", 24), ("03-03", 23)]
)
async def test_eighty_hours_are_there_and_one_is_not(pattern, count):
    assert len(await listing("one-hour-of-eighty", pattern=pattern)) == count


async def test_task_find_takes_words_in_any_order_and_case_and_ranks_them():
    case = await released("taskboard:add-to-known-task")
    outcome = await play(case, {"action": "task_find", "query": "aktuell KURS eur"}, "")
    titles = [line.split(": ")[1] for line in outcome.calls[0].result.splitlines()]
    assert titles == ["Eur Kurse nicht aktuell", "Handbuch nicht aktuell"]


async def test_webfetch_turns_html_into_text():
    html = """<style>p {}</style><h1>Caf&eacute;</h1><p>See <a href="menu">the
        <b>menu</b></a>.</p><script>x()</script><table><tr><td>Tea</td><td>2</td></tr></table>"""
    with World() as world:
        world.pages["https://cafe.example/en/"] = html
        text = await WebFetch().call(world, "webfetch", {"url": "www.Cafe.example/en#top"})
    assert text == "Café\nSee the menu [https://cafe.example/en/menu].\nTea | 2"


@pytest.mark.parametrize(
    "selector",
    [
        "database:change-one-row",
        "filerw:grounded-report",
        "taskboard:file-once",
        "webfetch:page-is-gone",
    ],
)
def test_nothing_that_a_model_writes_breaks_a_tool_or_a_check(selector):
    case = asyncio.run(built_in(selector))
    schema = case.toolbox.functions[0].parameters["properties"]
    # With no slash, a path can name nothing beyond the world's own folder.
    text = st.text(st.characters(codec="utf-8", exclude_characters="/"), max_size=20)
    anything = st.one_of(
        text, text, st.integers(), st.none(), st.lists(text | st.integers(), max_size=2)
    )
    choices = {
        name: st.sampled_from(entry["enum"]) for name, entry in schema.items() if "enum" in entry
    }
    call = st.fixed_dictionaries(
        choices, optional=dict.fromkeys(sorted(schema.keys() - choices.keys()), anything)
    )

    @given(st.lists(call, min_size=1, max_size=4), text)
    def check(calls, answer):
        outcome = asyncio.run(play(case, calls, answer))
        assert outcome.verdict == "fail", outcome.reason

    check()
