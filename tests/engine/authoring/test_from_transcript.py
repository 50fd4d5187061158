import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tauglich.engine.agents.scripts import Script
from tauglich.engine.authoring.tries import try_order
from tauglich.engine.cases import Recorder
from tauglich.engine.config.load import load_config
from tauglich.engine.project.selection import Library
from tauglich.engine.runs.orders import Limits
from tauglich.engine.trials.format.loading import load_trials
from tauglich.engine.trials.format.schema import Example
from tauglich.tui.cli import cli
from tests.support.projects import write

FIXTURES = Path(__file__).parents[2] / "fixtures/transcripts"


def call(name, result, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return [
        {
            "role": "assistant",
            "tool_calls": [{"id": "c", "type": "function", "function": function}],
        },
        {"role": "tool", "tool_call_id": "c", "content": result},
    ]


def said(role, text):
    return {"role": role, "content": text}


SHOP = [
    said("system", "You run a shop. Greet {{customer}}. DB_PASSWORD=tulip-and-rose"),
    said("user", "Order one A-17."),
    *call("order", "Ordered.", sku="A-17", api_key="tulip-and-lily"),
    *call("order", "Ordered.", sku="A-17", api_key="tulip-and-lily"),
    said("assistant", "It is ordered."),
    said("user", "How many are left?"),
    *call("stock", '{"left": 44, "via": "tulip-and-rose"}', sku="A-17"),
    said("assistant", "There are 317 left."),
]


def init(messages, *more):
    path = messages if isinstance(messages, Path) else write("shop.json", json.dumps(messages))
    done = CliRunner().invoke(cli, ["init", "--from", str(path), *more])
    assert done.exit_code == 0, (done.output, done.exception)
    return done


@pytest.fixture
def shop():
    return init(SHOP)


async def test_a_failure_becomes_a_canned_trial_that_passes_only_once_it_is_filled_in(shop):
    written = {path.name: path.read_text() for path in Path.cwd().iterdir()}
    assert written.keys() == {"shop.json", "shop.tools.json", "shop.trials.yaml", "tauglich.yaml"}
    del written["shop.json"]
    assert "tulip" not in str(written) + shop.output
    order, stock = {"tool": "order", "sku": "A-17"}, {"tool": "stock", "sku": "A-17"}

    async def verdict(orders, left):
        (case,) = await Library(load_config()).select(["shop"])
        turns = [{"calls": [order] * orders}, {"calls": [stock], "answer": f"{left} are left."}]
        example = Example(verdict="pass", turns=turns)
        return (await case.attempt(Script(example), 1, Recorder())).verdict

    assert await verdict(1, 44) == "fail"
    mark = '"FILL IN: a fact that a right answer gives"'
    write("shop.trials.yaml", written["shop.trials.yaml"].replace(mark, "left"))
    assert [await verdict(1, 44), await verdict(2, 44), await verdict(1, 45)] == [
        "pass",
        "fail",
        "fail",
    ]


def test_a_tool_that_has_the_functions_gets_the_trial(shop):
    init(SHOP[7:])
    init([said("user", "Any tables?"), *call("database", "None.", action="schema"), SHOP[-1]])
    assert len(load_trials(Path("shop.trials.yaml")).trials) == 2
    assert load_trials(Path("database.trials.yaml")).tool == "database"
    assert list(load_config().tools) == ["shop"]


def test_a_server_on_real_data_is_never_started_or_called():
    write("tauglich.yaml", "tools: {shop: {mcp: {command: [touch, started], cwd: .}}}")
    init(SHOP)
    assert (list(load_config().tools), Path("started").exists()) == (["shop", "shop-canned"], False)


@pytest.mark.parametrize("name", ["anthropic.json", "codex.jsonl", "pydantic-ai.json"])
def test_what_real_programs_wrote_becomes_a_trial(name):
    init(FIXTURES / name, "shop")
    (trial,) = load_trials(Path("shop.trials.yaml")).trials
    assert trial.spec.setup.results and trial.spec.examples[0].steps and not trial.spec.is_finished


async def test_a_try_starts_among_the_results_of_a_canned_trial(shop):
    order, _ = try_order(load_config(), "shop", "openai/any", "Stock?", "order", Limits())
    ours, theirs = await Library(load_config()).select([*order.selectors, "shop"])
    assert ours.trial.spec.setup.results == theirs.trial.spec.setup.results != []


def test_short_and_numeric_passwords_are_masked_and_the_words_of_a_schema_are_not():
    fields = {"username": {"type": "string"}, "password": {"type": "string"}}
    schema = {"type": "object", "properties": fields, "required": ["username"]}
    refusal = "Error: a token is required. Wrong key: username"
    calls = call("login", refusal, username="ines", password="tulip", pin_token=4711081599)
    messages = [said("user", "Log in."), *calls, said("assistant", "Done.")]
    done = init({"messages": messages, "tools": [{"name": "login", "parameters": schema}]})
    written = Path("shop.trials.yaml").read_text() + done.output
    assert "tulip" not in written and "4711081599" not in written and refusal[7:] in written
    assert json.loads(Path("shop.tools.json").read_text())[0]["parameters"] == schema
