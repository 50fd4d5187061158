import json

from tests.support.cli import tauglich
from tests.support.histories import SyntheticRun
from tests.support.scorecards import every_outcome, whole_pack


def test_a_knock_out_is_reported_and_is_no_failure_of_the_command(home):
    every_outcome(home)
    done = tauglich("scorecard", "off")
    assert done.returncode == 0
    assert "standings" in done.stdout and "KNOCKED OUT liar" in done.stdout


def test_json_has_the_standings_or_one_run(home):
    first = every_outcome(home)
    whole_pack(SyntheticRun(home, judges=["judge"]).pack(), "late", 5)

    def cards(*args):
        return {card["model"]: card for card in json.loads(tauglich("scorecard", *args).stdout)}

    standings = cards("--json")
    assert list(standings) == ["late", "solid", "weak", "patchy", "liar"]
    assert standings["liar"]["ko_reasons"][0]["quote"] == "Budget is 48,000"
    assert standings["weak"]["cost_usd"] is None
    assert [gap["cause"] for gap in standings["patchy"]["gaps"]] == ["server", "unreadable"]
    of_run = cards("office", "--run", first.run_id[:8], "--json")
    assert "late" not in of_run
    assert cards(first.run_id[:8], "--json") == of_run


def test_a_misspelt_pack_is_bad_input_and_one_without_results_is_not():
    done = tauglich("scorecard", "buro")
    assert done.returncode == 2 and "Did you mean 'buero'?" in done.stderr
    done = tauglich("scorecard", "buero")
    assert (done.returncode, done.stdout) == (0, "")
    assert "tauglich run -m MODEL --judge MODEL buero" in done.stderr
