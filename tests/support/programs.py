"""Projects whose agent is a program, a model for them, and a run in this process."""

import contextlib
import json
import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from tauglich.engine.records import Attempt
from tauglich.engine.runs.orders import Limits, NewRun
from tauglich.engine.runs.planning import Planner
from tauglich.engine.runs.scheduler import run
from tauglich.engine.secrets import Secrets
from tests.support.projects import write
from tests.support.server import Raw, Say

RELAY = {"BASE": "{base_url}", "KEY": "{api_key}", "MODEL": "{model}"}
COMMAND = ["python", "-S", "agent.py", "{mcp_url}", "{task}"]
TRIAL = {
    "id": "count",
    "task": "How many are there?",
    "setup": {"sql": "create table t (n); insert into t values (417)"},
    "expect": [{"call": {"action": "query"}}, {"answer": {"contains": "417"}}],
}
QUERY = {"action": "query", "sql": "select n from t"}
LOOK = f"call('database', **dict({', '.join(f'{k}={v!r}' for k, v in QUERY.items())}))"


def write_project(trial=None, tool="database", play=None, env=RELAY, config=None, **agent):
    """The agent `own`, and the one trial in own.trials.yaml."""
    shutil.copy(Path(__file__).with_name("agent_program.py"), "agent.py")
    env = {**env, "PLAY": play} if play else env
    agent = {"command": COMMAND, "env": env, "model": "main", "tools": [tool], **agent}
    models = {"main": {"id": "openai/first", "price": {"input": 1, "output": 1}}}
    whole = {"models": models, "agents": {"own": agent}, **(config or {})}
    write("tauglich.yaml", json.dumps(whole, indent=1))
    write("own.trials.yaml", json.dumps({"tool": tool, "trials": [TRIAL | (trial or {})]}))


def careful(seen):
    if seen.tools == ["get_weather"]:
        return Say("It works.") if seen.step else Say(calls=[("get_weather", {"city": "Oslo"})])
    return Say("There are 417.") if seen.step else Say(calls=[("database", QUERY)])


def unstreamed(handler):
    """Gives a `Say` as one body of Chat Completions, where the request asks for no stream."""

    def answer(seen):
        say = handler(seen)
        if not isinstance(say, Say) or seen.body.get("stream"):
            return say
        message = {"role": "assistant", "content": say.text or None}
        for index, (name, arguments) in enumerate(say.calls):
            function = {"name": name, "arguments": json.dumps(arguments)}
            made = {"id": f"call_{seen.step}_{index}", "type": "function", "function": function}
            message.setdefault("tool_calls", []).append(made)
        finish = "tool_calls" if say.calls else say.finish
        usage = dict(zip(("prompt_tokens", "completion_tokens"), say.usage, strict=True))
        body = {"id": "r", "object": "chat.completion", "created": 1, "model": seen.model}
        body["choices"] = [{"index": 0, "message": message, "finish_reason": finish}]
        body["usage"] = usage | {"total_tokens": sum(say.usage)}
        return Raw(json.dumps(body).encode(), content_type="application/json", hold=say.hold)

    return answer


@dataclass
class Results:
    records: list = field(default_factory=list)
    transcripts: list = field(default_factory=list)
    trouble = None

    async def append(self, *records, transcript=None):
        self.records += records
        self.transcripts += [transcript.entries] if transcript else []

    @property
    def attempts(self):
        return [record for record in self.records if isinstance(record, Attempt)]


async def run_agent(*selectors, agent="own", limits=None, **order):
    order = {"models": [], "selectors": list(selectors) or ["own.trials.yaml"], **order}
    order = NewRun(agent=agent, limits=Limits(**(limits or {})), **order)
    home, results = Path(os.environ["TAUGLICH_HOME"]), Results()
    with contextlib.closing(Planner(order, home, Path(), Secrets())) as planner:
        await run(await planner.plan(), results)
    return results
