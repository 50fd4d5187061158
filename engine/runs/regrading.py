"""Grades stored attempts on today's checks, with no request to a model.

A regraded attempt goes into the journal of the one that it replaces. So it keeps that run's place
among the others, its cost, and whether it is fresh or excluded.
"""

import asyncio
import contextlib
import dataclasses
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from tauglich.engine import __version__
from tauglich.engine.agents.replay import RAN_OUT, Replay
from tauglich.engine.cases import Case, Recorder
from tauglich.engine.errors import FileError, InputError
from tauglich.engine.models.conversation import Finish
from tauglich.engine.models.protocols.visible_output import exceeds
from tauglich.engine.project.selection import Library
from tauglich.engine.records import (
    FORMAT_VERSION,
    GRADER_VERSION,
    Attempt,
    CaseInfo,
    Circumstances,
    Entry,
    Grading,
    Outcome,
    Planned,
    Transcript,
    now,
)
from tauglich.engine.runs.earlier_run import EarlierRun
from tauglich.engine.runs.orders import Regrade, Regraded
from tauglich.engine.runs.work import panel_fingerprint, pooling_key
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.layout import is_running, new_id, run_folder
from tauglich.engine.store.projects import project_of
from tauglich.engine.store.transcripts import is_pruned, read_transcript, read_whole
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.grading.judge_checks import StoredPanel

_AT_ONCE = 4
_WRITES_PER_SYNC = 100


class _LeftAlone(Exception):
    """The message says why."""


