"""A run without the dashboard: a line per result, as each becomes durable."""

import contextlib
import os
import signal
import time
from collections.abc import Iterator
from pathlib import Path

from tauglich.engine.records import (
    JUDGE_STOPPED,
    NOT_TRIED,
    AnyRecord,
    Attempt,
    Judgement,
    Notice,
    is_scripted,
    with_variant,
)
from tauglich.engine.runs.control import request_stop
from tauglich.engine.runs.live import read_status
from tauglich.engine.store.journal import JournalTail
from tauglich.engine.store.layout import is_running, run_folder
from tauglich.engine.text import counted, excerpt
from tauglich.tui.cli.output import note, say, warn
from tauglich.tui.display.figures import money

_QUICKEST_POLL, _SLOWEST_POLL = 0.005, 0.1
_POLL_SHARE = 0.02  # Of the time so far, so that the end is seen at most that much late.
_SECONDS_BETWEEN_PROGRESS = 2.0


class Follower:
    def __init__(self, home: Path, run_id: str, offset: int, quiet: bool) -> None:
        self.interrupted = False
        self._home = home
        self._run_id = run_id
        self._folder = run_folder(home, run_id)
        self._tail = JournalTail(self._folder, offset)
        self._quiet = quiet
        self._leaving = False
        self._signals_pending = 0
        self._answers: dict[str, str] = {}
        self._warned_of: set[str] = set()
        self._last_wait = ""
        self._next_progress = time.monotonic() + 0.5

    @contextlib.contextmanager
    def stopping_on_signals(self, own: bool) -> Iterator[None]:
        """Ctrl+C, or a CI job's cancellation, stops our own run and leaves another's going."""

        def on_signal(number: int, frame: object) -> None:
            self.interrupted = True
            self._leaving = not own
            self._signals_pending += own

        numbers = (signal.SIGINT, signal.SIGTERM)
        before = [signal.signal(number, on_signal) for number in numbers]
        try:
            yield
        finally:
            for number, handler in zip(numbers, before, strict=True):
                signal.signal(number, handler)

    def follow(self) -> None:
        began = time.monotonic()
        while not self._leaving:
            # Asked first, so that what a worker wrote just before its end is still read.
            running = is_running(self._folder)
            for record in self._tail:
                self._report(record)
            if not running:
                return
            if self._signals_pending:
                self._signals_pending -= 1
                note("Stopping. Every result so far is kept.")
                request_stop(self._home, self._run_id)
            self._report_waiting()
            pause = (time.monotonic() - began) * _POLL_SHARE
            time.sleep(min(max(pause, _QUICKEST_POLL), _SLOWEST_POLL))

    def _report(self, record: AnyRecord) -> None:
        if isinstance(record, Notice):
            if record.attempt_id not in self._warned_of:
                (note if record.level == "info" else warn)(record.text)
        elif self._quiet:
            return
        elif isinstance(record, Attempt):
            if record.verdict == "answered":
                self._answers[record.attempt_id] = _subject(record)
            if record.verdict == "deviated" and _streams_are_one():
                self._warned_of.add(record.attempt_id)
                warn(_attempt_line(record))
            elif record.cause != NOT_TRIED:  # The endpoint's one warning has said it all.
                say(_attempt_line(record))
        elif isinstance(record, Judgement):
            is_warned_of = record.cause == "deviated" and _streams_are_one()
            if record.cause != JUDGE_STOPPED and not is_warned_of:
                say(_judgement_line(record, self._answers.get(record.attempt_id, "")))

    def _report_waiting(self) -> None:
        if time.monotonic() < self._next_progress:
            return
        self._next_progress = time.monotonic() + _SECONDS_BETWEEN_PROGRESS
        status = read_status(self._folder)
        waits = (flight for flight in (status.in_flight if status else ()) if flight.waiting)
        if (flight := next(waits, None)) and flight.waiting != self._last_wait:
            self._last_wait = flight.waiting or ""
            note(f"{flight.judge or flight.model}: {excerpt(self._last_wait, 200)}")


def _streams_are_one() -> bool:
    """Then a result and the warning about it would stand side by side, and say the same."""
    try:
        return os.path.sameopenfile(1, 2)
    except OSError:
        return False


def _subject(attempt: Attempt) -> str:
    scripted = " (scripted)" if is_scripted(attempt.model) else ""
    repeat = "" if attempt.repeat == 1 else f" #{attempt.repeat}"
    return excerpt(with_variant(attempt.model, attempt.variant) + scripted, 200) + (
        f"  {attempt.suite}:{attempt.case_id}{repeat}"
    )


def _attempt_line(attempt: Attempt) -> str:
    steps = "steps unknown" if attempt.steps is None else counted(attempt.steps, "step")
    figures = f"{steps}, {money(attempt.cost_usd, 'cost unknown')}"
    line = f"{attempt.verdict:<9}{attempt.attempt_id}  {_subject(attempt)}  {figures}"
    is_plain_pass = attempt.verdict == "pass" and attempt.cause is None
    reason = excerpt(attempt.reason, 600 if attempt.verdict == "deviated" else 240)
    return line if is_plain_pass else f"{line}  {reason}".rstrip()


def _judgement_line(judgement: Judgement, subject: str) -> str:
    who = "  ".join(filter(None, [judgement.attempt_id, subject, f"judge {judgement.judge}"]))
    if judgement.score is None:
        return f"unjudged {who}  {excerpt(judgement.rationale, 240)}"
    flags = "".join(f"  red flag: {excerpt(flag.text)}" for flag in judgement.red_flags)
    return f"{f'{judgement.score} of 5':<9}{who}{flags}"
