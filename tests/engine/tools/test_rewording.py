import json
from dataclasses import replace

import pytest

from tauglich.engine.config.conditions import Condition
from tauglich.engine.config.load import load_config
from tauglich.engine.errors import FileError
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.trials.catalog import TrialCatalog
from tauglich.engine.trials.offer import offer_records
from tauglich.engine.trials.pressure import Pressure
from tauglich.engine.wording import TextPlace, texts_of
from tests.support.notes_project import write_project
from tests.support.projects import write

TEXT = {"type": "string"}
SCHEMA = {
    "type": "object",
    "properties": {
        "description": TEXT | {"description": "Own."},
        "edits": {"type": "array", "items": {"anyOf": [{"properties": {"old": TEXT}}, True]}},
        "owner": {"$ref": "#/$defs/User"},
    },
    "$defs": {"User": {"type": "object", "properties": {"name": TEXT}}},
}


def catalog(*lines):
    write(
        "tools.json",
        json.dumps([{"name": "edit", "inputSchema": SCHEMA}, {"name": "undo", "inputSchema": {}}]),
    )
    head = ["tools:", "  doc:", "    canned: {functions: tools.json}"]
    write("tauglich.yaml", "\n".join([*head, *(f"    {line}" for line in lines)]))
    return ToolCatalog(load_config())


async def test_a_variants_texts_lie_over_the_entrys_and_those_over_the_tools():
    tools = catalog(
        "descriptions: {edit: Entry., undo: Back.}",
        "parameter_descriptions: {edit: {edits.old: As it stands., description: ''}}",
        "instructions: Read first.",
        "variants:",
        "  v:",
        "    descriptions: {edit: Variant.}",
        "    parameter_descriptions: {edit: {User.name: Login.}}",
    )
    varied, plain = await tools.ready("doc", "v"), await tools.ready("doc")

    edit, undo = varied.functions
    texts = texts_of(edit.name, edit.description, edit.parameters)
    assert {place.parameter: text for place, text in texts.items() if text} == {
        "": "Variant.",
        "edits.old": "As it stands.",
        "User.name": "Login.",
    }
    assert (undo.description, varied.instructions) == ("Back.", "Read first.")
    assert plain.functions[0].parameters["$defs"] == SCHEMA["$defs"]
    below, _ = await tools.wordings("doc", "none")
    assert below.texts()[TextPlace("edit", "description")] == "Own."


async def test_the_fingerprint_follows_the_texts_wherever_they_stand():
    texts = [
        "instructions: Hm.",
        "descriptions: {undo: Hm.}",
        "parameter_descriptions: {edit: {owner: Hm.}}",
    ]
    found = {(await catalog().ready("doc")).fingerprint}
    assert (await catalog("instructions: ''").ready("doc")).fingerprint in found
    for text in texts:
        own = (await catalog(text).ready("doc")).fingerprint
        assert (await catalog(f"variants: {{v: {{{text}}}}}").ready("doc", "v")).fingerprint == own
        found.add(own)
    assert len(found) == 4


async def test_each_text_that_describes_nothing_is_named_with_its_line():
    tools = catalog(
        "variants:",
        "  v:",
        "    description: One.",
        "    descriptions: {edti: Hm.}",
        "    parameter_descriptions: {edit: {edits.olde: Hm.}}",
    )
    with pytest.raises(FileError) as refusal:
        await tools.ready("doc", "v")
    said = {problem.line: problem.message for problem in refusal.value.problems}
    assert "several functions" in said[6] and "'edit'?" in said[7] and "'edits.old'?" in said[8]
    assert await tools.ready("doc")


async def test_a_variant_may_leave_out_what_the_entry_describes():
    write_project(
        "    descriptions: {add: Adds.}\n    instructions: Look first.\n"
        "    variants: {bare: {mcp: {functions: [show], instructions: false}}}\n"
    )
    ready = await ToolCatalog(load_config()).ready("notes", "bare")
    assert ([function.name for function in ready.functions], ready.instructions) == (["show"], "")


async def test_what_a_run_stores_is_all_that_is_on_offer_and_each_definition_once():
    trial = "{id: t, task: Undo it., report: {}, expect: [{call: {}, tool: undo, may_fail: true}]}"
    write("doc.trials.yaml", f"tool: doc\ntrials: [{trial}]")
    (plain,) = await TrialCatalog(catalog("instructions: Hm.")).cases("doc")
    crowded = replace(plain, pressure=Pressure.of("c", Condition(crowd=3), plain.toolbox, ""))

    *functions, instructions = crowded.offer.definitions
    first, second = offer_records("run", [plain.offer, crowded.offer, plain.offer])

    sent = [(f.name, f.description, f.parameters) for f in crowded.environment(1).functions]
    assert [(each.name, each.description, each.schema()) for each in functions] == sent
    assert (instructions.tool, instructions.description) == ("doc", "Hm.")
    assert (len(first.new), len(second.new), len(second.keys)) == (4, 3, 7)
    assert not list(offer_records("run", [crowded.offer], stored=[first, second]))
