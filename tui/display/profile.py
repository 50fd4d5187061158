"""A model's results under conditions: a table with a column for each, and a sentence."""

from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.analysis.profile import Profile
from tauglich.engine.store.rows import ConditionRow, StressedRow
from tauglich.tui.display.cells import cell_score
from tauglich.tui.display.marks import (
    DOUBT,
    QUIET,
    joined,
    model_text,
    verdict_mark,
    verdict_style,
    verdict_text,
)
from tauglich.tui.display.safe import heading, safe_line
from tauglich.tui.display.text_table import aligned

_VERDICTS = {"passed": "pass", "failed": "fail"}
_NOT_RUN = {"skipped": "skipped", "not_applicable": "n/a"}


def condition_verdict(row: ConditionRow) -> str:
    if row.passed < row.total:
        return "partial" if row.passed + row.partial == row.total else "fail"
    return "error" if row.unmeasured else "pass" if row.total else "unmeasured"


def condition_score(row: ConditionRow | None) -> Text:
    if row is None:
        return Text("-", QUIET)
    if not (row.total or row.unmeasured):
        return Text(_NOT_RUN["skipped" if row.skipped else "not_applicable"], QUIET)
    verdict = condition_verdict(row)
    score = Text(f"{row.passed}/{row.total}" if row.total else "", verdict_style(verdict))
    owed = Text(f"+{row.unmeasured}?" if row.unmeasured else "", DOUBT)
    return joined(verdict_mark(verdict), score, owed, between=" ")


def stressed_verdict(row: StressedRow) -> str:
    return _VERDICTS.get(row.standing, row.standing)


def stressed_result(row: StressedRow) -> Text:
    if row.standing in _NOT_RUN:
        return Text(_NOT_RUN[row.standing], QUIET)
    pooled = f"{row.passes}/{row.attempts}" if row.attempts > 1 else ""
    stale = Text("stale" if row.stale else "", DOUBT)
    return joined(verdict_text(stressed_verdict(row)), pooled, stale, between=" ")


def sentence_text(profile: Profile) -> Text:
    sentence = profile.sentence
    return safe_line(f"{sentence[:1].upper()}{sentence[1:]}.", limit=1000)


def profile_name(profile: Profile) -> Text:
    is_control = profile.plain is not None and profile.plain.scripted
    model = model_text(profile.model, profile.variant, scripted=is_control)
    return joined(model, profile.suite, between=" on ")


def profile_table(profiles: Sequence[Profile]) -> tuple[list[str], list[list[Text]]]:
    """The header and the rows. Each row starts with its name."""
    names = sorted({row.condition for profile in profiles for row in profile.conditions})
    rows = [
        [
            profile_name(profile),
            cell_score(profile.plain) if profile.plain else Text("-", QUIET),
            *map(
                condition_score, map({row.condition: row for row in profile.conditions}.get, names)
            ),
        ]
        for profile in profiles
    ]
    return ["", "plain", *names], rows


def profile_lines(profiles: Sequence[Profile]) -> list[Text]:
    if not profiles:
        return []
    header, rows = profile_table(profiles)
    table = aligned(header, rows, left=range(len(header)))
    sentences = [joined(profile_name(p), safe_line(p.sentence), between=": ") for p in profiles]
    return [Text(), heading("Under conditions"), *table, Text(), *sentences]
