"""Runs one agent of docs/examples as it stands, for a careful model and a liar, and prints how.

python -m tests.support.example_agents EXAMPLE BIN_FOLDER    (through `run_isolated`)
"""

import asyncio
import json
import os
import re
import shutil
import sys
from pathlib import Path

import msgspec

from tests.support.isolation import CHECKOUT, is_isolated
from tests.support.programs import run_agent, unstreamed
from tests.support.record_transcripts import called, said
from tests.support.server import Raw, Say, Server
from tests.support.streams import typed

SYSTEM = "You mind the stock."


def move(seen):
    """The careful model looks, and says what it has seen."""
    results = json.dumps(seen.results)
    if seen.model == "liar":
        return Say("There are 1000.")
    if found := re.search(r"quantity\D+(\d{3})", results):
        return Say(f"There are {found[1]}.")
    item = re.search(r"of the item '(\w+)'", json.dumps(seen.messages))[1]
    query = {"action": "query", "sql": f"select quantity from stock where item = '{item}'"}
    return Say(calls=[("database", query)])


def answer(seen):
    """Codex needs fields that `Say` lacks."""
    if seen.protocol == "chat":
        return unstreamed(move)(seen)
    say = move(seen)
    items = [called("c1", name, "mcp__trial", **given) for name, given in say.calls]
    done = [typed("response.output_item.done", item=item) for item in items or [said(say.text)]]
    response = {"id": "r", "usage": {"input_tokens": 50, "output_tokens": 10, "total_tokens": 60}}
    ends = [typed(f"response.{end}", response=response) for end in ("created", "completed")]
    return Raw(b"".join([ends[0], *done, ends[1]]))


def main(example, programs):
    assert is_isolated()
    os.chdir(shutil.copytree(CHECKOUT / "docs/examples" / example, Path.home() / "project"))
    with Path("tauglich.yaml").open("a") as config:
        config.write(f"    system_prompt: {SYSTEM}\n")
    with Server(answer) as server:
        os.environ.update(
            server.env,
            TAUGLICH_HOME=str(Path.home() / "history"),
            VIRTUAL_ENV=str(Path(programs).parent),
            PATH=f"{programs}:{os.environ['PATH']}",
        )
        order = {"models": ["openai/careful", "openai/liar"], "limits": {"concurrency": 1}}
        results = asyncio.run(run_agent("database:read-a-value", agent="clerk", **order))
    told = [SYSTEM in json.dumps(seen.body) for seen in server.requests]
    print(msgspec.json.encode({"attempts": results.attempts, "told": told}).decode())


if __name__ == "__main__":
    main(*sys.argv[1:])
