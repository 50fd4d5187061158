"""The history as it is at one moment, and as it would be without some of its runs."""

import hashlib
import json
from collections.abc import Callable, Collection, Hashable, Sequence
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from tauglich.engine.records import Kind
from tauglich.engine.store import sql_files
from tauglich.engine.store.history import History
from tauglich.engine.store.index import Index, IndexContents
from tauglich.engine.store.overrulings import read_overrulings
from tauglich.engine.store.watcher import Runs, RunWatcher


class StoredRun(Struct, frozen=True):
    run_id: str
    label: str
    folder: str
    started: float
    last_written: float
    running: bool
    damaged: bool  # Whether some of its lines cannot be read.
    graded: bool
    attempts: int
    pools: list[int]  # Those in which it has planned or measured something.
    counts_in: list[int]  # Those of them from which it is not excluded or set aside.


class KnownPool(Struct, frozen=True):
    """A pool, as the runs of one folder knew it."""

    pool_key: int
    folder: str
    kind: Kind
    suite: str
    case_id: str
    file: str
    fingerprint: str
    case_fingerprint: str
    model_fingerprint: str


class Shown(Struct, frozen=True):
    pool_key: int | None
    run_id: str  # The run that describes the trial, the prompt or the pack.


class _Ids(Struct):
    run_id: str
    ids: list[str]


_NO_ROWS = hashlib.sha256().hexdigest()
_RUNS = """
    WITH times AS (
        SELECT run_id, max(time) AS time FROM (
            SELECT run_id, "at" AS time FROM stored.events
            UNION ALL SELECT run_id, "at" FROM stored.judgements
            UNION ALL SELECT run_id, measured_at FROM stored.tallies)
        GROUP BY run_id),
    met AS (
        SELECT run_id, sum(measured + errors)::BIGINT AS attempts, list(DISTINCT pool_key) AS pools,
            list(DISTINCT pool_key) FILTER (NOT excluded AND rank >= since_rank) AS counts_in
        FROM stored.tallies JOIN part.runs USING (run_id)
        LEFT JOIN part.pools USING (source, pool_key)
        GROUP BY run_id)
    SELECT run_id, label, folder, started, greatest(time, started) AS last_written, running,
        run_id IN (SELECT run_id FROM stored.events WHERE type = 'problem') AS damaged,
        run_id IN (SELECT run_id FROM part.overrulings) AS graded,
        coalesce(attempts, 0) AS attempts, coalesce(COLUMNS('^(pools|counts_in)$'), [])
    FROM part.runs LEFT JOIN times USING (run_id) LEFT JOIN met USING (run_id)
    WHERE source = 'local' ORDER BY rank DESC"""
_SHOWN = """
    SELECT pool_key, run_id FROM part.versions WHERE latest AND source = 'local'
    UNION SELECT NULL, pack_run FROM part.sheets WHERE run_id IS NULL"""


class _StillWatcher(RunWatcher):
    def __init__(self, runs: Runs) -> None:
        self.runs = runs

    def look(self) -> Runs:
        return self.runs


class _StillIndex(Index):
    def is_due(self, contents: IndexContents, runs: Runs) -> bool:
        return False


class Rehearsal(History):
    """While it is entered, live runs seem to stand still. It changes no run."""

    def __init__(self, home: Path, shipped: Path | None) -> None:
        super().__init__(home, shipped)
        self._digests: dict[object, str] = {}

    def __enter__(self) -> Self:
        self.runs(limit=1)  # Brings the index up to date, which nobody may do from here on.
        self._index = _StillIndex(self._home)
        self._held = self._index.held()
        self._all = self._watcher.look()
        self._watcher = self._still = _StillWatcher(self._all)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._held.close()

    def leave_out(self, run_ids: Collection[str]) -> None:
        """From now on, every query is answered without these runs, and with all others."""
        runs = {name: run for name, run in self._all.items() if name not in run_ids}
        if runs != self._still.runs:
            self._still.runs, self._digests = runs, {}

    def stored_runs(self) -> list[StoredRun]:
        """The local ones, the newest first."""
        return [
            # A grade that cannot be read here may be one all the same.
            replace(run, damaged=True)
            if read_overrulings(Path(self._all[run.run_id].folder)).problem
            else run
            for run in self.rows(_RUNS, [], StoredRun)
        ]

    def known_pools(self) -> list[KnownPool]:
        columns = ", ".join(KnownPool.__struct_fields__)
        sql = f"SELECT DISTINCT {columns} FROM part.versions WHERE source = 'local'"
        return self.rows(sql, [], KnownPool)

    def shown(self) -> list[Shown]:
        """What the cells and the standings of this viewpoint are made of."""
        return self.rows(_SHOWN, [], Shown)

    def attempt_ids(self, run_ids: Sequence[str]) -> dict[str, list[str]]:
        sql = """SELECT run_id, list(attempt_id ORDER BY attempt_id) AS ids FROM stored.attempts
            WHERE run_id IN (SELECT unnest(?::VARCHAR[])) GROUP BY run_id"""
        found = {row.run_id: row.ids for row in self.rows(sql, [run_ids], _Ids)}
        return {run_id: found.get(run_id, []) for run_id in run_ids}

    def runs_with(self, attempt_ids: Sequence[str]) -> list[str]:
        sql = """SELECT DISTINCT run_id AS text FROM stored.attempts
            WHERE attempt_id IN (SELECT unnest(string_split(?, ' ')))"""
        return self._texts(sql, " ".join(attempt_ids))

    def set_aside(self) -> dict[str, set[str]]:
        """Each run's cases that no regrade may bring back."""
        sql = "SELECT run_id, list(it::VARCHAR) AS ids FROM part.set_aside AS it GROUP BY run_id"
        return {row.run_id: set(row.ids) for row in self.rows(sql, [], _Ids)}

    def cells_digest(self) -> str:
        """Of every view that rests on the cells."""
        return self._digest(sql_files.reads_cells, frozenset(self._definitions))

    def standings_digest(self) -> str:
        """Of every view that rests on scorecards, without those of single runs."""
        has_packs = self._texts("SELECT run_id AS text FROM stored.packs LIMIT 1")
        return self._digest(sql_files.reads_scorecards, None) if has_packs else _NO_ROWS

    def _digest(self, is_wanted: Callable[[str], bool], inputs: Hashable) -> str:
        hidden = """SELECT concat_ws(' ', origin, case_key, pool_key) AS text FROM part.versions
            WHERE NOT visible"""
        # A viewpoint acts only through what it hides, and most hide the same.
        key = is_wanted, inputs, tuple(self._texts(hidden))
        if key not in self._digests:
            sql = " UNION ALL ".join(_pooled(v) for v in sql_files.views() if is_wanted(v.name))
            rows = sorted(map(_rounded, self._texts(sql)))
            self._digests[key] = hashlib.sha256("\n".join(rows).encode()).hexdigest()
        return self._digests[key]


def _pooled(view: sql_files.View) -> str:
    select = f"SELECT json_object('{view.name}', it)::VARCHAR AS text FROM {view.name} AS it"
    has_runs = sql_files.reads_scorecards(view.name) and "run_id" in view.columns
    return f"{select} WHERE run_id IS NULL" if has_runs else select


def _rounded(row: str) -> str:
    """The last bits of a sum depend on the order in which DuckDB meets its parts."""
    return repr(json.loads(row, parse_float=lambda number: f"{float(number):.12g}"))
