"""An attempt that the self-check steps through, to see what each call does to the state."""

import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from copy import copy
from typing import Any, NamedTuple

from tauglich.engine.agents.scripts import Script, finish
from tauglich.engine.cases import Recorder
from tauglich.engine.matching.matchers import as_text
from tauglich.engine.models.conversation import ToolCall
from tauglich.engine.records import PASSING
from tauglich.engine.tools.tool import ToolError
from tauglich.engine.tools.toolbox import Offer
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.changes import Difference
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import Ending
from tauglich.engine.trials.format.schema import Example, Part, TrialSpec
from tauglich.engine.trials.format.templates import fill

# What the world holds and what each probe gives, by kind and name.
State = Mapping[tuple[str, str], str]
PROBE = "probe"


class Move(NamedTuple):
    """A call that is to be made."""

    step: int
    offer: Offer
    arguments: Any
    turn: int = 0  # The part of the example in which it stands.

    def hint(self, name: str) -> bool | None:
        return hint(self.offer, name)


class Made(NamedTuple):
    move: Move
    ok: bool
    result: str
    changes: Sequence[Difference]
    is_seen: bool  # The world, or what a probe gives, was different afterwards.

    @property
    def is_write(self) -> bool:
        return self.ok and (self.is_seen or self.move.hint("readOnlyHint") is False)


def hint(offer: Offer, name: str) -> bool | None:
    return offer.owner.tool.annotations.get(offer.function.name, {}).get(name)


def moves_of(example: Example, case: TrialCase) -> list[Move]:
    steps = [(turn, step) for turn, part in enumerate(example.parts) for step in part.calls]
    return [
        Move(number, *case.toolbox.resolve(call), turn)
        for number, (turn, step) in enumerate(steps, 1)
        for call in step
    ]


def probes_of(case: TrialCase) -> list[dict[str, Any]]:
    """The trial's own, and each function that says it only reads and needs no argument."""
    own = [check.probe or check.unchanged for _, check in case.trial.spec.checks()]
    offered = [
        {"tool": f"{offer.owner.name}.{offer.function.name}", "arguments": {}}
        for offer in case.toolbox.offers
        if hint(offer, "readOnlyHint")
        and hint(offer, "openWorldHint") is not True
        and not offer.function.parameters.get("required")
    ]
    return [*fill([probe for probe in own if probe is not None], case.values(1)), *offered]


class Rehearsal:
    def __init__(self, case: TrialCase, environment: Environment, parts: Sequence[Part]) -> None:
        self.environment = environment
        self._parts = parts
        self._turn = 0
        self._ending: Ending | None = None  # Set if a turn's check has ended the conversation.
        case.grader(environment, Recorder())
        self.made: list[Made] = []
        self.probed: dict[tuple[str, str], str] = {}
        self._case = case
        self._probes = probes_of(case)

    async def settle(self) -> None:
        """A probe that gives something new each time, such as a clock, shows no write."""
        first, self.probed = await self._probe(), await self._probe()
        self._probes = [p for p in self._probes if first[_key(p)] == self.probed[_key(p)]]
        self.probed = {_key(probe): first[_key(probe)] for probe in self._probes}

    async def make(self, move: Move) -> Made:
        environment, before = self.environment, self.probed
        for part in self._parts[self._turn : move.turn]:
            heard = self._ending or await finish(part, environment)
            self._ending = heard if isinstance(heard, Ending) else None
        self._turn = max(self._turn, move.turn)
        known = len(environment.changes.differences)
        text = move.arguments if isinstance(move.arguments, str) else json.dumps(move.arguments)
        call = await environment.perform(ToolCall("", move.offer.alias, text), move.step)
        self.probed = await self._probe()
        changes = environment.changes.differences[known:]
        is_seen = (bool(changes) or self.probed != before) and not move.hint("readOnlyHint")
        self.made.append(Made(move, call.ok, call.result, changes, is_seen))
        return self.made[-1]

    @property
    def may_reach_outside(self) -> bool:
        """A write was made that nothing shows to have stayed in the throwaway world."""
        shown = {made.move.offer.owner.name for made in self.made if made.is_seen}
        for made in (made for made in self.made if made.is_write):
            is_open = made.move.hint("openWorldHint")
            if is_open or (is_open is None and made.move.offer.owner.name not in shown):
                return True
        return False

    def state(self) -> State:
        return self.environment.changes.state() | self.probed

    async def passes(self, example: Example) -> bool:
        """Whether the calls so far pass with this answer or report. It can be asked many times."""
        environment, recorder = copy(self.environment), Recorder()
        environment.audit = list(environment.audit)
        environment.is_open = False  # The world has been compared already.
        grader = self._case.grader(environment, recorder)
        script = Script(example.without_calls(), is_filled=True)
        ending = self._ending or await script.run(environment, recorder)
        outcome = await grader.grade(ending)
        return outcome.verdict in PASSING

    async def _probe(self) -> dict[tuple[str, str], str]:
        root, found = self.environment.world.parts_in_use()[0], {}
        for probe in self._probes:
            try:
                result = await self.environment.unseen(probe)
            except ToolError as error:
                result = f"Error: {error}"
            found[_key(probe)] = result.replace(str(root), "") if root else result
        return found


def _key(probe: Mapping[str, Any]) -> tuple[str, str]:
    return PROBE, as_text(probe)


@asynccontextmanager
async def rehearse(
    case: TrialCase,
    moves: Sequence[Move] = (),
    example: Example | None = None,
    spec: TrialSpec | None = None,
) -> AsyncIterator[Rehearsal]:
    """In the world of the first repeat, after these calls. Raises `Broken`.

    Between the calls of two turns, it says what the example says.
    """
    environment = case.environment(1, spec)
    async with environment.open():
        rehearsal = Rehearsal(case, environment, example.parts if example else ())
        await rehearsal.settle()
        for move in moves:
            await rehearsal.make(move)
        yield rehearsal
