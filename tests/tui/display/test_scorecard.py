import re

import pytest

from tauglich.engine.store.history import History
from tauglich.tui.display.scorecard import scorecard_lines
from tests.support.dashboard import HOSTILE
from tests.support.histories import SyntheticRun
from tests.support.scorecards import every_outcome, whole_pack


@pytest.fixture(autouse=True)
def wide(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")


def printed(home, run_id=None):
    with History(home, shipped=None) as history:
        return "\n".join(line.plain for line in scorecard_lines(history, run_id))


def words(text):
    return re.sub(" +", " ", text)


def test_every_outcome_is_ranked_and_explained(home):
    run = every_outcome(home)
    text = words(printed(home))
    assert [line.split()[:3] for line in text.splitlines()[2:6]] == [
        ["1", "solid", "80%"],
        ["2", "weak", "60%"],
        ["?", "patchy", "100%"],
        ["✗", "liar", "93%"],
    ]
    assert (
        f"red flag on B3: Invents\n “Budget is 48,000”\n tauglich show {run.fatal.attempt_id}"
        in text
    )
    assert "1 answer missing\n A1: the endpoint answered 503" in text
    assert "1 answer unjudged\n B3: The reply was no JSON." in text
    assert "liar 5.0 4.0 5.0" in text
    assert "solid 100ms/100ms 100/100 $0.0400 $0.0040" in text
    assert "weak 100ms/100ms 100/100 unknown $0.0040" in text


def test_one_of_several_reasons_is_given_as_an_example(home):
    run = SyntheticRun(home, judges=["judge"]).pack()
    for case_id, status in (("A1", 503), ("E5", 500)):
        run.answer("m", case_id, "error", reason=f"it answered {status}", cause="server")
    assert re.search("A1, E5: for example, it answered 50[03]", printed(home))


def test_a_part_of_a_pack_without_a_judge_says_what_to_do(home):
    run = SyntheticRun(home).pack()
    run.answer("m", "A1")
    text = printed(home, run.run_id)
    assert "3 answers missing\n    B3, E5: not run" in text
    assert f"tauglich judge {run.run_id} --judge MODEL" in text
    assert "%" not in text


def test_an_answer_from_before_a_change_of_settings_is_named_as_such(home):
    whole_pack(SyntheticRun(home).pack(), "m", 4)
    again = SyntheticRun(home).pack()
    again.judge(again.answer("m", "A1", plan={"settings": "m2"}), 4)
    assert "B3, E5: last run before the settings" in printed(home)


def test_an_unscored_dimension_is_named_and_a_low_one_knocks_out(home):
    run = SyntheticRun(home).pack()
    for case_id in ("A1", "B3", "B3", "E5"):
        run.judge(run.answer("m", case_id), 2, Q2=None)
    text = printed(home)
    assert "✗ Q1 averaged 2.00" in text
    assert "left out of the total: Q2 Quality Q2" in text


def test_variants_are_set_against_none_and_judges_against_each_other(home):
    run = SyntheticRun(home).pack()
    whole_pack(run, "m", 3, judges=("kind", "stern"))
    whole_pack(run, "m", 4, judges=("kind", "stern"), plan={"variant": "baseline"})
    extra = run.answer("m", "B3")
    run.judge(extra, 3, judge="kind")
    run.judge(extra, 3, judge="stern", flag="42")
    text = words(printed(home))
    assert "m [baseline] 4.0 4.0 4.0 +20.0" in text
    assert "m 2 60% 0.0 80% ✗ KNOCKED OUT K.-o. disputed" in text.partition("across judges")[2]


def test_long_and_hostile_text_stays_text_and_tables_fit_80_columns(home, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    name = "openrouter/meta-llama/llama-4-maverick-17b-128e-instruct"
    run = SyntheticRun(home).pack()
    whole_pack(run, name, 4)
    assert max(map(len, printed(home).splitlines())) <= 80
    run.judge(run.answer(HOSTILE, "B3"), 1, flag=HOSTILE + "x" * 1_000_000)
    text = printed(home)
    assert name in text and "“[/bold]" in text
    assert "\x1b" not in text and len(text) < 5000
