import asyncio
import os
import stat
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from tauglich.engine.errors import InputError, StorageError
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.journal import JournalTail, JournalWriter
from tauglich.engine.store.transcripts import read_transcript
from tests.support.histories import SyntheticRun, attempt, planned, transcript

PLAN = planned("run", "m", "db", "a")
ROOT = Path(__file__).parents[3]


@pytest.fixture
def folder(home):
    return layout.run_folder(home, "run")


def writer(folder, *secrets):
    return closing(JournalWriter(folder, Secrets(secrets)))


async def store(journal, **fields):
    record = attempt(PLAN, **fields)
    await journal.append(record, transcript=transcript(record))
    return record


async def test_concurrent_results_share_syncs_and_find_their_transcripts(folder, monkeypatch):
    with writer(folder) as journal:
        syncs, fsync = [], os.fsync
        monkeypatch.setattr(os, "fsync", lambda descriptor: syncs.append(fsync(descriptor)))
        written = await asyncio.gather(*(store(journal, answer=str(n)) for n in range(50)))
    assert len(syncs) == 2
    assert JournalTail(folder).read() == written
    assert [read_transcript(folder, r)[-1].text for r in written] == [str(n) for n in range(50)]


async def test_a_result_is_invisible_until_it_is_synced(folder, monkeypatch):
    with writer(folder) as journal:
        seen = []
        monkeypatch.setattr(os, "fsync", lambda _: seen.extend(JournalTail(folder).read()))
        record = await store(journal)
        assert seen == []
        assert JournalTail(folder).read() == [record]


async def test_cancelling_one_wait_loses_no_record(folder):
    with writer(folder) as journal:
        first = asyncio.create_task(store(journal, answer="first"))
        await asyncio.sleep(0)
        first.cancel()
        await store(journal, answer="second")
    assert [record.answer for record in JournalTail(folder)] == ["first", "second"]


async def test_keys_and_broken_unicode_never_reach_the_disk(folder):
    with writer(folder, "sk-very-secret") as journal:
        await store(journal, answer="sk-very-secret \ud800 \u2028")
    assert JournalTail(folder).read()[0].answer == "[redacted] \ufffd \u2028"
    assert all(b"sk-very" not in path.read_bytes() for path in folder.iterdir())


async def test_files_are_private(home, folder):
    with writer(folder):
        modes = {stat.S_IMODE(path.stat().st_mode) for path in [home, *home.rglob("*")]}
    assert modes == {0o700, 0o600}


async def test_a_torn_tail_is_ignored_and_then_repaired(folder):
    with writer(folder) as journal:
        first = await store(journal)
    for name in (layout.JOURNAL, layout.TRANSCRIPTS):
        with (folder / name).open("ab") as file:
            file.write(b'{"type":"attem' + b"x" * 100_000)
    tail = JournalTail(folder)
    assert tail.read() == [first]
    with writer(folder) as journal:
        assert journal.offset == tail.offset
        second = await store(journal)
    assert (tail.read(), tail.problems) == ([second], [])
    assert read_transcript(folder, second)


def test_unreadable_lines_are_skipped_and_named(home):
    run = SyntheticRun(home)
    newer = msgspec.json.encode(attempt(PLAN, v=99))
    with (run.folder / layout.JOURNAL).open("ab") as file:
        file.write(b'\xff\x00\n{"type":"novel","v":99}\n' + newer + b"\n")
    run.end()
    tail = JournalTail(run.folder)
    assert len(tail.read()) == 2
    assert ["newer" in problem for problem in tail.problems] == [False, True, True]


def test_a_run_has_one_writer(folder):
    with writer(folder):
        assert layout.is_running(folder)
        with pytest.raises(InputError, match="still running"):
            writer(folder)
    assert not layout.is_running(folder)


def test_probing_never_keeps_a_writer_out(folder):
    done = threading.Event()

    def probe():
        while not done.is_set():
            layout.is_running(folder)

    folder.mkdir(parents=True)
    prober = threading.Thread(target=probe)
    prober.start()
    try:
        for _ in range(100):
            lock = layout.take_lock(folder)
            assert layout.is_running(folder)
            os.close(lock)
    finally:
        done.set()
        prober.join()


def test_runs_are_found_by_prefix_or_as_the_latest(home):
    with pytest.raises(InputError, match="no runs yet"):
        layout.find_run(home, None)
    runs = [SyntheticRun(home) for _ in range(17)]
    runs[0].start()
    assert layout.find_run(home, None) == runs[-1].run_id
    assert layout.find_run(home, runs[3].run_id[:10]) == runs[3].run_id
    initials = [run.run_id[0] for run in runs]
    with pytest.raises(InputError, match="Give more"):
        layout.find_run(home, max(initials, key=initials.count))
    for wrong in ("", "../runs", "*"):
        with pytest.raises(InputError, match="No run"):
            layout.find_run(home, wrong)


FILL = """
import asyncio, pathlib, resource, sys
from tauglich.engine.errors import StorageError
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.journal import JournalWriter
from tests.support.histories import attempt, planned, transcript

async def fill():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
    journal = JournalWriter(pathlib.Path(sys.argv[1]), Secrets())
    try:
        while True:
            record = attempt(planned("run", "m", "db", "a"))
            await journal.append(record, transcript=transcript(record))
            print(record.attempt_id)
    except StorageError as error:
        sys.exit(str(error))

asyncio.run(fill())
"""


def test_a_write_that_cannot_land_is_refused_and_leaves_whole_lines(folder):
    done = subprocess.run(
        [sys.executable, "-B", "-c", FILL, folder], cwd=ROOT, capture_output=True, text=True
    )
    assert "free some disk space" in done.stderr
    tail = JournalTail(folder)
    assert [record.attempt_id for record in tail] == done.stdout.split() != []
    assert tail.offset == (folder / layout.JOURNAL).stat().st_size


@pytest.fixture
def small_disk(tmp_path):
    command = f"mount -t tmpfs -o size=1m tmpfs '{tmp_path}'"
    if subprocess.run(command, shell=True, capture_output=True).returncode:
        pytest.skip("mounting a small tmpfs needs root on Linux")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


async def test_on_a_full_disk_results_in_flight_still_land(small_disk):
    folder, written = layout.run_folder(small_disk, "run"), []
    with writer(folder) as journal:
        while journal.trouble is None:
            written.append(await store(journal, answer="x" * 5000))
        assert "No space left" in journal.trouble
        written += await asyncio.gather(*(store(journal, answer="y" * 5000) for _ in range(16)))
        with pytest.raises(StorageError):
            await store(journal, answer="z" * 2_000_000)
        written.append(await store(journal))
    tail = JournalTail(folder)
    assert (tail.read(), tail.problems) == (written, [])
    assert all(read_transcript(folder, record) for record in written)
