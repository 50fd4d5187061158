"""Whatever happens to the index or to a writer, every reported result is there exactly once."""

import contextlib
import random
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from tauglich.engine.store import layout
from tauglich.engine.store.history import History
from tests.support.histories import SyntheticRun, write_large_history

HOLD = """
import duckdb, sys
held = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
print("held", flush=True)
sys.stdin.read()
"""

WRITE_AND_FOLD = """
import asyncio, pathlib, sys
from tauglich.engine.records import RunStarted, now
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tests.support.histories import attempt, planned

async def write(home, run_id):
    journal = JournalWriter(layout.run_folder(home, run_id), Secrets())
    history, plan = History(home, shipped=None), planned(run_id, "m", "db", "a")
    await journal.append(RunStarted(run_id=run_id, at=now(), pid=1, label=""), plan)
    for _ in range(8):
        record = attempt(plan, answer="x" * 1_500_000)
        await journal.append(record)
        print(record.attempt_id, flush=True)
        history.count_attempts()

asyncio.run(write(pathlib.Path(sys.argv[1]), sys.argv[2]))
"""


@contextlib.contextmanager
def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=Path(__file__).parents[3], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def counted(history):
    assert history.count_attempts() == sum(cell.attempts for cell in history.matrix())
    return history.count_attempts()


def folded(home):
    with duckdb.connect(home / "history.duckdb") as index:
        return index.execute("SELECT count(*) FROM attempts").fetchone()[0]


def test_an_empty_history_answers_and_writes_nothing(home, history):
    assert history.matrix() == history.runs() == history.scorecards() == history.warnings == []
    assert not home.exists()


def test_folds_are_rare_and_the_file_is_private_and_free(home, history):
    write_large_history(home, 100)
    SyntheticRun(home).trial("m", "db", "a", "pass")
    assert (counted(history), folded(home)) == (101, 100)
    write_large_history(home, 500, fold=False)
    assert (counted(history), folded(home)) == (601, 601)
    assert stat.S_IMODE((home / "history.duckdb").stat().st_mode) == 0o600


def test_a_fold_by_another_reader_doubles_nothing(home, history):
    write_large_history(home, 100)
    SyntheticRun(home).trial("m", "db", "a", "pass")
    assert counted(history) == 101
    write_large_history(home, 500)
    assert counted(history) == 601


def test_a_fold_between_two_queries_loses_nothing(home, history):
    write_large_history(home, 100)
    run = SyntheticRun(home)
    run.trial("m", "db", "a", "pass")
    assert counted(history) == 101
    run.trial("m", "db", "a", "pass")
    assert history.count_attempts() == 102
    (home / "history.duckdb").unlink()
    assert counted(history) == folded(home) == 102


def overwrite_data(path):
    with path.open("r+b") as file:
        for position in range(256 << 10, path.stat().st_size, 128 << 10):
            file.seek(position + 20_000)
            file.write(b"\xde\xad" * 64)


def change(statement):
    def damage(path):
        with duckdb.connect(path) as index:
            index.execute(statement)

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(random.Random(0).randbytes(50_000)),
        lambda path: path.write_bytes(path.read_bytes()[:300_000]),
        overwrite_data,
        change("UPDATE layout SET version = 'older'; DELETE FROM attempts"),
        change("DROP TABLE tallies"),
    ],
    ids=["deleted", "emptied", "noise", "cut", "overwritten", "older", "table dropped"],
)
def test_a_damaged_index_is_rebuilt(home, history, damage):
    write_large_history(home, 300)
    assert counted(history) == 300
    damage(home / "history.duckdb")
    SyntheticRun(home).trial("m", "db", "a", "pass")
    assert counted(history) == folded(home) == 301


@pytest.mark.parametrize("read_only", [False, True])
def test_a_foreign_lock_holder_makes_nothing_stale(home, history, read_only):
    write_large_history(home, 100)
    with python(HOLD, home / "history.duckdb", read_only) as holder:
        assert holder.stdout.readline() == "held\n"
        write_large_history(home, 500, fold=False)
        assert counted(history) == 600
        assert history.query("SELECT count(*) FROM attempts").rows == [(600,)]
    assert folded(home) == 100
    SyntheticRun(home).trial("m", "db", "a", "pass")
    assert counted(history) == 601


def test_killing_writers_in_mid_fold_loses_and_doubles_nothing(home, history):
    reported, chance = set(), random.Random(1)
    for run_id in ("one", "two", "one"):
        with python(WRITE_AND_FOLD, home, run_id) as writer:
            reported |= {writer.stdout.readline().strip() for _ in range(chance.randint(3, 4))}
            assert history.refresh()
            with contextlib.suppress(subprocess.TimeoutExpired):
                writer.wait(chance.uniform(0, 0.15))
            writer.kill()
            reported |= set(writer.stdout.read().split())
        stored = [row.attempt_id for row in history.attempts(limit=None)]
        assert reported <= set(stored)
        assert len(set(stored)) == len(stored) == counted(history)
        assert history.run(run_id).state == "died"
    assert history.warnings == []


def test_a_removed_run_leaves_the_history(home, history):
    run = SyntheticRun(home)
    run.trial("m", "db", "a", "pass")
    assert counted(history) == 1
    shutil.rmtree(run.folder)
    assert counted(history) == folded(home) == 0


@pytest.mark.parametrize("line", [0, 1, 2])
def test_a_damaged_line_is_reported_and_costs_only_itself(home, history, line):
    run = SyntheticRun(home)
    run.trial("m", "db", "a", "pass", "fail")
    journal = run.folder / layout.JOURNAL
    lines = journal.read_bytes().splitlines(keepends=True)
    lines[line] = b"\0" + lines[line][1:]
    journal.write_bytes(b"".join(lines))
    assert history.matrix()[0].failed_cases == ["a"]
    with History(home, shipped=None) as later:
        (warning,) = later.warnings
    assert str(journal) in warning


def test_a_copied_run_folder_doubles_nothing(home, history):
    run = SyntheticRun(home)
    run.trial("m", "db", "a", "pass")
    shutil.copytree(run.folder, run.folder.with_name("copy"))
    assert counted(history) == len(history.runs()) == 1
    assert "another run" in history.warnings[0]


def test_threads_share_one_history(home, history):
    run = SyntheticRun(home)

    def read(number):
        return counted(history) if number % 2 else history.query("FROM attempts").rows

    run.trial("m", "db", "a", "pass")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(read, range(8)))
    assert results[1::2] == [1] * 4
    assert [len(rows) for rows in results[::2]] == [1] * 4
