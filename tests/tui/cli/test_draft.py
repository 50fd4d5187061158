import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tauglich.tui.cli import cli
from tests.support.projects import write
from tests.support.server import Fail, Server, in_turn


def board(**arguments):
    return {"tool": "taskboard", "arguments": arguments}


GOOD = {
    "setup": [board(action="task_create", title=title) for title in ("Order toner", "Order tape")],
    "task": "Close the task about toner.",
    "calls": [board(action="task_find", query="toner"), board(action="task_close", id=1)],
    "answer": "It is closed.",
    "mistake": [board(action="task_close", id=2)],
}
TOOTHLESS = json.dumps(GOOD | {"mistake": GOOD["calls"]})


def draft(server, *more, tool="taskboard"):
    done = CliRunner(env=server.env).invoke(cli, ["draft", tool, "--concurrency", "1", *more])
    assert isinstance(done.exception, SystemExit | None), done.exception
    return done


def test_a_draft_is_written_repaired_once_or_dropped():
    good = f"Here it is:\n```json\n{json.dumps(GOOD)}\n```"
    with Server(in_turn(good, TOOTHLESS, good, "I cannot.", TOOTHLESS)) as server:
        done = draft(server, "-m", "openai/any")
    assert (done.exit_code, len(server.requests)) == (0, 5), done.output
    assert "2 of 3 written, 1 of them after a repair; 1 dropped" in done.stderr
    assert "`mistake` do the task as well" in server.requests[2].messages[-1]["content"]
    assert len({seen.prompt for seen in server.requests}) == 3
    assert max(len(seen.prompt) for seen in server.requests) < 1000
    text = Path("taskboard.drafts.yaml").read_text()
    assert text.count("# Model-written, by openai/any.") == 2
    checked = CliRunner().invoke(cli, ["check", "--strict", "taskboard.drafts.yaml"])
    assert checked.exit_code == 0, checked.output


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        (["--dry-run"], 0, "tokens in"),
        (["--budget", "0.0001"], 3, "3 without a reply (the budget"),
    ],
)
def test_nothing_is_sent_on_a_dry_run_or_beyond_the_budget(options, code, said):
    write("tauglich.yaml", "models: {dear: {id: openai/any, price: {input: 10, output: 40}}}")
    with Server() as server:
        done = draft(server, "-m", "dear", *options)
    assert (done.exit_code, said in done.stderr, server.requests) == (code, True, []), done.output


def test_an_outage_is_no_dropped_draft():
    with Server(Fail(500)) as server:
        done = draft(server, "-m", "openai/any", "--count", "1", "--retries", "0")
    assert (done.exit_code, "0 dropped; 1 without a reply" in done.stderr) == (3, True)
    assert list(Path.cwd().iterdir()) == []


def test_a_server_without_a_world_gets_no_unread_calls():
    notes = Path(__file__).parents[2] / "support/notes_server.py"
    write("tauglich.yaml", f"tools: {{notes: {{mcp: {{command: python, args: [{notes}]}}}}}}")
    with Server() as server:
        done = draft(server, "-m", "openai/any", tool="notes")
    assert (done.exit_code, "has no {world}" in done.stderr, server.requests) == (2, True, [])
    listed = CliRunner().invoke(cli, ["list", "notes", "--schema", "--json"])
    add, show = json.loads(listed.stdout)
    assert (list(add["inputSchema"]["properties"]), show["annotations"]) == (
        ["name", "text"],
        {"readOnlyHint": True},
    )
