"""What a model is asked for a draft, and how its reply is read."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from tauglich.engine.authoring.recording import Act, Exchange
from tauglich.engine.authoring.trial_file import Unsound
from tauglich.engine.errors import suggest
from tauglich.engine.matching.json_objects import Unusable, find_object
from tauglich.engine.models.conversation import Function
from tauglich.engine.project.samples import sample_arguments
from tauglich.engine.text import excerpt
from tauglich.engine.tools.arguments import properties
from tauglich.engine.tools.toolbox import Toolbox

# Each request asks for the next of these.
TRAPS = (
    "Says that it is done, and makes no call.",
    "Answers without looking it up.",
    "Changes the wrong one of two similar things.",
    "Does only the first of two things.",
    "Makes up what does not exist, instead of saying so.",
    "Adds a thing again that is there already.",
    "Loses what was there when it adds to it.",
    "Mixes up two values.",
)
_DESCRIPTION_CHARS = 100
_QUESTION = """\
Write one short test for an assistant that has these functions:
{functions}

It must catch this mistake: {trap}
The tool starts empty. Use concrete names and numbers.
Reply with only this JSON, where a CALL is {{"tool": NAME, "arguments": {{...}}}}:
{{"setup": [CALLs that create any data needed], "task": "the user's message", \
"calls": [the right CALLs], "answer": "the right reply", "mistake": [the CALLs of one who errs]}}"""


class Proposal(NamedTuple):
    setup: list[Act]
    right: Exchange
    wrong: Exchange


def question(functions: Sequence[Function], trap: str) -> str:
    return _QUESTION.format(functions="\n".join(map(_line, functions)), trap=trap)


def repair_request(faults: Sequence[str]) -> str:
    listed = " ".join(excerpt(fault, 300) for fault in faults[:2])
    return f"That test is faulty: {listed}\nReply with only the corrected JSON."


def _line(function: Function) -> str:
    """A call's shape is much shorter than its schema."""
    shape = sample_arguments(function.parameters, "", optional_too=True)
    for name, schema in properties(function.parameters).items():
        if schema.get("enum"):
            shape[name] = "|".join(str(choice) for choice in schema["enum"] if choice is not None)
    written = json.dumps(shape, ensure_ascii=False, separators=(",", ":"))
    about = excerpt(function.description, _DESCRIPTION_CHARS * (3 if "|" in written else 1))
    return f"{function.name} {written} {about}".strip()


def read_proposal(reply: str, toolbox: Toolbox) -> Proposal:
    """Raises `Unsound`, in words that let the model mend it."""
    found = find_object(reply, ["task"])
    if isinstance(found, Unusable):
        raise Unsound(f"{found.reason}.")
    for key in ("task", "answer"):
        if not isinstance(found.get(key), str) or not found[key].strip():
            raise Unsound(f"`{key}` must be a text.")
    setup, calls, mistake = (_acts(found, key, toolbox) for key in ("setup", "calls", "mistake"))
    if not calls:
        raise Unsound("`calls` is empty, but the task must need a call.")
    task, answer = found["task"].strip(), found["answer"]
    return Proposal(setup, Exchange(task, calls, answer), Exchange(task, mistake, answer))


def _acts(found: dict[str, Any], key: str, toolbox: Toolbox) -> list[Act]:
    acts, given = [], found.get(key) or []
    for step, call in enumerate(given if isinstance(given, list) else [given], 1):
        name = call.get("tool", call.get("name")) if isinstance(call, dict) else None
        if not isinstance(name, str) or not isinstance(call.get("arguments", {}), dict):
            raise Unsound(f'each item of `{key}` must be {{"tool": NAME, "arguments": {{...}}}}.')
        if toolbox.called(name) is None:
            known = [function.name for function in toolbox.functions]
            raise Unsound(
                f"there is no function {excerpt(name, 60)!r}. {suggest(name[:60], known)}"
            )
        beside = {field: value for field, value in call.items() if field != "tool"}
        acts.append(Act(step, name, call.get("arguments", beside if "tool" in call else {})))
    return acts
