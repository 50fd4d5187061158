"""Results by tag: a table for each tool, with a column for each model."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from tauglich.engine.records import HARD_TAG
from tauglich.engine.store.rows import TagRow
from tauglich.engine.text import counted
from tauglich.tui.display.marks import DOUBT, QUIET, joined, model_text, verdict_mark, verdict_style
from tauglich.tui.display.safe import heading
from tauglich.tui.display.text_table import aligned

_SHOWN = 20


def tag_lines(rows: Sequence[TagRow], whole: bool = False) -> list[Text]:
    """Unless `whole`, only the weakest tags, and only of tools that have any but `hard`."""
    lines = []
    for suite, found in groupby(sorted(rows, key=lambda row: row.suite), lambda row: row.suite):
        own = list(found)
        if whole or any(row.tag != HARD_TAG for row in own):
            lines += [Text(), heading(f"{suite} by tag"), *_table(own, whole)]
    return lines


def _table(rows: Sequence[TagRow], whole: bool) -> list[Text]:
    models = sorted({(row.model, row.variant) for row in rows})
    by_tag: dict[str, dict[tuple[str, str], TagRow]] = {}
    for row in rows:
        by_tag.setdefault(row.tag, {})[row.model, row.variant] = row

    def weakness(tag: str) -> tuple[float, str]:
        return min(row.passed / row.total if row.total else 1 for row in by_tag[tag].values()), tag

    tags = sorted(by_tag, key=weakness)[: None if whole else _SHOWN]
    header: list[str | Text] = ["", *(model_text(*model, scripted=False) for model in models)]
    body: list[list[str | Text]] = [
        [tag, *(_score(by_tag[tag].get(model)) for model in models)] for tag in tags
    ]
    lines = aligned(header, body, left=range(len(header)))
    if more := len(by_tag) - len(tags):
        lines.append(Text(f"and {counted(more, 'more tag')}: tauglich matrix --by-tag", QUIET))
    return lines


def _score(row: TagRow | None) -> Text:
    if row is None:
        return Text("-", QUIET)
    verdict = "fail" if row.passed < row.total else "error" if row.unmeasured else "pass"
    score = Text(f"{row.passed}/{row.total}" if row.total else "", verdict_style(verdict))
    doubts = [f"+{row.unmeasured}?"] * bool(row.unmeasured) + ["stale"] * row.stale
    return joined(verdict_mark(verdict), score, Text(" ".join(doubts), DOUBT), between=" ")
