"""A correct model under each fault of the machine. None of them may give `fail`."""

import os
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tauglich.engine import Tool, ToolError
from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.cases import Recorder
from tauglich.engine.models.conversation import Finish, ModelError
from tauglich.engine.tools.world import World
from tests.support.cli import COMMAND
from tests.support.projects import write
from tests.support.trials import case_of, moves_for, play, reply

COPY = """
setup: {files: {a.txt: one, b.txt: two}}
expect: [file: {path: c.txt, contains: one}, answer: {contains: two}, only_changes: {files: c.txt}]
"""
READ = {"action": "read_many", "paths": ["a.txt", "b.txt"]}
WRITE = {"action": "write", "path": "c.txt", "content": "one " * 20_000}


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


async def under(fault, case, *moves):
    """The fault begins once the world is built, and lasts until the attempt is over."""
    model = moves_for(case, *moves)

    class Struck:
        async def complete(self, request, draft):
            if not model.requests:
                fault()
            return await model.complete(request, draft)

    return await case.attempt(ModelLoop(Struck()), 1, Recorder())


@pytest.mark.parametrize(
    ("limit", "value", "fix"),
    [(resource.RLIMIT_NOFILE, 0, "ulimit -n"), (resource.RLIMIT_FSIZE, 1000, "ulimit -f")],
)
async def test_an_exhausted_limit_is_the_machines_fault(temporary, limit, value, fix):
    case, before = await case_of(COPY, "filerw"), resource.getrlimit(limit)
    assert (await play(case, READ, WRITE, "two")).verdict == "pass"
    try:
        lower = lambda: resource.setrlimit(limit, (value, before[1]))  # noqa: E731
        outcome = await under(lower, case, READ, WRITE, "two")
    finally:
        resource.setrlimit(limit, before)
    assert (outcome.verdict, outcome.blame) == ("error", "machine")
    assert fix in outcome.reason
    with World():
        pass
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("setup", ["setup: {files: {a.txt: one, b.txt: two}}\n", ""])
async def test_a_temporary_folder_that_goes_missing_is_the_machines_fault(temporary, setup):
    case = await case_of(f"{setup}expect: [{{call: {{}}}}, {{only_changes: {{}}}}]", "filerw")
    outcome = await under(lambda: shutil.rmtree(temporary), case, READ, "two")
    assert (outcome.verdict, outcome.blame) == ("error", "machine")


def test_a_full_disk_is_the_machines_fault_and_leaves_no_world(temporary):
    mount = f"mount -t tmpfs -o size=64k none {temporary}"
    isolated = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if not shutil.which("unshare") or subprocess.run([*isolated, mount]).returncode:
        pytest.skip("this system cannot mount a small disk")
    example = f"{{verdict: pass, calls: [{WRITE}]}}"
    trial = f"{{id: t, task: a, expect: [file: c.txt], examples: [{example}]}}"
    write("t.trials.yaml", f"tool: filerw\ntrials: [{trial}]")
    script = f'{mount} && "$@"; echo "exit $?, left: $(ls {temporary})."'
    command = [*isolated, script, "sh", *COMMAND, "run", "-m", "reference/careful", "t.trials.yaml"]
    env = {**os.environ, "TMPDIR": str(temporary)}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=150)
    assert "No space left on device" in done.stdout + done.stderr
    assert "exit 3, left: ." in done.stdout


class Disk(Tool):
    """Words a fault as a server would, with no exception behind it."""

    async def call(self, world, function, arguments):
        raise ToolError("ENOSPC: no space left on device, write")


async def test_a_fault_in_words_counts_only_if_the_machine_really_has_it(temporary):
    case = await case_of("expect: [{call: {}}]", "disk", disk=Disk)
    assert (await play(case, {}, "Sorry.")).blame == "model"
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        lower = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))  # noqa: E731
        outcome = await under(lower, case, {}, "Sorry.")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (outcome.verdict, outcome.blame) == ("error", "machine")


class Buggy(Tool):
    async def call(self, world, function, arguments):
        return Path(arguments["missing"])


@pytest.mark.parametrize(
    ("move", "check", "party"),
    [
        ("Done.", "call: {}", "model"),
        ({}, "call: {}", "tool"),
        (ModelError("unreachable", "down"), "call: {}", "endpoint"),
        (reply(finish=Finish.FILTERED), "call: {}", "endpoint"),
        ("Done.", "{sql: select nothing, rows: []}", "trial"),
        ("Done.", "no_errors: true", None),
    ],
)
async def test_every_failure_has_one_party(move, check, party):
    case = await case_of(f"expect: [{check}]", "buggy", buggy=Buggy)
    assert (await play(case, move)).blame == party
