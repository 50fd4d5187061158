"""What an addition to a trial file came to. The dashboard reads it from `keep --json`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Written:
    file: str
    selector: str  # What `tauglich run` takes.
    trial: str
    text: str
    mutants_caught: int
    notes: list[str]
    warnings: list[str]
    is_finished: bool
