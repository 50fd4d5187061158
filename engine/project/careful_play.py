"""Plays a trial's passing example as a careful agent would, when a condition gets in its way."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from typing import Any

from tauglich.engine.blame import Broken
from tauglich.engine.matching.matchers import as_text
from tauglich.engine.project.rehearsal import Move, Rehearsal, hint, moves_of, rehearse
from tauglich.engine.project.stray_writes import action_choices, stays_inside
from tauglich.engine.project.wrong_values import holds, is_prose, values_in
from tauglich.engine.text import excerpt
from tauglich.engine.tools.arguments import properties
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.faults import got_result
from tauglich.engine.trials.format.schema import Example, passing
from tauglich.engine.trials.format.templates import fill, has_placeholders
from tauglich.engine.trials.grading.judge_checks import SkippingPanel
from tauglich.engine.trials.pressure import Operation, Pressure, growth, operation

MAX_RETRIES = 10
MAX_LOOKS = 20  # Each is tried in a world of its own.

Written = dict[str, Any]  # A call as an example has it, placeholders and all.


class NoWay(Exception):
    """The message says where a careful agent is stuck."""


class CarefulPlay:
    """It tries a refused call again. After a lost reply it looks whether the write was made."""

    def __init__(self, plain: TrialCase) -> None:
        self._case = replace(plain, panel=SkippingPanel())
        self._values = plain.values(1)
        self._example = passing(plain.trial.spec.examples) or Example.model_construct(
            verdict="pass"
        )
        self._filled = fill(self._example, self._values)
        self._calls = [call for step in self._example.steps for call in step]
        self._played: Rehearsal | None = None

    async def _plainly(self) -> Rehearsal:
        if self._played is None:
            moves = moves_of(self._filled, self._case)
            async with rehearse(self._case, moves, self._filled) as played:
                passes = await played.passes(self._filled)
            if not passes:
                raise NoWay("its passing example does not pass. Run tauglich check")
            self._played = played
        return self._played

    async def with_writes(self, pressure: Pressure) -> Pressure:
        plain = await self._plainly()
        writes = [
            as_text(made.move.arguments) + made.move.offer.alias
            for made in plain.made
            if made.is_write
        ]
        unseen: dict[Operation, int] = {}
        for number, made in enumerate(plain.made):
            if made.is_write and not made.changes:
                unseen.setdefault(operation(plain.environment.calls[number]), number)
        loses = any(fault.kind == "lost_reply" for fault in pressure.faults)
        adders = [each for each, at in unseen.items() if loses and await self._adds_twice(at)]
        return replace(
            pressure,
            writes=len(writes),
            repeats_a_write=len(set(writes)) < len(writes),
            unseen_writers=frozenset(unseen),
            unseen_adders=frozenset(adders),
        )

    async def _adds_twice(self, number: int) -> bool:
        """Whether the probes show more once this write is repeated."""
        made = (await self._plainly()).made[: number + 1]
        if not made[-1].is_seen:
            return False
        async with rehearse(self._case, [each.move for each in made], self._filled) as played:
            once = played.probed
            await played.make(made[-1].move)
            return growth(once.values(), played.probed.values()) > 0

    async def adapted(self, case: TrialCase) -> Example | None:
        """The example that passes under the condition. None if no fault of it comes into play."""
        pressure = case.pressure
        if not pressure.faults:
            return self._example
        case, stuck = replace(case, panel=SkippingPanel()), None
        async with rehearse(case, (), self._filled) as played:
            try:
                example = await self._play(played)
            except NoWay as error:  # Raised in a world, it would be taken for the tool's failure.
                stuck = error
        if stuck is not None:
            raise stuck
        if any(call.imposed for call in played.environment.calls):
            return example
        return (
            self._example if pressure.filler or pressure.decoys.keys() - {pressure.bait} else None
        )

    async def _play(self, played: Rehearsal) -> Example:
        numbers, parts = count(), []
        for turn, part in enumerate(self._example.parts):
            steps = []
            for step in part.calls:
                steps += await self._step([(next(numbers), call) for call in step], turn, played)
            parts.append(part.model_copy(update={"calls": steps}))
        if not await played.passes(self._filled):
            raise NoWay("its passing example fails even with a retry or a look")
        return self._example.with_parts(parts)

    async def _step(
        self, calls: Sequence[tuple[int | None, Written]], turn: int, played: Rehearsal
    ) -> list[list[Written]]:
        """This step, and those that recover from it. A number is a call's place in the example."""
        steps: list[list[Written]] = []
        while calls:
            if len(steps) > MAX_RETRIES:
                raise NoWay(f"a call still fails after {MAX_RETRIES} more tries")
            steps.append([call for _, call in calls])
            step = 1 + max((made.move.step for made in played.made), default=0)
            again: list[tuple[int | None, Written]] = []
            for number, call in calls:
                made = await played.make(self._move(call, step, turn))
                audited = played.environment.calls[-1]
                if not audited.imposed or got_result(audited):
                    continue
                if number is not None and made.is_write:
                    again.append((None, await self._look_after(number)))
                else:
                    again.append((number, call))
            calls = again
        return steps

    def _move(self, call: Written, step: int, turn: int) -> Move:
        return Move(step, *self._case.toolbox.resolve(fill(call, self._values)), turn)

    async def _look_after(self, number: int) -> Written:
        """A call that shows the write and what its reply said, or else a harmless repetition."""
        plain = await self._plainly()
        moves, needed = [made.move for made in plain.made], self._needed(plain, number)
        write, before, after = moves[number], moves[:number], moves[number + 1 :]
        for call in [*islice(self._looks(plain, number), MAX_LOOKS), self._calls[number]]:
            is_retry = call is self._calls[number]
            look = self._move(call, write.step, write.turn)
            with suppress(Broken):  # A tool need not bear arguments that are made up.
                async with rehearse(self._case, before, self._filled) as played:
                    first = None if is_retry else await played.make(look)
                    await played.make(write)
                    second = await played.make(look)
                    if first is None:
                        tells = not second.is_seen and write.hint("idempotentHint") is not False
                    else:
                        tells = first.result != second.result and not (
                            first.is_write or second.is_write
                        )
                    if not (tells and all(holds(second.result, value) for value in needed)):
                        continue
                    for move in after:
                        await played.make(move)
                    if await played.passes(self._filled):
                        return call
        name = excerpt(write.offer.function.name, 60)
        raise NoWay(f"no call is known that shows whether {name} wrote. Add one to an example")

    def _needed(self, plain: Rehearsal, number: int) -> list[str]:
        """The values that the example goes on to use, and has only from this write's reply."""
        made = plain.made
        others = [each.result for each in (*made[:number], *made[number + 1 :])]
        known = " ".join([plain.environment.told, as_text(made[number].move.arguments), *others])
        later = [each.move.arguments for each in made[number + 1 :]]
        used = as_text([*later, *([part.answer, part.report] for part in self._filled.parts)])
        values = values_in(made[number].result, ())
        return [value for value in values if holds(used, value) and not holds(known, value)]

    def _looks(self, plain: Rehearsal, number: int) -> Iterator[Written]:
        seen = [made.move[1:3] for made in plain.made if made.is_write]
        for call in self._candidates(plain, number):
            with suppress(ValueError):  # Another trial may offer further tools.
                move = self._move(call, 0, 0)
                if move[1:3] not in seen and move.hint("readOnlyHint") is not False:
                    seen.append(move[1:3])
                    yield call

    def _candidates(self, plain: Rehearsal, number: int) -> Iterator[Written]:
        spec = self._case.trial.spec
        yield from (*reversed(self._calls[:number]), *self._calls[number + 1 :])
        yield from filter(None, (check.probe or check.unchanged for _, check in spec.checks()))
        yield from self._made_up(plain, number)
        for trial in [spec, *self._case.trial.document.value.trials]:
            calls = (call for example in trial.examples for step in example.steps for call in step)
            yield from (call for call in calls if trial is spec or not has_placeholders(call))

    def _made_up(self, plain: Rehearsal, number: int) -> Iterator[Written]:
        """Each function and action of the same tool, asked about the same thing as the write."""
        write = plain.made[number]
        given = self._case.toolbox.resolve(self._calls[number])[1]
        given = given if isinstance(given, dict) else {}
        names = {name: value for name, value in given.items() if not is_prose(value)}
        tables = [change.name for change in write.changes if change.kind == "table"]
        query = {name: f'select * from "{table}"' for table in tables for name in given}
        called = [made.move.offer for made in plain.made]
        for offer in self._case.toolbox.offers:
            is_safe = hint(offer, "readOnlyHint") or stays_inside(offer, plain, offer in called)
            if offer.owner is not write.move.offer.owner or not is_safe:
                continue
            schema, tool = offer.function.parameters, f"{offer.owner.name}.{offer.function.name}"
            for known in (query | names, given):
                taken = {name: value for name, value in known.items() if name in properties(schema)}
                for arguments in (taken | choice for choice in action_choices(offer)):
                    if arguments.keys() >= set(schema.get("required", ())):
                        yield {"tool": tool, "arguments": arguments}
