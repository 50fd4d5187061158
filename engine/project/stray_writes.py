"""Finds a write that a trial's tools can make, where its passing example shows none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from tauglich.engine.blame import Broken
from tauglich.engine.project.rehearsal import Move, Rehearsal, hint, moves_of
from tauglich.engine.project.samples import sample_arguments
from tauglich.engine.tools.arguments import properties
from tauglich.engine.tools.toolbox import Offer
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.format.schema import Example
from tauglich.engine.trials.format.templates import fill, has_placeholders

MAX_TRIES = 20

# Neither is likely to name anything that exists.
_TEXT = "stray.txt"
_NUMBER = 86421


async def find_write(case: TrialCase, played: Rehearsal) -> Move | None:
    """It tries calls in that world, which is spoilt afterwards."""
    tried: list[Move] = []
    is_watched = bool(played.probed) or any(made.is_seen for made in played.made)
    for move in _candidates(case, played):
        if move in tried or move.hint("readOnlyHint") or len(tried) == MAX_TRIES:
            continue
        if move.hint("openWorldHint") or not (is_watched or stays_inside(move.offer, played, True)):
            continue
        tried.append(move)
        with suppress(Broken):  # A tool need not bear arguments that are made up.
            made = await played.make(move)
            if made.is_write and (made.is_seen or not played.probed):
                return move._replace(turn=0)
    return None


def _candidates(case: TrialCase, played: Rehearsal) -> Iterator[Move]:
    """Calls are made up only for a tool that stays in its world. The rest are the examples'."""
    own = [move for example in case.trial.spec.examples for move in _moves(example, case)]
    known = [made.move[1:3] for made in played.made]
    for offer in case.toolbox.offers:
        is_called = any(move.offer is offer for move in own)
        if stays_inside(offer, played, is_called):
            yield from (Move(1, offer, arguments) for arguments in _made_up(offer, played))
    yield from (move for move in own if move[1:3] not in known)
    for trial in case.trial.document.value.trials:
        for example in trial.examples if trial.id != case.trial.id else ():
            with suppress(ValueError):  # That trial may offer further tools.
                for move in moves_of(example, case):
                    is_new = all(move.offer is not mine.offer for mine in own)
                    if is_new and not has_placeholders(move.arguments):
                        yield move


def _moves(example: Example, case: TrialCase) -> list[Move]:
    return moves_of(fill(example, case.values(1)), case)


def stays_inside(offer: Offer, played: Rehearsal, is_called: bool) -> bool:
    is_open = hint(offer, "openWorldHint")
    if is_open is None:
        # It is handed the world, and the trial has put something there for it to work on.
        has_contents = bool(played.environment.changes.state())
        return is_called and offer.owner.tool.sees_world and has_contents
    # A closed world may still be the user's real store, which probes would give away.
    only_adds = hint(offer, "destructiveHint") is False and bool(played.probed)
    return not is_open and (only_adds or _works_on_the_world(offer, played))


def _works_on_the_world(offer: Offer, played: Rehearsal) -> bool:
    files = [text.strip() for text in played.environment.changes.at_start["file"].values()]
    own = [made for made in played.made if made.move.offer.owner is offer.owner]
    return any(m.changes or any(len(t) > 9 and t in m.result for t in files) for m in own)


def action_choices(offer: Offer) -> Sequence[dict[str, Any]]:
    """Each option of its first choice, such as an `action`."""
    schemas = properties(offer.function.parameters).items()
    return next(([{name: c} for c in s["enum"]] for name, s in schemas if s.get("enum")), [{}])


def _made_up(offer: Offer, played: Rehearsal) -> Iterator[dict[str, Any]]:
    tables = [name for kind, name in played.environment.changes.state() if kind == "table"]
    for text in [*(f'delete from "{name}"' for name in tables[:1]), _TEXT]:
        sample = sample_arguments(offer.function.parameters, text, _NUMBER, optional_too=True)
        yield from (sample | choice for choice in reversed(action_choices(offer)))
