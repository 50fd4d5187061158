"""A project on the notes server, and a model that uses it well only if it is told how."""

import json
import re
import sys
from pathlib import Path

from tests.support.projects import write
from tests.support.server import Say

HINT = "Put the code into text."
CONFIG = f"""\
# Our servers.
tools:
  notes:  # From elsewhere.
    mcp: {{command: [{sys.executable}, -S, {Path(__file__).with_name("notes_server.py")}]}}
"""
TRIALS = """\
tool: notes
trials:
  - id: keep-code
    task: Keep the code {{code}} in a note.
    setup:
      values: {code: {code: 8}}
    expect:
      - {call: {text: "{{code}}"}, tool: add}
  - id: look
    task: Look at the notes.
    expect:
      - {call: {}, tool: show}
"""


def write_project(more=""):
    write("notes.trials.yaml", TRIALS)
    write("tauglich.yaml", CONFIG + more)


def reader(seen):
    """It takes a token for each character of the tools."""
    told = json.dumps(seen.body["tools"]) + (seen.system or "")
    usage = (len(told), 10)
    if seen.step:
        return Say("Done.", usage=usage)
    if code := re.search(r"the code (\S+)", seen.prompt):
        arguments = {"name": code[1], "text": code[1] if HINT in told else "a code"}
        return Say(calls=[("add", arguments)], usage=usage)
    return Say(calls=[("show", {})], usage=usage)
