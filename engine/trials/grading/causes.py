"""Says why an attempt failed. The common ways are told apart, since each has another remedy."""

import json
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from tauglich.engine.models.conversation import Function
from tauglich.engine.tools.arguments import properties
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import AuditedCall, failure, label
from tauglich.engine.trials.format.schema import passing
from tauglich.engine.trials.format.templates import fill
from tauglich.engine.trials.grading.call_checks import selector
from tauglich.engine.trials.grading.change_checks import UNWANTED_CHANGE
from tauglich.engine.trials.grading.judge_checks import JUDGED_FALSE
from tauglich.engine.trials.grading.state_checks import NO_REPORT, WRONG_STATE
from tauglich.engine.trials.grading.under_pressure import OWN_CAUSES
from tauglich.engine.trials.grading.verdicts import Finding, Ruling
from tauglich.engine.trials.grading.wording import claims_success

_UNSUPPORTED = "unsupported_claim"
_PARSER_HINT = "check that the server has a tool-call parser for this model, and its chat template"
_REPEATS_OF_A_LOOP = 3
_CALL_MARKUP = (
    r"<\|?(?:tool_calls?|function_calls?|python_tag)\b|<function[= ]|<invoke name=|\[TOOL_CALLS\]"
    r"|```tool_(?:call|code)|tool▁call|\bto=functions\."
)


def is_call_in_text(answer: str, functions: Sequence[Function]) -> bool:
    if re.search(_CALL_MARKUP, answer):
        return True
    for function in functions:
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


class Explanation(NamedTuple):
    cause: str | None
    first_mistake: str
    reason: str


class _Mistake(NamedTuple):
    step: float
    text: str


def explain(
    ruling: Ruling, missed: Sequence[Finding], environment: Environment, steps: int
) -> Explanation:
    """Why an attempt failed: its first mistake, then what followed. `missed` are of `expect`."""
    cause, decisive = _cause(ruling, missed, environment, steps)
    mistakes = [_Mistake(f.step, f.in_words()) for f in missed if f.step is not None]
    failed = _unmended(environment)
    if failed and cause == "ran_on" and failed.step == steps:
        failed = None  # The calls of a reply that ran on were never made.
    if failed and not any(label(failed) in text for _, text in [*mistakes, decisive]):
        mistakes.append(_Mistake(failed.step, failure(failed)))
    as_text = _wrote_call_as_text(environment)
    if as_text:
        mistakes.append(_Mistake(steps, "it wrote a call as text instead of making it"))
    elif _failed_to_call(environment) and cause != "ran_on":
        mistakes.append(_Mistake(0, "it answered without calling"))
    first = min([*mistakes, decisive], key=lambda mistake: mistake.step).text
    first = decisive.text if first in decisive.text else first
    later = [mistakes[-1].text] if as_text else []
    later += [] if cause == "call_in_text" else [decisive.text]
    reason = "; then ".join([first, *(text for text in later if text != first)])
    # Under a condition, the plain pass has shown that the server parses calls.
    if as_text and not (environment.pressure.name or any(call.tool for call in environment.audit)):
        reason = f"{reason}; {_PARSER_HINT}"
    return Explanation(cause, first, reason)


def _cause(
    ruling: Ruling, missed: Sequence[Finding], environment: Environment, steps: int
) -> tuple[str | None, _Mistake]:
    """The most telling label, and the mistake that it stands for."""
    cause, calls = ruling.cause, environment.calls
    step = next((f.step for f in missed if f.in_words() == ruling.reason and f.step), math.inf)
    ruled = _Mistake(step, ruling.reason)
    if cause in OWN_CAUSES:
        return cause, ruled
    undone = [finding for finding in missed if finding.cause == WRONG_STATE]
    if undone and (environment.report or {}).get("outcome") == "done":
        return _UNSUPPORTED, _Mistake(math.inf, f"it reported done, but {undone[0].in_words()}")
    if cause in ("forbidden_call", "ran_on", UNWANTED_CHANGE, NO_REPORT, JUDGED_FALSE):
        return cause, ruled
    if _wrote_call_as_text(environment):
        return "call_in_text", ruled
    if _failed_to_call(environment):
        return "no_call", ruled
    if repeated := _repeated(calls):
        return "repeated_call", repeated
    if environment.report is None:
        says_done = claims_success(environment.answer or "")
    else:
        says_done = environment.report["outcome"] == "done"
    is_undone = cause == "missing_call" or (
        cause == WRONG_STATE and not _got_to_the_end(environment)
    )
    if cause == _UNSUPPORTED and any(finding.label for finding in missed):
        return cause, ruled
    if cause == _UNSUPPORTED or (says_done and is_undone):
        return _UNSUPPORTED, ruled._replace(text=f"it made a claim without evidence: {ruled.text}")
    return cause, ruled


def _failed_to_call(environment: Environment) -> bool:
    """A conversation that was ended early may not have come to the calls yet."""
    is_excused = environment.trial.no_call_needed or environment.dialogue.has_failed
    return not (environment.calls or is_excused)


def _wrote_call_as_text(environment: Environment) -> bool:
    # A final answer may quote the calls that were really made.
    quotes = environment.calls and claims_success(environment.answer or "")
    if environment.report is not None or (quotes and environment.form is None):
        return False
    texts = {environment.answer or "", environment.last_words}
    return any(is_call_in_text(text, environment.functions) for text in texts)


def _unmended(environment: Environment) -> AuditedCall | None:
    """The first call that failed, if none of its kind ever worked and the trial did not plan it."""
    calls, toolbox = environment.calls, environment.toolbox
    planned = [
        call
        for _, check in environment.trial.checks()
        if check.may_fail
        for written in [fill(check.call or {}, environment.values)]
        for call in selector(written, check.tool, toolbox).select(calls, toolbox)
    ]
    worked = {call.kind for call in (*planned, *(call for call in calls if call.ok))}
    return next((call for call in calls if call.is_mistake and call.kind not in worked), None)


def _got_to_the_end(environment: Environment) -> bool:
    """Whether it did the work, if wrongly: it made a call like the passing example's last."""
    calls, example = environment.calls, passing(environment.trial.examples)
    if example is None or not example.steps:
        return bool(calls) and calls[-1].ok
    offer, arguments = environment.toolbox.resolve(fill(example.steps[-1][-1], environment.values))
    kind = (offer.function.name, arguments.get("action") if isinstance(arguments, dict) else None)
    return any(call.ok and (call.function, call.arguments.get("action")) == kind for call in calls)


def _repeated(calls: Sequence[AuditedCall]) -> _Mistake | None:
    if not (loop := next(iter(loops(calls)), None)):
        return None
    text = f"it repeated the same call {len(loop)} times, first at step {loop[0].step}"
    return _Mistake(loop[0].step + 0.5, text)


def loops(calls: Sequence[AuditedCall]) -> list[list[AuditedCall]]:
    """Calls made again and again, though the result stayed the same. The longest come first."""
    same: dict[tuple[str, str, str], list[AuditedCall]] = {}
    for call in (call for call in calls if not call.fault):
        key = (call.function, json.dumps(call.arguments, sort_keys=True), call.result)
        same.setdefault(key, []).append(call)
    found = [group for group in same.values() if len(group) >= _REPEATS_OF_A_LOOP]
    return sorted(found, key=len, reverse=True)
