"""Users' code runs in processes of its own, and finds the API there as it would in ours."""

import asyncio
import gc
import os
import socket
import sys
import textwrap
from pathlib import Path

import pytest

from tauglich.engine import InputError
from tauglich.engine.config.load import load_config
from tauglich.engine.project.inventory import inventory
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.trials.catalog import TrialCatalog
from tauglich.engine.trials.grading import grader
from tests.support.processes import needs_proc, processes
from tests.support.projects import write
from tests.support.trials import play, write_trial

HEAD = """\
import asyncio, contextlib, enum, os, queue, socket, threading, time
from pathlib import Path
from tauglich.engine import Function, Tool, ToolError, World
"""
CALLED = "expect: [call: {}]"
PLAIN = """
class Mine(Tool):
    def call(self, world, function, arguments):
        return os.getpid()
"""


def catalog(source, entry=""):
    write("mine.py", HEAD + textwrap.dedent(source))
    write("tauglich.yaml", f"tools: {{mine: {{python: 'mine:Mine', {entry}}}}}")
    return TrialCatalog(ToolCatalog(load_config()))


async def case_of(source, trial=CALLED, entry="", tool="mine", **choices):
    (case,) = await catalog(source, entry).cases(tool, file=write_trial(trial, tool), **choices)
    return case


def results(outcome):
    return [call.result for call in outcome.calls]


async def test_a_tool_its_session_a_built_in_and_a_check_share_one_world():
    source = """
    class Thing:
        pass

    class Mine(Tool):
        @contextlib.asynccontextmanager
        async def session(self, world):
            world.state[self] = task = asyncio.current_task()
            world.database.run("create table t (a)")
            yield
            Path("left").write_text(str(task is asyncio.current_task()))

        def call(self, world, function, arguments):
            tasks = world.state.setdefault("tasks", world.tasks)
            world.data["n"] += 1
            world.data["thing"] = world.state.setdefault("thing", Thing())
            world.pages["https://a.example"] = "page"
            world.database.run(f"insert into t values ({world.data['n']})")
            world.path("f.txt", "shared").write_text("file")
            try:
                world.database.run("select b from t")
            except ValueError as error:
                return [len(tasks), asyncio.run(asyncio.sleep(0, str(error)[:6]))]

    async def holds(episode):
        world = episode.world
        assert isinstance(world, World) and world.data["thing"] is world.state["thing"]
        assert [call.changed for call in episode.calls] == [True] * 3
        assert {"table", "data", "page", "file", "task"} <= {d.kind for d in episode.changes}
        return world.database.tables()["t"].rows.total() == 2, episode.answer
    """
    trial = """
    with: [taskboard]
    setup: {data: {n: 1}}
    expect:
      - {sql: select a from t, rows: [[2], [3]]}
      - file: {path: f.txt, workspace: shared, contains: file}
      - python: mine:holds
    """
    add = "taskboard", {"action": "task_create", "title": "New"}
    outcome = await play(await case_of(source, trial), {}, add, {}, "Done.")
    assert outcome.verdict == "pass", outcome
    assert results(outcome)[::2] == ['[0, "no suc"]', '[1, "no suc"]']
    assert Path("left").read_text() == "True"


async def test_each_failure_keeps_its_party_and_its_line():
    source = """
    class Refusal(ToolError):
        pass

    def Mine(how: str) -> str:
        if how == "refuse":
            raise Refusal("no")
        if how == "full":
            raise RuntimeError("not saved") from OSError(28, "")
        return {}[how]
    """
    case = await case_of(source)
    assert results(await play(case, {"how": "refuse"}, "Sorry.")) == ["Error: no"]
    assert (await play(case, {"how": "full"})).blame == "machine"
    broke = await play(case, {"how": "x"})
    assert broke.blame == "tool" and "KeyError: 'x' (mine.py:13)" in broke.reason


async def test_a_classes_own_settings_and_variants_arrive():
    source = """
    class Mode(enum.IntEnum):
        LOUD = 1

    class Mine(Tool):
        variants = {"loud": {"mode": Mode.LOUD}}
        shared_state = True
        count = 0

        def call(self, world, function, arguments):
            self.count += 1
            return f"{self.options['mode'].name} {self.count}"
    """
    case = await case_of(source, variant="loud")
    outcomes = await asyncio.gather(*(play(case, {}, "Done.") for _ in range(3)))
    assert sorted(results(each)[0] for each in outcomes) == ["LOUD 1", "LOUD 2", "LOUD 3"]


