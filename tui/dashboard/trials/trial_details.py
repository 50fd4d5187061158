"""The attempts behind a cell, and their telling as lines."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from tauglich.engine.analysis.profile import Profile, profiles
from tauglich.engine.analysis.suspects import Suspect, find_suspects
from tauglich.engine.records import FAILING
from tauglich.engine.store.rows import AttemptRow, Cell, TrialRow, fell_into_trap
from tauglich.engine.text import counted
from tauglich.tui.dashboard.trials.grid import CellKey
from tauglich.tui.display.attempt import advice_lines, paragraphs, section
from tauglich.tui.display.cells import (
    cell_effort,
    cell_score,
    steps_text,
    trial_provenance,
    trial_result,
    trial_verdict,
)
from tauglich.tui.display.counterparts import counterpart_lines, pair_of
from tauglich.tui.display.figures import moment, money
from tauglich.tui.display.marks import DOUBT, QUIET, joined, provenance, verdict_mark, verdict_text
from tauglich.tui.display.profile import sentence_text
from tauglich.tui.display.safe import indented, safe_line
from tauglich.tui.display.suspects import accusation

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_STALE = "The trial or its tool has changed since this was measured. r runs it again."
_LISTED = 200  # Trials in the pane of a cell. Its page has them all.


class TrialDetails(NamedTuple):
    trial: TrialRow
    attempts: list[AttemptRow]  # The newest first.
    pair: list[TrialRow]
    suspect: Suspect | None

    @property
    def telling(self) -> AttemptRow | None:
        """The attempt that explains the standing: a deviation, a failure, or else the newest."""
        return min(self.attempts, key=_weight, default=None)


def _weight(attempt: AttemptRow) -> tuple[bool, ...]:
    verdict = attempt.verdict
    return verdict != "deviated", verdict != "fail", verdict not in FAILING, verdict == "error"


def gather(history: "History", key: CellKey, run_id: str | None) -> list[TrialDetails]:
    """In the order of the trials' file."""
    trials = history.trials(key.model, key.suite, key.variant, run_id=run_id)
    suspects = {
        suspect.case_id: suspect
        for suspect in find_suspects(history)
        if (suspect.suite, suspect.variant) == (key.suite, key.variant)
        and key.model in suspect.models
    }
    named = {one.counterpart for one in trials}
    paired = [one for one in trials if one.counterpart or one.case_id in named]
    return [
        TrialDetails(
            one,
            _pooled(history, one, latest),
            pair_of(paired, one.case_id),
            suspects.get(one.case_id),
        )
        for one, latest in zip(trials, history.latest_pooled(trials), strict=True)
    ]


def profile_of(history: "History", key: CellKey, run_id: str | None) -> Profile | None:
    return next(
        (p for p in profiles(history, run_id) if (p.model, p.suite, p.variant) == key), None
    )


def _pooled(history: "History", trial: TrialRow, latest: list[AttemptRow]) -> list[AttemptRow]:
    """The latest ones, or all if the failure that decides the standing is older than those."""
    explained = trial.passes == trial.attempts or any(row.verdict in FAILING for row in latest)
    return latest if explained else history.pooled_attempts(trial, limit=None)


def most_telling(trials: Sequence[TrialDetails]) -> AttemptRow | None:
    return min((found.telling for found in trials if found.telling), key=_weight, default=None)


def cell_lines(cell: Cell, trials: Sequence[TrialDetails], profile: Profile | None) -> list[Text]:
    """What did not pass comes first, each with its reason."""
    owed = f"{cell.unmeasured} not measured" if cell.unmeasured and cell.total else ""
    summary = joined(
        cell_score(cell) if cell.total else Text("Not measured yet", QUIET),
        Text(owed, DOUBT),
        cell_effort(cell),
        Text(counted(cell.attempts, "attempt") if cell.attempts > cell.total else "", QUIET),
        provenance(cell.source, cell.measured_at, cell.stale),
        between="  ",
    )
    pairs = {found.pair[0].case_id: found.pair for found in trials if found.pair}
    lines = [summary, *(line for pair in pairs.values() for line in counterpart_lines(pair))]
    lines += [Text.assemble(sentence_text(profile), (" p shows more.", QUIET))] if profile else []
    later = {"unmeasured": 1, "passed": 2}
    for found in sorted(trials, key=lambda found: later.get(found.trial.standing, 0))[:_LISTED]:
        trial, verdict = found.trial, trial_verdict(found.trial)
        plain = verdict in ("pass", "fail", "unmeasured")
        note = "" if plain else trial_result(trial)[len(verdict_mark(verdict)) + 1 :]
        stale = Text("stale" if trial.stale else "", DOUBT)
        lines.append(joined(verdict_mark(verdict), trial.case_id, note, stale, between=" "))
        if found.suspect:
            lines += [line for text in accusation(found.suspect) for line in indented(text)]
        elif found.telling and verdict != "pass":
            lines += indented(safe_line(found.telling.reason, QUIET, limit=300))
    if rest := trials[_LISTED:]:
        lines.append(Text(f"and {len(rest):,} more. Enter shows all.", QUIET))
    return lines


def trial_lines(found: TrialDetails) -> list[Text]:
    trial = found.trial
    head = [joined(trial_result(trial), trial_provenance(trial), between="  ")]
    if found.telling:
        head += indented(safe_line(found.telling.reason, limit=1000))
    if trial.stale:
        head += indented(_STALE, DOUBT)
    trapped = next(filter(fell_into_trap, found.attempts), None)
    return paragraphs(
        head,
        accusation(found.suspect) if found.suspect else [],
        counterpart_lines(found.pair),
        advice_lines(trapped, trial.title, trial.advice),
        section("Pooled attempts", [_attempt_line(attempt) for attempt in found.attempts[:20]]),
        [safe_line(f"{trial.file}:{trial.line}", QUIET)],
    )


def _attempt_line(attempt: AttemptRow) -> Text:
    effort = f"{steps_text(attempt.steps)} {money(attempt.cost_usd, '$?')}"
    when = Text(moment(attempt.finished_at), QUIET)
    return joined(when, verdict_text(attempt.verdict), Text(effort, QUIET), between="  ")
