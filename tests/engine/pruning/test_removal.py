"""The removal itself: killed at every step, beside other programs, and what is said afterwards."""

import asyncio
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tauglich.engine.errors import InputError
from tauglich.engine.pruning.prune import finish_earlier_prune
from tauglich.engine.records import Call
from tauglich.engine.runs.earlier_run import read_earlier_run
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.bundles import import_bundle, write_bundle
from tauglich.engine.store.history import History
from tauglich.engine.store.index import Index
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.removal import remove_runs
from tauglich.engine.store.removed_runs import REMOVING
from tauglich.engine.store.transcripts import PRUNED, read_whole
from tauglich.engine.store.watcher import RunWatcher
from tests.support.histories import SyntheticRun, attempt, planned, transcript
from tests.support.pruning import files_of, prune_now, ran

LONG = Call(step=1, tool="shop", arguments="{}", result="row " * 1000, ok=True)


def killed_copies(home, copies, what, runs):
    command = [sys.executable, "-m", "tests.support.killed_prune", home, copies, what]
    root = Path(__file__).parents[3]
    subprocess.run([*command, *(run.run_id for run in runs)], cwd=root, check=True)
    return sorted(copies.iterdir())


def add_attempt(run, **fields):
    """Through the real writer, which leaves a long call to the transcript."""
    plan = planned(run.run_id, "m", "shop", "t", case="old")
    record = attempt(plan, "fail", **fields)
    journal = JournalWriter(run.folder, Secrets())
    asyncio.run(journal.append(plan, record, transcript=transcript(record)))
    journal.close()
    return record


def test_a_kill_at_any_step_removes_all_of_the_runs_or_none(home, tmp_path):
    # Without only the first, their pool would pass.
    going = [ran(home, "fail", case="1"), ran(home, "pass", case="1")]
    staying = ran(home, "pass", case="2")
    with History(home, shipped=None) as history:
        matrix = history.matrix()
    everything, states = files_of(home / "runs"), []

    for copy in killed_copies(home, tmp_path, "runs", going):
        states.append(len(layout.run_ids(copy)))
        assert RunWatcher(copy, None).look().keys() == set(layout.run_ids(copy))
        if states.count(states[-1]) == 4:  # Once without the index, and once with half a folder.
            with History(copy, shipped=None) as history:
                assert history.matrix() == matrix and len(history.runs()) == states[-1]
        for run_id in layout.run_ids(copy):
            assert files_of(copy / "runs" / run_id) == files_of(home / "runs" / run_id)
        finish_earlier_prune(copy)
        left = {name for name in files_of(copy / "runs") if not name.endswith(".new")}
        assert left == {name for name in everything if states[-1] == 3 or staying.run_id in name}

    assert states == sorted(states, reverse=True) and set(states) == {1, 3}
    assert states.count(3) >= 5 and states.count(1) >= 7


def test_a_kill_at_any_step_leaves_each_transcript_whole_or_pruned(home, tmp_path):
    runs, states = [ran(home, "fail", "pass"), ran(home, "fail", "pass")], []
    for copy in killed_copies(home, tmp_path, "transcripts", runs):
        for run in runs:
            folder, warnings = layout.run_folder(copy, run.run_id), []
            assert files_of(folder)[layout.JOURNAL] == files_of(run.folder)[layout.JOURNAL]
            for each in run.attempts:
                whole, entries = read_whole(folder, each, warnings.append)
                assert entries == ([] if whole.notes == [PRUNED] else transcript(each).entries)
                states.append(bool(entries))
            assert not warnings
    assert len(states) > 24 and states[:4] == [True] * 4 and states[-4:] == [False] * 4


def test_the_index_gives_the_space_back_and_an_open_history_follows(home):
    old = SyntheticRun(home)
    for _ in range(30):
        old.trial("m", "shop", "t", "pass", answer=os.urandom(50_000).hex())
    new = ran(home, "pass", case="2")
    with History(home, shipped=None) as history:
        matrix, before = history.matrix(), Index(home).size()
        assert prune_now(home)[0] == {old.run_id}
        assert 0 < Index(home).size() < before - 1_000_000
        assert history.matrix() == matrix
        assert [run.run_id for run in history.runs()] == [new.run_id]


def test_whoever_asks_for_a_removed_run_is_told_and_a_bundle_brings_it_back(home, tmp_path):
    old = ran(home, "fail")
    files, attempt_id = files_of(old.folder), old.attempts[0].attempt_id
    write_bundle(home, [old.run_id], tmp_path / "old.zip")
    remove_runs(home, {old.run_id: [attempt_id]})
    with History(home, shipped=None) as history:
        for ask in (
            lambda: layout.find_run(home, old.run_id[:6]),
            lambda: layout.set_excluded(home, old.run_id, True),
            lambda: history.run(old.run_id),
            lambda: history.attempt(attempt_id[:6]),
            lambda: read_earlier_run(old.folder),
            lambda: JournalWriter(old.folder, Secrets()),
        ):
            with pytest.raises(InputError, match=f"`tauglich prune` removed the run {old.run_id}"):
                ask()
        assert not old.folder.exists()

        (home / "runs" / REMOVING).write_text(old.run_id)  # As a killed prune leaves it.
        assert import_bundle(home, tmp_path / "old.zip").added == [old.run_id]
        assert history.attempt(attempt_id).transcript and files_of(old.folder) == files
    JournalWriter(old.folder, Secrets()).close()


def test_a_worker_waits_for_a_prune_and_does_not_revive_a_removed_run(home):
    old, refusals = ran(home, "error"), []

    def take_up():
        with pytest.raises(InputError) as refusal:
            JournalWriter(old.folder, Secrets())
        refusals.append(str(refusal.value))

    with layout.holding_off_changes(home):
        (worker := threading.Thread(target=take_up)).start()
        worker.join(0.1)
        assert not layout.is_running(old.folder)
        remove_runs(home, {old.run_id: []})
    worker.join()
    assert "`tauglich prune` removed" in refusals[0] and not old.folder.exists()


def test_pruned_transcripts_are_named_as_such_also_after_a_resume_and_in_a_bundle(home, tmp_path):
    old = SyntheticRun(home)
    first = add_attempt(old, calls=[LONG])
    current = ran(home, "pass", case="new")
    write_bundle(home, [old.run_id], tmp_path / "whole.zip")

    assert prune_now(home, transcripts=True) == ({old.run_id}, {current.run_id: "cell"})
    assert len(files_of(old.folder)[layout.TRANSCRIPTS]) < 100
    assert prune_now(home, transcripts=True)[0] == set()
    later = add_attempt(old, repeat=2)
    (warning,) = write_bundle(home, [old.run_id], tmp_path / "pruned.zip")
    assert "lacks the transcripts that `tauglich prune` removed" in warning
    import_bundle(tmp_path / "other", tmp_path / "pruned.zip")

    calls = f"SELECT result FROM tool_calls WHERE attempt_id = '{first.attempt_id}'"
    for place in (home, tmp_path / "other"):
        with History(place, shipped=None) as history:
            assert history.attempt(first.attempt_id).attempt.notes == [PRUNED]
            assert history.attempt(later.attempt_id).transcript == transcript(later).entries
            assert history.query(calls).rows[0][0].endswith("was removed by tauglich prune]")
            assert not history.warnings

    assert import_bundle(home, tmp_path / "whole.zip").extended == [old.run_id]
    assert import_bundle(home, tmp_path / "pruned.zip").unchanged == [old.run_id]
    assert read_whole(old.folder, first) == (first, transcript(first).entries)
    assert read_whole(old.folder, later)[1] == transcript(later).entries
