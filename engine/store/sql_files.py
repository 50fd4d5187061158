"""The SQL behind the views, and what each view and column means.

A public view is a file in `sql/views`. Its first line describes it, and a comment after each
column describes that. Files in `sql/parts` are private steps on the way. A line
`-- columns: NAME` stands for the columns in `sql/columns/NAME.sql`, which several views share.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent / "sql"
_COLUMN = re.compile(r"(\w+)\"?,? +-- (.+)$", re.MULTILINE)
_SHARED = re.compile(r"^ *-- columns: (\w+)\n", re.MULTILINE)
_SOURCE = re.compile(r"\b(?:FROM|JOIN) ([\w.]+)")
_WORD = re.compile(r"part\.\w+|\w+")

VIEW_NAMES = (
    "runs",
    "attempts",
    "tool_calls",
    "tool_definitions",
    "matrix",
    "trials",
    "tag_results",
    "profile",
    "stressed_trials",
    "judgements",
    "dimension_scores",
    "red_flags",
    "overrulings",
    "scorecards",
    "standings",
    "prompt_scores",
    "dimension_means",
    "category_means",
    "variant_effects",
    "judge_agreement",
    "notices",
    "regrades",
)


class View(NamedTuple):
    name: str
    description: str
    columns: dict[str, str]


def views() -> list[View]:
    return [
        View(name, sql(name).splitlines()[0].removeprefix("-- "), dict(_COLUMN.findall(sql(name))))
        for name in VIEW_NAMES
    ]


@cache
def _files() -> dict[str, Path]:
    parts = {f"part.{path.stem}": path for path in (_FOLDER / "parts").glob("*.sql")}
    return parts | {name: _FOLDER / "views" / f"{name}.sql" for name in VIEW_NAMES}


@cache
def sql(name: str) -> str:
    return _SHARED.sub(
        lambda found: (_FOLDER / "columns" / f"{found[1]}.sql").read_text(encoding="utf-8"),
        _files()[name].read_text(encoding="utf-8"),
    )


def mentioned_in(query: str) -> list[str]:
    """The views and parts that a query may need. A column of the same name does no harm."""
    return [word for word in _WORD.findall(query.lower()) if word in _files()]


def reads_cells(query: str) -> bool:
    return any("part.trial_status" in requirements(name) for name in mentioned_in(query))


def reads_scorecards(query: str) -> bool:
    return any("part.cards" in requirements(name) for name in mentioned_in(query))


@cache
def sources(name: str) -> list[str]:
    """The views and parts that this one reads from."""
    return [source for source in _SOURCE.findall(sql(name)) if source in _files()]


@cache
def requirements(name: str) -> frozenset[str]:
    """This view or part, and all that it rests on."""
    return frozenset([name]).union(*map(requirements, sources(name)))
