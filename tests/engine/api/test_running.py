import asyncio
import json
import signal
import threading
from pathlib import Path

import pytest

from tauglich.engine import InputError, run, run_async
from tauglich.engine.store.history import History
from tests.support.projects import ECHO, word, write
from tests.support.server import Say, Server


@pytest.fixture
def server(monkeypatch):
    with Server(word) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        write("t.yaml", ECHO)
        yield server


async def test_a_run_inside_a_running_loop_is_stored_and_takes_the_options(server, home):
    server.handler = lambda seen: word(seen) if seen.model == "good" else "No."
    results = run(Path("t.yaml"), models=("openai/good", "openai/bad"), repeats=2, fresh=True)
    assert (results.exit_code, len(results.attempts)) == (1, 4)
    assert {cell.model: cell.passed for cell in results.matrix} == {
        "openai/good": 1,
        "openai/bad": 0,
    }
    with History(home) as history:
        assert [(row.run_id, row.fresh) for row in history.runs()] == [(results.run_id, True)]
    again = await run_async(["t.yaml"], models="openai/good")
    assert (again.exit_code, again.matrix[0].attempts) == (0, 3)


def test_a_run_takes_an_agent_tags_and_conditions(server):
    trial = {"task": "Look.", "expect": [{"call": "database"}]}
    trials = [trial | {"id": "chosen", "tags": ["mine"]}, trial | {"id": "other"}]
    write("own.trials.yaml", json.dumps({"tool": "database", "trials": trials}))
    write("tauglich.yaml", "agents: {a: {model: openai/m, tools: [filerw], system_prompt: Hush.}}")
    look = Say(calls=[("database", {"action": "schema"})])
    server.handler = lambda seen: "Done." if seen.step else look
    results = run("own.trials.yaml", agent="a", tags="mine", under=["crowded"])
    assert [(each.model, each.variant, each.case_id) for each in results.attempts] == [
        ("openai/m", "agent:a", "chosen"),
        ("openai/m", "agent:a", "chosen@crowded"),
    ]
    assert all({"database", "filerw"} <= set(seen.tools) for seen in server.requests)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "a/b"}, "Did you mean 'models'"),
        ({"repeats": 0}, "repeats"),
        ({"budget": float("nan")}, "budget"),
        ({"budget": float("inf")}, "budget"),
        ({"models": [3]}, "models"),
    ],
)
def test_a_wrong_argument_is_named(options, words):
    with pytest.raises(InputError, match=words):
        run(["database"], **options)


async def test_a_refused_order_spends_nothing(server):
    with pytest.raises(InputError, match="A budget needs a price"):
        await run_async("t.yaml", models="openai/unpriced", budget=1)
    assert not server.requests


@pytest.mark.parametrize("how", ["interrupt", "cancel"])
def test_an_interrupt_or_a_cancellation_stops_the_run_and_keeps_its_results(server, home, how):
    never, options = threading.Event(), {"models": "openai/x", "repeats": 8}
    server.handler = lambda seen: Say(word(seen), hold=never if seen.number > 1 else None)

    def interrupt():
        server.wait_for(3)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    async def cancel():
        task = asyncio.create_task(run_async("t.yaml", **options))
        await asyncio.to_thread(server.wait_for, 3)
        task.cancel()
        await task

    if how == "cancel":
        with pytest.raises(asyncio.CancelledError):
            asyncio.run(cancel())
    else:
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt).start()
        with pytest.raises(KeyboardInterrupt):
            run("t.yaml", **options)
        signal.signal(signal.SIGINT, before)
    with History(home) as history:
        assert [(row.state, row.passed) for row in history.runs()] == [("stopped", 1)]
