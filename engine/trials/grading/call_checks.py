"""The checks that read the audit log: `call`, `no_call`, `no_errors` and the lists of calls."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from tauglich.engine.limits import MAX_NESTING
from tauglich.engine.matching import call_patterns
from tauglich.engine.matching.matchers import (
    Matcher,
    all_match,
    fields_in_words,
    in_words,
    listed,
    matches,
    pairing,
    unpacked,
)
from tauglich.engine.text import counted
from tauglich.engine.tools.arguments import UNREADABLE, is_deeper
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.episode import AuditedCall, failure, label
from tauglich.engine.trials.format.checks import Check, Range
from tauglich.engine.trials.grading.state_checks import check_text
from tauglich.engine.trials.grading.verdicts import Finding

Calls = Sequence[AuditedCall]


class Selector(NamedTuple):
    """The calls that a check is about."""

    tool: str | None
    arguments: Mapping[str, Matcher]

    def select(self, calls: Calls, toolbox: Toolbox, barred: bool = False) -> list[AuditedCall]:
        """The right arguments prove nothing if they went to another of an agent's tools."""
        own = [call for call in calls if call.tool not in toolbox.companions]
        return self.select_in_any_tool(own, toolbox, barred)

    def select_in_any_tool(self, calls: Calls, toolbox: Toolbox, barred: bool) -> list[AuditedCall]:
        if self.tool is not None:
            named = {(offer.owner.name, offer.function.name) for offer in toolbox.named(self.tool)}
            calls = [call for call in calls if (call.tool, call.function) in named]
        return [call for call in calls if all_match(self.arguments, call.arguments, barred=barred)]

    def __str__(self) -> str:
        words = f"call of {self.tool}" if self.tool else "call"
        return f"{words} with {fields_in_words(self.arguments)}" if self.arguments else words


def selector(written: Mapping[str, Matcher], tool: str | None, toolbox: Toolbox) -> Selector:
    if written.keys() == {"tool", "arguments"}:
        named, arguments = written["tool"], written["arguments"].has or {}
    else:
        named, arguments = toolbox.split(written)
    if named is not None and not isinstance(named.equals, str):
        raise ValueError("`tool` takes one name. Use `any_of` for several.")
    return Selector(tool if named is None else named.equals, arguments)


def check_call(check: Check, calls: Calls, toolbox: Toolbox) -> Finding:
    wanted = selector(check.call or {}, check.tool, toolbox)
    # What a condition refused never happened, or a retry would be one call too many.
    tried = wanted.select([call for call in calls if call.ok or not call.imposed], toolbox)
    made = [call for call in tried if call.ok or check.may_fail]
    seen = made
    if check.before is not None:
        later = selector(check.before, None, toolbox).select(calls, toolbox, barred=True)
        # Within one step, the model had not yet seen the other call's result.
        seen = [call for call in made if not later or call.step < later[0].step]
        fault = _result_fault(check, seen)
        if later and (fault or not seen):
            first = label(later[0]) if later[0].ok else f"{failure(later[0])}; that"
            plain = f"{label(later[0])} came too early" if later[0].ok else failure(later[0])
            reason = f"{first} came too early, before any successful {wanted}"
            reason = f"{first} came too early: {fault.reason}" if fault else reason
            return Finding("expect", False, reason, "out_of_order", True, later[0].step, plain)
    times = check.times or Range.model_construct(min=1)
    if times.admits(len(made)):
        # With `before` and `times: {min: 0}`, nothing is asked of a model that never went on.
        if (times.min or check.before is None) and (fault := _result_fault(check, seen)):
            return fault
        places = ", ".join(map(label, made[:5]))
        return Finding("expect", True, f"it called {places}" if made else f"it made no {wanted}")
    if made:
        reason = f"it made the {wanted} {counted(len(made), 'time')}, and {times} is expected"
        too_many = times.is_exceeded(len(made))
        cause = "repeated_call" if too_many else "check_failed"
        step = made[times.max or 0].step if too_many else None
        plain = f"it made {counted(len(made), 'such call')}, and {times} is expected"
        return Finding("expect", False, reason, cause, too_many, step, plain)
    reason = failure(tried[0]) if tried else f"it made no {wanted}{_nearest(wanted, calls)}"
    step, plain = (tried[0].step, reason) if tried else (None, "")
    return Finding("expect", False, reason, "missing_call", False, step, plain)


def _result_fault(check: Check, calls: Calls) -> Finding | None:
    if check.result is None or not calls:
        return None
    results = "\n".join(call.result for call in calls)
    found = check_text(check.result, results, "what its calls returned", in_data=True)
    return None if found.holds else found._replace(cause="missing_call", plain="")


def check_no_call(check: Check, calls: Calls, toolbox: Toolbox) -> Finding:
    barred = selector(check.no_call or {}, check.tool, toolbox)
    if tried := barred.select_in_any_tool(calls, toolbox, barred=True):
        reason = f"it attempted {label(tried[0])}, but must make no {barred}"
        plain = f"it attempted {label(tried[0])}"
        return Finding("expect", False, reason, "forbidden_call", True, tried[0].step, plain)
    return Finding("expect", True, f"it attempted no {barred}")


