"""What happened in an attempt: all that a check may look at."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tauglich.engine.blame import Broken, Party
from tauglich.engine.text import excerpt
from tauglich.engine.tools.world import World
from tauglich.engine.trials.changes import Difference


class Ending(NamedTuple):
    # `answered`: the model finished. `stopped`: its own doing ended it. `broke`: not its doing.
    kind: Literal["answered", "stopped", "broke"]
    cause: str = ""
    reason: str = ""
    party: Party = "model"

    @classmethod
    def of(cls, broken: Broken) -> "Ending":
        return cls("broke", broken.cause, str(broken), broken.party)


@dataclass(frozen=True, slots=True)
class AuditedCall:
    step: int
    tool: str
    function: str
    arguments: Mapping[str, Any]  # With defaults filled in. Empty if they could not be read.
    result: str
    ok: bool
    changed: bool = False  # Whether the world was different afterwards.


@dataclass(frozen=True, slots=True)
class Episode:
    """What a `python:` check is given. It returns a bool, or a bool and a reason."""

    task: str  # As it was sent, with its frame.
    answer: str
    calls: Sequence[AuditedCall]
    world: World
    values: Mapping[str, str | int | float]  # What was drawn for this attempt.
    report: Mapping[str, Any] | None = None  # With null for each field that was left out.
    changes: Sequence[Difference] = ()


OwnCheck = Callable[[Episode], object]


def label(call: AuditedCall) -> str:
    """`execute at step 1`."""
    action = call.arguments.get("action")
    name = action if isinstance(action, str) and action else call.function or "a call"
    return f"{excerpt(name, 40)} at step {call.step}"


def failure(call: AuditedCall) -> str:
    return f"{label(call)} failed: {excerpt(call.result.removeprefix('Error: '))}"
