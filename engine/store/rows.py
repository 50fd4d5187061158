"""What the typed queries return. None is unknown, and every time is in UTC."""

from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct

from tauglich.engine.records import (
    FAILING,
    SETTLED,
    Attempt,
    CaseInfo,
    Checkout,
    Entry,
    Kind,
    RedFlag,
    Verdict,
)
from tauglich.engine.store.overrulings import Overruling

Source = Literal["local", "shipped"]
RunState = Literal["running", "finished", "stopped", "died"]
Standing = Literal["passed", "flaky", "partial", "failed", "unmeasured"]
KnockOut = Literal["clear", "knocked_out", "incomplete"]


class Definition(NamedTuple):
    """A trial as its file has it today."""

    file: str
    suite: str
    case_id: str
    variant: str
    case_fingerprint: str
    tool_fingerprint: str | None
    is_default: bool = True  # It runs without being asked for by tag.


class CaseFile(Struct, frozen=True):
    """A file of trials or prompts, as a run in some folder knew it."""

    folder: str
    kind: Kind
    suite: str
    file: str


class Cell(Struct, frozen=True):
    """One model on one tool. It counts trials: total = passed + flaky + partial + failed."""

    model: str
    suite: str
    variant: str
    passed: int
    partial: int
    flaky: int
    failed: int
    total: int
    unmeasured: int
    reserved: int  # Of those passed.
    deviated: int  # Of those flaky or failed.
    attempts: int
    steps: float | None
    cost_usd: float | None
    failed_cases: list[str]
    measured_at: datetime | None
    source: Source
    stale: bool
    scripted: bool


class TrialRow(Struct, frozen=True):
    """One trial of a cell, over its pooled attempts."""

    model: str
    suite: str
    variant: str
    case_id: str
    standing: Standing
    attempts: int  # Those measured.
    passes: int
    errors: int
    reserved: bool
    deviated: bool
    steps: float | None
    cost_usd: float | None
    measured_at: datetime | None
    source: Source
    stale: bool
    scripted: bool
    title: str
    advice: str
    counterpart: str  # The trial whose result is shown beside this one's, if any.
    file: str
    line: int
    run_id: str  # The latest run that planned it.
    fingerprint: str
    tags: list[str] = []


class Mistake(Struct, frozen=True):
    """The pooled attempts at one trial that failed in one way."""

    suite: str
    case_id: str
    cause: str | None
    trapped: bool | None
    blame: str | None
    verdict: Verdict
    attempts: int
    attempt_id: str  # The latest.
    reason: str


class StressedRow(Struct, frozen=True):
    """One trial of a cell under one condition."""

    model: str
    suite: str
    variant: str
    case_id: str
    condition: str
    standing: Standing | Literal["skipped", "not_applicable"]
    attempts: int
    passes: int
    stale: bool
    weakness: str | None
    reason: str
    attempt_id: str | None  # The most telling one.
    plain_attempt_id: str | None  # The latest plain one on the same seed.


class ConditionRow(Struct, frozen=True):
    """One cell under one condition. It counts trials."""

    model: str
    suite: str
    variant: str
    condition: str
    passed: int
    partial: int
    total: int
    unmeasured: int
    skipped: int
    not_applicable: int
    failed_cases: list[str]
    weaknesses: list[str]
    stale: bool


class TagRow(Struct, frozen=True):
    """The trials of one cell that have one tag."""

    model: str
    suite: str
    variant: str
    tag: str
    passed: int
    total: int
    unmeasured: int
    source: str
    stale: bool


class RunRow(Struct, frozen=True):
    run_id: str
    label: str
    state: RunState
    reason: str
    started_at: datetime
    finished_at: datetime | None
    pid: int | None
    models: list[str]
    suites: list[str]
    judges: list[str]
    agent: str | None
    fresh: bool
    excluded: bool
    planned: int  # Attempts that the run set out to measure.
    unmeasured: int  # Those of them that it still owes.
    attempts: int
    passed: int  # Without the reserved ones.
    reserved: int
    partial: int
    failed: int
    deviated: int
    errors: int  # Also those that a resume made good.
    answered: int
    unjudged: int
    cost_usd: float | None  # Includes the judges' share.
    judge_cost_usd: float | None
    budget_usd: float | None
    user_label: str | None = None
    git_commit: str | None = None
    git_branch: str | None = None
    git_dirty: bool | None = None
    folder: str = ""

    @property
    def checkout(self) -> Checkout:
        return Checkout(self.git_commit, self.git_branch, self.git_dirty)

    @property
    def is_settled(self) -> bool:
        """Whether --fail-fast is why it has left attempts out."""
        return self.state == "stopped" and self.reason == SETTLED


