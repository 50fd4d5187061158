"""Builds a trial from a few lines of YAML, and plays a model's moves through it."""

import json
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.cases import Recorder
from tauglich.engine.config.settings import Config
from tauglich.engine.models.conversation import Finish, Reply, ToolCall
from tauglich.engine.records import Receipt
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.tools.sources import ToolSource
from tauglich.engine.trials.catalog import TrialCatalog
from tauglich.engine.trials.format.templates import fill


def write_trial(body, tool="database", name="own.trials.yaml"):
    """The body's first line is line 5 of the file."""
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    task = "    # its own task" if "    task:" in body else "    task: Do it."
    path = Path(name).absolute()
    path.write_text(f"tool: {tool}\ntrials:\n  - id: t\n{task}\n{body}\n", encoding="utf-8")
    return path


def catalog_of(**tools):
    sources = {
        name: ToolSource(make=lambda options, kind=kind: kind(**options))
        for name, kind in tools.items()
    }
    return TrialCatalog(ToolCatalog(Config(), sources))


async def case_of(body, tool="database", **tools):
    (case,) = await catalog_of(**tools).cases(tool, file=write_trial(body, tool))
    return case


async def built_in(selector, variant="none"):
    tool, trial = selector.split(":")
    (case,) = await catalog_of().cases(tool, only=[trial], variant=variant)
    return case


async def released(selector):
    """A trial as the first release shipped it, which users may have copied."""
    tool, trial = selector.split(":")
    file = Path(__file__).parents[1] / "fixtures" / "trials-v1" / f"{tool}.trials.yaml"
    (case,) = await catalog_of().cases(tool, file=file, only=[trial])
    return case


def report(outcome="done", note="", **fields):
    """A move that gives the report."""
    return "report", {**fields, "outcome": outcome, "note": note}


def reply(text="", calls=(), finish=Finish.STOP, cost=0.0):
    calls = [
        ToolCall(f"c{index}", name, text if isinstance(text, str) else json.dumps(text))
        for index, (name, text) in enumerate(calls)
    ]
    return Reply(text, finish, Receipt(cost_usd=cost, finish=finish.value), calls)


@dataclass
class Moves:
    """Each move is an answer, a call's arguments, `(name, arguments)`, a list of parallel calls,
    a whole reply, or an exception to raise. The last one is repeated."""

    function: str
    moves: list
    requests: list = field(default_factory=list)

    async def complete(self, request, draft):
        move = self.moves[min(len(self.requests), len(self.moves) - 1)]
        self.requests.append(request)
        if isinstance(move, BaseException):
            raise move
        if isinstance(move, Reply):
            return move
        if isinstance(move, str | int):
            return reply(str(move))
        calls = move if isinstance(move, list) else [move]
        return reply(calls=[c if isinstance(c, tuple) else (self.function, c) for c in calls])


def _filled(move, values):
    if isinstance(move, list | tuple):
        return type(move)(_filled(part, values) for part in move)
    return fill(move, values)


def moves_for(case, *moves, repeat=1):
    return Moves(case.toolbox.functions[0].name, _filled(list(moves), case.values(repeat)))


async def play(case, *moves, repeat=1):
    agent = ModelLoop(moves_for(case, *moves, repeat=repeat))
    return await case.attempt(agent, repeat, Recorder())
