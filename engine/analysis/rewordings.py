"""How the tools' texts differ between two sides, and what that adds to each request."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from tauglich.engine.analysis.pairs import Pair
from tauglich.engine.records import ToolDefinition
from tauglich.engine.store.rows import ComparedAttempt
from tauglich.engine.wording import TextPlace, parameters_in, texts_of

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_MOST_OFFERS = 50  # The rows of a table may each have their own.
_SCHEMA = "its schema"  # In the place of a parameter.


class Rewording(Struct, frozen=True):
    tool: str
    place: str  # `function`, `function(parameter)` or `instructions`.
    before: str | None  # None if there was no such thing.
    after: str | None


def rewordings(history: "History", pairs: Sequence[Pair]) -> list[Rewording]:
    both = _with_other_offers(pairs)
    distinct = list({(old.offered, new.offered): (old, new) for old, new in both}.values())
    offers = history.definitions([each for two in distinct[:_MOST_OFFERS] for each in two])
    found: dict[Rewording, None] = {}
    for one, other in distinct:
        if one.offered in offers and other.offered in offers:
            old, new = texts_by_tool(offers[one.offered]), texts_by_tool(offers[other.offered])
            for key in old | new:
                (tool, place), before, after = key, old.get(key), new.get(key)
                function = tool, TextPlace(place.function)
                is_part = place.parameter and not (function in old and function in new)
                if before != after and not is_part:
                    found[Rewording(tool, str(place), before, after)] = None
    return list(found)


def added_tokens(history: "History", pairs: Sequence[Pair]) -> int | None:
    """As the endpoint counted them, on a first request that differed in nothing but its tools."""
    alike = [pair for pair in pairs if pair.redefined in ([], ["tool"])]
    for old, new in _with_other_offers(alike)[:1]:
        before, after = _first_request(history, old), _first_request(history, new)
        if before and after:
            return after - before
    return None


def texts_by_tool(definitions: Sequence[ToolDefinition]) -> dict[tuple[str, TextPlace], str]:
    """The rest of each schema counts as one more text."""
    texts: dict[tuple[str, TextPlace], str] = {}
    for each in (each for each in definitions if each.tool):
        schema = each.schema()
        found = texts_of(each.name, each.description, schema)
        for _, part in parameters_in(schema):
            part.pop("description", None)
        if each.name:
            found[TextPlace(each.name, _SCHEMA)] = json.dumps(schema, ensure_ascii=False)
        texts |= {(each.tool, place): text for place, text in found.items()}
    return texts


def _with_other_offers(pairs: Sequence[Pair]) -> list[tuple[ComparedAttempt, ComparedAttempt]]:
    both = [(p.before, p.after) for p in pairs if p.before and p.after and p.change != "unmeasured"]
    return [(old, new) for old, new in both if old.offered and new.offered not in ("", old.offered)]


def _first_request(history: "History", attempt: ComparedAttempt) -> int | None:
    _, entries = history.whole(history.brief_attempts([attempt.attempt_id])[0])
    first = next((entry.receipt for entry in entries if entry.kind == "reply"), None)
    return first.input_tokens if first and first.tries == 1 else None
