"""Which runs must stay, and why.

The rules name what a result is made of. What else it depends on is found by trying: the views are
worked out without the other runs, and must come out the same.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import product
from typing import Literal

from tauglich.engine.errors import InputError
from tauglich.engine.gate.approvals import Approval
from tauglich.engine.pruning.gates import gate_pools
from tauglich.engine.pruning.viewpoints import Viewpoints
from tauglich.engine.store.projects import project_of
from tauglich.engine.store.rehearsal import Rehearsal, Shown

Why = Literal[
    "running",
    "recent",
    "damaged",
    "graded",
    "approval",
    "cell",
    "gate",
    "project",
    "pool",
    "effect",
]

REASONS: dict[Why, str] = {
    "running": "it is still running",
    "recent": "it is not old enough",
    "damaged": "it has lines that cannot be read",
    "graded": "it holds a person's grade",
    "approval": "a stored approval rests on it",
    "cell": "a cell of the matrix or the standings rests on it",
    "gate": "an agent's gate may rest on it",
    "project": "its project's configuration cannot be read",
    "pool": "it shares a pool with a run that stays",
    "effect": "a result would be different without it",
}

# A search tries one check a few times. After this many, the runs that are still in doubt stay.
_MOST_SEARCHES = 12

# Whether something is as it was, now that these runs are left out.
_Check = Callable[[frozenset[str]], Awaitable[bool]]


class Dependencies:
    def __init__(self, history: Rehearsal, approvals: Sequence[Approval]) -> None:
        self.runs = history.stored_runs()
        self.warnings: list[str] = []
        self._history = history
        self._approvals = approvals
        folders = [run.folder for run in self.runs] + [each.folder for each in approvals]
        self._viewpoints = Viewpoints(history, folders)
        self._pools = {run.run_id: run.pools for run in self.runs}
        self._members: defaultdict[int | None, list[str]] = defaultdict(list)
        for run in self.runs:
            for pool in run.counts_in:
                self._members[pool].append(run.run_id)

    async def evidence(self) -> dict[str, Why]:
        """The runs that stay with their transcripts, each with its first reason."""
        history, met = self._history, self._history.known_pools()
        cited = [case for approval in self._approvals for case in approval.cases]
        fingerprints = {case.fingerprint for case in cited}
        shown: set[Shown] = set()
        for place in self._viewpoints.places:
            shown.update(*await self._viewpoints.ask(place, history.shown))
        gated, unreadable = set(), list(self._viewpoints.unreadable)
        for project, config in self._viewpoints.configs.items():
            try:
                gated |= gate_pools(project, config, met)
            except InputError:
                unreadable.append(project)
        self.warnings += [
            f"The runs of {project} stay, since nobody can tell what its gate needs. "
            "`tauglich check` there says what to mend."
            for project in unreadable
        ]
        reasons: dict[Why, Iterable[str]] = {
            "damaged": (run.run_id for run in self.runs if run.damaged),
            "graded": (run.run_id for run in self.runs if run.graded),
            "approval": [
                *history.runs_with([name for case in cited for name in case.attempt_ids]),
                *self._in(case.pool_key for case in met if case.fingerprint in fingerprints),
            ],
            "cell": [*(each.run_id for each in shown), *self._in(each.pool_key for each in shown)],
            "gate": self._in(gated),
            "project": (
                run.run_id
                for run in self.runs
                if unreadable and project_of(run.folder) in unreadable
            ),
        }
        return {run_id: why for why, ids in reversed(reasons.items()) for run_id in ids}

    async def needed_by(self, staying: Collection[str]) -> dict[str, Why]:
        """The further runs that must stay if these do."""
        whole = self._with_pools(staying)
        doubtful = [run.run_id for run in self.runs if run.run_id not in whole]
        effects = await self._with_effect(whole, doubtful) if doubtful else []
        further: dict[str, Why] = dict.fromkeys(self._with_pools([*whole, *effects]), "pool")
        further |= dict.fromkeys(effects, "effect")
        return {run_id: why for run_id, why in further.items() if run_id not in staying}

    def _in(self, pools: Iterable[int | None]) -> set[str]:
        return {run_id for pool in set(pools) for run_id in self._members[pool]}

    def _with_pools(self, run_ids: Iterable[str]) -> set[str]:
        """A pool stays whole or goes whole, since an earlier definition may come back.

        Without its failures a pool would pass, and without its fresh run it would count again.
        """
        staying, seen = set(run_ids), set[int]()
        added = set(staying)
        while added:
            pools = {pool for run_id in added for pool in self._pools[run_id]} - seen
            added = self._in(pools) - staying
            seen |= pools
            staying |= added
        return staying

    async def _with_effect(self, staying: Collection[str], doubtful: list[str]) -> list[str]:
        """Those that have to stay as well, until every check holds on one and the same set."""
        checks, found = await self._checks(), list[str]()
        answers: dict[tuple[_Check, frozenset[str]], bool] = {}

        async def holds(check: _Check, more: Sequence[str]) -> bool:
            gone = frozenset(self._pools.keys() - self._with_pools([*staying, *found, *more]))
            if gone and (check, gone) not in answers:
                self._history.leave_out(gone)
                answers[check, gone] = await check(gone)
            return not gone or answers[check, gone]

        settled = False
        while not settled:
            settled = True
            for check in checks:
                if more := await _needed(doubtful, partial(holds, check)):
                    found += more
                    settled = False
        self._history.leave_out(())
        return found

    async def _checks(self) -> list[_Check]:
        """Each is small, since the search for what it needs repeats it."""
        history, set_aside = self._history, self._history.set_aside()

        async def stays_aside(gone: frozenset[str]) -> bool:
            return history.set_aside() == {k: v for k, v in set_aside.items() if k not in gone}

        async def same(place: str, query: Callable[[], str]) -> _Check:
            before = await self._viewpoints.ask(place, query)

            async def check(_: frozenset[str]) -> bool:
                return await self._viewpoints.ask(place, query) == before

            return check

        views = product((history.cells_digest, history.standings_digest), self._viewpoints.places)
        return [stays_aside, *[await same(place, query) for query, place in views]]


async def _needed(
    doubtful: list[str], is_same: Callable[[Sequence[str]], Awaitable[bool]]
) -> list[str]:
    """A few of them, with which `is_same` has been seen to hold. It holds with all."""
    found: list[str] = []
    while not await is_same(found):
        if len(found) == _MOST_SEARCHES:
            return found + doubtful
        too_few, enough = 0, len(doubtful)
        while enough - too_few > 1:
            middle = (too_few + enough) // 2
            if await is_same(found + doubtful[:middle]):
                enough = middle
            else:
                too_few = middle
        found, doubtful = [*found, doubtful[enough - 1]], doubtful[: enough - 1]
    return found
