"""A diff as a comment for a pull request. Foreign text stands only in code."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.text import Text

from tauglich.engine.analysis.diff import Comparison, Diff
from tauglich.engine.analysis.pairs import Change
from tauglich.engine.records import FAILING
from tauglich.engine.text import counted, printable
from tauglich.tui.display.diff import (
    LISTED,
    result_text,
    subjects_text,
    summary_lines,
    telling,
    trial_name,
)
from tauglich.tui.display.markdown import code, section, table, within_limit

_MOST_ROWS = 40  # Of each table.
_LONGEST_REASON = 200
_WIDTH = 100
_CUT = "\n_The rest does not fit into a comment. `tauglich diff` has it._\n"


def markdown_diff(diff: Diff, sides: Sequence[Text]) -> str:
    """What regressed comes first, since the end may be cut off."""
    changes = {title: section(title, _pairs(diff, change)) for title, change in LISTED.items()}
    lines = [
        f"## tauglich: {_headline(diff)}",
        "",
        *(f"- {code(side.plain)}" for side in sides),
        *changes.pop("Regressed"),
        *section("Summary", list(_code_block(summary_lines(diff)))),
        *(line for lines in changes.values() for line in lines),
    ]
    return "".join(within_limit(lines, _CUT))


def _headline(diff: Diff) -> str:
    balance = diff.balance
    pairs = [pair for comparison in diff.comparisons for pair in comparison.pairs]
    # These enter no figure, and still must not hide behind a green mark.
    lone = [pair for pair in pairs if pair.change == "unpaired"]
    bad = {
        "regressed": balance.regressed,
        "new and failing": sum(bool(p.after and p.after.verdict in FAILING) for p in lone),
        "knocked out": sum(p.after.ko == "knocked_out" != p.before.ko for p in diff.packs),
    }
    doubtful = {
        "still failing": balance.failing,
        "still knocked out": sum(p.after.ko == "knocked_out" == p.before.ko for p in diff.packs),
        "not measured": balance.unmeasured + sum(map(_never_run, diff.comparisons)),
        "without a later result": sum(pair.after is None for pair in lone),
        "scored lower": sum((pack.points or 0) < 0 for pack in diff.packs),
        "incomplete": sum(not pack.after.complete for pack in diff.packs) + len(diff.lone_packs),
        "only on one side": len(diff.only_before) + len(diff.only_after),
    }
    good = {"fixed": balance.fixed, "still passing": balance.passing, "unchanged": diff.unchanged}
    tally = ", ".join(f"{n:,} {words}" for words, n in (bad | doubtful | good).items() if n)
    mark = "❌" if any(bad.values()) else "⚠️" if any(doubtful.values()) or not tally else "✅"
    return f"{mark} {tally or 'no trial to compare'}"


def _never_run(comparison: Comparison) -> int:
    """Trials without an attempt on either side, such as a new one that the budget did not cover."""
    tried = {(pair.suite, pair.case_id) for pair in comparison.pairs}
    return sum((trial.suite, trial.case_id) not in tried for trial in comparison.trials)


def _pairs(diff: Diff, change: Change) -> list[str]:
    found = [(one, pair) for one in diff.comparisons for pair in one.pairs if pair.change == change]
    rows = [
        [
            code(trial_name(pair)),
            code(subjects_text(one.before, one.after).plain),
            " → ".join(result_text(result).plain for result in (pair.before, pair.after)),
            code(why.reason, _LONGEST_REASON) if (why := telling(pair)) else "",
        ]
        for one, pair in found[:_MOST_ROWS]
    ]
    rest = ["", f"And {counted(len(found) - _MOST_ROWS, 'other')}."] if found[_MOST_ROWS:] else []
    return [*table(["trial", "model", "verdict", "why"], rows), *rest] if rows else []


def _code_block(lines: Sequence[Text]) -> Iterator[str]:
    """Indented, since no text can end such a block, and a cut cannot leave it open."""
    for text in lines:
        for line in printable(text.plain).splitlines() or [""]:
            margin = line[: len(line) - len(line.lstrip(" "))][: _WIDTH // 2]
            for part in textwrap.wrap(line, _WIDTH, subsequent_indent=margin) or [""]:
                yield f"    {part}".rstrip(" ")
