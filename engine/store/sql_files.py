"""The SQL behind the views, and what each view and column means.

A public view is a file in `sql/views`. Its first line describes it, and a comment after each
column describes that. Files in `sql/parts` are private steps on the way.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent / "sql"
_COLUMN = re.compile(r"(\w+)\"?,? +-- (.+)$", re.MULTILINE)
_SOURCE = re.compile(r"\b(?:FROM|JOIN) ([\w.]+)")
_WORD = re.compile(r"part\.\w+|\w+")

VIEW_NAMES = (
    "runs",
    "attempts",
    "tool_calls",
    "matrix",
    "trials",
    "judgements",
    "dimension_scores",
    "red_flags",
    "scorecards",
    "standings",
    "prompt_scores",
    "dimension_means",
    "category_means",
    "variant_effects",
    "judge_agreement",
    "notices",
)

EXAMPLES = {
    "Why attempts fail": """\
SELECT suite, case_id, cause, count(*) AS attempts
FROM attempts
WHERE verdict IN ('partial', 'fail', 'deviated')
GROUP BY ALL
ORDER BY attempts DESC""",
    "The latest failures": """\
SELECT attempt_id, model, suite, case_id, reason
FROM attempts
WHERE verdict IN ('partial', 'fail', 'deviated')
ORDER BY finished_at DESC
LIMIT 20""",
    "The cheapest model that passes each tool": """\
SELECT suite, arg_min(model, cost_usd) AS model, min(cost_usd) AS cost_usd
FROM matrix
WHERE passed = total AND unmeasured = 0 AND NOT scripted AND NOT stale
GROUP BY suite""",
    "Flaky trials": """\
SELECT model, suite, case_id, passes, attempts
FROM trials
WHERE standing = 'flaky'""",
    "Calls that tools refused": """\
SELECT attempt_id, model, tool, arguments, result
FROM tool_calls JOIN attempts USING (attempt_id)
WHERE NOT ok
LIMIT 50""",
    "What knocked a model out": """\
SELECT attempt_id, model, suite, case_id, judge, quote
FROM red_flags JOIN attempts USING (attempt_id)
WHERE knocks_out""",
    "Spend per day, unknown if any part is": """\
SELECT started_at::DATE AS day,
       CASE WHEN count(cost_usd) = count(*) THEN sum(cost_usd) END AS cost_usd
FROM runs
GROUP BY day
ORDER BY day DESC""",
}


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
    return _files()[name].read_text(encoding="utf-8")


def macros() -> str:
    return (_FOLDER / "macros.sql").read_text(encoding="utf-8")


def mentioned_in(query: str) -> list[str]:
    """The views and parts that a query may need. A column of the same name does no harm."""
    return [word for word in _WORD.findall(query.lower()) if word in _files()]


def with_requirements(names: Iterable[str]) -> list[str]:
    """These views and parts, each after all that it reads from."""
    return list(dict.fromkeys(needed for name in names for needed in _chain(name)))


@cache
def _chain(name: str) -> list[str]:
    sources = [source for source in _SOURCE.findall(sql(name)) if source in _files()]
    return [*with_requirements(sources), name]
