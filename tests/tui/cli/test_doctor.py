import sys

from tests.support.agents import able, edit, write_shop
from tests.support.cli import tauglich
from tests.support.projects import run_json, write
from tests.support.server import Fail, Server, closed_url


def states(result, kind):
    return {f["name"]: f["state"] for f in result["findings"] if f["kind"] == kind}


def test_a_sound_project_is_priced_first_and_its_judge_needs_no_tool():
    write_shop()
    with Server(able) as server:
        dry = tauglich("doctor", "--dry-run", env=server.env)
        assert "Would send 2 short requests for about $0.0004: main, grader" in dry.stderr
        assert (dry.returncode, server.requests) == (0, [])
        result = run_json("doctor", env=server.env)
    assert {seen.model: seen.tools for seen in server.requests} == {
        "first": ["get_weather"],
        "judge-one": [],
    }
    assert (result["exit_code"], states(result, "model")) == (0, {"main": "ok", "grader": "ok"})
    assert states(result, "tool").items() >= {"stock": "ok", "refund": "warning"}.items()
    assert result["cost_usd"] > 0


def test_each_failure_names_its_fix_and_no_key_is_shown():
    key = "sk-very-secret-0123456789"
    leak = "import os, sys; sys.exit('no licence for ' + os.environ['TOKEN'])"
    write(
        "tauglich.yaml",
        f"""\
tools:
  broken:
    mcp: {{command: ["{sys.executable}", -c, "{leak}"], env: {{TOKEN: "${{OPENAI_API_KEY}}"}}}}
""",
    )
    replies = {"chatty": f"Sunny, says {key}.", "locked": Fail(401, f"bad key {key}")}
    with Server(lambda seen: replies[seen.model]) as server:
        models = ["-m", "openai/chatty", "-m", "openai/locked", "-m", "anthropic/keyless"]
        done = tauglich("doctor", *models, env=server.env | {"OPENAI_API_KEY": key})
    assert done.returncode == 1
    assert key not in done.stdout + done.stderr
    assert "failed   tool broken" in done.stdout
    for fix in ("switch on tool calling", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        assert fix in done.stdout


def test_an_endpoint_that_is_down_is_not_a_failure():
    result = run_json("doctor", "-m", "openai/any", env={"OPENAI_BASE_URL": closed_url()})
    assert (result["exit_code"], states(result, "model")) == (3, {"openai/any": "unmeasured"})


def test_an_inconsistent_configuration_is_named_by_line():
    write_shop()
    edit("tauglich.yaml", "judge: grader\n", "")
    edit("tauglich.yaml", "model: main", "model: mian")
    done = tauglich("doctor", "--dry-run", env={"OPENAI_BASE_URL": closed_url()})
    assert done.returncode == 2
    assert "tauglich.yaml:10: Packs need a judge" in done.stdout
    assert "Did you mean 'main'?" in done.stdout


def test_a_budget_without_a_price_sends_nothing():
    with Server(able) as server:
        write("tauglich.yaml", f"endpoints:\n  lab: {{base_url: '{server.url}', local: false}}\n")
        done = tauglich("doctor", "-m", "lab/any", "--budget", 1)
    assert (done.returncode, server.requests) == (2, [])
    assert "none is known for lab/any" in done.stderr


def test_a_schema_that_providers_refuse_is_named():
    source = """\
from tauglich.engine import Function, Tool

class Either(Tool):
    def functions(self):
        either = [{"required": ["a"]}, {"required": ["b"]}]
        return [Function("find", "Find.", {"type": "object", "anyOf": either})]

    def call(self, world, function, arguments):
        return "found"
"""
    write("either.py", source)
    write("tauglich.yaml", "tools:\n  either: {python: 'either:Either'}\n")
    (found,) = [f for f in run_json("doctor")["findings"] if f["name"] == "either"]
    assert found["state"] == "warning"
    assert "find has `anyOf` at the top level" in found["message"]
