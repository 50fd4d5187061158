from collections import Counter
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tauglich.engine.errors import InputError
from tauglich.engine.records import PASSING, Spent
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.rows import AttemptFilter
from tests.support.histories import SyntheticRun

FILE = "/trials/db.yaml"


def standings(history):
    return {trial.case_id: trial.standing for trial in history.trials()}


def stale(history):
    return [(trial.model, trial.case_id) for trial in history.trials() if trial.stale]


def test_a_cell_counts_trials_and_one_pass_through_them(home, history):
    run = SyntheticRun(home)
    run.trial("m", "db", "a", "pass", "reserved", steps=3)
    run.trial("m", "db", "b", "pass", "fail")
    run.trial("m", "db", "c", "partial")
    run.trial("m", "db", "d", "partial", "deviated")
    run.trial("m", "db", "e", "error")
    run.trial("m", "db", "f")
    (cell,) = history.matrix()
    assert (cell.passed, cell.flaky, cell.partial, cell.failed, cell.total) == (1, 1, 1, 1, 4)
    assert (cell.unmeasured, cell.reserved, cell.deviated) == (2, 1, 1)
    assert (cell.steps, cell.cost_usd) == (9, pytest.approx(0.04))
    assert cell.failed_cases == ["b", "c", "d"]


def test_luck_does_not_turn_a_cell_green_but_a_fix_does(home, history):
    (failed,) = SyntheticRun(home).trial("m", "db", "a", "fail")
    (lucky,) = SyntheticRun(home).trial("m", "db", "a", "pass")
    assert standings(history) == {"a": "flaky"}
    pooled = history.pooled_attempts(history.trials()[0])
    assert [row.attempt_id for row in pooled] == [lucky.attempt_id, failed.attempt_id]
    SyntheticRun(home).trial("m", "db", "a", "pass", plan={"tool": "t2"})
    assert standings(history) == {"a": "passed"}
    assert len(history.pooled_attempts(history.trials()[0])) == 1
    assert [point.pass_rate for point in history.trend("m", "db")] == [0, 1, 1]


VERDICTS = st.sampled_from(["pass", "pass", "reserved", "partial", "fail", "deviated", "error"])
TRIAL = st.tuples(st.sampled_from(["t1", "t2"]), st.lists(VERDICTS, max_size=3), st.booleans())
RARELY = st.sampled_from([False, False, False, True])
RUN = st.tuples(RARELY, RARELY, st.dictionaries(st.sampled_from("abc"), TRIAL, min_size=1))


def expected_trial(runs, case_id):
    counting = [(fresh, t[case_id]) for fresh, excluded, t in runs if case_id in t and not excluded]
    if not counting:
        return None
    current = counting[-1][1][0]
    since = max((n for n, (f, t) in enumerate(counting) if f and t[0] == current), default=0)
    pooled = [
        (verdict, priced)
        for _, (tool, verdicts, priced) in counting[since:]
        for verdict in verdicts
        if tool == current and verdict != "error"
    ]
    verdicts = {verdict for verdict, _ in pooled}
    if not verdicts:
        standing = "unmeasured"
    elif verdicts & PASSING:
        standing = "passed" if verdicts <= PASSING else "flaky"
    else:
        standing = "partial" if verdicts == {"partial"} else "failed"
    return standing, len(pooled), 0.5 if pooled and all(p for _, p in pooled) else None


