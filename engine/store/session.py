"""A DuckDB in memory in which the views see the index and all that it still lacks."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb
from msgspec import Struct

from tauglich.engine.store import sql_files, tables
from tauglich.engine.store.index import IndexContents
from tauglich.engine.store.loading import Loader
from tauglich.engine.store.overrulings import Overruling, read_overrulings
from tauglich.engine.store.projects import Version, Viewpoint, hidden_from
from tauglich.engine.store.rows import Definition
from tauglich.engine.store.watcher import Progress, RunFiles, Runs

# These parts depend on the index and on which runs met which cases, but not on new results. They
# are kept while runs only add results, which is while the counts of `_OUTLINE` stay the same.
_BLIND_TO_RESULTS = {
    "part.runs",
    "part.versions",
    "part.pools",
    "part.trial_status",
    "part.pooled_tallies",
    "part.folded_sums",
}
_OUTLINE = """
    SELECT (SELECT count(*) FROM overlay.events), count(DISTINCT (run_id, case_key, pool_key)),
        count(file), count(skipped)
    FROM overlay.tallies"""
# Parts are tables, worked out once. These are views, since each reader wants only a share of them.
_ON_DEMAND = {
    "part.calls",
    "part.current_attempts",
    "part.given_judgements",
    "part.overrulings",
    "part.pooled_attempts",
    "part.pooled_tallies",
    "part.trials",
}
_MACROS = """
    -- The id and the fingerprint of a trial under a condition are the trial's, `@`, and the rest.
    CREATE OR REPLACE MACRO plain(text) AS split_part(text, '@', 1);
    CREATE OR REPLACE MACRO condition_of(case_id) AS nullif(split_part(case_id, '@', 2), '');
    -- A sum that is unknown as soon as one part is.
    CREATE OR REPLACE MACRO known_sum(amount) AS
        CASE WHEN count(amount) = count(*) THEN sum(amount) END;
    CREATE OR REPLACE MACRO any_control(fingerprints) AS
        list_has_any(fingerprints, ARRAY(SELECT DISTINCT model_fingerprint FROM stored.controls))"""

# Rows that take the place of parts, each with their type.
StandIns = Mapping[str, tuple[type, Sequence[object]]]


class _KnownRun(Struct):
    run_id: str
    source: str
    running: bool
    excluded: bool


class _Problem(Struct):
    text: str


class _Hidden(Struct):
    origin: int
    case_key: int
    pool_key: int


class _Stretch(NamedTuple):
    """The part of a journal that the overlay holds."""

    start: int
    read: Progress
    files: RunFiles


class Session:
    """Schemas: `overlay` is what is not folded yet, `stored` is that and the index together,
    `part` holds intermediate results, and `main` the public views."""

    def __init__(self) -> None:
        self.connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "temp_directory": "",  # Or it would spill into the working folder.
            }
        )
        self.connection.execute(
            "SET TimeZone = 'UTC'; SET enable_progress_bar = false;"
            "CREATE SCHEMA overlay; CREATE SCHEMA stored; CREATE SCHEMA part;"
            f"CREATE TABLE stored.runs {tables.columns(_KnownRun)};"
            f"CREATE TABLE stored.definitions {tables.columns(Definition)};"
            f"CREATE TABLE stored.overrulings {tables.columns(Overruling)};"
            f"CREATE TABLE stored.overruling_problems {tables.columns(_Problem)};"
            f"CREATE TABLE overlay.hidden {tables.columns(_Hidden)};"
        )
        tables.create_tables(self.connection, "overlay")
        self._stretches: dict[str, _Stretch] = {}
        self._runs: Runs = {}
        self._known: list[_KnownRun] = []
        self._definitions: Sequence[Definition] = ()
        self._graded: dict[str, tuple[int, int]] = {}
        self._disk_rows: str | None = None
        self._ready: set[str] = set()
        self._standing_in: set[str] = set()
        self._starts: dict[str, int] = {}
        self._outline: object = None
        self._viewpoint = Viewpoint("")
        self._hidden: set[Version] = set()

    def catch_up(
        self,
        contents: IndexContents,
        runs: Runs,
        definitions: Sequence[Definition],
        viewpoint: Viewpoint,
    ) -> None:
        if viewpoint != self._viewpoint:
            self._viewpoint = viewpoint
            self._ready -= {n for n in self._ready if "part.versions" in sql_files.requirements(n)}
        disowned = contents.disowned(runs)
        starts = {run: at.offset for run, at in contents.folded.items() if run not in disowned}
        dropped = self._drop_outdated(starts, runs)
        self._load(starts, runs)
        self._join_disk(contents.attached, disowned)
        if runs is self._runs and definitions is self._definitions and starts == self._starts:
            return
        known = [
            _KnownRun(name, run.source, run.running, run.excluded) for name, run in runs.items()
        ]
        if known != self._known:
            tables.replace(self.connection, "stored.runs", _KnownRun, known)
        self._load_overrulings(runs)
        if definitions is not self._definitions:
            tables.replace(
                self.connection,
                "stored.definitions",
                Definition,
                [d._asdict() for d in definitions],
            )
        outline = starts, known, definitions, self.connection.execute(_OUTLINE).fetchall()
        kept = _BLIND_TO_RESULTS if outline == self._outline and not dropped else ()
        self._ready = {name for name in self._ready if name in kept or not name.startswith("part.")}
        self._runs, self._known, self._definitions = runs, known, definitions
        self._starts, self._outline = starts, outline

    def prepare(self, names: Iterable[str]) -> None:
        """Make these views and parts usable. Making them all would slow every start."""
        for name in names:
            if name not in self._standing_in:
                self.prepare(sql_files.sources(name))
                if name not in self._ready:
                    is_table = name.startswith("part.") and name not in _ON_DEMAND
                    head = f"CREATE OR REPLACE {'TABLE' if is_table else 'VIEW'} {name}"
                    self.connection.execute(f"{head} AS {sql_files.sql(name)}")
                    self._ready.add(name)
                    if name == "part.versions":
                        self._hide_other_projects()

    def _hide_other_projects(self) -> None:
        execute, local = self.connection.execute, "FROM part.versions WHERE source = 'local'"
        folders = execute(f"SELECT DISTINCT folder {local}").fetchall()
        hidden = set()
        if not all(self._viewpoint.is_own(folder) for (folder,) in folders):
            rows = execute(f"SELECT {', '.join(Version._fields)} {local}").fetchall()
            hidden = hidden_from(self._viewpoint, [Version(*row) for row in rows])
        if hidden != self._hidden:
            keys = [_Hidden(each.origin, each.case_key, each.pool_key) for each in hidden]
            tables.replace(self.connection, "overlay.hidden", _Hidden, keys)
            execute(f"CREATE OR REPLACE TABLE part.versions AS {sql_files.sql('part.versions')}")
            self._hidden = hidden

    @contextlib.contextmanager
    def using(self, stand_ins: StandIns) -> Iterator[None]:
        """Meanwhile, all that rests on these parts is worked out from the given rows."""
        for name in stand_ins.keys() & _ON_DEMAND:
            self.connection.execute(f"DROP VIEW IF EXISTS {name}")
        for name, (row, rows) in stand_ins.items():
            tables.replace(self.connection, name, row, rows)
        self._standing_in = set(stand_ins)
        self._ready = {n for n in self._ready if not stand_ins.keys() & sql_files.requirements(n)}
        ready = set(self._ready)
        yield  # After a failure, the session is not used again.
        for name in stand_ins:
            self.connection.execute(f"DROP TABLE {name}")
        self._standing_in, self._ready = set(), ready

    def _drop_outdated(self, starts: dict[str, int], runs: Runs) -> list[str]:
        outdated = [
            run_id
            for run_id, held in self._stretches.items()
            if not (run := runs.get(run_id))
            or held.start != starts.get(run_id, 0)
            or run.folder != held.files.folder
            or not held.read.holds_for(run)
        ]
        tables.delete_runs(self.connection, "overlay", outdated)
        for run_id in outdated:
            del self._stretches[run_id]
        return outdated

    def _load(self, starts: dict[str, int], runs: Runs) -> None:
        loader = Loader(self.connection, "overlay")
        for run_id, run in runs.items():
            start, held = starts.get(run_id, 0), self._stretches.get(run_id)
            end = held.read.offset if held else start
            if run.length > end and not (held and held.files == run):
                read = Progress.at(run_id, loader.load(Path(run.folder), end), run)
                self._stretches[run_id] = _Stretch(start, read, run)
        loader.flush()

    def _load_overrulings(self, runs: Runs) -> None:
        """They are few, so the index leaves them out, and any change reads them all."""
        graded = {run.folder: run.overrulings for run in runs.values() if run.overrulings}
        if graded != self._graded:
            files = [read_overrulings(Path(folder)) for folder in graded]
            found = [each for file in files for each in file.found]
            problems = [_Problem(file.problem) for file in files if file.problem]
            tables.replace(self.connection, "stored.overrulings", Overruling, found)
            tables.replace(self.connection, "stored.overruling_problems", _Problem, problems)
            self._graded = graded

    def _join_disk(self, attached: bool, disowned: list[str]) -> None:
        where = f"WHERE run_id NOT IN {tables.sql_list(disowned)}" if disowned else ""
        disk_rows = where if attached else "none"
        if disk_rows == self._disk_rows:
            return
        for name in tables.TABLES:
            disk = f"SELECT *, true AS folded FROM disk.{name} {where} UNION ALL"
            self.connection.execute(
                f"CREATE OR REPLACE VIEW stored.{name} AS {disk if attached else ''}"
                f" SELECT *, false AS folded FROM overlay.{name}"
            )
        self.connection.execute(_MACROS)
        self._disk_rows = disk_rows

    def close(self) -> None:
        self.connection.close()
