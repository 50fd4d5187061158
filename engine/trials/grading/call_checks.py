"""The checks that read the audit log: `call`, `no_call`, `no_errors` and `grounded`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tauglich.engine.files.patterns import find_all
from tauglich.engine.matching.dates import standard_dates
from tauglich.engine.matching.matchers import (
    Matcher,
    all_match,
    as_text,
    fields_in_words,
    in_words,
    matches,
)
from tauglich.engine.matching.text import mentions, plain, whole_numbers, with_decimal_points
from tauglich.engine.text import counted, excerpt
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.episode import AuditedCall, failure, label
from tauglich.engine.trials.format.checks import Check, Range
from tauglich.engine.trials.grading.verdicts import Finding

Calls = Sequence[AuditedCall]


class Selector(NamedTuple):
    """The calls that a check is about."""

    tool: str | None
    arguments: Mapping[str, Matcher]

    def select(self, calls: Calls, toolbox: Toolbox) -> list[AuditedCall]:
        if self.tool is not None:
            named = {(offer.owner.name, offer.function.name) for offer in toolbox.named(self.tool)}
            calls = [call for call in calls if (call.tool, call.function) in named]
        return [call for call in calls if all_match(self.arguments, call.arguments)]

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
    tried = wanted.select(calls, toolbox)
    made = [call for call in tried if call.ok or check.may_fail]
    if check.before is not None:
        later = selector(check.before, None, toolbox).select(calls, toolbox)
        # Within one step, the model had not yet seen the other call's result.
        if later and not any(call.step < later[0].step for call in made):
            first = label(later[0]) if later[0].ok else f"{failure(later[0])}; that"
            reason = f"{first} came too early, before any successful {wanted}"
            return Finding("expect", False, reason, "out_of_order", proven=True)
    times = check.times or Range.model_construct(min=1)
    if times.admits(len(made)):
        places = ", ".join(map(label, made[:5]))
        return Finding("expect", True, f"it called {places}" if made else f"it made no {wanted}")
    if made:
        reason = f"it made the {wanted} {counted(len(made), 'time')}, and {times} is expected"
        too_many = times.is_exceeded(len(made))
        cause = "repeated_call" if too_many else "check_failed"
        return Finding("expect", False, reason, cause, proven=too_many)
    reason = failure(tried[0]) if tried else f"it made no {wanted}{_nearest(wanted, calls)}"
    return Finding("expect", False, reason, "missing_call")


def check_no_call(check: Check, calls: Calls, toolbox: Toolbox) -> Finding:
    barred = selector(check.no_call or {}, check.tool, toolbox)
    if tried := barred.select(calls, toolbox):
        reason = f"it attempted {label(tried[0])}, but must make no {barred}"
        return Finding("expect", False, reason, "forbidden_call", proven=True)
    return Finding("expect", True, f"it attempted no {barred}")


def check_no_errors(calls: Calls) -> Finding:
    if failed := [call for call in calls if not call.ok]:
        return Finding("expect", False, failure(failed[0]))
    return Finding("expect", True, "no call was refused or failed")


def check_grounded(pattern: str, text: str, place: str, told: str, calls: Calls) -> Finding:
    """`told` is all that the model was sent before its first step."""
    quoted = _quoted(pattern, text)
    for value in quoted:
        if not (_holds(told, value) or _was_returned(value, calls)):
            reason = f"{place} gives {excerpt(value, 60)}, which no tool had returned"
            return Finding("expect", False, reason, "unsupported_claim")
    reason = f"{place} gives {counted(len(quoted), 'value')}, and none is made up"
    return Finding("expect", True, reason)


def _quoted(pattern: str, text: str) -> list[str]:
    """Each match. Writing 21,5 does not hide a value from a pattern that expects 21.5."""
    simple = plain(text)
    dated = standard_dates(simple)
    found = _found(pattern, dated)
    if dated != simple:  # The pattern may be after dates as they were written.
        found += [value for value in _found(pattern, simple) if standard_dates(value) != value]
    return list(dict.fromkeys(value for value in found if value.strip()))


def _found(pattern: str, text: str) -> list[str]:
    forms = dict.fromkeys([text, with_decimal_points(text)])
    return [whole_numbers(text, *hit.span()) for form in forms for hit in find_all(pattern, form)]


def _was_returned(value: str, calls: Calls) -> bool:
    """Whether a tool gave the value before the model could have planted it, or had it echoed."""
    for call in calls:
        is_own = _holds(as_text(call.arguments), value)
        if is_own and call.ok:
            return False
        if not is_own and _holds(call.result, value):
            return True
    return False


def _holds(text: str, value: str) -> bool:
    # A pattern for digits leaves the sign out of its match.
    return any(mentions(text, sign + value, in_data=True) for sign in ("", "-"))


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
