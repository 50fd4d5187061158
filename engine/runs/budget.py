"""Counts what a run spends, and reserves an estimate for whatever is in flight."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

Bill = tuple[str, float | None]  # Who ran it up, and its amount.


def payer_name(model: str, judging: bool) -> str:
    """A model that also judges has two habits of spending."""
    return f"judge {model}" if judging else model


@dataclass(slots=True)
class Reservation:
    """The share of the budget that one attempt or judgement may still use."""

    payer: str
    left: float
    used: float = 0.0


@dataclass(slots=True)
class _Habit:
    """What a model has really cost so far. It corrects estimates that were too low."""

    open_reservations: int = 0
    dearest_request: dict[str, float] = field(default_factory=dict)  # By the model asked.
    dearest_job: float = 0.0

    def saw_job(self, cost: float) -> None:
        self.dearest_job = max(self.dearest_job, cost)


class Budget:
    def __init__(self, cap: float | None, earlier: Iterable[Bill] = (), used: float = 0.0) -> None:
        """The cap holds for the whole run, so a resume brings its bills and what was `used`."""
        self.cap = cap
        self.used = 0.0  # With an estimate in place of each unknown cost.
        self._known = True
        self._reserved = 0.0
        self._habits: defaultdict[str, _Habit] = defaultdict(_Habit)
        for payer, cost in earlier:
            self._known &= cost is not None
            self.used += cost or 0.0
            self._habits[payer].saw_job(cost or 0.0)
        self.used = max(self.used, used)

    @property
    def spent(self) -> float | None:
        return self.used if self._known else None

    def reserve(self, payer: str, estimate: float) -> Reservation | None:
        """Set money aside for a job, or return None if it must not start now."""
        habit = self._habits[payer]
        amount = max(estimate, habit.dearest_job)
        if self.cap is not None and amount > 0:
            # The first job of a paid model runs alone: only a real bill shows what it costs.
            untried = not habit.dearest_job and habit.open_reservations > 0
            if untried or not self._fits(amount):
                return None
        habit.open_reservations += 1
        self._reserved += amount
        return Reservation(payer, amount)

    def affords(self, payer: str, estimate: float) -> bool:
        return self._fits(max(estimate, self._habits[payer].dearest_job))

    def cover(self, reservation: Reservation, estimate: float, model: str = "") -> bool:
        """Make sure that the job's next request is paid for, and tell whether it is."""
        request = max(estimate, self._habits[reservation.payer].dearest_request.get(model, 0.0))
        shortfall = request - reservation.left
        if shortfall <= 0:
            return True
        if not self._fits(shortfall):
            return False
        reservation.left += shortfall
        self._reserved += shortfall
        return True

    def charge(
        self, reservation: Reservation, cost: float | None, estimate: float, model: str = ""
    ) -> None:
        self._known &= cost is not None
        amount = estimate if cost is None else cost
        covered = min(amount, reservation.left)
        reservation.left -= covered
        reservation.used += amount
        self._reserved -= covered
        self.used += amount
        dearest = self._habits[reservation.payer].dearest_request
        dearest[model] = max(dearest.get(model, 0.0), amount)

    def release(self, reservation: Reservation) -> None:
        self._reserved -= reservation.left
        habit = self._habits[reservation.payer]
        habit.open_reservations -= 1
        habit.saw_job(reservation.used)

    def _fits(self, amount: float) -> bool:
        # The margin absorbs rounding, so that three jobs at $0.10 fit into $0.30.
        return self.cap is None or self.used + self._reserved + amount <= self.cap + 1e-9
