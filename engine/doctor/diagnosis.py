"""What the doctor finds."""

from typing import Literal

from msgspec import Struct

# `unmeasured`: no reply could be had, which says nothing about the model.
State = Literal["ok", "warning", "failed", "unmeasured"]


class Diagnosis(Struct, frozen=True):
    kind: Literal["configuration", "tool", "pack", "model", "program"]  # The last only if it fails.
    name: str
    state: State
    message: str  # Unless all is well, it names the fix.
    cost_usd: float | None = 0.0
