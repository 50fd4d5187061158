"""Wherever a key turns up, it reaches neither the home nor the screen."""

import pytest

from tauglich.engine.secrets import Secrets
from tests.support.cli import tauglich
from tests.support.projects import PACK, write
from tests.support.server import Fail, Say, Server
from tests.support.wire import KEY

TALKATIVE_TOOL = """\
import logging, os, subprocess

from tauglich.engine import Tool

logging.basicConfig()
KEY = os.environ["OPENAI_API_KEY"]


class Leaky(Tool):
    description = "Leaks."

    def call(self, world, function, arguments):
        print("printed", KEY)
        logging.warning("logged %s", KEY)
        subprocess.run(["printenv", "OPENAI_API_KEY"])
        raise RuntimeError(KEY)
"""
TRIALS = """\
tool: leaky
trials:
  - {id: leak, task: Use the tool., expect: [{answer: {contains: done}}]}
"""


def everything_under(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_what_a_tool_prints_is_logged_without_the_key(home):
    write("leaky.py", TALKATIVE_TOOL)
    write("t.yaml", TRIALS)
    write("tauglich.yaml", "tools:\n  leaky: {python: 'leaky:Leaky', trials: t.yaml}\n")
    with Server(lambda seen: Say(calls=[(seen.tools[0], {})])) as server:
        done = tauglich("run", "-m", "openai/x", "leaky", env=server.env | {"OPENAI_API_KEY": KEY})
    assert done.returncode == 3, done.stderr
    log = next(home.glob("runs/*/worker.log")).read_text()
    assert "printed [redacted]" in log and "logged [redacted]" in log
    assert KEY.encode() not in everything_under(home) + (done.stdout + done.stderr).encode()


def test_the_key_of_an_unused_endpoint_stays_out_of_the_journal(home):
    write("leaky.py", "import os\ndef leaky() -> str:\n  'Leaks.'\n  return os.environ['SPARE']")
    write("t.yaml", TRIALS)
    write(
        "tauglich.yaml",
        "endpoints:\n  spare: {base_url: 'http://localhost:1/v1', api_key_env: SPARE}\n"
        "tools:\n  leaky: {python: 'leaky:leaky', trials: t.yaml}\n",
    )
    with Server(lambda seen: Say(calls=[(seen.tools[0], {})])) as server:
        tauglich("run", "-m", "openai/x", "leaky", env=server.env | {"SPARE": "spare-0123456789"})
    stored = everything_under(home / "runs")
    assert b"[redacted]" in stored and b"spare-012345" not in stored


def test_a_key_that_a_server_echoes_is_kept_nowhere(home):
    def echo(seen):
        key = seen.headers["authorization"]
        if seen.model == "broken":
            return Fail(400, f"Bad header {key}")
        # Of so many keys, an excerpt ends inside one.
        return Say(f"{'.' * (seen.number % 4 * 7)} {key} " * 40, reasoning=key)

    with Server(echo) as server:
        env = server.env | {"OPENAI_API_KEY": KEY}
        models = ["-m", "openai/x", "-m", "openai/broken", "--judge", "openai/j"]
        screens = [
            tauglich("run", *models, write("p.yaml", PACK), "--repeats", 2, env=env),
            tauglich("calibrate", "buero", "--judge", "openai/j", env=env),
            tauglich("sql", "from judgements", "--format", "csv"),
        ]
    assert [done.returncode for done in screens] == [3, 3, 0]
    shown = "".join(done.stdout + done.stderr for done in screens).encode()
    assert b"[redacted]" in shown
    assert KEY[:12].encode() not in everything_under(home) + shown


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        (f"a {KEY[:-1]}… b", "a [redacted]… b"),
        (f"a {KEY[:12]}", "a [redacted]"),
        (f"{KEY[:12]}-other…", f"{KEY[:12]}-other…"),
    ],
)
def test_a_key_that_was_cut_short_is_masked_too(text, stored):
    assert Secrets([KEY]).encode(text) == f'"{stored}"'.encode()
