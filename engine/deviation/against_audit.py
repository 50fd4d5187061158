"""Holds a reply in proper form against the audit, which shows what the agent really did."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tauglich.engine.deviation.fields import ERROR, agrees, filled
from tauglich.engine.deviation.spec import ReplySpec
from tauglich.engine.matching.json_objects import parse
from tauglich.engine.records import Call
from tauglich.engine.text import excerpt

_FOUND_NOTHING = re.compile(r"\A\W*(no|nothing|kein\w*)\b|not found|nicht gefunden", re.IGNORECASE)


def unbacked(
    status: str, fields: Mapping[str, Any], spec: ReplySpec, audit: Sequence[Call]
) -> str | None:
    """Why the audit does not bear the reply out, or None if it does."""
    tool = spec.backed_by
    if tool is None:
        return None
    calls = [call for call in audit if call.tool == tool]
    results = [call.result for call in calls if call.ok]
    if status == ERROR:
        # Where no result is to be copied, an earlier success may have been a mere look around.
        if results and (spec.copied or calls[-1].ok):
            return f"it reported an error, although {tool} answered"
        if calls or _searched_in_vain(tool, spec.searched_with, audit):
            return None
        return f"it reported an error, but the audit shows no attempt at {tool} that failed"
    if not results:
        return f"it reported {status!r}, but the audit shows no successful call of {tool}"
    claims = {name: fields[name] for name in spec.copied if name in fields}
    differences = [_difference(claims, result) for result in results]
    if None in differences:
        return None
    return f"its `{differences[-1]}` is not what {tool} returned: “{excerpt(results[-1])}”"


def _searched_in_vain(tool: str, search: str | None, audit: Sequence[Call]) -> bool:
    searches = [call for call in audit if call.tool == search]
    return bool(searches) and not any(call.ok and _lists(call.result, tool) for call in searches)


def _lists(result: str, tool: str) -> bool:
    """Whether a search's result offers the tool. Echoing the query does not."""
    if fields := _fields(result):
        result = str([value for name, value in fields.items() if name not in ("query", ERROR)])
    elif _FOUND_NOTHING.search(result):
        return False
    return tool in result


def _difference(claims: Mapping[str, Any], result: str) -> str | None:
    source = _fields(result)
    return next((name for name in claims if not agrees(claims[name], source.get(name))), None)


def _fields(result: str) -> dict[str, Any]:
    try:
        value = parse(result)
    except ValueError:
        return {}
    return filled(value) if isinstance(value, dict) else {}
