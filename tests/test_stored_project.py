"""A project that 468c411 approved is still approved, and its new attempts pool with the old ones.

Never change the fixture. That version wrote `home` and `bundle.zip` from `project`.
"""

import shutil
from pathlib import Path

import msgspec
import pytest

from tauglich.engine.records import Judgement
from tauglich.engine.store.history import History
from tests.support.agents import able
from tests.support.cli import tauglich
from tests.support.projects import run_json
from tests.support.repositories import commit, git
from tests.support.server import Server

FIXTURE = Path(__file__).parent / "fixtures" / "project-v1"
OLD_ATTEMPT = "d2739f670fc0fb61"


@pytest.fixture(autouse=True)
def project():
    shutil.copytree(FIXTURE / "project", Path.cwd(), dirs_exist_ok=True)


@pytest.fixture
def stored(home):
    shutil.copytree(FIXTURE / "home", home)
    for file in (home / "approvals").iterdir():  # An approval belongs to its project's folder.
        file.write_text(file.read_text().replace("/home/user/project", str(Path.cwd())))
    return home


def status(server):
    result = run_json("gate", "--status", env=server.env)
    [report] = result["agents"]
    return result["exit_code"], report["approval"], report["changes"]


def test_the_stored_approval_stands_without_a_request(stored):
    with Server(able) as server:
        code, approval, changes = status(server)
    assert (code, approval["outcome"], changes, server.requests) == (0, "approved", [], [])
    assert approval["decided_at"].startswith("2026-12-25T17:06:08")
    assert [(pack["percent"], pack["ko"]) for pack in approval["packs"]] == [(100, "clear")]


def test_a_gate_at_a_commit_keeps_the_stored_approvals_date(stored):
    git("init", "-b", "main")
    head = commit()
    with Server(able) as server:
        [report] = run_json("gate", env=server.env)["agents"]
    assert (report["changes"], server.requests) == ([], [])
    assert report["approval"]["decided_at"].startswith("2026-12-25T17:06:08")
    assert report["approval"]["checkout"]["commit"] == head


def test_new_attempts_pool_with_those_of_an_imported_bundle(home):
    assert tauglich("import", FIXTURE / "bundle.zip").returncode == 0
    config = Path("tauglich.yaml")
    config.write_text(config.read_text() + "gate: {repeats: 2}\n")
    with Server(able) as server:
        [report] = run_json("gate", env=server.env)["agents"]
    count = report["approval"]["cases"][0]
    assert (report["approval"]["outcome"], count["attempt_ids"][0]) == ("approved", OLD_ATTEMPT)
    with History(home, shipped=None) as history:
        [trial], [card] = history.trials(), history.scorecards()
        assert (trial.standing, trial.attempts) == ("passed", history.run(trial.run_id).passed + 1)
        assert (card.ko, card.answered) == ("clear", history.run(trial.run_id).answered + 3)
        assert history.warnings == []


def test_the_calibration_is_read_whole():
    [file] = (FIXTURE / "home" / "calibrations").iterdir()
    judgements = msgspec.json.Decoder(Judgement).decode_lines(file.read_bytes())
    assert [(each.judge, each.score, each.dimensions) for each in judgements] == 2 * [
        ("grader", 5, {"Q1": 5, "Q2": 5})
    ]