@dataclasses.dataclass
class Regrading:
    order: Regrade
    home: Path
    runs: Mapping[str, EarlierRun]
    library: Library
    secrets: Secrets

    def __post_init__(self) -> None:
        self._cases: dict[CaseInfo, Case | str] = {}  # Or why there is none today.
        self._new: dict[str, Attempt] = {}  # By the id that each replaces.
        self._set_aside = set(self.order.set_aside)
        self._barred = {run_id: self._bar(run) for run_id, run in self.runs.items()}
        self._pruned: set[str] = set()
        self._pruned_pools: set[tuple[str, str, str]] = set()
        self._seats = asyncio.Semaphore(_AT_ONCE)

    async def replay(self) -> list[Regraded]:
        """Raises `InputError` for a file that needs mending. Nothing is stored yet."""
        olds = [
            (attempt, run.plan_of(attempt).case)
            for run in self.runs.values()
            for attempt in run.attempts
            if attempt.attempt_id in self.order.attempts
        ]
        self._note_pruned([old for old, _ in olds if old.attempt_id not in self._set_aside])
        for info in dict.fromkeys(info for old, info in olds if not self._barred[old.run_id]):
            try:
                self._cases |= await self.library.as_now([info])
            except FileError:
                raise
            except InputError as error:
                self._cases[info] = str(error).rstrip(". ")
        return await asyncio.gather(
            *(self._regrade(old, self._barred[old.run_id] or self._cases[i]) for old, i in olds)
        )

    def _note_pruned(self, olds: Sequence[Attempt]) -> None:
        """A pool moves whole or stays, or its lucky half could turn a flaky trial green."""
        pruned = [old for old in olds if is_pruned(run_folder(self.home, old.run_id), old)]
        self._pruned = {old.attempt_id for old in pruned}
        self._pruned_pools = {_pool(old) for old in pruned if old.verdict != "error"}

    def _bar(self, run: EarlierRun) -> str | None:
        """Why none of a run's attempts may be touched, if so."""
        folder, own = run.started.folder, self.runs[self.order.run_id].started.folder
        if folder and Path(folder).is_dir() and project_of(folder) != project_of(own):
            return f"it belongs to the project in {folder}"
        running = is_running(run_folder(self.home, run.started.run_id))
        return "its run is still going" if running else None

    async def _regrade(self, old: Attempt, case: Case | str) -> Regraded:
        result = Regraded(
            attempt_id=old.attempt_id,
            run_id=old.run_id,
            model=old.model,
            suite=old.suite,
            case_id=old.case_id,
            variant=old.variant,
            repeat=old.repeat,
            before=old.verdict,
            verdict=old.verdict,
            reason=old.reason,
        )
        try:
            if old.attempt_id in self._set_aside:
                return replace(result, state="set_aside", reason="a later --fresh run set it aside")
            if old.attempt_id in self._pruned:
                raise _LeftAlone("`tauglich prune` removed its transcript")
            if _pool(old) in self._pruned_pools:
                raise _LeftAlone(
                    "`tauglich prune` removed the transcript of an attempt in its pool"
                )
            if not isinstance(case, TrialCase):
                raise _LeftAlone(case)
            async with self._seats:
                entries = read_transcript(run_folder(self.home, old.run_id), old)
                new = _graded(old, case, await _replayed(old, entries, case, self.secrets))
        except _LeftAlone as why:
            return replace(result, state="left_alone", reason=str(why))
        if new == old:
            return result
        replaced = Grading(**{name: getattr(old, name) for name in Grading.__struct_fields__})
        new = self._new[old.attempt_id] = replace(
            new,
            attempt_id=new_id(),
            regrade_of=old.attempt_id,
            regraded_at=now(),
            replaced=replaced,
        )
        stored_as = None if self.order.dry_run else new.attempt_id
        return replace(
            result, state="regraded", regraded_as=stored_as, verdict=new.verdict, reason=new.reason
        )

    async def store(self) -> None:
        """Every journal is locked first, so that a refusal leaves no pool half moved."""
        with contextlib.ExitStack() as stack:
            journals = {}
            for run_id in sorted({new.run_id for new in self._new.values()}):
                journal = JournalWriter(run_folder(self.home, run_id), self.secrets)
                journals[run_id] = stack.enter_context(contextlib.closing(journal))
                if journal.offset > self.runs[run_id].offset:
                    raise InputError(f"Another worker has just added to {run_id}. Try again.")
            for run_id in journals:
                folder, attempts = run_folder(self.home, run_id), self.runs[run_id].attempts
                # A prune takes all of a run's transcripts, so one tells.
                if is_pruned(folder, next(old for old in attempts if old.attempt_id in self._new)):
                    raise InputError(f"The transcripts of {run_id} were pruned just now.")
            for run_id, journal in journals.items():
                await self._write(self.runs[run_id], journal)

    async def _write(self, run: EarlierRun, journal: JournalWriter) -> None:
        """The run keeps its state and its times. `stop` goes by the latest start's process id."""
        folder = run_folder(self.home, run.started.run_id)
        olds = [old for old in run.attempts if old.attempt_id in self._new]
        started = replace(run.started, at=now(), pid=os.getpid(), version=__version__)
        await journal.append(started, *self._new_plans(run, olds))
        for start in range(0, len(olds), _WRITES_PER_SYNC):
            writes = []
            for old in olds[start : start + _WRITES_PER_SYNC]:
                whole, entries = read_whole(folder, old)
                new = replace(self._new[old.attempt_id], v=FORMAT_VERSION, calls=whole.calls)
                transcript = Transcript(attempt_id=new.attempt_id, entries=entries)
                writes.append(journal.append(new, transcript=transcript))
            await asyncio.gather(*writes)
        if run.ended is not None:
            await journal.append(run.ended)

    def _new_plans(self, run: EarlierRun, olds: Sequence[Attempt]) -> list[Planned]:
        """A model that has no result on a regraded trial yet moves too, so `resume` can go on."""
        moved = {id(run.plan_of(old)) for old in olds}
        measured = {id(run.plan_of(old)) for old in run.attempts if old.verdict != "error"}
        trials = {run.plan_of(old).case for old in olds}
        plans = []
        for plan in run.planned.values():
            if id(plan) in moved or (id(plan) not in measured and plan.case in trials):
                case = self._cases[plan.case]
                assert isinstance(case, TrialCase)
                judges = panel_fingerprint(plan.judges.values())
                if (key := pooling_key(plan.model_fingerprint, case, judges)) != plan.fingerprint:
                    plans.append(
                        replace(
                            plan,
                            v=FORMAT_VERSION,
                            at=now(),
                            regraded=True,
                            case=case.info,
                            fingerprint=key,
                        )
                    )
        return plans


def _pool(attempt: Attempt) -> tuple[str, str, str]:
    return attempt.suite, attempt.case_id, attempt.fingerprint


def _graded(old: Attempt, case: TrialCase, outcome: Outcome) -> Attempt:
    """All that was measured or paid for stays, also an opinion that today's checks do not need."""
    return replace(
        old,
        fingerprint=pooling_key(old.model_fingerprint, case, old.judge_fingerprint),
        case_fingerprint=case.info.case_fingerprint,
        tool_fingerprint=case.info.tool_fingerprint,
        grader_version=GRADER_VERSION,
        **asdict(outcome) | {"calls": old.calls, "opinions": old.opinions},
    )


