"""An episode as it was told and done, whoever played it, and how it stands in a trial file."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from tauglich.engine.tools.arguments import takes
from tauglich.engine.tools.toolbox import Offer, Toolbox
from tauglich.engine.trials.grading.wording import admits_failure

_PLACEHOLDER = re.compile(r"(?=\{\{ *[A-Za-z_]\w* *\}\})")
_ID_WORDS = 5


class Act(NamedTuple):
    step: int
    function: str
    arguments: Any  # A text, if they were no JSON object.


@dataclass
class Exchange:
    """One message of the user's, and all that followed it."""

    message: str
    acts: list[Act] = field(default_factory=list)
    answer: str = ""
    report: dict[str, Any] | None = None


def trial_id(task: str) -> str:
    words = [word for word in re.findall(r"[^\W_]+(?:-\d+)?", task.lower()) if len(word) > 1]
    chosen = words[:_ID_WORDS]
    while len(words) > _ID_WORDS and len(chosen) > 2 and len(chosen[-1]) < 4:
        chosen.pop()  # It would end in "in" or "the".
    return "-".join(chosen)[:60].strip("-") or "kept"


def literal(value: Any) -> Any:
    """So that braces in it stand for themselves."""
    return map_texts(value, lambda text: _PLACEHOLDER.sub(r"\\", text))


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, Mapping):
        return {map_texts(key, change): map_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def function_name(offer: Offer, toolbox: Toolbox) -> str:
    name = offer.function.name
    return name if len(toolbox.named(name)) == 1 else f"{offer.owner.name}.{name}"


def written_call(offer: Offer, arguments: Any, toolbox: Toolbox) -> dict[str, Any]:
    """In the shortest form that means this call."""
    name, schema = function_name(offer, toolbox), offer.function.parameters
    if isinstance(arguments, dict) and not all(takes(schema, key) for key in arguments):
        arguments = json.dumps(arguments, ensure_ascii=False)  # As a mapping, it would be a typo.
    is_flat = isinstance(arguments, dict) and not {"tool", "arguments"} & arguments.keys()
    if not is_flat or toolbox.split({"tool": name})[0] is None:
        return {"tool": name, "arguments": arguments}
    return (
        dict(arguments) if len(toolbox.offers) == 1 and arguments else {"tool": name, **arguments}
    )


def written_steps(acts: Sequence[Act], toolbox: Toolbox) -> list[Any]:
    """Without the calls that named no function, which no example can hold."""
    steps: list[Any] = []
    for _, parallel in groupby(acts, lambda act: act.step):
        offers = [(toolbox.called(act.function), act.arguments) for act in parallel]
        calls = [written_call(offer, arguments, toolbox) for offer, arguments in offers if offer]
        steps += [calls] if len(calls) > 1 else calls
    return steps


def written_example(
    verdict: str, exchanges: Sequence[Exchange], toolbox: Toolbox, reports: bool = False
) -> dict[str, Any]:
    """If the trial `reports`, a last answer in prose becomes the report that says the same."""
    parts = []
    for exchange in exchanges:
        answer, report = exchange.answer.strip(), exchange.report
        if reports and report is None and exchange is exchanges[-1] and answer:
            outcome = "not_done" if admits_failure(answer) else "done"
            answer, report = "", {"outcome": outcome, "note": answer}
        part = {"calls": written_steps(exchange.acts, toolbox), "answer": answer, "report": report}
        parts.append({key: value for key, value in part.items() if value})
    return dict(literal({"verdict": verdict} | (parts[0] if len(parts) == 1 else {"turns": parts})))
