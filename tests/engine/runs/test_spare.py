"""The spare worker: what its forks see, and what outlives whom."""

import contextlib
import subprocess
import sys
import threading

import pytest

from tauglich.engine.errors import InputError
from tauglich.engine.records import Attempt
from tauglich.engine.runs import control
from tauglich.engine.runs.orders import NewRun
from tauglich.engine.store.journal import JournalTail
from tauglich.engine.store.layout import run_folder
from tests.support.cli import wait_for
from tests.support.processes import needs_proc, processes
from tests.support.projects import ECHO, word, write
from tests.support.server import Say, Server

pytestmark = needs_proc
ORDER = NewRun(models=["openai/m"], selectors=["echo.yaml"])
FRONT_END = """
import time
from tauglich.engine import paths
from tauglich.engine.runs import control, orders

spare = control.Spare(paths.home())
spare.start()
order = orders.NewRun(models=["openai/m"], selectors=["echo.yaml"])
waiting = control.Worker(paths.home(), spare)
waiting.submit(orders.NewRun(models=["openai/m"], selectors=["echo.yaml"], dry_run=True))
print(control.submit(order, paths.home(), spare).run_id, flush=True)
time.sleep(600)
"""


def verdicts(home, run_id):
    assert control.wait_until_ended(home, run_id, 60)
    records = JournalTail(run_folder(home, run_id))
    return [record.verdict for record in records if isinstance(record, Attempt)]


def test_each_order_sees_the_files_and_the_variables_as_they_are_now(home, monkeypatch):
    with Server(word) as server, contextlib.closing(control.Spare(home)) as spare:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        spare.start()

        def run():
            return verdicts(home, control.submit(ORDER, home, spare).run_id)

        with pytest.raises(InputError, match=r"echo\.yaml"):
            run()
        write("echo.yaml", ECHO)
        assert run() == ["pass"]
        write("echo.yaml", ECHO.replace('contains: "{{word}}"', "contains: never"))
        write(".env", "OPENAI_API_KEY=from-the-file")
        assert run() == ["fail"]
        monkeypatch.setenv("OPENAI_API_KEY", "from-the-shell")
        assert run() == ["fail"]
        keys = [seen.headers.get("authorization") for seen in server.requests]
    assert keys == [None, "Bearer from-the-file", "Bearer from-the-shell"]
    wait_for(lambda: not processes())


def test_only_a_run_outlives_a_front_end_that_is_killed(home, monkeypatch):
    write("echo.yaml", ECHO)
    release = threading.Event()
    with Server(lambda seen: Say(word(seen), hold=release)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        command = [sys.executable, "-P", "-c", FRONT_END]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as front_end:
            run_id = front_end.stdout.readline().strip()
            alive = len(processes())
            front_end.kill()
        assert alive == 4  # With the spare, the run, and a worker that waits for a yes.
        wait_for(lambda: len(processes()) == 1)
        release.set()
        assert verdicts(home, run_id) == ["pass"]
        assert len(server.requests) == 1
    wait_for(lambda: not processes())


def test_a_spare_that_cannot_start_leaves_the_orders_to_ordinary_workers(home, monkeypatch):
    with contextlib.closing(control.Spare(home)) as spare:
        with monkeypatch.context() as broken:
            broken.setattr(sys, "executable", str(home / "gone"))
            spare.start()
        order = NewRun(models=["reference/careful"], selectors=["filerw"], dry_run=True)
        assert control.submit(order, home, spare).attempts > 0