async def _replayed(
    old: Attempt, entries: list[Entry], case: TrialCase, secrets: Secrets
) -> Outcome:
    replay, recorder = Replay(entries), Recorder()
    unmeasured = f"it was not measured: {old.reason}" if old.verdict == "error" else None
    if unmeasured and old.cause not in ("check_broke", "tool_broke", "tool_hung"):
        raise _LeftAlone(unmeasured)
    if why := replay.obstacle() or _obstacle(old, entries, case):
        raise _LeftAlone(why)
    case = dataclasses.replace(case, panel=StoredPanel(old.opinions))
    outcome = replay.in_old_world(await case.attempt(replay, old.repeat, recorder), secrets)
    ending = replay.ending
    if unmeasured and old.cause != "check_broke" and (ending is None or ending.kind == "broke"):
        raise _LeftAlone(unmeasured)
    if why := replay.difference(recorder.entries, secrets):
        raise _LeftAlone(why)
    if ending is not None and len(recorder.entries) < len(entries):
        raise _LeftAlone(f"today it would have ended after step {recorder.steps}")
    if ending is not None and ending.cause == RAN_OUT and not _is_proven(old, entries, outcome):
        raise _LeftAlone(f"today it would have gone on after step {recorder.steps}")
    if outcome.verdict == "error" or ending is None:
        raise _LeftAlone(f"it cannot be graded today: {outcome.reason}")
    return outcome


def _is_proven(old: Attempt, entries: Sequence[Entry], outcome: Outcome) -> bool:
    """A failure that was proven before an outage stands, if today's checks prove it too."""
    steps = (old.steps or 0) - any(entry.kind == "task" and entry.step for entry in entries)
    return bool(
        old.circumstances and steps < old.circumstances.max_steps and outcome.verdict == "fail"
    )


def may_be_regraded(old: Attempt, folder: Path, case: Case) -> bool:
    """Whether the trial has changed, in nothing that the model would see before its first call."""
    if not isinstance(case, TrialCase) or old.case_fingerprint == case.info.case_fingerprint:
        return False
    entries = [entry for entry in read_transcript(folder, old) if entry.kind != "earlier"]
    opening = Recorder()
    environment = case.environment(old.repeat)
    opening.begin(environment.system_prompt, environment.task)
    return (
        (old.verdict != "error" or old.cause == "check_broke")
        and opening.entries == entries[: len(opening.entries)]
        and _obstacle(old, entries, case) is None
    )


def _obstacle(old: Attempt, entries: Sequence[Entry], case: TrialCase) -> str | None:
    """What rules a replay out, or what differs without showing in one."""
    if any(entry.kind == "output" for entry in entries):
        return "what a program did beside its calls cannot be replayed"
    if case.shared_state:
        return f"{' and '.join(sorted(case.shared_state))} has no throwaway world to replay it in"
    if case.statements and not old.judge_fingerprint:
        return "its `judge:` check is new, and a regrade asks no judge"
    today, had = case.environment(old.repeat).circumstances(), old.circumstances
    if had is None:
        # The fingerprints tell. Under the first grader, no trial could offer `report`.
        same_tools = old.tool_fingerprint == case.info.tool_fingerprint
        if same_tools and old.case_fingerprint == case.info.case_fingerprint:
            return None
        if not same_tools or old.grader_version > 1:
            return "an older tauglich stored it, and the functions on offer may have changed since"
        if case.trial.spec.report is not None:
            return "the function report is new"
    elif had.functions != today.functions:
        return "the functions on offer have changed: a name, a description, a schema or `report:`"
    return _length_obstacle(entries, had, today.max_tokens)


def _length_obstacle(entries: Sequence[Entry], had: Circumstances | None, limit: int) -> str | None:
    """The limit is applied while a reply streams, so a replay cannot apply it."""
    if had is not None and had.max_tokens == limit:
        return None
    visible: dict[int, str] = {}
    for entry in entries:
        if entry.receipt is not None and entry.receipt.finish == Finish.RAN_ON:
            return f"step {entry.step} was cut off, and today's max_tokens may cut it elsewhere"
        text = entry.text if entry.kind == "reply" else entry.tool + entry.arguments
        visible[entry.step] = visible.get(entry.step, "") + text
    for step, text in visible.items():
        if (had is None or limit < had.max_tokens) and exceeds(text, limit):
            return f"today's max_tokens may have cut step {step} off"
    return None
