"""A trial and a conversation against a server that we did not write, in its three protocols."""

import socket
import subprocess

import httpx
import pytest

from tauglich.engine.models.local.names import SMOLLM2
from tests.support.cli import sql, wait_for
from tests.support.needs import need_program
from tests.support.projects import run_json, write
from tests.support.real_model import real_gguf

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(900), pytest.mark.xdist_group("llama")]

TRIAL = """\
tool: database
trials:
  - id: read-the-schema
    task: Call the tool database with the action schema, and tell me the name of the table.
    setup:
      sql: create table harbours (name text)
    expect:
      - call: {action: schema}
    limits: {max_steps: 2, max_tokens: 120}
"""
# Without a tool, since so small a model cannot be relied on to stop calling.
CONVERSATION = """\
suite: talk
system_prompt: Answer in one short sentence.
trials:
  - id: remember
    task: My name is Ines. Say hello.
    turns: [What is my name]
    no_call_needed: true
    expect: [{answer: {contains: Ines}}]
    limits: {max_tokens: 60}
"""


def is_ready(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).status_code == 200
    except httpx.TransportError:
        return False


@pytest.fixture(scope="module")
def llama_server(tmp_path_factory):
    program = need_program("llama-server", "install conda-forge's llama.cpp to run this test")
    model = real_gguf("smollm2-360m")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --offline --no-webui -c 2048 -np 1 -t 1".split()
    options += ["--device", "none"]  # With a BLAS backend, it starts threads of its own.
    # Whether the model stops after one call depends on how the processor rounds. With a template
    # that shows only one, the server allows only one, in every protocol.
    folder = tmp_path_factory.mktemp("llama")
    one_call = SMOLLM2.template.replace("in message.tool_calls", "in message.tool_calls[:1]")
    (folder / "template.jinja").write_text(one_call)
    options += ["--chat-template-file", folder / "template.jinja"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([program, "-m", model, *options], stdout=log, stderr=log) as process,
    ):
        try:
            url = f"http://127.0.0.1:{port}"
            wait_for(lambda: process.poll() is not None or is_ready(url))
            assert process.poll() is None, f"llama-server ended; see {log.name}"
            yield f"{url}/v1"
        finally:
            process.terminate()


@pytest.mark.parametrize("protocol", ["chat", "responses", "anthropic"])
def test_a_trial_is_measured_through(protocol, llama_server):
    write(
        "tauglich.yaml",
        f"endpoints:\n  real: {{base_url: '{llama_server}', protocol: {protocol}, local: true}}\n"
        "models:\n  small:\n    id: real/smollm2\n    temperature: 0\n",
    )
    files = write("t.yaml", TRIAL), write("talk.yaml", CONVERSATION)
    attempts = {
        each["case_id"]: each for each in run_json("run", "-m", "small", *files)["attempts"]
    }
    attempt = attempts["read-the-schema"]
    calls = sql("select step, tool, arguments, result, ok from tool_calls order by step")
    assert attempt["verdict"] in ("pass", "fail"), attempt["reason"]
    assert attempt["steps"] == 2 and attempt["input_tokens"] > 200 and attempt["cost_usd"] == 0
    assert (calls[0]["tool"], calls[0]["ok"]) == ("database", True)
    assert "harbours" in calls[0]["result"]
    talk = run_json("show", attempts["remember"]["attempt_id"])
    assert [each["kind"] for each in talk["transcript"]] == [
        "system",
        "task",
        "reply",
        "user",
        "reply",
    ]
    first, second = (each["receipt"] for each in talk["transcript"] if each["kind"] == "reply")
    assert second["input_tokens"] > first["input_tokens"] + first["output_tokens"]
    assert talk["verdict"] in ("pass", "fail") and talk["answer"]
