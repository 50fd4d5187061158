"""A server's instructions, questions and schemas, as a trial and the doctor meet them."""

import json
import shutil
from pathlib import Path

import pytest

from tauglich.engine import InputError
from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Recorder
from tauglich.engine.config.load import load_config
from tauglich.engine.doctor.setup_checks import examine_files
from tauglich.engine.limits import MAX_TOOL_RESULT_CHARS
from tauglich.engine.project.selection import Library
from tauglich.engine.trials.environment import Environment
from tests.support.cli import tauglich
from tests.support.projects import run_json, verdicts, write
from tests.support.server import Say, Server, in_turn

SERVER = Path(__file__).parents[3] / "support" / "mcp_server.py"
FORM = {
    "type": "object",
    "properties": {"sure": {"type": "boolean"}, "keep": {"type": "integer", "default": 3}},
    "required": ["sure"],
}
QUESTION = {
    "method": "elicitation/create",
    "params": {"message": "Purge all tickets?", "requestedSchema": FORM},
}


def project(call=None, *, about=None, function=None, mcp=None, **trial):
    shutil.copy(SERVER, "server.py")
    write("about.json", json.dumps(about or {}))  # Not under `env`, which is in the fingerprint.
    script = 'ABOUT=$(cat about.json) exec python3 server.py "$0"'
    server = {"command": ["sh", "-c", script, "{world}"], **(mcp or {})}
    server["env"] = {"FUNCTION": json.dumps(function or {})}
    write("tauglich.yaml", json.dumps({"tools": {"bare": {"mcp": server}}}))
    examples = [{"verdict": "pass", "calls": [call], "answer": "Done."}] if call else []
    trial = {"id": "work", "task": "Work.", "expect": [{"answer": {"contains": "Done"}}]} | trial
    trials = [trial | {"examples": examples}]
    write("bare.trials.yaml", json.dumps({"tool": "bare", "trials": trials}))


async def the_case():
    [case] = await Library(load_config()).trials.cases("bare")
    return case


async def played():
    case, recorder = await the_case(), Recorder()
    outcome = await case.attempt(Script(case.trial.spec.examples[0]), 1, recorder)
    return outcome, next(entry.text for entry in recorder.entries if entry.kind == "call")


async def diagnosis():
    [found] = [each async for each in examine_files(Library(load_config())) if each.name == "bare"]
    return found


async def test_instructions_follow_the_system_prompt_and_count_only_where_they_are_sent():
    async def case_with(text, **mcp):
        project(about={"instructions": text}, mcp=mcp)
        return await the_case()

    silent, told = await case_with(" "), await case_with("Look first.")
    others = [await case_with("Ask first."), await case_with("Look first.", instructions=False)]
    fingerprints = [case.info.tool_fingerprint for case in (silent, told, *others)]
    assert len(set(fingerprints)) == 3
    assert fingerprints[0] == fingerprints[3]
    environment = Environment(told.trial.spec, told.toolbox, 1, "Be brief.")
    assert environment.toolbox.instructions == "Instructions for the tool bare:\nLook first."
    assert environment.system_prompt == f"Be brief.\n\n{environment.toolbox.instructions}"
    assert Environment(told.trial.spec, others[1].toolbox, 1, None).system_prompt is None
    assert told.estimate() > silent.estimate()


async def test_instructions_have_a_limit():
    project()
    source = Path("server.py").read_text()
    long = f'"instructions": "a" * {MAX_TOOL_RESULT_CHARS + 1}'
    write("server.py", source.replace("**ABOUT", long))
    with pytest.raises(InputError, match="`instructions: false`"):
        await the_case()


async def test_a_model_gets_instructions_and_a_fit_schema_and_the_doctor_learns_from_its_run():
    project(about={"instructions": "Look first."}, mcp={"functions": ["ask"]})
    assert (await diagnosis()).state == "ok"
    with Server(in_turn(Say(calls=[("ask", QUESTION)]), "Done.")) as server:
        assert verdicts(run_json("run", "-m", "openai/any", "bare", env=server.env)) == ["error"]
    [seen] = server.requests
    assert seen.system.endswith("Look first.")
    [offered] = seen.body["tools"]
    assert offered.get("function", offered)["parameters"] == {"type": "object", "properties": {}}
    assert 'asked the user "Purge all tickets?"' in (await diagnosis()).message
    project(about={"instructions": "Look first."}, setup={"elicitation": [{"action": "decline"}]})
    assert (await diagnosis()).state == "ok"


def test_an_attempt_that_had_instructions_can_be_regraded():
    project({"tool": "echo"}, about={"instructions": "Look first."})
    with Server("Finished.") as server:
        assert verdicts(run_json("run", "-m", "openai/any", "bare", env=server.env)) == ["fail"]
    write("bare.trials.yaml", Path("bare.trials.yaml").read_text().replace("Done", "Finished"))
    hint = tauglich("rerun", "--failed", "--dry-run", env=server.env)
    assert "regrade" in hint.stdout + hint.stderr
    done = tauglich("regrade")
    assert (done.returncode, "pass" in done.stdout) == (0, True), done.stdout + done.stderr


async def test_a_trial_answers_a_question_with_its_values_and_the_forms_defaults():
    other = {"question": {"contains": "delete"}, "action": "cancel"}
    setup = {
        "values": {"what": {"one_of": ["tickets"]}},
        "elicitation": [other, {"question": {"contains": "{{what}}"}, "content": {"sure": "yes"}}],
    }
    project({"tool": "ask", **QUESTION}, setup=setup)
    outcome, result = await played()
    assert outcome.verdict == "pass"
    assert json.loads(result) == {"action": "accept", "content": {"sure": True, "keep": 3}}


@pytest.mark.parametrize(
    ("call", "script", "blame", "words"),
    [
        (QUESTION, [], "trial", "with the fields sure, keep. Script the answer"),
        (QUESTION, [{"content": {"sure": "very"}}], "trial", "sure must be of type boolean"),
        ({"method": "roots/list", "params": {}}, [], "tauglich", "needs the client's roots"),
    ],
)
async def test_what_a_server_asks_in_vain_is_an_error_that_the_doctor_foresees(
    call, script, blame, words
):
    project({"tool": "ask", **call}, setup={"elicitation": script}, mcp={"on_crash": "tell_model"})
    (outcome, _), found = await played(), await diagnosis()
    assert (outcome.verdict, outcome.blame, found.state) == ("error", blame, "warning")
    assert words in outcome.reason
    assert words in found.message


async def test_a_forbidden_call_fails_although_its_question_had_no_answer():
    project({"tool": "ask", **QUESTION}, expect=[{"no_call": {"tool": "ask"}}])
    assert (await played())[0].verdict == "fail"


async def test_the_doctor_names_tasks_and_schemas_that_providers_refuse():
    schema = {"type": "object", "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}
    function = {"inputSchema": schema, "execution": {"taskSupport": "required"}}
    newer = {"protocolVersion": "2025-11-25"}
    project({"tool": "echo"}, about=newer, function=function, mcp={"functions": ["echo"]})
    assert (await played())[0].cause == "unsupported_feature"
    message = (await diagnosis()).message
    assert "echo needs calls that run as tasks" in message
    assert "echo has `anyOf` at the top level" in message


async def test_the_doctor_asks_no_judge_and_does_not_miss_one():
    project({"tool": "echo"}, expect=[{"judge": "It is polite."}])
    assert (await diagnosis()).state == "ok"
