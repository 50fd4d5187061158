"""Whatever happens to the worker, the index or the disk, no reported result is lost or doubled."""

import os
import random
import re
import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest

from tauglich.engine.records import RunStarted
from tauglich.engine.store.journal import JournalTail
from tauglich.engine.store.layout import run_folder
from tests.support.cli import sql, start, tauglich
from tests.support.projects import ECHO, run_json, word, write
from tests.support.server import Say, Server

ATTEMPTS, SLOTS, KILLS = 300, 4, 6

HOLDER = """
import duckdb, sys
held = duckdb.connect(sys.argv[1])
print(flush=True)
sys.stdin.read()
"""


def reported(output):
    return re.findall(r"^pass +(\w+)", output, re.MULTILINE)


def test_kill_9_at_random_moments_beside_a_second_run_a_reader_and_a_lock_holder(home):
    draw = random.Random(7)
    trials = write("t.yaml", ECHO)
    size = [trials, "--repeats", ATTEMPTS, "--concurrency", SLOTS]
    run_json("run", "-m", "reference/careful", "database")
    holder = subprocess.Popen(
        [sys.executable, "-c", HOLDER, home / "history.duckdb"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    assert holder.stdout.readline() == b"\n"
    finished, counts = threading.Event(), []

    def keep_reading():
        while not finished.is_set():
            counts.extend(sql("select count(*) n, count(distinct attempt_id) ids from attempts"))

    allowed = threading.Semaphore(0)

    def answer(seen):
        # Rationed, so that the victim cannot finish between two kills on a busy machine.
        if seen.model == "victim" and not finished.is_set():
            allowed.acquire(timeout=60)
        return Say(word(seen), delay=0.005 if seen.model == "victim" else 0.1)

    reader = threading.Thread(target=keep_reading)
    seen_ids = []
    with holder, Server(answer) as server:
        reader.start()
        second = start("run", "-m", "openai/bystander", *size, "--json", env=server.env)
        command = ["run", "-m", "openai/victim", *size]
        for _ in range(KILLS):
            process = start(*command, env=server.env)
            run_id = re.match(r"Run (\w+)", process.stderr.readline())[1]
            records = JournalTail(run_folder(home, run_id)).read()
            pid = [record.pid for record in records if isinstance(record, RunStarted)][-1]
            allowed.release(40)
            seen_ids += reported(process.stdout.readline())
            time.sleep(draw.uniform(0, 0.03))
            os.kill(pid, signal.SIGKILL)
            seen_ids += reported(process.stdout.read())
            assert process.wait() == 3
            command = ["resume", run_id]
        finished.set()
        allowed.release(ATTEMPTS)
        last = run_json(*command, env=server.env)
        second.communicate()
        reader.join()
        holder.stdin.close()

    assert (last["exit_code"], second.returncode) == (0, 0)
    assert sorted(a["repeat"] for a in last["attempts"]) == list(range(1, ATTEMPTS + 1))
    assert len(seen_ids) == len(set(seen_ids)) >= KILLS
    assert set(seen_ids) <= {attempt["attempt_id"] for attempt in last["attempts"]}
    requests = Counter(seen.model for seen in server.requests)
    assert requests["bystander"] == ATTEMPTS
    assert requests["victim"] <= ATTEMPTS + KILLS * SLOTS
    assert counts and all(row["n"] == row["ids"] for row in counts)
    assert [row["n"] for row in counts] == sorted(row["n"] for row in counts)


@pytest.mark.parametrize("damage", [os.remove, lambda path: path.write_bytes(b"garbage" * 5000)])
def test_a_deleted_or_corrupt_index_loses_nothing(home, damage):
    run_json("run", "-m", "reference/careful", "database")
    before = sql("from attempts order by attempt_id")
    damage(home / "history.duckdb")
    assert sql("from attempts order by attempt_id") == before != []


@pytest.fixture
def small_disk(home):
    home.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=24m,mode=700", "tmpfs", home]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small tmpfs needs root on Linux")
    yield home
    subprocess.run(["umount", "--lazy", home], check=True)


def test_a_full_disk_stops_the_run_and_keeps_every_reported_result(small_disk):
    filler = small_disk / "filler"

    def fill_the_disk(seen):
        if seen.number == 20:
            with pytest.raises(OSError, match="No space"):
                filler.write_bytes(bytes(32 << 20))
        return word(seen)

    with Server(fill_the_disk) as server:
        trials = write("t.yaml", ECHO)
        done = tauglich("run", "-m", "openai/x", trials, "--repeats", 200, env=server.env)
        assert done.returncode == 3 and "No space left" in done.stderr
        stored = {row["attempt_id"] for row in sql("select attempt_id from attempts")}
        assert stored == set(reported(done.stdout))
        assert len(stored) == len(server.requests) < 200
        filler.unlink()
        assert run_json("resume", env=server.env)["exit_code"] == 0
    assert len(server.requests) == 200
