"""The texts that differ between two sides, with the changed words picked out."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from rich.text import Text

from tauglich.engine.analysis.rewordings import Rewording
from tauglich.engine.text import abridged, counted
from tauglich.tui.display.marks import BAD, GOOD, QUIET, joined
from tauglich.tui.display.safe import safe, safe_line

_MOST_SHOWN = 20
_LONGEST_TEXT = 6000


def rewording_lines(rewordings: Sequence[Rewording]) -> list[Text]:
    lines = []
    for each in rewordings[:_MOST_SHOWN]:
        growth = Text(f"{len(each.after or '') - len(each.before or ''):+,} characters", QUIET)
        state = "new" if each.before is None else "gone" if each.after is None else ""
        lines.append(joined(safe_line(each.place, "bold"), each.tool, state, growth))
        lines += _changed_lines(each.before or "", each.after or "")
    if rest := rewordings[_MOST_SHOWN:]:
        lines.append(Text(f"and {counted(len(rest), 'further text')}", QUIET))
    return lines


def _changed_lines(before: str, after: str) -> list[Text]:
    old, new = (
        re.findall(r"\s*\S+|\s+", safe(abridged(text, _LONGEST_TEXT)).plain)
        for text in (before, after)
    )
    was, now = Text(), Text()
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        was.append("".join(old[start:end]), QUIET if kind == "equal" else f"bold {BAD}")
        now.append("".join(new[new_start:new_end]), "" if kind == "equal" else f"bold {GOOD}")
    return [
        Text.assemble(mark, line)
        for mark, text in ((("- ", BAD), was), (("+ ", GOOD), now))
        if text
        for line in text.split("\n")
    ]
