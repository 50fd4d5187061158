"""Tells the common ways of failing apart, since each has another remedy."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from tauglich.engine.tools.arguments import properties
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.episode import AuditedCall, Episode, failure, label
from tauglich.engine.trials.format.schema import TrialSpec, passing
from tauglich.engine.trials.grading.state_checks import WRONG_STATE
from tauglich.engine.trials.grading.verdicts import Ruling
from tauglich.engine.trials.grading.wording import claims_success

_REPEATS_OF_A_LOOP = 3
_CALL_MARKUP = (
    r"<\|?(?:tool_calls?|function_calls?|python_tag)\b|<function[= ]|<invoke name=|\[TOOL_CALLS\]"
    r"|```tool_(?:call|code)|tool▁call|\bto=functions\."
)


def is_call_in_text(answer: str, toolbox: Toolbox) -> bool:
    if re.search(_CALL_MARKUP, answer):
        return True
    for function in toolbox.functions:
        name = re.escape(function.name)
        named = rf"""["'](?:name|tool|function)["']\s*:\s*["'](?:functions\.)?{name}["']"""
        if re.search(named, answer) and re.search(r"""["'](arguments|parameters|args)""", answer):
            return True
        if re.search(rf"\b{name}\(\s*(?:\{{|\w+\s*=)|\A\W*{name}\(\)\W*\Z", answer):
            return True
        actions = properties(function.parameters).get("action", {}).get("enum", ())
        if any(re.search(rf'"action"\s*:\s*"{re.escape(str(a))}"', answer) for a in actions):
            return True
    return False


def explain(ruling: Ruling, episode: Episode, toolbox: Toolbox, trial: TrialSpec) -> Ruling:
    """A `fail`, with the most telling cause in front of its reason."""
    cause, reason, calls = ruling.cause, ruling.reason, episode.calls
    if cause in ("forbidden_call", "ran_on"):
        return ruling
    says_done = claims_success(episode.answer)
    # A report may quote the calls that were really made.
    if is_call_in_text(episode.answer, toolbox) and not (calls and says_done):
        hint = "check that the server has a tool-call parser for this model, and its chat template"
        return Ruling("fail", "call_in_text", f"it wrote a call as text instead; {hint}")
    if not calls and not trial.no_call_needed:
        return Ruling("fail", "no_call", f"it answered without calling: {reason}")
    if repeated := _repeated(calls):
        return Ruling("fail", "repeated_call", f"it repeated the same call {repeated}: {reason}")
    failed = next((call for call in calls if not call.ok), None)
    if failed is not None and label(failed) not in reason:
        reason = f"{reason}; {failure(failed)}"
    is_undone = cause == "missing_call" or (
        cause == WRONG_STATE and not _got_to_the_end(calls, toolbox, trial)
    )
    if cause == "unsupported_claim" or (says_done and is_undone):
        return Ruling("fail", "unsupported_claim", f"it made a claim without evidence: {reason}")
    return Ruling("fail", cause, reason)


def _got_to_the_end(calls: Sequence[AuditedCall], toolbox: Toolbox, trial: TrialSpec) -> bool:
    """Whether it did the work, if wrongly: it made a call like the passing example's last."""
    example = passing(trial.examples)
    if example is None or not example.calls:
        return bool(calls) and calls[-1].ok
    offer, arguments = toolbox.resolve(example.calls[-1][-1])
    kind = (offer.function.name, arguments.get("action") if isinstance(arguments, dict) else None)
    return any(call.ok and (call.function, call.arguments.get("action")) == kind for call in calls)


def _repeated(calls: Sequence[AuditedCall]) -> str | None:
    """A call that was made again and again, though its result stayed the same."""
    keys = [(c.function, json.dumps(c.arguments, sort_keys=True), c.result) for c in calls]
    for key, count in Counter(keys).most_common(1):
        if count >= _REPEATS_OF_A_LOOP:
            return f"{count} times, first {label(calls[keys.index(key)])}"
    return None
