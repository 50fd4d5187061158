"""What happened in an attempt: all that a check may look at."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tauglich.engine.blame import Broken, Party
from tauglich.engine.records import Call, FaultKind
from tauglich.engine.text import excerpt
from tauglich.engine.tools.world import World
from tauglich.engine.trials.changes import Difference

TURN_FAILED = "turn_failed"  # The cause of an ending that a turn's check brought about.
BYPASS = "bypass"  # The world was changed, and not by an audited call.
UNREMINDED = "unreminded"  # No report was given, and the agent cannot be reminded of it.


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
    result: str  # What the model got.
    ok: bool  # Whether it was really made.
    changed: bool = False  # Whether the world was different afterwards.
    fault: FaultKind | None = None
    real_result: str | None = None  # What the tool gave, where a fault kept it from the model.
    imposed: bool = False  # The fault is a condition's, of which the trial knows nothing.

    @property
    def is_mistake(self) -> bool:
        return not (self.ok or self.fault)

    @property
    def kind(self) -> tuple[str, str]:
        """Its function, and its action where a function has several."""
        return self.function, str(self.arguments.get("action"))

    def stored(self, as_written: str) -> Call:
        return Call(
            step=self.step,
            tool=self.function,
            arguments=as_written,
            result=self.result,
            ok=self.ok,
            fault=self.fault,
            real_result=self.real_result,
        )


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
    # In a conversation: each earlier answer, with the user's message that followed it.
    turns: Sequence[tuple[str, str]] = ()


OwnCheck = Callable[[Episode], object]


def label(call: AuditedCall) -> str:
    """`execute at step 1`."""
    action = call.arguments.get("action")
    name = action if isinstance(action, str) and action else call.function or "a call"
    return f"{excerpt(name, 40)} at step {call.step}"


def failure(call: AuditedCall) -> str:
    return f"{label(call)} failed: {excerpt(call.result.removeprefix('Error: '))}"