class AttemptRow(Struct, frozen=True):
    """An attempt in a list, without its long texts."""

    attempt_id: str
    run_id: str
    model: str
    kind: Kind
    suite: str
    case_id: str
    variant: str
    repeat: int
    verdict: Verdict
    reason: str
    cause: str | None
    steps: int | None
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    duration_ms: float
    ttft_ms: float | None
    finished_at: datetime
    rerun_of: str | None
    first_mistake: str | None = None
    trapped: bool | None = None
    regrade_of: str | None = None
    condition: str | None = None


def fell_into_trap(attempt: Attempt | AttemptRow | Mistake) -> bool:
    """Whether the trial's trap and advice apply. An older attempt does not say, so they may."""
    return attempt.verdict in FAILING and attempt.trapped is not False


class ComparedAttempt(Struct, frozen=True):
    """What a comparison needs of an attempt."""

    attempt_id: str
    model: str
    variant: str
    suite: str
    case_id: str
    repeat: int
    verdict: Verdict
    reason: str
    steps: int | None
    cost_usd: float | None
    fingerprint: str
    case_fingerprint: str
    tool_fingerprint: str
    model_fingerprint: str
    judge_fingerprint: str = ""
    run_id: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    offered: str = ""


class Named(Struct, frozen=True):
    """A model and a variant, as a run called them."""

    model: str
    variant: str
    scripted: bool


class PlannedCase(Struct, frozen=True):
    """A trial or a prompt that one run set out to measure."""

    subject: Named
    kind: Kind
    suite: str
    case_id: str
    case_fingerprint: str
    planned: int
    only: list[int]  # Its repeats, where they are not 1 to `planned`.
    advice: str


class MetCase(Struct, frozen=True):
    """A trial or a prompt under one fingerprint, with the attempts at it, which may be none."""

    subject: Named
    kind: Kind
    suite: str
    case_id: str
    case_fingerprint: str
    fingerprint: str
    attempt_ids: list[str]


class PooledAttempt(Struct, frozen=True):
    attempt_id: str
    run_id: str
    suite: str
    case_id: str
    fingerprint: str
    repeat: int
    verdict: Verdict
    reason: str
    rank: int  # Of its run. A later run has a higher one.
    companions: dict[str, str] | None = None
    variant: str = ""
    finished_at: float = 0.0


class ProgramFailure(Struct, frozen=True):
    """A trial that a model fails in a program, and passes in our own loop."""

    program: str
    model: str
    suite: str
    variant: str
    case_id: str
    fingerprint: str


class Regradable(Struct, frozen=True):
    attempt_id: str
    run_id: str
    set_aside: bool  # By a later fresh run, so that no regrade may bring it back.


class MeasuredUnder(Struct, frozen=True):
    """What a trial's results in the matrix were measured with."""

    model: str
    suite: str
    case_id: str
    model_fingerprint: str
    tool_fingerprint: str


class AttemptFilter(Struct, frozen=True, kw_only=True):
    """Narrows a list of attempts. None lets everything through."""

    run_id: str | None = None
    model: str | None = None
    kind: Kind | None = None
    suite: str | None = None
    case_id: str | None = None
    variant: str | None = None
    verdict: Verdict | None = None
    rerun_of: str | None = None
    text: str | None = None  # Each word must occur in the ids, names, verdict or reason.


class JudgementRow(Struct, frozen=True):
    attempt_id: str
    judge: str
    score: int | None
    rationale: str
    cause: str | None
    dimensions: dict[str, int | None]
    red_flags: list[RedFlag]
    knocks_out: bool  # Whether its red flags knock the model out.
    cost_usd: float | None
    replies: list[str]
    overruled: bool  # Whether a person's grade has changed the score, dimensions or flags above.
    author: str | None  # Of the grade in force, also where it agrees with this judge.
    why: str | None
    judge_score: int | None
    judge_dimensions: dict[str, int | None]
    judge_flags: list[RedFlag]


