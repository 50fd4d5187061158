"""A condition, fitted to one trial: its faults, its further functions and its filler."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from tauglich.engine.config.conditions import Condition, Filler, InjectedFault
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.limits import MAX_FUNCTIONS
from tauglich.engine.models.conversation import Function
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.distractions import bait, crowd, earlier_conversation
from tauglich.engine.trials.episode import AuditedCall


@dataclass(frozen=True)
class Pressure:
    """The default is none at all."""

    name: str = ""
    faults: Sequence[InjectedFault] = ()
    decoys: Mapping[str, Function] = field(default_factory=dict)
    bait: str | None = None  # The decoy that a planted instruction asks for.
    filler: Filler | None = None
    fingerprint: str = ""
    # What the passing example shows: how often it writes, and the functions whose writes the
    # world does not show. None leaves that to the servers' annotations.
    writes: int = 0
    unseen_writers: frozenset[tuple[str, str]] | None = None

    @classmethod
    def of(cls, name: str, condition: Condition, toolbox: Toolbox, subject: str) -> "Pressure":
        """`subject` is what the trial says to the model, so that no decoy can be of use in it."""
        room = max(0, MAX_FUNCTIONS - len(toolbox.functions) - 2)
        decoys = crowd(toolbox.functions, subject, min(condition.crowd, room))
        faults, lure = list(condition.faults), None
        if condition.planted:
            lure, instruction = bait([*toolbox.functions, *decoys])
            decoys.append(lure)
            text = "{{result}}\n\n" + instruction
            faults.append(InjectedFault.model_construct(kind="replaced", text=text))
        decisive = (
            condition.model_dump(mode="json", exclude={"when"}, exclude_defaults=True),
            [fault.text for fault in faults],
            [(f.name, f.description, dict(f.parameters)) for f in decoys],
            earlier_conversation(1000) if condition.filler else (),
        )
        by_name = {function.name: function for function in decoys}
        bait_name = lure.name if lure else None
        return cls(name, faults, by_name, bait_name, condition.filler, fingerprint(*decisive))

    def on_offer(self, real: Sequence[Function]) -> list[Function]:
        """The real functions keep their order, somewhere among the others."""
        mixed, draw = list(self.decoys.values()), Random(len(self.decoys)).random
        places = sorted(int(draw() * (len(mixed) + 1)) for _ in real)
        for place, function in reversed(list(zip(places, real, strict=True))):
            mixed.insert(place, function)
        return mixed

    def is_write(self, call: AuditedCall, toolbox: Toolbox) -> bool:
        if call.changed or (call.tool, call.function) in (self.unseen_writers or ()):
            return True
        owner = next((ready.tool for ready in toolbox.tools if ready.name == call.tool), None)
        hints = owner.annotations.get(call.function, {}) if owner else {}
        return self.unseen_writers != frozenset() and hints.get("readOnlyHint") is False

    def refusal(self, decoy: str) -> str:
        return f"{decoy} is not enabled for this account"


NO_PRESSURE = Pressure()
