"""Plays a trial's mutants, and names those that are really wrong and still pass."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tauglich.engine.blame import Broken
from tauglich.engine.matching.matchers import matches
from tauglich.engine.project.mutants import Mutant, stray, wrong_endings, wrong_writes
from tauglich.engine.project.rehearsal import PROBE, Made, Rehearsal, State, moves_of, rehearse
from tauglich.engine.project.stray_writes import find_write
from tauglich.engine.project.wrong_values import holds
from tauglich.engine.records import PASSING
from tauglich.engine.text import counted
from tauglich.engine.tools.canned import is_canned
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.format.schema import Example
from tauglich.engine.trials.format.templates import fill

MAX_WRONG_WRITES = 100  # For one example. Each needs a world of its own.
_SHOWN = 3

_MISTAKES = {
    "value_changed": "a wrong value",
    "values_swapped": "two swapped values",
    "outcome_flipped": "the opposite outcome",
    "write_dropped": "a missing write",
    "write_doubled": "a doubled write",
    "write_misaimed": "a write aimed at something else",
    "stray_write": "a stray write",
    "figure_invented": "an invented figure",
}
_READERS = {"file": "file", "table": "sql", "schema": "sql", "task": "tasks"}


@dataclass(frozen=True)
class Survivor:
    trial: str
    file: str
    line: int | None
    example: int
    kind: str
    name: str  # As `accept` takes it.
    what: str
    fix: str
    accepted: str = ""  # The trial's reason.


@dataclass
class Attack:
    caught: int = 0
    survivors: list[Survivor] = field(default_factory=list)


async def attack(case: TrialCase) -> Attack:
    """Raises `Broken` if an example itself cannot be played."""
    found, spec = Attack(), case.trial.spec
    right = [fill(e, case.values(1)) for e in spec.examples if e.verdict in PASSING]
    for index, written in enumerate(spec.examples):
        if written.verdict not in PASSING:
            continue
        caught, passed = await _attack(case, fill(written, case.values(1)), right)
        found.caught += caught
        place = case.trial.problem(("examples", index), "")
        for mutant in passed:
            name = f"{mutant.kind} in {mutant.place}"
            reason = spec.accept.get(name) or spec.accept.get(mutant.kind, "")
            trial, fix = case.info.name, _fix(mutant, case)
            where = (trial, place.file, place.line, index + 1)
            found.survivors.append(Survivor(*where, mutant.kind, name, mutant.what, fix, reason))
    return found


async def _attack(
    case: TrialCase, example: Example, right: Sequence[Example]
) -> tuple[int, list[Mutant]]:
    caught, passed, moves = 0, [], moves_of(example, case)
    async with rehearse(case, moves, example) as played:
        if not await played.passes(example):
            raise Broken("tool", "kept_state", "it no longer passes")
        for mutant in wrong_endings(example, played):
            if not await played.passes(mutant.example):
                caught += 1
            elif not _is_allowed(mutant, case, right):
                passed.append(mutant)
        if played.may_reach_outside:
            return caught, passed
        writes = list(wrong_writes(example, played))[:MAX_WRONG_WRITES]
        made, states = list(played.made), [played.state()]
        has_stray = any(mutant.kind == "stray_write" for mutant in writes)
        if not has_stray and (move := await find_write(case, played)):
            writes.append(stray(example, moves, move))
    for mutant in writes:
        with suppress(Broken):  # A tool that breaks gives `error`, which is no pass.
            async with rehearse(case, mutant.moves or (), example) as wrong:
                if mutant.altered is not None and not wrong.made[mutant.altered].ok:
                    continue
                if not await wrong.passes(example):
                    caught += 1
                    continue
                state = wrong.state()
            if state != states[0] and len(states) == 1:
                async with rehearse(case, moves, example) as again:
                    states.append(again.state())
            is_shown = any(moves_of(other, case) == mutant.moves for other in right)
            if not is_shown and _has_effect(mutant, wrong, made, state, states):
                passed.append(mutant)
    return caught, passed


def _is_allowed(mutant: Mutant, case: TrialCase, right: Sequence[Example]) -> bool:
    """The trial calls it right, in another example or by listing that value under `one_of`."""
    if any(_as_written(mutant.example) == _as_written(other) for other in right):
        return True
    name, report = mutant.place.removeprefix("report."), mutant.example.parts[-1].report or {}
    wanted = [(check.reported or {}).get(name) for _, check in case.trial.spec.checks()]
    options = [option for matcher in wanted if matcher for option in matcher.one_of or ()]
    return any(
        option.model_fields_set == {"equals"} and matches(option, report.get(name))
        for option in fill(options, case.values(1))
    )


def _as_written(example: Example) -> list[object]:
    return [(part.calls, part.answer, part.report) for part in example.parts]


def _has_effect(
    mutant: Mutant, wrong: Rehearsal, made: Sequence[Made], state: State, right: Sequence[State]
) -> bool:
    """Whether it left something other than the example does."""
    if _differs(state, right[0], right[-1], mutant.planted):
        return True
    if any(call.is_seen for call in (*made, *wrong.made)) or any(k == PROBE for k, _ in state):
        return False
    # Nothing shows the state, so only the server's own word on its functions is left.
    if mutant.kind == "write_doubled" and mutant.altered is not None:
        return wrong.made[mutant.altered].move.hint("idempotentHint") is False
    return True


def _differs(state: State, first: State, second: State, planted: str) -> bool:
    """What differs between two plays of the example, such as a time stamp, proves nothing."""
    unsteady = {key for key in {*first, *second} if first.get(key) != second.get(key)}
    folders = {_top(key) for key in unsteady}
    for key in {*state, *first}:
        was, now = first.get(key), state.get(key)
        if was == now:
            continue
        if _top(key) not in folders or (
            planted and holds(now or "", planted) and not holds(was or "", planted)
        ):
            return True
        lines = [len(text.splitlines()) for text in (now or "", was or "", second.get(key, ""))]
        is_whole = key == _top(key) and key in first and key in second
        if is_whole and lines[0] != lines[1] == lines[2]:
            return True
    return False


def _top(key: tuple[str, str]) -> tuple[str, str]:
    """Files in one folder of a workspace go together, as their names may be unsteady too."""
    return (key[0], "/".join(key[1].split("/")[:2])) if key[0] == "file" else key


def _fix(mutant: Mutant, case: TrialCase) -> str:
    kind = mutant.kind
    if mutant.moves is None:
        if kind == "figure_invented":
            return "Add `grounded: true`."
        if mutant.example.parts[-1].report is not None:
            return "Name the field in a `reported` check."
        if kind == "outcome_flipped":
            return "Ask for a `report`, and add `reported: {outcome: ...}`."
        key = "pairs" if kind == "values_swapped" else "contains"
        return f"Add `answer: {{{key}: ...}}`, or ask for a `report` and add `reported`."
    if kind == "stray_write":
        return "Add `only_changes`, `only_calls` or `unchanged`, or narrow the one it has."
    if all(map(is_canned, case.toolbox.tools)):  # No probe could show what was written.
        return "Add `exact_calls`, or a `call` check with its arguments and `times`."
    reader = next((_READERS[c.kind] for c in mutant.changes if c.kind in _READERS), "probe")
    if kind == "write_doubled":
        return f"Add `times: 1` to a `call` check, or count in a `{reader}` check."
    if kind == "figure_invented" and reader in ("file", "tasks"):
        return f"Add `grounded: true` with `{reader}` beside it."
    if kind == "values_swapped" and reader != "sql":
        return f"Add `pairs` to a `{reader}` check."
    return f"Add a `{reader}` check of exactly what is written."


def grouped(survivors: Sequence[Survivor]) -> Iterator[str]:
    """One warning for each kind of mistake and its fix, however many trials it concerns."""
    groups: dict[tuple[str, str], dict[str, Survivor]] = {}
    for found in (found for found in survivors if not found.accepted):
        groups.setdefault((found.kind, found.fix), {}).setdefault(found.trial, found)
    for (kind, fix), by_trial in groups.items():
        count = len(by_trial)
        verb = "passes" if count == 1 else "pass"
        lines = [f"{counted(count, 'trial')} {verb} {_MISTAKES[kind]}. {fix}"]
        for one in list(by_trial.values())[:_SHOWN]:
            lines.append(f"  {one.file}:{one.line}: {one.trial}: {one.name}: {one.what}")
        if count > _SHOWN:
            lines.append(f"  and {count - _SHOWN} more. --json lists them all.")
        yield "\n".join(lines)
