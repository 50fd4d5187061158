"""Where the tool or the program, and not the model, is the likelier cause of a failure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from tauglich.engine.analysis.suspects import Suspect, find_suspects
from tauglich.engine.records import with_variant
from tauglich.tui.display.marks import DOUBT, QUIET
from tauglich.tui.display.safe import indented, safe_line
from tauglich.tui.display.transcript import audit_lines

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_NAMED_MODELS = 4
_SHOWN = 10  # A table can make thousands.
_ADVICE = {
    "tool": "Check the tool's description and results, and the trial",
    "program": "Check its prompt, its settings, its other tools and its loop",
}


def suspect_lines(history: "History", run_id: str | None = None) -> list[Text]:
    """To print below the matrix: each suspect after a blank line."""
    suspects = find_suspects(history, run_id)
    lines = [line for suspect in suspects[:_SHOWN] for line in (Text(), *accusation(suspect))]
    if rest := suspects[_SHOWN:]:
        lines += [Text(), Text(f"All fail in the same way in {len(rest):,} more.", QUIET)]
    return lines


def accusation(suspect: Suspect) -> list[Text]:
    trial = with_variant(f"{suspect.suite}:{suspect.case_id}", suspect.variant)
    head = f"The {suspect.party} is the suspect in {trial}"
    details = [
        safe_line(f"{_grounds(suspect)}:"),
        safe_line(suspect.reason, limit=300),
        *(audit_lines([suspect.call]) if suspect.call else []),
        safe_line(f"{_ADVICE[suspect.party]}: tauglich show {suspect.attempt_ids[0]}", QUIET),
    ]
    return [safe_line(head, f"bold {DOUBT}"), *(line for d in details for line in indented(d))]


def _grounds(suspect: Suspect) -> str:
    if suspect.party == "program":
        return (
            f"{suspect.passed_by} passes in tauglich's own loop, and fails in {suspect.models[0]}"
        )
    return f"{_names(suspect.models)} pass other trials, and fail this one in the same way"


def _names(models: Sequence[str]) -> str:
    if len(models) > _NAMED_MODELS:
        return f"{len(models)} models"
    return f"{', '.join(models[:-1])} and {models[-1]}"
