"""What a regrade did, or would do."""

from collections import Counter
from collections.abc import Sequence

from tauglich.engine.runs.orders import Regraded
from tauglich.engine.text import counted, excerpt


def regrade_summary(results: Sequence[Regraded], dry_run: bool = False) -> str:
    states = Counter(result.state for result in results)
    moved = sum(result.before != result.verdict for result in results)
    head = f"{'Would regrade' if dry_run else 'Regraded'} {counted(states['regraded'], 'attempt')}"
    others = {
        "with another verdict": moved,
        "unchanged": states["unchanged"],
        "left alone": states["left_alone"],
        "set aside by --fresh": states["set_aside"],
    }
    return ", ".join([head, *(f"{n:,} {what}" for what, n in others.items() if n)]) + "."


def left_alone_lines(results: Sequence[Regraded]) -> list[str]:
    """One for each trial and reason."""
    groups: dict[tuple[str, str], list[str]] = {}
    for each in results:
        if each.state == "left_alone":
            trial = f"{each.suite}:{each.case_id}"
            groups.setdefault((trial, each.reason), []).append(each.attempt_id)
    return [
        f"left alone  {ids[0]}{f' and {len(ids) - 1:,} more' if ids[1:] else ''}  {trial}  "
        + excerpt(reason, 300)
        for (trial, reason), ids in groups.items()
    ]
