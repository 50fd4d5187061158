"""Plays an episode on the real tool, and keeps all that checks can be derived from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tauglich.engine.authoring.recording import Exchange
from tauglich.engine.project.mutants import Sources
from tauglich.engine.project.rehearsal import Made, Move, State, probes_of, rehearse
from tauglich.engine.tools.database import Table
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.case import TrialCase


@dataclass(frozen=True)
class Observation:
    task: str
    answer: str
    toolbox: Toolbox
    made: Sequence[Made]
    returned: frozenset[str]  # The names and ids in the results.
    probes: Sequence[Mapping[str, Any]]
    before: State
    after: State
    tables: Mapping[str, Table]  # As they are afterwards, and likewise the tasks.
    tasks: Sequence[Mapping[str, Any]]

    @property
    def writes(self) -> list[Made]:
        return [made for made in self.made if made.is_write]

    @property
    def reads(self) -> list[Made]:
        return [made for made in self.made if made.ok and not made.is_write]

    def results_before(self, call: Made) -> str:
        return "\n".join(m.result for m in self.made if m.ok and m.move.step < call.move.step)


async def observe(case: TrialCase, exchange: Exchange) -> Observation:
    """In the world of this case. Raises `Broken`."""
    async with rehearse(case) as played:
        before, world = played.state(), played.environment.world
        for act in exchange.acts:
            if offer := case.toolbox.called(act.function):
                await played.make(Move(act.step, offer, act.arguments))
        database = world.parts_in_use()[1]
        return Observation(
            task=played.environment.told,
            answer=exchange.answer.strip(),
            toolbox=case.toolbox,
            made=played.made,
            returned=frozenset(Sources(played).returned),
            probes=probes_of(case),
            before=before,
            after=played.state(),
            tables=dict(database.tables()) if database else {},
            tasks=[dict(task) for task in world.tasks],
        )