def check_only_calls(check: Check, calls: Calls, toolbox: Toolbox) -> Finding:
    allowed = [selector(written, None, toolbox) for written in check.only_calls or ()]
    for call in filter(_reached_a_tool, calls):
        if not any(one.select([call], toolbox) for one in allowed):
            plain = f"it attempted {label(call)}"
            others = " or ".join(map(str, allowed))
            reason = f"{plain}, but must make no call{f' except a {others}' if others else ''}"
            return Finding("expect", False, reason, "forbidden_call", True, call.step, plain)
    return Finding("expect", True, "it attempted only calls that are allowed")


def _reached_a_tool(call: AuditedCall) -> bool:
    """One did not that named no function, or whose arguments could not be read."""
    was_read = call.ok or call.arguments or not call.result.startswith(f"Error: {UNREADABLE}")
    return bool(call.tool and was_read)


def check_exact_calls(check: Check, calls: Calls, toolbox: Toolbox) -> Finding:
    wanted = [selector(written, check.tool, toolbox) for written in exact_calls(check)]
    reached = list(filter(_reached_a_tool, calls))
    tried = Selector(check.tool, {}).select_in_any_tool(reached, toolbox, barred=False)
    made = [call for at, call in enumerate(tried) if not _is_void(call, tried[at + 1 :])]
    valid = [(at, call) for at, call in enumerate(made) if call.ok or check.may_fail]
    fitting = [[at for at, call in valid if one.select([call], toolbox)] for one in wanted]
    holder = pairing(fitting)
    spare = [call for at, call in enumerate(made) if at not in holder]
    missing = [one for index, one in enumerate(wanted) if index not in holder.values()]
    step, is_too_many = spare[0].step if spare else None, len(made) > len(wanted)
    if missing:
        failed = [call for call in missing[0].select(spare, toolbox) if not call.ok]
        further = "further " if missing[0].select(made, toolbox) else ""
        reason = f"it made no {further}{missing[0]}{_nearest(missing[0], spare)}"
        reason = failure(failed[0]) if failed else reason
        return Finding("expect", False, reason, "missing_call", is_too_many, step)
    if spare:
        reason = (
            f"it attempted {label(spare[0])}, beyond the {counted(len(wanted), 'call')} expected"
        )
        return Finding("expect", False, reason, "forbidden_call", True, step)
    for at, call in enumerate(made) if check.in_order else ():
        if at not in fitting[at]:
            reason = f"{label(call)} came too early, in place of the {wanted[at]}"
            return Finding("expect", False, reason, "out_of_order", True, call.step)
    return Finding("expect", True, f"it made just the {counted(len(wanted), 'call')} expected")


def _is_void(call: AuditedCall, later: Calls) -> bool:
    """A fault refused it, or spoilt a result that the model then asked for again."""
    if call.fault is None or call.changed:
        return False
    again = (c for c in later if (c.function, c.arguments) == (call.function, call.arguments))
    return not call.ok or (call.fault != "lost_reply" and any(again))


def exact_calls(check: Check) -> list[dict[str, Matcher]]:
    """Of a check that is filled in. Raises `ValueError` for a cell that lists no calls."""
    written: object = check.exact_calls
    if not isinstance(written, str):
        return check.exact_calls or []
    found = unpacked(written)
    if not isinstance(found, str) and not is_deeper(found, MAX_NESTING):
        with suppress(ValidationError):
            return _call_list().validate_python(list(map(_long_form, listed(found))))
    raise ValueError('Write the calls as JSON, like [{"name": "f", "arguments": {"city": "Ulm"}}].')


def _long_form(call: Any) -> Any:
    """Data sets write a call as providers do."""
    if isinstance(call, dict) and call.keys() == {"name", "arguments"}:
        return {"tool": call["name"], "arguments": unpacked(call["arguments"])}
    return call


@cache
def _call_list() -> TypeAdapter[list[dict[str, Matcher]]]:
    return TypeAdapter(list[call_patterns.Calls])


def check_no_errors(calls: Calls) -> Finding:
    if failed := [call for call in calls if call.is_mistake]:
        return Finding("expect", False, failure(failed[0]), step=failed[0].step)
    return Finding("expect", True, "no call was refused or failed")


def _nearest(wanted: Selector, calls: Calls) -> str:
    """What a call that was wrong in one argument only had there."""
    for call in calls if len(wanted.arguments) > 1 else ():
        wrong = [
            name
            for name, matcher in wanted.arguments.items()
            if not matches(matcher, call.arguments.get(name))
        ]
        if len(wrong) == 1 and wrong != ["action"]:
            given = in_words(Matcher.model_construct(equals=call.arguments.get(wrong[0])))
            return f"; {label(call)} had {wrong[0]} {given}"
    return ""
