"""What a prune would remove or has removed, and what it keeps."""

from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.pruning.dependencies import REASONS
from tauglich.engine.pruning.prune import Portion, Pruning
from tauglich.engine.text import counted
from tauglich.tui.display.figures import day, size
from tauglich.tui.display.marks import QUIET
from tauglich.tui.display.safe import heading, safe_line
from tauglich.tui.display.text_table import Cells, aligned, output_width

_MOST_RUNS = 10
_BESIDE_LABEL = 52


def amount(portions: Sequence[Portion], transcripts_only: bool) -> str:
    runs, attempts = counted(len(portions), "run"), sum(each.attempts for each in portions)
    space = size(sum(each.bytes for each in portions))
    if transcripts_only:
        return f"{counted(attempts, 'transcript')} of {runs} ({space})"
    return f"{runs} with {counted(attempts, 'attempt')} ({space})"


def pruning_lines(pruning: Pruning, title: str, every_run: bool) -> list[Text]:
    """`title` stands over what goes."""
    lines = []
    if going := pruning.removed:
        shown = going if every_run else going[:_MOST_RUNS]
        header = ["run", "started", "attempts", "size", "what"]
        lines += [heading(title), *aligned(header, [*map(_row, shown)], left={0, 1, 4})]
        if more := len(going) - len(shown):
            lines.append(Text(f"and {more:,} more, which --dry-run lists", QUIET))
    if pruning.kept:
        rows: list[Cells] = []
        for why, reason in REASONS.items():
            if group := [each for each in pruning.kept if each.why == why]:
                attempts, space = sum(e.attempts for e in group), sum(e.bytes for e in group)
                rows.append([reason, f"{len(group):,}", f"{attempts:,}", size(space)])
        lines += [Text()] * bool(lines)
        lines += [heading("Kept"), *aligned(["because", "runs", "attempts", "size"], rows)]
    return lines


def _row(portion: Portion) -> Cells:
    label = safe_line(portion.label, limit=max(20, output_width() - _BESIDE_LABEL))
    attempts = f"{portion.attempts:,}"
    return [portion.run_id, day(portion.started_at), attempts, size(portion.bytes), label]
