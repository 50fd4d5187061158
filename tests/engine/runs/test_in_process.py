"""A run needs no worker, no journal and no change of the working folder."""

import asyncio
import threading
from pathlib import Path

import pytest

from tauglich.engine.agents.spec import resolve_agent
from tauglich.engine.cases import TokenEstimate
from tauglich.engine.config.load import load_config
from tauglich.engine.models.conversation import Request, UserMessage
from tauglich.engine.records import Attempt, RunEnded
from tauglich.engine.runs.jobs import Forecast, Job, Result
from tauglich.engine.runs.orders import Limits, NewRun
from tauglich.engine.runs.plan import Plan
from tauglich.engine.runs.planning import Planner
from tauglich.engine.runs.scheduler import run
from tauglich.engine.secrets import Secrets
from tests.support.half_able import Memory
from tests.support.projects import ECHO, word, write
from tests.support.server import Server


def use(server, monkeypatch):
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)


def test_a_run_inside_a_running_loop_reads_its_project_from_another_folder(
    home, tmp_path, monkeypatch
):
    write(tmp_path / "tauglich.yaml", "models: {mine: {id: openai/x}}")
    write(tmp_path / "trials/t.yaml", f"{ECHO}      - python: beside_the_config:holds\n")
    write(tmp_path / "beside_the_config.py", "def holds(episode):\n    return True\n")
    here, sink = Path.cwd(), Memory()

    async def main():
        order = NewRun(models=["mine"], selectors=["trials/t.yaml"], repeats=3)
        return await run(await Planner(order, home, tmp_path, Secrets()).plan(), sink)

    with Server(word) as server:
        use(server, monkeypatch)
        ended = asyncio.run(main())
    assert [attempt.verdict for attempt in sink.of(Attempt)] == ["pass"] * 3
    assert (sink.records[0].folder, sink.records[-1]) == (str(tmp_path), ended)
    assert ended.state == "finished" and Path.cwd() == here and not home.exists()


def test_a_cancelled_run_keeps_its_results_and_leaves_no_task(home, monkeypatch):
    sink, released = Memory(), threading.Event()

    def answer(seen):
        if len(server.requests) > 1:
            released.wait(60)
        return word(seen)

    async def main():
        trials, limits = [write("t.yaml", ECHO)], Limits(concurrency=1)
        order = NewRun(models=["openai/x"], selectors=trials, repeats=5, limits=limits)
        task = asyncio.create_task(run(await Planner(order, home, Path(), Secrets()).plan(), sink))
        while len(server.requests) < 2 and not task.done():
            await asyncio.sleep(0.01)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        released.set()
        assert asyncio.all_tasks() == {asyncio.current_task()}

    with Server(answer) as server:
        use(server, monkeypatch)
        asyncio.run(main())
    assert (len(sink.of(Attempt)), [end.state for end in sink.of(RunEnded)]) == (1, ["stopped"])


def test_a_job_that_asks_two_models_pays_each_its_own_price(monkeypatch):
    write(
        "tauglich.yaml",
        "models:\n  cheap: {id: openai/a, price: {input: 1, output: 1}}\n"
        "  dear: {id: openai/b, price: {input: 100, output: 100}}\n",
    )
    costs = {}

    class AskBoth(Job):
        @property
        def forecast(self):
            return Forecast(agents[0], TokenEstimate(10, 10))

        async def perform(self, running):
            for agent in agents:
                model = running.connect(agent.model)
                await running.recorder.ask(model, Request([UserMessage("Hello.")]))
            costs.update(running.costs)
            return Result()

    with Server("Hello.") as server:
        use(server, monkeypatch)
        agents = [resolve_agent(name, load_config()) for name in ("cheap", "dear")]
        plan = Plan(limits=Limits(budget_usd=1), other_jobs=[AskBoth()])
        ended = asyncio.run(run(plan, Memory()))
    assert costs["dear"] == pytest.approx(100 * costs["cheap"]) and costs["cheap"] > 0
    assert ended.budget_used_usd == pytest.approx(sum(costs.values()))
