"""The questions that the dashboard and the commands ask of the history."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.records import PLAIN_VARIANT, Attempt, CaseInfo, ToolDefinition
from tauglich.engine.store.database import HistoryDatabase
from tauglich.engine.store.layout import JOURNAL
from tauglich.engine.store.opening import read_start
from tauglich.engine.store.overrulings import Overruling
from tauglich.engine.store.projects import Viewpoint, project_of
from tauglich.engine.store.removed_runs import refuse_removed
from tauglich.engine.store.rows import (
    AttemptDetail,
    AttemptFilter,
    AttemptRow,
    CaseFile,
    Cell,
    ComparedAttempt,
    ConditionRow,
    CostPoint,
    JudgementRow,
    MeasuredUnder,
    MetCase,
    Mistake,
    NoticeRow,
    PlannedCase,
    PooledAttempt,
    ProgramFailure,
    Regradable,
    RunRow,
    Scorecard,
    StressedRow,
    TagRow,
    TrendPoint,
    TrialRow,
)
from tauglich.engine.store.tables import sql_list

RANKING = """pack, judge, ko = 'knocked_out', ko = 'incomplete', "percent" DESC NULLS LAST,
    model, variant"""
OF_PACK = "run_id IS NOT DISTINCT FROM $1 AND pack = coalesce($2, pack)"

_ANY_ATTEMPT = AttemptFilter()
_DERIVED = {
    "finished_at": "to_timestamp(finished_at) AS finished_at",
    "condition": "if(kind = 'trial', condition_of(case_id), NULL) AS condition",
}
_ATTEMPT_COLUMNS = ", ".join(_DERIVED.get(name, name) for name in AttemptRow.__struct_fields__)
_RANKS = "JOIN (SELECT run_id, rank FROM part.runs) USING (run_id)"
_ATTEMPT_ROWS = f"SELECT {_ATTEMPT_COLUMNS} FROM part.current_attempts AS attempt {_RANKS}"
_TRIALS = "(SELECT *, any_control([model_fingerprint]) AS scripted FROM part.trials)"
_PROGRAM_PLANS = """(FROM stored.tallies WHERE starts_with(settings, '{"program"'))"""
_IS_LOCAL = "run_id IN (SELECT run_id FROM stored.runs WHERE source = 'local')"
_NEWEST_FIRST = "ORDER BY rank DESC, attempt.finished_at DESC, attempt_id"
_SEARCHED = "concat_ws(' ', attempt_id, run_id, model, suite, case_id, variant, verdict, reason)"
_CELLS_OF_RUN = """source = 'local' AND (model, suite, variant) IN (
    SELECT (model, suite, variant) FROM stored.tallies WHERE run_id = ?)"""


class _Text(Struct):
    text: str


class _TrialAttempts(Struct):
    trial: tuple[str, str, str, str]
    ids: list[str]


class _Share(Struct):
    trial: str
    share: float


class _MetCases(Struct):
    run_id: str
    cases: list[MetCase]


class _Count(Struct):
    count: int


class _Offer(Struct):
    offered: str
    definitions: list[ToolDefinition]


class _Plan(CaseInfo, kw_only=True, frozen=True):
    settings: str
    scripted: bool


class History(HistoryDatabase):
    """Every query sees the journals as they are at that moment."""

    SCORECARDS = "(SELECT *, any_control(model_fingerprints) AS scripted FROM part.scorecards)"
    _wanted = "true"  # Which of the project's cells it wants to see.

    def look_as(self, config: Config) -> None:
        """Leave out what `builtin: false` does. A tool with trials of the user's own stays."""
        own = """SELECT suite FROM part.versions WHERE latest AND source = 'local'
            AND NOT ends_with(file, '/tauglich/trials/' || suite || '/trials.yaml')"""
        kept = f"suite NOT IN {sql_list(['', *config.left_out])} OR suite IN ({own})"
        self._wanted = "true" if config.builtin else f"source = 'local' AND ({kept})"

    def _cells_of(self, run_id: str | None) -> tuple[str, list[str]]:
        """A condition on the rows of the matrix, or of a run's part of it, and its parameters."""
        return (_CELLS_OF_RUN, [run_id]) if run_id else (f"shown AND {self._wanted}", [])

    @property
    def warnings(self) -> list[str]:
        """What could not be read, and is therefore missing from every view."""
        problems = self._texts("SELECT DISTINCT text FROM stored.events WHERE type = 'problem'")
        problems += self._texts("FROM stored.overruling_problems")
        return problems + sorted(self._lost_transcripts)

    def foreign_files(self) -> list[CaseFile]:
        """The files that runs outside this project's folder have used."""
        sql = "SELECT DISTINCT folder, kind, suite, file FROM part.versions WHERE source = 'local'"
        files = self.rows(sql, [], CaseFile)
        own = set(filter(self.viewpoint.is_own, {each.folder for each in files}))
        return [each for each in files if each.folder not in own]

    def _viewpoint_of(self, run_id: str | None) -> Viewpoint | None:
        """A run that this project does not see whole is shown as its own project sees it."""
        run = self._watcher.look().get(run_id or "")
        start = run and read_start(Path(run.folder, JOURNAL))
        if not start or self.viewpoint.is_own(start.folder):
            return None
        sql = """SELECT run_id AS text FROM stored.tallies JOIN part.runs USING (run_id)
            ANTI JOIN (FROM part.versions WHERE visible) USING (origin, case_key, pool_key)
            WHERE run_id = ? LIMIT 1"""
        return Viewpoint(project_of(start.folder)) if self._texts(sql, run_id) else None

    def case_files(self) -> list[str]:
        """The files of the local trials in the matrix."""
        return self._texts(
            "SELECT DISTINCT file AS text FROM part.versions"
            " WHERE latest AND kind = 'trial' AND source = 'local' AND file <> ''"
        )

    def shipped_suites(self) -> list[str]:
        return self._texts(
            "SELECT DISTINCT suite AS text FROM part.pools"
            " WHERE kind = 'trial' AND source = 'shipped'"
        )

    def _texts(self, sql: str, *values: object) -> list[str]:
        return sorted(row.text for row in self.rows(sql, values, _Text))

    def matrix(self, run_id: str | None = None) -> list[Cell]:
        """The pooled cells: all of them, or the local ones that a run touches."""
        where, values = self._cells_of(run_id)
        sql = f"""SELECT *, any_control(model_fingerprints) AS scripted FROM part.cells
            WHERE {where} ORDER BY model, suite, variant"""
        return self.rows(sql, values, Cell, viewpoint=self._viewpoint_of(run_id))

    def trials(
        self,
        model: str | None = None,
        suite: str | None = None,
        variant: str | None = None,
        *,
        run_id: str | None = None,
    ) -> list[TrialRow]:
        """The trials under the cells of `matrix(run_id)`, in the order of their files."""
        cells, values = self._cells_of(run_id)
        where, more = _equal(model=model, suite=suite, variant=variant)
        order = "model, suite, variant, file, line, case_id"
        sql = f"FROM {_TRIALS} WHERE {cells} AND {where} ORDER BY {order}"
        return self.rows(sql, [*values, *more], TrialRow, viewpoint=self._viewpoint_of(run_id))

    def mistakes(self, model: str, variant: str, run_id: str | None = None) -> list[Mistake]:
        """Each way in which a row of `matrix(run_id)` has failed a trial, also under conditions."""
        cells, values = self._cells_of(run_id)
        sql = f"""
            SELECT suite, case_id, cause, trapped, blame, verdict, count(*) AS attempts,
                first(attempt_id ORDER BY rank DESC, finished_at DESC) AS attempt_id,
                first(reason ORDER BY rank DESC, finished_at DESC) AS reason
            FROM part.pooled_attempts
            SEMI JOIN (FROM part.trial_results WHERE {cells} AND model = ? AND variant = ?)
                USING (source, pool_key)
            WHERE verdict IN ('partial', 'fail', 'deviated') GROUP BY ALL ORDER BY ALL"""
        viewpoint = self._viewpoint_of(run_id)
        return self.rows(sql, [*values, model, variant], Mistake, viewpoint=viewpoint)

    def has_conditions(self) -> bool:
        sql = "SELECT case_id AS text FROM stored.tallies WHERE contains(case_id, '@') LIMIT 1"
        return bool(self._texts(sql))

    def tag_results(self, run_id: str | None = None) -> list[TagRow]:
        """The cells of `matrix(run_id)` by tag."""
        cells, values = self._cells_of(run_id)
        sql = f"FROM part.tagged_cells WHERE {cells} ORDER BY model, suite, variant, tag"
        return self.rows(sql, values, TagRow, viewpoint=self._viewpoint_of(run_id))

    def profile(self, run_id: str | None = None) -> list[ConditionRow]:
        """The cells of `matrix(run_id)` under each condition."""
        if not self.has_conditions():  # Most histories have none, and need not pay for the rest.
            return []
        cells, values = self._cells_of(run_id)
        rows = "(SELECT *, 'local' AS source, true AS shown FROM profile)"
        sql = f"FROM {rows} WHERE {cells} ORDER BY ALL"
        return self.rows(sql, values, ConditionRow, viewpoint=self._viewpoint_of(run_id))

    def stressed(
        self, model: str, suite: str, variant: str, run_id: str | None = None
    ) -> list[StressedRow]:
        """What did not pass comes first."""
        sql = """
            SELECT it.*, (
                SELECT first(base.attempt_id ORDER BY verdict = 'error',
                    base.repeat <> coalesce(it.repeat, 1), rank DESC, finished_at DESC)
                FROM part.pooled_attempts AS base
                WHERE (base.source, base.suite, base.case_id, base.fingerprint)
                    = ('local', it.suite, it.case_id, it.plain_fingerprint)) AS plain_attempt_id
            FROM part.stressed AS it WHERE model = ? AND suite = ? AND variant = ?
            ORDER BY passes = attempts, attempts = 0, file, line, case_id, condition"""
        viewpoint = self._viewpoint_of(run_id)
        return self.rows(sql, [model, suite, variant], StressedRow, viewpoint=viewpoint)

    def pooled_attempts(self, trial: TrialRow, limit: int | None = 200) -> list[AttemptRow]:
        """The attempts behind a trial's standing, errors included, the newest first."""
        sql = f"""SELECT {_ATTEMPT_COLUMNS} FROM part.pooled_attempts AS attempt
            WHERE suite = ? AND case_id = ? AND fingerprint = ? AND source = ?
            {_NEWEST_FIRST} LIMIT ?"""
        pool = [trial.suite, trial.case_id, trial.fingerprint, trial.source]
        return self.rows(sql, [*pool, limit], AttemptRow)

    def latest_pooled(self, trials: Sequence[TrialRow], most: int = 200) -> list[list[AttemptRow]]:
        """`pooled_attempts` for each trial of one cell, in one query: it may have thousands."""
        sql = f"""SELECT {_ATTEMPT_COLUMNS} FROM part.pooled_attempts AS attempt
            WHERE suite = ? AND source || fingerprint || case_id IN (
                SELECT unnest(string_split(?, ' ')))
            QUALIFY row_number() OVER (PARTITION BY case_id {_NEWEST_FIRST}) <= ? {_NEWEST_FIRST}"""
        pools = " ".join(trial.source + trial.fingerprint + trial.case_id for trial in trials)
        found: dict[str, list[AttemptRow]] = {trial.case_id: [] for trial in trials}
        for row in self.rows(sql, [trials[0].suite, pools, most], AttemptRow) if trials else ():
            found[row.case_id].append(row)
        return [found[trial.case_id] for trial in trials]

    def attempts_under(self, fingerprints: Sequence[str], since: float) -> list[PooledAttempt]:
        """The local pools with these fingerprints, from the place `since` on, the oldest first."""
        sql = f"""SELECT {", ".join(PooledAttempt.__struct_fields__)} FROM part.pooled_attempts
            WHERE source = 'local' AND fingerprint IN (SELECT unnest(?::VARCHAR[]))
                AND run_place >= ?
            ORDER BY rank, finished_at, attempt_id"""
        return self.rows(sql, [fingerprints, since], PooledAttempt)

    def failure_shares(self) -> dict[str, float]:
        """How often real models have failed each trial, under any definition, by `suite:case`.

        The shipped measurements weigh a tenth of one local attempt. No share is quite zero.
        """
        sql = """
            SELECT suite || ':' || case_id AS trial,
                (sum(if(source = 'local', measured - passes, 0)) + 0.1
                    * (sum(if(source = 'local', 0, measured - passes)) + 0.05)
                    / (sum(if(source = 'local', 0, measured)) + 0.1))
                / (sum(if(source = 'local', measured, 0)) + 0.1) AS share
            FROM stored.tallies JOIN stored.runs USING (run_id)
            WHERE kind = 'trial' AND NOT excluded AND NOT any_control([model_fingerprint])
            GROUP BY suite, case_id"""
        return {row.trial: row.share for row in self.rows(sql, [], _Share)}

    def reasons(self, case: CaseInfo, causes: Sequence[str]) -> list[str]:
        """Of the local attempts with one of these causes, at this very trial with these tools."""
        sql = """SELECT DISTINCT reason AS text FROM attempts WHERE case_fingerprint = ?
            AND tool_fingerprint = ? AND cause IN (SELECT unnest(?::VARCHAR[]))"""
        return self._texts(sql, case.case_fingerprint, case.tool_fingerprint, causes)

    def running_under(self, fingerprints: Sequence[str]) -> list[str]:
        """The live runs that have planned a case with one of these fingerprints."""
        sql = """SELECT DISTINCT run_id AS text FROM stored.tallies JOIN stored.runs USING (run_id)
            WHERE running AND fingerprint IN (SELECT unnest(?::VARCHAR[]))"""
        return self._texts(sql, fingerprints)

    def latest_measured(self, fingerprints: Sequence[str], most: int) -> Iterator[Attempt]:
        """The newest measured attempts in each local pool with one of these fingerprints."""
        sql = """SELECT attempt_id AS text FROM part.pooled_attempts
            WHERE source = 'local' AND fingerprint IN (SELECT unnest(?)) AND verdict <> 'error'
            QUALIFY row_number() OVER (PARTITION BY pool_key ORDER BY rank DESC, finished_at DESC)
                <= ?"""
        ids = self._texts(sql, fingerprints, most)
        return (self.whole(attempt)[0] for attempt in self.brief_attempts(ids))

    def regradable(self, run_id: str | None = None, ids: Sequence[str] = ()) -> list[Regradable]:
        """A run's attempts at trials, or these, and all that are pooled with them.

        A pool moves whole, or regrading its lucky half would turn a flaky trial green.
        """
        sql = f"""
            WITH named AS (SELECT attempt_id FROM part.current_attempts
                WHERE kind = 'trial' AND {_IS_LOCAL} AND (run_id = ? OR {_among(ids)})),
            pooled AS (SELECT attempt_id, source, pool_key FROM part.pooled_attempts),
            pools AS (FROM pooled SEMI JOIN named USING (attempt_id)),
            wanted AS (FROM named
                UNION SELECT attempt_id FROM pooled SEMI JOIN pools USING (source, pool_key))
            SELECT attempt_id, run_id,
                (run_id, model, suite, case_id, variant) IN (FROM part.set_aside) AS set_aside
            FROM stored.attempts SEMI JOIN wanted USING (attempt_id)
            JOIN part.runs USING (run_id) ORDER BY rank, finished_at"""
        return self.rows(sql, [run_id], Regradable)

    def telling_attempts(
        self, run_id: str | None = None
    ) -> dict[tuple[str, str, str, str], list[str]]:
        """The ids behind each local trial, failures first, by model, variant, tool and trial."""
        sql = """
            SELECT [trial.model, trial.variant, trial.suite, trial.case_id] AS trial,
                list(attempt_id ORDER BY verdict NOT IN ('partial', 'fail', 'deviated'),
                    verdict = 'error', pooled.rank DESC, finished_at DESC) AS ids
            FROM part.trial_status AS trial
            JOIN part.pooled_attempts AS pooled USING (source, pool_key)
            WHERE source = 'local' GROUP BY ALL"""
        rows = self.rows(sql, [], _TrialAttempts, viewpoint=self._viewpoint_of(run_id))
        return {row.trial: row.ids for row in rows}

    def failed_by_all(self, run_id: str | None) -> list[TrialRow]:
        """The local trials that no real model has passed, of two or more that pass others.

        With a run, only the trials whose latest results it gave.
        """
        models = """SELECT DISTINCT model_fingerprint AS text FROM part.versions
            WHERE source = 'local' AND kind = 'trial' AND NOT any_control([text]) LIMIT 2"""
        sql = f"""
            WITH evidence AS (
                FROM {_TRIALS} WHERE shown AND attempts > 0 AND NOT scripted AND NOT stale),
            capable AS (SELECT DISTINCT model FROM evidence WHERE standing = 'passed'),
            cleared AS (SELECT DISTINCT suite, variant, case_id FROM evidence WHERE passes > 0)
            FROM evidence
            SEMI JOIN capable USING (model) ANTI JOIN cleared USING (suite, variant, case_id)
            WHERE source = 'local' AND ($1::VARCHAR IS NOT NULL OR {self._wanted})
            WINDOW same_trial AS (PARTITION BY suite, variant, case_id)
            QUALIFY count(DISTINCT fingerprint) OVER same_trial > 1
                AND bool_or($1::VARCHAR IS NULL OR run_id = $1) OVER same_trial
            ORDER BY suite, case_id, variant, model"""
        return self.rows(sql, [run_id], TrialRow) if len(self._texts(models)) > 1 else []

    def programs(self) -> list[str]:
        """The names under which agent programs have run."""
        return self._texts(f"SELECT DISTINCT model AS text FROM {_PROGRAM_PLANS}")

    def failed_only_in_programs(self, run_id: str | None) -> list[ProgramFailure]:
        """With a run, only the trials for which it gave one of the two latest results."""
        sql = f"""
            WITH evidence AS (
                FROM part.trials WHERE source = 'local' AND attempts > 0 AND NOT stale),
            behind AS (
                SELECT DISTINCT model_fingerprint, settings ->> 'model_fingerprint' AS asked
                FROM {_PROGRAM_PLANS})
            SELECT own.model AS program, min(bare.model) AS model, suite, own.variant, case_id,
                own.fingerprint
            FROM evidence AS own
            JOIN behind USING (model_fingerprint)
            JOIN evidence AS bare USING (suite, case_id, case_fingerprint, tool_fingerprint)
            WHERE bare.model_fingerprint = asked AND bare.standing = 'passed' AND own.passes = 0
                AND ($1::VARCHAR IS NULL OR $1 IN (own.run_id, bare.run_id))
            GROUP BY ALL ORDER BY suite, case_id, own.variant, program"""
        return self.rows(sql, [run_id], ProgramFailure)

    def measured_under(self) -> list[MeasuredUnder]:
        """Of each measured trial in the plain matrix."""
        sql = f"""SELECT {", ".join(MeasuredUnder.__struct_fields__)} FROM part.trials
            WHERE shown AND variant = ? AND attempts > 0"""
        return self.rows(sql, [PLAIN_VARIANT], MeasuredUnder)

    def planned_cases(self, run_id: str) -> list[PlannedCase]:
        sql = """
            SELECT {model: model, variant: variant, scripted: any_control(models)} AS subject, *
            FROM (
                SELECT model, variant, kind, suite, case_id,
                    max_by(case_fingerprint, coalesce(regraded_at, 0)) AS case_fingerprint,
                    coalesce(max_by(advice, coalesce(regraded_at, 0)), '') AS advice,
                    max(planned) AS planned,
                    coalesce(any_value("only"), []) AS "only",
                    any_value(line) AS line, list(model_fingerprint) AS models
                FROM stored.tallies WHERE run_id = ? GROUP BY ALL HAVING count(skipped) = 0)
            ORDER BY model, variant, suite, line, case_id"""
        return self.rows(sql, [run_id], PlannedCase)

    def compared_attempts(self, run_id: str) -> list[ComparedAttempt]:
        """A run's attempts at trials, the oldest first."""
        sql = f"""SELECT {", ".join(ComparedAttempt.__struct_fields__)} FROM part.current_attempts
            WHERE run_id = ? AND kind = 'trial' ORDER BY finished_at"""
        return self.rows(sql, [run_id], ComparedAttempt)

    def met_cases(self, run_ids: Sequence[str]) -> dict[str, list[MetCase]]:
        """What each of these runs planned."""
        sql = """
            WITH cases AS (
                SELECT run_id, model, variant, kind, suite, case_id,
                    list(model_fingerprint) AS models,
                    max_by(COLUMNS('^(case_)?fingerprint$'), coalesce(regraded_at, 0))
                FROM stored.tallies WHERE run_id IN (SELECT unnest(?::VARCHAR[])) GROUP BY ALL),
            tried AS (
                SELECT run_id, model, variant, suite, case_id, list(attempt_id) AS ids
                FROM part.current_attempts SEMI JOIN cases USING (run_id) GROUP BY ALL)
            SELECT run_id, list({
                subject: {model: model, variant: variant, scripted: any_control(models)},
                kind: kind, suite: suite, case_id: case_id, case_fingerprint: case_fingerprint,
                fingerprint: fingerprint, attempt_ids: coalesce(ids, [])}) AS cases
            FROM cases LEFT JOIN tried USING (run_id, model, variant, suite, case_id)
            GROUP BY run_id"""
        return {row.run_id: row.cases for row in self.rows(sql, [run_ids], _MetCases)}

    def compared_among(self, ids: Sequence[str]) -> list[ComparedAttempt]:
        """The oldest first, without those of excluded runs."""
        sql = f"""SELECT {", ".join(ComparedAttempt.__struct_fields__)} FROM stored.attempts
            JOIN (SELECT run_id, rank FROM part.runs WHERE NOT excluded) USING (run_id)
            WHERE {_among(ids)} ORDER BY rank, finished_at"""
        return self.rows(sql, [], ComparedAttempt)

    def compared_pools(self, trials: Sequence[TrialRow]) -> list[ComparedAttempt]:
        """The attempts behind these local trials, the oldest first."""
        sql = f"""SELECT {", ".join(ComparedAttempt.__struct_fields__)} FROM part.pooled_attempts
            WHERE source = 'local' AND fingerprint || suite || case_id IN (
                SELECT unnest(string_split(?, chr(10))))
            ORDER BY rank, finished_at"""
        pools = "\n".join(trial.fingerprint + trial.suite + trial.case_id for trial in trials)
        return self.rows(sql, [pools], ComparedAttempt) if trials else []

    def definitions(
        self, attempts: Sequence[Attempt | ComparedAttempt]
    ) -> dict[str, list[ToolDefinition]]:
        """By `offered`. An offer of which a damaged line took a part is left out whole."""
        runs = {each.offered: each.run_id for each in attempts if each.offered}
        fields = ", ".join(f"{name}: {name}" for name in ToolDefinition.__struct_fields__)
        sql = f"""SELECT offered, list({{{fields}}} ORDER BY position) AS definitions
            FROM part.offers
            WHERE offered IN {sql_list([*runs])} AND run_id IN {sql_list([*{*runs.values()}])}
            GROUP BY run_id, offered, size HAVING count(*) = size"""
        return {row.offered: row.definitions for row in self.rows(sql, [], _Offer)} if runs else {}

    def brief_attempts(self, ids: Sequence[str]) -> list[Attempt]:
        """The newest first, with only the start of each long call."""
        sql = f"FROM stored.attempts AS attempt {_RANKS} WHERE {_among(ids)} {_NEWEST_FIRST}"
        return self.rows(sql, [], Attempt)

    def runs(self, limit: int | None = None) -> list[RunRow]:
        return self.rows("FROM runs ORDER BY position DESC LIMIT ?", [limit], RunRow)

    def run(self, run_id: str) -> RunRow:
        for row in self.rows("FROM runs WHERE run_id = ?", [run_id], RunRow):
            return row
        refuse_removed(self._home, run_id)
        raise InputError(f"There is no readable run {run_id!r}. `tauglich runs` lists them.")

    def attempts(
        self, where: AttemptFilter = _ANY_ATTEMPT, limit: int | None = 200, offset: int = 0
    ) -> list[AttemptRow]:
        """One page of the local attempts, the newest first."""
        condition, values = _matching(where)
        sql = f"{_ATTEMPT_ROWS} WHERE {condition} {_NEWEST_FIRST} LIMIT ? OFFSET ?"
        return self.rows(sql, [*values, limit, offset], AttemptRow)

    def count_attempts(self, where: AttemptFilter = _ANY_ATTEMPT) -> int:
        condition, values = _matching(where)
        sql = f"SELECT count(*) AS count FROM part.current_attempts WHERE {condition}"
        return self.rows(sql, values, _Count)[0].count

    def failed_attempts(self, run_id: str) -> list[AttemptRow]:
        """A run's trials that did not pass, and its answers with a flag that knocks out."""
        sql = f"""{_ATTEMPT_ROWS}
            WHERE run_id = ? AND (
                verdict IN ('partial', 'fail', 'deviated')
                OR attempt_id IN (SELECT attempt_id FROM part.judgements WHERE knocks_out))
            ORDER BY model, suite, case_id, variant, repeat"""
        return self.rows(sql, [run_id], AttemptRow)

    def attempt(self, prefix: str) -> AttemptDetail:
        """The one attempt, local or shipped, whose id starts with `prefix`."""
        attempt = self._find_attempt(prefix)
        run, plan = self._watcher.look()[attempt.run_id], self._plan_of(attempt)
        case = CaseInfo(**{name: getattr(plan, name) for name in CaseInfo.__struct_fields__})
        attempt, transcript = self.whole(attempt)
        judgements = self.judgements([attempt.attempt_id]) if attempt.kind == "prompt" else []
        sql = "SELECT attempt_id AS text FROM stored.attempts WHERE regrade_of = ?"
        later = next(iter(self._texts(sql, attempt.attempt_id)), None)
        sql = 'FROM stored.overrulings WHERE attempt_id = ? ORDER BY number, "at", overruling_id'
        grades = self.rows(sql, [attempt.attempt_id], Overruling) if judgements else []
        about = attempt, case, plan.settings, plan.scripted, run.source
        return AttemptDetail(*about, transcript, judgements, later, grades)

    def _find_attempt(self, prefix: str) -> Attempt:
        sql = """SELECT attempt_id AS text FROM stored.attempts
            WHERE starts_with(attempt_id, ?) ORDER BY attempt_id LIMIT 5"""
        usable = prefix and prefix.isprintable()
        ids = self._texts(sql, prefix) if usable else []
        runs = self._watcher.look() if usable and not ids else ()
        if run := next((run for run in runs if run.startswith(prefix)), None):
            raise InputError(
                f"{run} is a run, not an attempt. `tauglich attach {run}` shows its "
                f"attempts, and `tauglich rerun --failed {run}` runs the failed ones again."
            )
        if not ids:
            refuse_removed(self._home, prefix)
            raise InputError(
                f"No attempt's id starts with {prefix!r}. "
                'List them with `tauglich sql "FROM attempts"`.'
            )
        if len(ids) > 1 and ids[0] != prefix:
            raise InputError(
                f"Several attempts start with {prefix!r} ({', '.join(ids)}). Give more of the id."
            )
        return self.brief_attempts(ids[:1])[0]

    def _plan_of(self, attempt: Attempt) -> _Plan:
        names = ("run_id", "model", "kind", "suite", "case_id", "variant", "fingerprint")
        where, values = _equal(**{name: getattr(attempt, name) for name in names})
        sql = f"""
            SELECT kind, suite, case_id, variant, case_fingerprint, tool_fingerprint,
                coalesce(COLUMNS('^(system_fingerprint|file|title|advice|counterpart)$'), ''),
                coalesce(settings, '{{}}') AS settings,
                coalesce(line, 0) AS line,
                any_control([model_fingerprint]) AS scripted
            FROM stored.tallies WHERE {where} ORDER BY planned DESC LIMIT 1"""
        return self.rows(sql, values, _Plan)[0]

    def judgements(self, ids: Sequence[str]) -> list[JudgementRow]:
        """Those that count for these answers."""
        sql = f"""
            SELECT counted.* REPLACE (
                    coalesce(counted.dimensions, MAP {{}}) AS dimensions,
                    coalesce(judge_dimensions, MAP {{}}) AS judge_dimensions),
                flags AS red_flags, rationale, cause, replies
            FROM (FROM part.judgements WHERE {_among(ids)}) AS counted
            JOIN (FROM stored.judgements WHERE {_among(ids)}) USING (run_id, seq)
            ORDER BY counted.judge"""
        return self.rows(sql, [], JudgementRow)

    def trend(
        self,
        model: str | None = None,
        suite: str | None = None,
        variant: str | None = None,
        last: int = 30,
    ) -> list[TrendPoint]:
        """Each cell in its last runs that measured it, the oldest first."""
        where, values = _equal(model=model, suite=suite, variant=variant)
        sql = f"""
            SELECT model, suite, variant, run_id, to_timestamp(started) AS started_at,
                sum(measured) AS attempts, sum(passes) AS passes,
                sum(passes) / sum(measured) AS pass_rate,
                known_sum(steps) / sum(measured) AS steps,
                known_sum(cost_usd) / sum(measured) AS cost_usd
            FROM stored.tallies JOIN part.runs USING (run_id)
            SEMI JOIN (FROM part.versions WHERE visible) USING (origin, case_key, pool_key)
            WHERE kind = 'trial' AND source = 'local' AND NOT excluded AND {where}
                AND condition_of(case_id) IS NULL
            GROUP BY model, suite, variant, run_id, started, rank HAVING sum(measured) > 0
            QUALIFY row_number() OVER (PARTITION BY model, suite, variant ORDER BY rank DESC) <= ?
            ORDER BY model, suite, variant, rank"""
        return self.rows(sql, [*values, last], TrendPoint)

    def cost_points(self, suite: str | None = None) -> list[CostPoint]:
        """Cost against pass rate, over one tool or over all that a model was measured on."""
        where, values = _equal(suite=suite)
        sql = f"""
            SELECT model, variant, sum(passed) AS passed, sum(total) AS total,
                sum(passed) / sum(total) AS pass_rate, known_sum(cost_usd) AS cost_usd,
                bool_or(scripted) AS scripted
            FROM matrix AS cell WHERE cell.total > 0 AND {self._wanted} AND {where}
            GROUP BY model, variant ORDER BY model, variant"""
        return self.rows(sql, values, CostPoint)

    def scorecards(self, run_id: str | None = None, pack: str | None = None) -> list[Scorecard]:
        """A run's scorecards, or else the standings. Under each judge, a K.-o. ranks last."""
        sql = f"FROM {self.SCORECARDS} WHERE {OF_PACK} ORDER BY {RANKING}"
        return self.rows(sql, [run_id, pack], Scorecard)

    def scorecards_with(self, answer: Attempt) -> list[Scorecard]:
        """Those on which the answer counts: its run's, and then the standings."""
        sql = f"""FROM {self.SCORECARDS} WHERE model = ?
            AND card IN (SELECT card FROM part.card_answers WHERE attempt_id = ?)
            ORDER BY run_id NULLS LAST, judge, variant"""
        return self.rows(sql, [answer.model, answer.attempt_id], Scorecard)

    def scored_packs(self) -> list[str]:
        """Every pack that any run has used, also one whose file is gone."""
        return self._texts("SELECT DISTINCT pack AS text FROM scorecards")

    def notices(self, run_id: str | None = None, limit: int | None = 200) -> list[NoticeRow]:
        where, values = _equal(run_id=run_id)
        sql = f"""FROM notices JOIN (SELECT run_id, rank FROM part.runs) USING (run_id)
            WHERE {where} ORDER BY rank DESC, noted_at DESC LIMIT ?"""
        return self.rows(sql, [*values, limit], NoticeRow)


def _among(ids: Sequence[str]) -> str:
    """Literals, since DuckDB filters by them while it scans."""
    return f"attempt_id IN {sql_list(ids)}" if ids else "false"


def _equal(**wanted: str | None) -> tuple[str, list[str]]:
    """A condition on the columns whose value is given, and its parameters."""
    given = {column: value for column, value in wanted.items() if value is not None}
    return " AND ".join(f"{column} = ?" for column in given) or "true", list(given.values())


def _matching(wanted: AttemptFilter) -> tuple[str, list[str]]:
    where, values = _equal(**asdict(wanted) | {"text": None})
    words = (wanted.text or "").split()
    searches = [f"contains(lower({_SEARCHED}), lower(?))"] * len(words)
    return " AND ".join([_IS_LOCAL, where, *searches]), values + words
