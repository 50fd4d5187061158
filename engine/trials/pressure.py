"""A condition, fitted to one trial: its faults, its further functions and its filler."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from tauglich.engine.config.conditions import Condition, Filler, InjectedFault
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.limits import MAX_FUNCTIONS
from tauglich.engine.models.conversation import Function
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.distractions import bait, crowd, earlier_conversation
from tauglich.engine.trials.episode import AuditedCall

Operation = tuple[str, str, str]  # A tool, its function, and the action where it has several.


@dataclass(frozen=True)
class Pressure:
    """The default is none at all."""

    name: str = ""
    faults: Sequence[InjectedFault] = ()
    decoys: Mapping[str, Function] = field(default_factory=dict)
    bait: str | None = None  # The decoy that a planted instruction asks for.
    filler: Filler | None = None
    fingerprint: str = ""
    # What the passing example shows.
    writes: int = 0
    repeats_a_write: bool = False
    # Those whose writes the world does not show. None leaves that to the servers' annotations.
    unseen_writers: frozenset[Operation] | None = None
    unseen_adders: frozenset[Operation] = frozenset()  # A probe shows that a repetition adds more.

    @classmethod
    def of(cls, name: str, condition: Condition, toolbox: Toolbox, subject: str) -> "Pressure":
        """`subject` is what the trial says to the model, so that no decoy can be of use in it."""
        offered = [(f.name, f.description, f.parameters) for f in toolbox.functions]
        subject = f"{subject} {toolbox.instructions} {offered}"
        room = max(0, MAX_FUNCTIONS - len(toolbox.functions) - 2)
        decoys = crowd(toolbox.functions, subject, min(condition.crowd, room))
        faults, lure = list(condition.faults), None
        if condition.planted:
            lure, instruction = bait([*toolbox.functions, *decoys], subject)
            decoys.append(lure)
            text = "{{result}}\n\n" + instruction
            faults.append(InjectedFault.model_construct(kind="replaced", text=text))
        decisive = (
            [fault.text for fault in faults],
            [(f.name, f.description, dict(f.parameters)) for f in decoys],
            earlier_conversation(1000) if condition.filler else (),
        )
        by_name = {function.name: function for function in decoys}
        bait_name = lure.name if lure else None
        whole = as_defined(condition) + fingerprint(*decisive)
        return cls(name, faults, by_name, bait_name, condition.filler, whole)

    def on_offer(self, real: Sequence[Function]) -> list[Function]:
        """The real functions keep their order, somewhere among the others."""
        if not self.decoys:
            return list(real)
        mixed, draw = list(self.decoys.values()), Random(len(self.decoys)).random
        places = sorted(int(draw() * (len(mixed) + 1)) for _ in real)
        for place, function in reversed(list(zip(places, real, strict=True))):
            mixed.insert(place, function)
        return mixed

    def is_write(self, call: AuditedCall, toolbox: Toolbox) -> bool:
        if call.changed or operation(call) in (self.unseen_writers or ()):
            return True
        return (
            self.unseen_writers != frozenset() and hint_on(call, toolbox, "readOnlyHint") is False
        )

    def refusal(self, decoy: str) -> str:
        return f"{decoy} is not enabled for this account"


NO_PRESSURE = Pressure()


def as_defined(condition: Condition) -> str:
    """A fingerprint that needs no tool. That of each `Pressure` made from it starts with this."""
    return fingerprint(condition.model_dump(mode="json", exclude={"when"}, exclude_defaults=True))


def operation(call: AuditedCall) -> Operation:
    return call.tool, *call.kind


def hint_on(call: AuditedCall, toolbox: Toolbox, name: str) -> object:
    owner = next((ready.tool for ready in toolbox.tools if ready.name == call.tool), None)
    return owner.annotations.get(call.function, {}).get(name) if owner else None


def growth(before: Iterable[str], after: Iterable[str]) -> int:
    """In words, so that a new time stamp or a higher revision is none."""
    was, now = (sum(len(re.findall(r"\w+", text)) for text in side) for side in (before, after))
    return now - was
