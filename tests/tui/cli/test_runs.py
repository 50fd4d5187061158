import json

from tests.support.cli import tauglich
from tests.support.dashboard import HOSTILE
from tests.support.histories import SyntheticRun


def test_runs_are_listed_newest_first_with_state_and_unknown_cost(home):
    old = SyntheticRun(home, label=HOSTILE + "x" * 1_000_000)
    old.trial("m", "database", "t", "pass", "fail")
    old.end()
    new = SyntheticRun(home)
    new.trial("m", "database", "t", "pass", repeats=3, cost_usd=None)

    done = tauglich("runs")
    _, first, second = done.stdout.splitlines()
    assert done.returncode == 0
    assert all(word in first for word in (new.run_id, "died", "1/3", "unknown"))
    assert all(word in second for word in (old.run_id, "finished", "✓1 ✗1", "$0.02", "[/bold]"))
    assert "\x1b" not in second and len(second) < 300

    [row] = json.loads(tauglich("runs", "--json", "--limit", 1).stdout)
    assert (row["run_id"], row["state"], row["cost_usd"]) == (new.run_id, "died", None)


def test_an_empty_history_says_how_to_begin():
    done = tauglich("runs")
    assert (done.returncode, done.stdout) == (0, "")
    assert "tauglich run" in done.stderr
    assert tauglich("runs", "--json").stdout == "[]\n"