@settings(max_examples=6)
@given(st.lists(st.lists(RUN, min_size=1, max_size=5), min_size=12, max_size=12))
def test_the_matrix_agrees_with_a_plain_model(tmp_path_factory, models):
    home = tmp_path_factory.mktemp("model")
    for model, runs in enumerate(models):
        for fresh, excluded, trials in runs:
            run = SyntheticRun(home, fresh=fresh)
            for case_id, (tool, verdicts, priced) in trials.items():
                fields = {"plan": {"tool": tool}, "cost_usd": 0.5 if priced else None}
                run.trial(str(model), "db", case_id, *verdicts, **fields)
            layout.set_excluded(home, run.run_id, excluded)
    expected = {
        (str(model), case_id): trial
        for model, runs in enumerate(models)
        for case_id in "abc"
        if (trial := expected_trial(runs, case_id))
    }
    with History(home, shipped=None) as history:
        found = {
            (t.model, t.case_id): (t.standing, t.attempts, t.cost_usd) for t in history.trials()
        }
        assert found == expected
        for cell in history.matrix():
            own = [trial for (model, _), trial in expected.items() if model == cell.model]
            counts = Counter(standing for standing, _, _ in own)
            costs = [cost for _, attempts, cost in own if attempts]
            assert all(getattr(cell, standing) == n for standing, n in counts.items())
            assert cell.cost_usd == (sum(costs) if costs and None not in costs else None)


def test_an_open_history_follows_results_plans_and_resumes(home, history):
    SyntheticRun(home).trial("m", "db", "b", "fail")
    run = SyntheticRun(home)
    run.trial("m", "db", "a", repeats=2)
    assert standings(history) == {"a": "unmeasured", "b": "failed"}
    run.trial("m", "db", "a", "pass")
    assert standings(history) == {"a": "passed", "b": "failed"}
    run.trial("m", "db", "a", "fail")
    assert standings(history) == {"a": "flaky", "b": "failed"}
    run.trial("m", "db", "b", "pass", plan={"tool": "t2"})
    assert standings(history) == {"a": "flaky", "b": "passed"}
    assert history.run(run.end("stopped").run_id).state == "stopped"
    run.start()
    assert history.run(run.run_id).state == "died"


def test_excluding_is_seen_at_once_and_can_be_undone(home, history):
    run = SyntheticRun(home)
    run.trial("m", "db", "a", "fail")
    assert history.refresh()
    assert not history.refresh()
    layout.set_excluded(home, run.run_id, True)
    assert history.refresh()
    assert (history.matrix(), history.run(run.run_id).excluded) == ([], True)
    layout.set_excluded(home, run.run_id, False)
    assert standings(history) == {"a": "failed"}


def test_results_go_stale_against_later_runs(home, history):
    first = SyntheticRun(home)
    for model, case_id in [("m", "a"), ("m", "b"), ("n", "a")]:
        first.trial(model, "db", case_id, "pass")
    first.trial("m", "db", "with-others", "pass", plan={"tool": "t1 and others"})
    assert stale(history) == []
    SyntheticRun(home).trial("m", "db", "a", "pass", plan={"tool": "t2"})
    assert stale(history) == [("m", "b"), ("n", "a")]
    SyntheticRun(home).trial("m", "web", "z", "pass", plan={"settings": "m2"})
    assert stale(history) == [("m", "a"), ("m", "b"), ("m", "with-others"), ("n", "a")]


def test_todays_definitions_mark_changed_trials_and_drop_removed_ones(home, history):
    run = SyntheticRun(home)
    for case_id in ("same", "edited", "retooled", "removed"):
        run.trial("m", "db", case_id, "fail")
    run.trial("m", "db", "same", "fail", plan={"variant": "agent:x"})
    run.trial("m", "db", "elsewhere", "fail", plan={"file": "/other.yaml"})
    assert history.case_files() == ["/other.yaml", FILE]
    today = [("same", "c1", None), ("edited", "c2", "t1"), ("retooled", "c1", "t2")]
    history.set_definitions((FILE, "db", name, "none", *prints) for name, *prints in today)
    assert stale(history) == [("m", "edited"), ("m", "retooled")]
    assert [cell.total for cell in history.matrix()] == [1, 4]


