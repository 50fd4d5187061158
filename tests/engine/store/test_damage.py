"""Whichever line of a run is damaged, there is one warning, and the rest works."""

import asyncio
import json
import shutil
from pathlib import Path

import pytest

from tauglich.engine.exports.outcomes import run_outcomes
from tauglich.engine.exports.report import gather_evidence, gather_report
from tauglich.engine.runs.control import request_stop
from tauglich.engine.runs.orders import Rerun, Resume
from tauglich.engine.runs.planning import Planner
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.bundles import import_bundle, write_bundle
from tauglich.engine.store.history import History
from tauglich.tui.display.html.page import html_report
from tests.support.cli import tauglich
from tests.support.histories import SyntheticRun
from tests.support.recorded_runs import record_run

DAMAGE = {
    "shorter": lambda line: line[:30] + b"\n",
    "as long": lambda line: b"\0" * (len(line) - 1) + b"\n",
    "longer": lambda line: b"\xff" * 3000 + line,
}


@pytest.fixture
def run_id(home, monkeypatch):
    """Of its three trials one failed, one passed and one is owed. It has two answers."""
    monkeypatch.setenv("OPENAI_API_KEY", "sk-never-sent-anywhere")
    return record_run(home)


def damage(file, wanted, how="shorter"):
    lines = file.read_bytes().splitlines(keepends=True)
    at = next(n for n, line in enumerate(lines) if wanted.encode() in line)
    file.write_bytes(b"".join([*lines[:at], DAMAGE[how](lines[at]), *lines[at + 1 :]]))


def as_format_1(file):
    records = [json.loads(line) for line in file.read_text().splitlines()]
    old = [r | {"v": 1, "place": None} for r in records if r["type"] != "copy"]
    file.write_text("".join(json.dumps(r, separators=(",", ":")) + "\n" for r in old))


def plan(home, order):
    return asyncio.run(Planner(order, home, Path(), Secrets()).plan())


def state(home, history, run_id):
    resumed = plan(home, Resume(run_id=run_id))
    owed = [(work.case.info.case_id, list(work.repeats)) for work in resumed.work]
    return history.runs(), history.matrix(), history.scorecards(run_id), owed, resumed.limits


@pytest.mark.parametrize("line", ['"started"', '"type":"pack"', '"first"', '"third"', '"copy"'])
def test_an_opening_line_is_recovered_whole(home, history, run_id, line):
    before = state(home, history, run_id)
    damage(layout.run_folder(home, run_id) / layout.JOURNAL, line)
    with History(home, shipped=None) as anew:
        assert state(home, anew, run_id) == before
        assert (len(anew.warnings), layout.find_run(home, None)) == (1, run_id)


@pytest.mark.parametrize("line", ['"started"', '"type":"pack"', '"first"', '"pass"', '"judgement"'])
def test_without_a_copy_the_rest_of_format_1_works(home, history, run_id, line, tmp_path):
    journal = layout.run_folder(home, run_id) / layout.JOURNAL
    as_format_1(journal)
    damage(journal, line)
    assert [run.run_id for run in history.runs()] == [layout.find_run(home, None)] == [run_id]
    [failed] = history.failed_attempts(run_id)
    [again] = plan(home, Rerun(attempts={failed.attempt_id: run_id})).work
    owed = [work.case.info.case_id for work in plan(home, Resume(run_id=run_id)).work]
    assert (again.case.info.case_id, owed) == ("first", ["second", "third"][line != '"pass"' :])
    assert history.attempt(failed.attempt_id).transcript
    assert len(run_outcomes(history, run_id).trials) == 3
    report = gather_report(history, [run_id])
    assert "first" in "".join(html_report(report, gather_evidence(history, report)))
    assert (len(history.warnings), request_stop(home, run_id)) == (1, False)
    assert write_bundle(home, [run_id], tmp_path / "runs.zip") == history.warnings
    assert import_bundle(tmp_path / "there", tmp_path / "runs.zip").added == [run_id]


@pytest.mark.parametrize("how", DAMAGE)
def test_the_index_notices_damage_to_what_it_has_read(home, history, how):
    run = SyntheticRun(home)
    lost, kept = run.trial("m", "db", "t", "fail", "pass")
    assert history.count_attempts() == 2
    damage(run.folder / layout.JOURNAL, lost.attempt_id, how)
    with History(home, shipped=None) as anew:
        assert [row.attempt_id for row in anew.attempts()] == [kept.attempt_id]
        assert len(anew.warnings) == 1


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_transcript_costs_no_other(home, history, run_id, how):
    ids = {row.case_id: row.attempt_id for row in history.attempts()}
    damage(layout.run_folder(home, run_id) / layout.TRANSCRIPTS, ids["first"], how)
    assert len(history.attempt(ids["second"]).attempt.calls[0].result) == 5000
    assert history.warnings == []
    lost = history.attempt(ids["first"])
    assert (lost.attempt.verdict, lost.transcript) == ("fail", [])
    assert "the rest is lost" in lost.attempt.calls[0].result
    assert len(history.query("FROM tool_calls").rows) == 2
    assert len(history.warnings) == 1


def test_damage_on_one_machine_does_not_block_an_import(home, history, tmp_path):
    run = SyntheticRun(tmp_path / "there")
    [first] = run.trial("m", "db", "a", "pass")
    shutil.copytree(tmp_path / "there", home)
    damage(layout.run_folder(home, run.run_id) / layout.JOURNAL, first.attempt_id, "longer")
    [later] = run.trial("m", "db", "b", "pass")
    write_bundle(tmp_path / "there", [run.run_id], tmp_path / "runs.zip")
    assert import_bundle(home, tmp_path / "runs.zip").extended == [run.run_id]
    assert import_bundle(home, tmp_path / "runs.zip").unchanged == [run.run_id]
    assert [row.attempt_id for row in history.attempts()] == [later.attempt_id]


def test_the_commands_warn_once(home, run_id):
    damage(layout.run_folder(home, run_id) / layout.JOURNAL, '"started"')
    for command in (["runs"], ["export", "--bundle", "runs.zip"]):
        done = tauglich(*command)
        assert (done.returncode, done.stderr.count("damaged")) == (0, 1)
    assert tauglich("rerun", "--failed", "--dry-run").stdout.startswith("openai/m: 1 attempt")


def test_a_run_with_no_readable_line_is_left_out_of_a_bundle(home, tmp_path):
    sound, ruined = SyntheticRun(home), SyntheticRun(home)
    (ruined.folder / layout.JOURNAL).write_text("?\n")
    [warning] = write_bundle(home, layout.run_ids(home), tmp_path / "runs.zip")
    assert ruined.run_id in warning
    assert import_bundle(tmp_path / "there", tmp_path / "runs.zip").added == [sound.run_id]
