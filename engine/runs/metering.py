"""Stands between an attempt and its model, so that every request answers to the run."""

import asyncio

from tauglich.engine.models.conversation import (
    Draft,
    Model,
    ModelError,
    Reply,
    Request,
    cautious_tokens,
)
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.runs.budget import Budget, Reservation
from tauglich.engine.runs.jobs import Flight

_USUAL_OUTPUT_TOKENS = 300


class MeteredModel:
    def __init__(
        self, model: Model, flight: Flight, budget: Budget, reservation: Reservation
    ) -> None:
        self._model = model
        self._flight = flight
        self._budget = budget
        self._reservation = reservation

    async def complete(self, request: Request, draft: Draft) -> Reply:
        estimate = 0.0 if self._budget.cap is None else self._estimate(request)
        if not self._budget.cover(self._reservation, estimate):
            self._flight.cut_short = True
            raise ModelError("budget", "the budget ran out")
        try:
            reply = await self._model.complete(request, draft)
        except ModelError as error:
            if error.receipt is not None:
                self._budget.charge(self._reservation, error.receipt.cost_usd, estimate)
            raise
        except asyncio.CancelledError:
            task = asyncio.current_task()
            if task is None or not self._flight.recalled:
                raise
            # As an error, it reaches the grader, which keeps a failure that is already proven.
            task.uncancel()
            self._flight.cut_short = True
            if draft.cut_off is not None:
                self._budget.charge(self._reservation, draft.cut_off.cost_usd, estimate)
            raise ModelError("stopped", "the run was stopped", draft.cut_off) from None
        self._budget.charge(self._reservation, reply.receipt.cost_usd, estimate)
        return reply

    def _estimate(self, request: Request) -> float:
        characters = len(request.system or "") + len(str(request.functions))
        characters += sum(len(message.text) for message in request.messages)
        output = min(request.max_tokens or _USUAL_OUTPUT_TOKENS, _USUAL_OUTPUT_TOKENS)
        return price_of(self._flight.job.spec, cautious_tokens(characters), output) or 0.0