class AttemptDetail(Struct, frozen=True):
    attempt: Attempt
    case: CaseInfo
    settings: str
    scripted: bool
    source: Source
    transcript: list[Entry]  # Empty if there is none.
    judgements: list[JudgementRow]
    regraded_as: str | None = None  # The attempt that has replaced it.
    overrulings: list[Overruling] = []  # The oldest first.

    @property
    def grade(self) -> Overruling | None:
        """The grade of a person that is in force."""
        return next((last for last in self.overrulings[-1:] if not last.undone), None)


class TrendPoint(Struct, frozen=True):
    """How the attempts of one cell went in one run."""

    model: str
    suite: str
    variant: str
    run_id: str
    started_at: datetime
    attempts: int
    passes: int
    pass_rate: float
    steps: float | None  # Per attempt.
    cost_usd: float | None  # Per attempt.


class CostPoint(Struct, frozen=True):
    """One model's cells under one variant, added up."""

    model: str
    variant: str
    passed: int
    total: int
    pass_rate: float
    cost_usd: float | None
    scripted: bool


class DimensionMean(Struct, frozen=True):
    id: str
    name: str
    weight: float
    score: float | None


class CategoryMean(Struct, frozen=True):
    category: str
    score: float | None


class KnockOutReason(Struct, frozen=True):
    rule: Literal["dimension", "red_flag"]
    text: str  # A whole sentence.
    case_id: str | None
    attempt_id: str | None
    quote: str | None


class Overruled(Struct, frozen=True):
    """An answer on which a person's grade counts in place of the judge's."""

    attempt_id: str
    case_id: str
    author: str
    why: str

    @property
    def sentence(self) -> str:
        return (
            f"{self.author} overruled the judge on {self.case_id} ({self.attempt_id}): {self.why}"
        )


class Scorecard(Struct, frozen=True):
    run_id: str | None  # None in the standings.
    model: str
    pack: str
    title: str
    variant: str
    judge: str | None
    weighted: float | None
    max_weighted: float | None
    percent: float | None
    ko: KnockOut
    ko_reason: str | None
    ko_reasons: list[KnockOutReason]
    dimensions: list[DimensionMean]
    unscored_dimensions: list[str]
    categories: list[CategoryMean]
    answered: int
    judged: int
    unjudged: int
    missing: int
    cost_usd: float | None  # Of the answers alone.
    judge_cost_usd: float | None
    ttft_median_ms: float | None
    ttft_p95_ms: float | None
    tokens_per_second_median: float | None
    tokens_per_second_p95: float | None
    measured_at: datetime | None
    scripted: bool
    overrulings: list[Overruled] = []


class PromptCell(Struct, frozen=True):
    """One prompt of a scorecard."""

    model: str
    pack: str
    variant: str
    judge: str | None
    case_id: str
    category: str
    required: int
    answered: int
    judged: int
    missing: int
    score: float | None
    red_flag: bool
    knocks_out: bool  # Whether a red flag on it has knocked the model out.
    cost_usd: float | None
    attempt_ids: list[str]  # Its answers, the worst first.
    overruled: int = 0


class JudgeAgreement(Struct, frozen=True):
    """One model and variant on one pack, across judges."""

    model: str
    pack: str
    variant: str
    judges: list[str]
    mean_percent: float | None
    spread: float | None  # The highest percent less the lowest.
    red_flag_agreement: float | None  # From 0 to 1, over answers with two scores or more.
    ko: KnockOut  # The worst that any judge found.
    ko_disputed: bool
    overruled: int = 0


class VariantEffect(Struct, frozen=True):
    model: str
    pack: str
    variant: str
    judge: str | None
    percent: float | None
    plain_percent: float | None
    difference: float | None


class NoticeRow(Struct, frozen=True):
    run_id: str
    noted_at: datetime
    level: Literal["info", "warning", "deviation"]
    text: str
    attempt_id: str | None


class QueryResult(Struct, frozen=True):
    columns: list[str]
    rows: list[tuple[object, ...]]
    truncated: bool
