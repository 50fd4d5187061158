"""A history that the command line wrote in format 1 still opens, whole and with the same values.

Never change the fixture or these values. A new format gets a fixture of its own, as 2 has.
"""

import json
import shutil
from pathlib import Path

import pytest

from tauglich.engine.gate.approvals import Approvals
from tauglich.engine.store.bundles import import_bundle
from tauglich.engine.store.history import History
from tests.support.cli import tauglich

FIXTURE = Path(__file__).parent / "fixtures" / "history-v1"

VIEWS = {
    """SELECT run_id[:4], state, round(cost_usd, 6), attempts, unmeasured, budget_usd, agent
    FROM runs ORDER BY started_at""": [
        ("a65f", "finished", 0.6, 6, 1, 500, None),
        ("d400", "finished", 0.12, 1, 0, None, None),
        ("4118", "finished", 0, 2, 0, None, None),
        ("d148", "finished", 0, 2, 0, None, None),
        ("7818", "finished", None, 1, 0, None, None),
        ("13d4", "finished", 0.42, 2, 0, None, None),
        ("391c", "finished", 0.3, 2, 0, None, None),  # Stopped after a paid step, and resumed.
        ("f481", "stopped", 0.06, 0, 1, None, None),
        ("e5d7", "died", 0.12, 1, 1, None, None),
        ("3977", "finished", 0.00048, 4, 0, None, "clerk"),
    ],
    "SELECT run_id[:4], fresh, excluded FROM runs WHERE fresh OR excluded ORDER BY ALL": [
        ("7818", False, True),
        ("d148", True, False),
    ],
    """SELECT case_id, verdict, cause, rerun_of FROM attempts WHERE model = 'worker'
    ORDER BY finished_at""": [
        ("plain", "pass", None, None),
        ("slow", "reserved", "over_limit", None),
        ("clumsy", "partial", "preference_missed", None),
        ("wrong", "fail", "wrong_answer", None),
        ("down", "error", "server_error", None),
        ("strays", "deviated", "deviated", None),
        ("wrong", "pass", None, "1fa29a0f071a1b19"),
    ],
    "SELECT (SELECT count(*) FROM attempts), (SELECT count(*) FROM tool_calls)": [(21, 18)],
    """SELECT model, suite, variant, passed, flaky, total, unmeasured, scripted FROM matrix
    ORDER BY ALL""": [
        ("doomed", "database", "none", 1, 0, 1, 0, False),
        ("halted", "database", "none", 1, 0, 1, 0, False),
        ("main", "stock", "agent:clerk", 2, 0, 2, 0, False),
        ("reference/careful", "database", "none", 1, 0, 1, 0, True),
        ("reference/sloppy", "database", "none", 0, 0, 1, 0, True),
        ("worker", "database", "none", 2, 1, 5, 1, False),
    ],
    # The fresh run's two attempts, without the one before it.
    "SELECT attempts, file FROM trials WHERE model = 'reference/careful'": [
        (2, "/home/user/project/one.yaml")
    ],
    "SELECT model, judge, ko, percent, judged, unjudged FROM standings ORDER BY ALL": [
        ("main", "grader", "clear", 100, 2, 0),
        ("writer", "kind", "clear", 80, 2, 0),
        ("writer", "strict", "knocked_out", 60, 1, 1),
    ],
    "SELECT attempt_id[:4], score, cause FROM judgements WHERE judge = 'strict' ORDER BY ALL": [
        ("eea6", 3, None),
        ("f7fa", None, "deviated"),
    ],
    "SELECT attempt_id[:4], judge, flag, text, quote, knocks_out FROM red_flags": [
        ("eea6", "strict", 1, "Invents one.", "Smith 2020", True)
    ],
    "SELECT level, text[:25], attempt_id[:4] FROM notices ORDER BY noted_at": [
        ("deviation", "worker deviated on databa", "b58c"),
        ("deviation", "the judge strict deviated", "f7fa"),
    ],
}


@pytest.fixture(params=["copied", "imported"])
def stored(request, home):
    if request.param == "copied":
        shutil.copytree(FIXTURE / "home", home)
    else:
        assert tauglich("import", FIXTURE / "bundle.zip").returncode == 0
    return home


def test_the_views_hold_the_same_values(stored):
    with History(stored, shipped=None) as history:
        for query, rows in VIEWS.items():
            assert history.query(query).rows == rows, query
        assert history.warnings == []


def test_an_attempt_is_shown_with_its_transcript(stored):
    shown = json.loads(tauglich("show", "1fa29a0f", "--json").stdout)
    assert (shown["reason"], shown["cost_usd"]) == ("the answer lacks “3”", 0.12)
    assert (shown["seed"], shown["case"]["advice"]) == (206764193, "Name the table in the task.")
    assert [(check["level"], check["holds"]) for check in shown["checks"]] == [
        ("expect", True),
        ("expect", False),
        ("limit", True),
    ]
    assert [(entry["kind"], entry["text"]) for entry in shown["transcript"]] == [
        ("task", "wrong: count the rows of t."),
        ("reply", ""),
        ("call", '["count(*)"]\n[3]'),
        ("reply", "There are 5."),
    ]
    assert shown["transcript"][-1]["reasoning"] == "I guess."


def test_a_judged_answer_is_shown(home):
    shutil.copytree(FIXTURE / "home", home)
    shown = tauglich("show", "f7fa1f69").stdout
    assert "Grüß Gott!" in shown and "Looks fine to me." in shown


def test_the_approval_is_read():
    approvals = Approvals(FIXTURE / "home")
    approval = approvals.latest(Path("/home/user/project"), ["clerk"])["clerk"]
    assert (approval.outcome, approval.model, approvals.warnings) == ("approved", "main", [])
    assert [(case.case_id, case.result, case.attempt_ids) for case in approval.cases] == [
        ("count", "pass", ["a5f9f5810bc0541f"]),
        ("recount", "pass", ["032c8472b16276c9"]),
        ("A1", "answered", ["07dced84c29e895c"]),
        ("A2", "answered", ["8dc2cffc483dd017"]),
    ]
    assert [(pack.judge, pack.percent, pack.ko) for pack in approval.packs] == [
        ("grader", 100, "clear")
    ]


@pytest.mark.parametrize("way", ["copied", "imported"])
def test_format_2_opens_whole(home, way):
    """Two gates wrote it, and the second ran only the repeats that were missing."""
    fixture = FIXTURE.with_name("history-v2")
    if way == "copied":
        shutil.copytree(fixture / "home", home)
        journal = next(home.glob("runs/*/journal.jsonl"))
        journal.write_text("?" + journal.read_text())  # The copy of its first line stands in.
    else:
        import_bundle(home, fixture / "bundle.zip")
    result = "7 " + "pieces " * 300 + "in all"
    views = {
        "SELECT state, agent, planned, unmeasured FROM runs": 2 * [("finished", "clerk", 4, 0)],
        "SELECT DISTINCT position, repeat FROM runs JOIN attempts USING (run_id) ORDER BY ALL": [
            (1, 1),
            (2, 2),
        ],
        "SELECT model, suite, passed, total, attempts FROM matrix": [("main", "stock", 2, 2, 4)],
        "SELECT ko, percent, judged FROM standings": [("clear", 100, 4)],
        "SELECT tool, result FROM tool_calls": 4 * [("stock", result)],
    }
    with History(home, shipped=None) as history:
        assert {query: history.query(query).rows for query in views} == views
        assert len(history.warnings) == (way == "copied")
