"""People's grades, and the answers that wait for one."""

from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.records import RedFlag
from tauglich.engine.store.overrulings import Overruling
from tauglich.engine.store.review import Concern, ReviewRow
from tauglich.engine.store.rows import JudgementRow, Overruled
from tauglich.tui.display.figures import moment
from tauglich.tui.display.marks import ACCENT, BAD, DOUBT, OVERRULED, QUIET, joined
from tauglich.tui.display.safe import heading, indented, safe_line

_CONCERNS: dict[Concern, tuple[str, str]] = {
    "knock_out": ("✗ K.-o. flag", f"bold {BAD}"),
    "disputed": ("~ disputed", DOUBT),
    "low": ("✗ K.-o. score", BAD),
    "unjudged": ("? unreadable", DOUBT),
    "red_flag": ("⚑ red flag", BAD),
    "graded": (f"{OVERRULED} graded", QUIET),
}


def overruled_lines(answers: Sequence[Overruled]) -> list[Text]:
    return [
        Text.assemble((f"  {OVERRULED} ", ACCENT), safe_line(each.sentence, limit=600))
        for each in answers
    ]


def judges_own(row: JudgementRow) -> str:
    """What the judge had said, where a person's grade counts instead."""
    if row.judge_score is None:
        return "The judge gave no grade."
    changed = [
        f"{name} {score or 'null'}"
        for name, score in row.judge_dimensions.items()
        if score != row.dimensions.get(name)
    ]
    flags = [_flag_name(flag) for flag in row.judge_flags] or ["no red flag"]
    return f"The judge gave: {', '.join([f'score {row.judge_score}', *changed, *flags])}."


def trail_lines(overrulings: Sequence[Overruling]) -> list[Text]:
    lines = []
    for each in overrulings:
        said = "undone" if each.undone else grade_text(each)
        lines.append(Text.assemble("  ", joined(each.author, Text(moment(each.at), QUIET), said)))
        lines += indented(each.why, by=4) if each.why else []
    return [heading(f"{OVERRULED} Graded by a person"), *lines] if lines else []


def grade_text(grade: Overruling) -> str:
    return ", ".join(
        [
            *([f"score {grade.score}"] if grade.score else []),
            *(f"{name} {score}" for name, score in grade.dimensions.items()),
            *(f"red flag {number} cleared" for number in grade.cleared),
            *(f"{_flag_name(flag)} raised" for flag in grade.raised),
        ]
    )


def _flag_name(flag: RedFlag) -> str:
    return f"red flag {flag.flag}" if flag.flag else "a red flag"


def concern_text(row: ReviewRow) -> Text:
    return Text.assemble(_CONCERNS[row.concern])


def votes_text(row: ReviewRow) -> str:
    """Each judge's own score, with a mark if it raised a flag."""
    votes = row.scores.items()
    return " ".join(f"{'⚑' * (judge in row.flagged_by)}{score or '?'}" for judge, score in votes)
