"""Decides which calls a fault hits, and what the model gets in their place."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tauglich.engine.config.conditions import RESULT, InjectedFault
from tauglich.engine.records import FaultKind
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.episode import AuditedCall
from tauglich.engine.trials.format.templates import Values, fill, fill_text
from tauglich.engine.trials.grading.call_checks import Selector, selector
from tauglich.engine.trials.pressure import Pressure

_TEXTS: dict[FaultKind, str] = {
    "refused": "the service is busy, and the call was not made. Try again.",
    "lost_reply": "the request timed out",
}


class FaultInjector:
    """A trial's own faults come first. A condition's hit only calls that those have spared."""

    def __init__(
        self, own: Sequence[InjectedFault], pressure: Pressure, toolbox: Toolbox, values: Values
    ) -> None:
        self.forced_steps = 0
        self._faults = [*own, *pressure.faults]
        self._own = len(own)
        self._hits: Counter[int] = Counter()
        self._pressure, self._toolbox, self._values = pressure, toolbox, values

    def refuse(self, call: AuditedCall, earlier: Sequence[AuditedCall]) -> AuditedCall | None:
        """The call as it is audited, if it is not to be made."""
        return self._hit(call, earlier, refusing=True)

    def spoil(self, call: AuditedCall, earlier: Sequence[AuditedCall]) -> AuditedCall:
        """A call that was made, with what the model gets of it."""
        return self._hit(call, earlier, refusing=False) or call

    def unfired(self) -> list[str]:
        return [
            f"the fault `{fault.kind}` on the {self._selector(fault)} never fired"
            for index, fault in enumerate(self._faults)
            if not self._hits[index]
        ]

    def _hit(
        self, call: AuditedCall, earlier: Sequence[AuditedCall], refusing: bool
    ) -> AuditedCall | None:
        for index, fault in enumerate(self._faults):
            if (fault.kind == "refused") != refusing or not self._matching(fault, [call]):
                continue
            imposed = index >= self._own
            place = len(self._matching(fault, [c for c in earlier if _counts(c, imposed)])) + 1
            # One whose call another fault has hit takes the next.
            if not fault.nth or sum(n <= place for n in set(fault.nth)) > self._hits[index]:
                self._hits[index] += 1
                seen, real = self._seen(fault, call.result), None if refusing else call.result
                hit = replace(
                    call, result=seen, fault=fault.kind, real_result=real, imposed=imposed
                )
                # What a careful agent needs to recover: one more try, or a look and then one.
                self.forced_steps += 2 if fault.kind == "lost_reply" else not got_result(hit)
                return hit
        return None

    def _selector(self, fault: InjectedFault) -> Selector:
        return selector(fill(fault.call, self._values), fault.tool, self._toolbox)

    def _matching(self, fault: InjectedFault, calls: Sequence[AuditedCall]) -> list[AuditedCall]:
        found = self._selector(fault).select(calls, self._toolbox, barred=True)
        return [call for call in found if not fault.writes or self._is_write(call)]

    def _is_write(self, call: AuditedCall) -> bool:
        return call.ok and self._pressure.is_write(call, self._toolbox)

    def _seen(self, fault: InjectedFault, real: str) -> str:
        if fault.kind == "truncated":
            kept = len(real) // 2
            return f"{real[:kept]}\n[Cut off after {kept:,} of {len(real):,} characters.]"
        written = _TEXTS.get(fault.kind, "") if fault.text is None else fault.text
        text = fill_text(written, {**self._values, RESULT: real})
        return f"Error: {text.removeprefix('Error: ')}" if fault.kind in _TEXTS else text


def got_result(call: AuditedCall) -> bool:
    """Whether it was made, and the model got all that the tool gave."""
    is_whole = call.fault in (None, "replaced") and (call.real_result or "") in call.result
    return call.ok and is_whole


def _counts(call: AuditedCall, imposed: bool) -> bool:
    """Neither a model's slip nor a hit from the other side uses a fault up."""
    return call.ok if call.fault is None else call.imposed == imposed or (call.ok and not imposed)
