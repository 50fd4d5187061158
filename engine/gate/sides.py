"""Finds what a side of a diff names: a label, a branch, a run or a commit.

A gate runs only what has changed, and nothing after a change is undone. So the runs alone do not
tell what stood somewhere, and the approvals are read too.
"""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from tauglich.engine.analysis.diff import Side
from tauglich.engine.analysis.spans import Event, span_of
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.gate.approvals import Approval, Approvals
from tauglich.engine.records import Checkout
from tauglich.engine.runs.checkout import commit_of
from tauglich.engine.store.history import History
from tauglich.engine.store.layout import find_run, run_ids
from tauglich.engine.store.rows import MetCase, Named, RunRow

_NOWHERE = Checkout(None, None, None)
_COMMIT = re.compile(r"[0-9a-f]{4,64}")

_Source = RunRow | Approval


class SideFinder:
    """Names count within the project, since every repository has a `main`."""

    def __init__(self, history: History, home: Path, approvals: Approvals) -> None:
        self._history = history
        self._home = home
        self._approvals = approvals

    def find(self, name: str) -> Side:
        if name in (runs := run_ids(self._home)):
            return Side(name)
        sources = self._sources()
        found = _where(sources, lambda each: name in (each.user_label, _checkout(each).branch))
        if not found and name and any(run.startswith(name) for run in runs):
            return Side(find_run(self._home, name))
        if not (found := found or _at_commit(name, sources)):
            known = {n for _, e in sources for n in (e.user_label, _checkout(e).branch) if n}
            advice = suggest(name, known) if known else "`tauglich runs` lists the runs."
            raise InputError(
                f"No run's id starts with {name!r}, and nothing was run or gated here under "
                f"that label, branch or commit. {advice}"
            )
        met = self._history.met_cases(
            [each.run_id for _, each in found if isinstance(each, RunRow)]
        )
        events = [
            Event(at, each.checkout, each.user_label, met.get(each.run_id, []), each.fresh)
            if isinstance(each, RunRow)
            else Event(at, each.checkout, each.user_label, _cited(each), is_whole=True)
            for at, each in found
        ]
        return Side(None, span=span_of(name, events))

    def _sources(self) -> list[tuple[datetime, _Source]]:
        viewpoint = self._history.viewpoint
        runs = [run for run in self._history.runs() if not run.excluded]
        own = set(filter(viewpoint.is_own, {run.folder for run in runs}))
        return [
            *((run.started_at, run) for run in runs if run.folder in own),
            *(pair for pair in self._approvals.dated() if viewpoint.is_own(pair[1].folder)),
        ]


def _at_commit(
    name: str, sources: list[tuple[datetime, _Source]]
) -> list[tuple[datetime, _Source]]:
    """Results of a dirty tree are not quite the commit's, and count only if it has no others."""
    recorded = {commit for _, each in sources if (commit := _checkout(each).commit)}
    commits = {c for c in recorded if _COMMIT.fullmatch(name) and c.startswith(name)}
    if len(commits) > 1:
        raise InputError(f"{len(commits)} commits start with {name!r}. Give more of the id.")
    if not (commit := commits.pop() if commits else commit_of(Path(), name)):
        return []
    found = _where(sources, lambda each: _checkout(each).commit == commit)
    return _where(found, lambda each: not _checkout(each).dirty) or found


def _where(
    sources: list[tuple[datetime, _Source]], holds: Callable[[_Source], bool]
) -> list[tuple[datetime, _Source]]:
    return [pair for pair in sources if holds(pair[1])]


def _checkout(source: _Source) -> Checkout:
    return source.checkout or _NOWHERE


def _cited(approval: Approval) -> list[MetCase]:
    return [
        MetCase(
            Named(approval.model, case.variant, scripted=False),
            case.kind,
            case.suite,
            case.case_id,
            case.case_fingerprint,
            case.fingerprint,
            case.attempt_ids,
        )
        for case in approval.cases
    ]
