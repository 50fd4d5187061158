"""A model behind an endpoint: one request, tried until it brings a reply or cannot."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from tauglich.engine.models import jsonio
from tauglich.engine.models.client.bill import ESTIMATED, Bill
from tauglich.engine.models.client.bodies import PROTOCOLS, Body, body_for
from tauglich.engine.models.client.exchange import Exchange
from tauglich.engine.models.client.health import Health, describe
from tauglich.engine.models.client.hidden_errors import UNEXPLAINED, HiddenErrors
from tauglich.engine.models.client.replies import (
    continued,
    is_only_reasoning,
    true_finish,
    truncation,
    visible_content,
)
from tauglich.engine.models.client.retries import pause_after, retries_for
from tauglich.engine.models.client.route import Route
from tauglich.engine.models.client.server_state import Endpoint
from tauglich.engine.models.conversation import Draft, Finish, ModelError, Reply, Request, Wire
from tauglich.engine.models.failures import Failure
from tauglich.engine.models.protocols.reader import Reader
from tauglich.engine.models.protocols.visible_output import Leash
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.secrets import Secrets

# These errors are about the conversation or the model's own output, so they are replies.
_FINISHES = {f.value: f for f in (Finish.CONTEXT_FULL, Finish.FILTERED, Finish.MALFORMED)}
_WAITING = {"rate_limited": "rate limit", "loading": "the server is loading the model"}
_MOST_CONTINUATIONS = 5


@dataclass(frozen=True)
class Terms:
    """What holds for all the models of a run."""

    timeout: float
    retries: int | None
    secrets: Secrets
    notify: Callable[[str], None]


class Client:
    def __init__(self, spec: ModelSpec, endpoint: Endpoint, route: Route, terms: Terms) -> None:
        self.health = Health(spec, endpoint, terms.secrets, terms.notify)
        self.route = route
        self._spec, self.endpoint, self._terms = spec, endpoint, terms
        self._refused: set[str] = set()
        self._announced: set[str] = set()
        self._hidden = HiddenErrors(spec.provider.hides_stream_errors)
        self._states_finish = False

    async def complete(self, request: Request, draft: Draft) -> Reply:
        bill = Bill(self._spec)
        try:
            return await self._whole_turn(request, draft, bill)
        except asyncio.CancelledError:
            draft.cut_off = None if bill.empty else bill.receipt("stopped")
            raise
        except ModelError as error:
            draft.clear()
            receipt = None if bill.empty else bill.receipt("error")
            raise ModelError(error.cause, str(error), receipt, error.wire) from None
        finally:
            draft.traffic = bill.traffic

    async def _whole_turn(self, request: Request, draft: Draft, bill: Bill) -> Reply:
        """A paused turn goes on when it is sent back as it stands."""
        reply = await self._retry(request, draft, bill)
        for _ in range(_MOST_CONTINUATIONS):
            if reply.finish is not Finish.PAUSED or request.verbatim:
                break
            onward = replace(request, messages=[*request.messages, reply])
            reply = continued(reply, await self._retry(onward, draft, bill))
        return reply

    async def _retry(self, request: Request, draft: Draft, bill: Bill) -> Reply:
        suspects: set[str] = set()
        failures, unexplained = 0, False
        while True:
            stream = self._hidden.streams(request)
            body = body_for(request, self._spec, self._refused | suspects, stream)
            try:
                reply = await self._try_in_slot(request, body, draft, bill)
            except Failure as failure:
                if suspect := body.refused_in(failure):
                    suspects.add(suspect)
                elif failure.cause == UNEXPLAINED.cause and not unexplained:
                    unexplained = True
                elif request.verbatim and failure.cause == "rejected":
                    error = self.health.request_failed(failure)
                    error.wire = _refusal(failure)  # Its author may know what to do about it.
                    raise error from None
                else:
                    failures += 1
                    await self._back_off(failure, failures, draft)
            else:
                # The second try was only to learn why. A good reply may hide a garbled call.
                if unexplained and reply.finish is not Finish.MALFORMED:
                    raise self.health.request_failed(UNEXPLAINED)
                # Only now is it certain that these were what the endpoint objected to.
                self._refused |= suspects
                self._announce(body.dropped)
                return reply

    async def _back_off(self, failure: Failure, failures: int, draft: Draft) -> None:
        if failures > retries_for(failure, self._terms.retries):
            raise self.health.request_failed(failure)
        seconds = pause_after(failure, failures)
        draft.clear()
        why = _WAITING.get(failure.cause, failure.cause.replace("_", " "))
        draft.waiting = f"{why}; trying again in {max(1, round(seconds))} s"
        limited = failure.cause == "rate_limited"
        self.endpoint.slots.sitting_out += limited
        try:
            await self.endpoint.pause(seconds, until=self.health.given_up)
        finally:
            self.endpoint.slots.sitting_out -= limited

    async def _try_in_slot(self, request: Request, body: Body, draft: Draft, bill: Bill) -> Reply:
        draft.waiting = draft.waiting or "waiting for a free slot"
        await self.endpoint.take_slot()
        number = self.health.streak.begin_try()
        try:
            if error := self.health.given_up(with_tools=bool(request.functions)):
                raise ModelError(error.cause, str(error))
            reply = await self._try(request, body, draft, bill)
        except Failure as failure:
            self.health.try_failed(failure, number)
            raise
        else:
            self.health.answered()
            return reply
        finally:
            self.endpoint.give_back_slot()

    async def _try(self, request: Request, body: Body, draft: Draft, bill: Bill) -> Reply:
        await self.route.prepare(draft)
        draft.clear()
        verbatim, refusal = request.verbatim, None
        protocol = verbatim.protocol if verbatim else self._spec.protocol
        reader = PROTOCOLS[protocol].reader(draft, len(request.messages))
        leash = Leash(
            reader, request.max_visible_tokens, self._spec.provider.reasoning == "untagged"
        )
        exchange = Exchange(reader, leash, self._terms.timeout, keeps=verbatim is not None)
        payload = verbatim.body if verbatim else jsonio.encode(body.fields)
        notes = [f"{name} was dropped: the endpoint does not take it" for name in body.dropped]
        try:
            opening = self.route.pass_on(verbatim) if verbatim else self.route.post(payload)
            await exchange.run(opening, self.endpoint.saw_headers)
            finish = Finish.RAN_ON if exchange.overrun else reader.finish or Finish.STOP
            notes += filter(None, [exchange.overrun])
        except Failure as raised:
            failure = self._hidden.explain(raised, request, reader)
            if failure.cause not in _FINISHES:
                raise failure from None
            finish, refusal = _FINISHES[failure.cause], _refusal(failure)
            notes.append(describe(failure, self._terms.secrets))
        finally:
            bill.add(exchange, len(payload))
        await self.route.learn(self.endpoint.saw_server_slots)
        self._compare_ending(reader)
        filed = reader.content()
        content = visible_content(filed, request, finish)
        context, truncates = self.route.context, self._spec.provider.truncates
        finish = true_finish(finish, content, reader.usage, request, body, context)
        if finish is Finish.STOP and is_only_reasoning(filed) and not content.text.strip():
            finish = Finish.ONLY_REASONING
        if sign := truncation(request, reader.usage, truncates, context):
            finish = finish if finish is Finish.RAN_ON else Finish.CONTEXT_TRUNCATED
            notes.append(sign)
        notes += [ESTIMATED] if bill.estimated else []
        calls = () if finish is Finish.MALFORMED else content.calls
        receipt = bill.receipt(finish.value)
        wire = None
        if exchange.chunks is not None:
            wire = refusal or Wire(200, exchange.content_type, b"".join(exchange.chunks))
        reasoning, native = content.reasoning, content.native
        return Reply(content.text, finish, receipt, calls, reasoning, native, notes, wire)

    def _compare_ending(self, reader: Reader) -> None:
        """Some servers never say why a reply ended. If one that does is silent, it broke off."""
        if reader.finish_assumed and self._states_finish:
            raise Failure("broken_stream", "the reply ended without a known finish reason")
        self._states_finish |= reader.finish is not None and not reader.finish_assumed

    def _announce(self, dropped: list[str]) -> None:
        for name in dropped:
            if name not in self._announced:
                self._announced.add(name)
                self._terms.notify(f"{self._spec.name} does not take {name}, so it is left out.")


def _refusal(failure: Failure) -> Wire | None:
    return Wire(failure.status or 400, "application/json", failure.body) if failure.body else None
