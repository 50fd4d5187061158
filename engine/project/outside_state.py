"""Finds out, with one write, whether a tool keeps its state outside the throwaway world."""

from collections.abc import Sequence

from tauglich.engine.blame import Broken
from tauglich.engine.project.rehearsal import Made, Move, State, moves_of, probes_of, rehearse
from tauglich.engine.project.stray_writes import find_write
from tauglich.engine.project.wrong_values import leaves
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.format.schema import passing
from tauglich.engine.trials.format.templates import fill


async def first_write(case: TrialCase) -> tuple[Move, bool] | None:
    """The trial's first write that a probe shows, and whether a new world still shows it."""
    spec, values = case.trial.spec, case.values(1)
    if case.shared_state or not probes_of(case):
        return None
    moves = [Move(0, *case.toolbox.resolve(call)) for call in fill(spec.setup.calls, values)]
    if good := passing(spec.examples):
        moves += moves_of(fill(good, values), case)
    # The setup's calls are writes too, so they are made here, one at a time.
    setup = spec.setup.model_copy(update={"calls": []})
    bare = spec.model_copy(
        update={"setup": setup, "expect": [], "prefer": [], "turns": [], "faults": []}
    )
    try:
        async with rehearse(case, spec=bare) as played:
            before, given = played.probed, list(played.environment.changes.state().values())
            for move in moves:
                made = await played.make(move)
                if played.probed != before:
                    break
                if _is_there_already(made, before, given):
                    return move, True
            else:
                # The write that a mutant would make must not be the first of many.
                stray = await find_write(case, played)
                if stray is None:
                    return None
                move = stray
        async with rehearse(case, spec=bare) as fresh:
            kept = (
                before[key] != now == fresh.probed.get(key) for key, now in played.probed.items()
            )
            return move, any(kept)
    except Broken:
        return None  # Playing the examples names the cause.


def _is_there_already(made: Made, probed: State, given: Sequence[str]) -> bool:
    """After an earlier run, a store holds what the write would add, and so it changes nothing."""
    if not made.ok or made.changes or not (made.is_write or made.move.step == 0):
        return False
    if made.move.hint("readOnlyHint"):
        return False
    texts = {text for _, text in leaves(made.move.arguments) if isinstance(text, str)}
    shown = "\n".join(probed.values())
    is_telling = len(texts) > 1 and any(" " in text for text in texts)
    is_from_setup = any(text in own for text in texts for own in given)
    return is_telling and not is_from_setup and all(text in shown for text in texts)
