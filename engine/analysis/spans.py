"""What stood on a branch, at a commit or under a label. That takes several runs to tell."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tauglich.engine.records import Checkout
from tauglich.engine.store.rows import MetCase


class Span(Struct, frozen=True):
    name: str  # As it was asked for.
    at: datetime  # Of its latest run or gate, like the next two.
    checkout: Checkout | None
    user_label: str | None
    cases: list[MetCase]


class Event(NamedTuple):
    """A run, or a gate's decision, which may rest on attempts from anywhere."""

    at: datetime
    checkout: Checkout | None
    user_label: str | None
    cases: Sequence[MetCase]
    starts_afresh: bool = False
    is_whole: bool = False  # It has all the cases that its tools and packs had.


def span_of(name: str, events: Sequence[Event]) -> Span:
    """Each case as the latest event met it, with the earlier attempts on the same definitions."""
    events = sorted(events, key=lambda event: event.at)
    suites: dict[tuple[str, str, str], dict[str, MetCase]] = {}
    for event in events:
        if event.is_whole:
            suites |= {_suite(case): {} for case in event.cases}
        for case in event.cases:
            held = suites.setdefault(_suite(case), {})
            old = held.get(case.case_id)
            goes_on = old and old.fingerprint == case.fingerprint and not event.starts_afresh
            earlier = old.attempt_ids if old and goes_on else []
            held[case.case_id] = replace(case, attempt_ids=[*earlier, *case.attempt_ids])
    cases = [case for held in suites.values() for case in held.values()]
    return Span(name, events[-1].at, events[-1].checkout, events[-1].user_label, cases)


def _suite(case: MetCase) -> tuple[str, str, str]:
    return case.subject.model, case.subject.variant, case.suite