async def test_a_module_is_imported_once_and_a_process_serves_again_unless_it_is_littered():
    source = """
    with open("imports", "a") as file:
        file.write("x")

    def Mine(litter: bool = False) -> int:
        if litter:
            threading.Thread(target=time.sleep, args=[300]).start()
        return os.getpid()
    """
    case = await case_of(source)
    first, second, third = [
        results(await play(case, {"litter": litter}, "Done.")) for litter in (False, True, False)
    ]
    assert [str(os.getpid())] != first == second != third
    together = await asyncio.gather(*(play(case, {}, "Done.") for _ in range(4)))
    assert len({results(outcome)[0] for outcome in together}) == 4
    assert Path("imports").read_text() == "x"


@pytest.mark.parametrize("held", ["", "port = socket.create_server(('127.0.0.1', %d))"])
async def test_a_thread_or_a_port_from_the_import_serves_attempts_at_once(held):
    with socket.create_server(("127.0.0.1", 0)) as free:
        held = held and held % free.getsockname()[1]
    source = f"""
    {held}
    asked = queue.Queue()

    def serve():
        while True:
            asked.get().put("served")

    threading.Thread(target=serve, daemon=True).start()

    class Mine(Tool):
        def call(self, world, function, arguments):
            asked.put(answer := queue.Queue())
            return answer.get()
    """
    case = await case_of(source)
    outcomes = await asyncio.gather(*(play(case, {}, "Done.") for _ in range(3)))
    assert list(map(results, outcomes)) == [["served"]] * 3


async def test_a_session_cleans_up_after_a_call_that_hung():
    source = """
    class Mine(Tool):
        @contextlib.asynccontextmanager
        async def session(self, world):
            try:
                yield
            finally:
                Path("left").touch()

        def call(self, world, function, arguments):
            Path("called").touch()
            time.sleep(300)
    """
    attempt = asyncio.create_task(play(await case_of(source), {}))
    while not Path("called").exists() and not attempt.done():
        await asyncio.sleep(0.01)
    attempt.cancel()
    await asyncio.wait([attempt])
    assert Path("left").exists()


@pytest.mark.parametrize(
    ("fault", "reason"), [("os.abort()", "Aborted"), ("time.sleep(300)", "took longer")]
)
async def test_a_check_that_crashes_or_blocks_costs_one_attempt(fault, reason, monkeypatch):
    source = f"""
    import resource
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    async def holds(episode):
        return episode.answer == "good" or {fault}
    """
    trial = "no_call_needed: true\nexpect: [python: 'mine:holds']"
    case = await case_of(source, trial, tool="database")
    with monkeypatch.context() as patch:
        patch.setattr(grader, "OWN_CHECK_SECONDS", 0.3 if "sleep" in fault else 60)
        outcome = await play(case, "bad")
    assert (outcome.verdict, outcome.cause) == ("error", "check_broke") and reason in outcome.reason
    assert (await play(case, "good")).verdict == "pass"


async def test_a_check_elsewhere_finds_the_neighbours_of_a_tool_that_cannot_be_forked():
    write("helper.py", "RIGHT = True")
    write("sub/checks.py", "import helper\ndef holds(episode):\n    return helper.RIGHT")
    trials = catalog("held = open('helper.py')" + PLAIN)
    file = write_trial("expect: [python: 'checks:holds']", "mine", "sub/own.trials.yaml")
    (case,) = await trials.cases("mine", file=file)
    assert (await play(case, {}, "Done.")).verdict == "pass"


@needs_proc
@pytest.mark.parametrize("closes", [True, False])
async def test_the_processes_end_when_the_catalog_is_closed_or_forgotten(closes):
    trials = catalog("import subprocess\nsubprocess.Popen(['sleep', '300'])" + PLAIN)
    (case,) = await trials.cases("mine", file=write_trial(CALLED, "mine"))
    assert (await play(case, {}, "Done.")).verdict == "pass" and processes()
    if closes:
        trials.tools.host.close()
    else:
        del trials, case
        await asyncio.sleep(0)
        gc.collect()
    assert processes() == []


@needs_proc
async def test_a_list_runs_no_code_of_the_users_in_this_process_and_survives_its_crash(capfd):
    write("bad.py", "import os\nos._exit(3)")
    write("mine.py", f"{HEAD}print('hello'){PLAIN}    variants = {{'v': {{}}}}")
    write("tauglich.yaml", "tools: {bad: {python: 'bad:x'}, mine: {python: 'mine:Mine'}}")
    suites = {suite.name: suite for suite in inventory(load_config()).suites}
    assert "bad cannot be loaded: its process ended with exit code 3" in suites["bad"].problem
    assert suites["mine"].variants == ["none", "v"]
    files = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    assert str(Path("mine.py").absolute()) not in files
    assert (processes(), *capfd.readouterr()) == ([], "", "")


async def test_a_tool_that_blocks_while_it_lists_its_functions_is_refused():
    source = PLAIN + "    async def functions(self):\n        time.sleep(300)"
    with pytest.raises(InputError, match="mine does not start: it took longer"):
        await case_of(source, entry="timeout: 0.3")