def test_a_shipped_cell_stands_until_a_local_measurement(home, tmp_path):
    shipped = SyntheticRun(home, folder=tmp_path)
    (measured,) = shipped.trial("m", "db", "a", "fail", plan={"file": "/elsewhere/db.yaml"})
    shipped.trial("m", "db", "b", "pass")
    with History(home, tmp_path) as history:
        outage = SyntheticRun(home)
        outage.trial("m", "db", "a", "error")
        assert [(cell.source, cell.total) for cell in history.matrix()] == [("shipped", 2)]
        assert [(c.source, c.total) for c in history.matrix(outage.run_id)] == [("local", 0)]
        assert (len(history.runs()), history.count_attempts()) == (1, 1)
        assert history.query("SELECT count(*) FROM tool_calls").rows == [(1,)]
        detail = history.attempt(measured.attempt_id)
        assert (detail.source, detail.transcript[-1].text) == ("shipped", measured.answer)
        history.set_definitions(
            [(FILE, "db", "a", "none", "c2", "t1"), (FILE, "db", "b", "none", "c1", "t1")]
        )
        SyntheticRun(home).trial("m", "db", "a@flaky", "pass")
        assert [(cell.source, cell.total) for cell in history.matrix()] == [("shipped", 2)]
        assert stale(history) == [("m", "a")]
        SyntheticRun(home).trial("m", "db", "a", "pass")
        assert [(c.source, c.passed, c.total) for c in history.matrix()] == [("local", 1, 1)]


def test_a_run_goes_through_its_states_and_a_resume_settles_its_debt(home, history):
    def seen():
        row = history.run(run.run_id)
        return row.state, row.unmeasured, row.errors, row.finished_at is not None

    run = SyntheticRun(home)
    run.trial("m", "db", "a", "pass", "error")
    with closing(JournalWriter(run.folder, Secrets())):
        assert seen() == ("running", 1, 1, False)
    assert seen() == ("died", 1, 1, False)
    run.end("stopped")
    assert seen() == ("stopped", 1, 1, True)
    run.start()
    run.trial("m", "db", "a", "pass")
    assert seen() == ("died", 0, 1, False)
    run.end()
    assert seen() == ("finished", 0, 1, True)


def test_a_runs_cost_has_every_part_and_is_unknown_if_one_is(home, history):
    run = SyntheticRun(home, judges=["judge"]).pack()
    run.trial("m", "db", "a", "error", cost_usd=1.0)
    run.judge(run.answer("m", "A1", cost_usd=2.0), 4, cost_usd=4.0)
    run.answer("m", "E5", cost_usd=0.0)
    run.write(Spent(run_id=run.run_id, at=1e10, model="m", cost_usd=8.0))
    row = history.run(run.run_id)
    assert (row.cost_usd, row.judge_cost_usd, row.answered, row.unjudged) == (15, 4, 2, 1)
    run.trial("m", "db", "b", "pass", cost_usd=None)
    assert history.run(run.run_id).cost_usd is None
    assert history.cost_points()[0].cost_usd is None


def test_attempts_are_filtered_paged_and_opened_whole(home, history):
    run = SyntheticRun(home)
    text = "'; DROP TABLE x; \0 \x1b[31m 語"
    (failed,) = run.trial("m", "db", "a", "fail", answer=text, reason="100% wrong", seed=2**40)
    passed = run.trial("m", "db", "b", *["pass"] * 17)
    assert [row.repeat for row in history.attempts(limit=2, offset=1)] == [16, 15]
    assert history.attempts(AttemptFilter(text="% WRONG")) == history.failed_attempts(run.run_id)
    assert history.count_attempts(AttemptFilter(verdict="pass", suite="db")) == 17
    detail = history.attempt(failed.attempt_id[:10])
    assert (detail.attempt, detail.case.advice) == (failed, "Look first.")
    initials = [record.attempt_id[0] for record in passed]
    with pytest.raises(InputError, match="Several"):
        history.attempt(max(initials, key=initials.count))
    with pytest.raises(InputError, match="No attempt"):
        history.attempt("%")
