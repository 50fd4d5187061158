"""What a front end may ask of a worker, and what the worker answers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from msgspec import Struct

from tauglich.engine.records import Verdict

if TYPE_CHECKING:
    from tauglich.engine.store.rows import Regradable


class Limits(Struct, kw_only=True, frozen=True):
    """How hard a run may press. None keeps the default, or on a resume what the run had."""

    concurrency: int | None = None
    budget_usd: float | None = None
    timeout: float | None = None
    retries: int | None = None


class Allowance(Struct, kw_only=True, frozen=True):
    """What a policy lets a model get wrong in a run. What is not named here allows nothing."""

    attempts: dict[str, int] = {}  # By `suite:case`, how many may fail while the trial passes.
    trials: dict[str, int] = {}  # By tool, how many trials may fail.
    failed: dict[str, list[str]] = {}  # By tool, the trials that have failed before the run.
    reserved: bool = True


class Order(Struct, kw_only=True, frozen=True, tag_field="type"):
    limits: Limits = Limits()
    dry_run: bool = False  # Only plan and estimate.


class NewRun(Order, kw_only=True, frozen=True, tag="run"):
    models: list[str]
    selectors: list[str] = []
    judges: list[str] = []  # Empty takes the configuration's.
    variants: list[str] = []
    tags: list[str] = []  # Empty takes the trials that are not `hard`.
    under: list[str] = []  # Each trial also runs under each of these conditions.
    sample: int | None = None  # Only so many of the selected trials and prompts.
    repeats: int = 1
    only: dict[str, list[int]] = {}  # By `suite:case`, the repeats to run where not all are wanted.
    fresh: bool = False
    agent: str | None = None  # With its system prompt and all its tools. It has its own `models`.
    user_label: str | None = None
    allowance: Allowance | None = None  # A gate's, which knows the earlier attempts.
    # Set for --fail-fast: `History.failure_shares`, since a worker never opens the index.
    fail_fast: dict[str, float] | None = None


class Rerun(Order, kw_only=True, frozen=True, tag="rerun"):
    """Run these attempts again on the files as they are now, as a new run."""

    attempts: dict[str, str]  # Each attempt's id, with the id of its run.
    judges: list[str] = []  # Empty takes those of the attempts' runs.
    fresh: bool = False
    variant: str | None = None  # In place of each attempt's own.


class TrialRepeats(NamedTuple):
    model: str
    variant: str
    suite: str
    case_id: str
    file: str
    repeats: list[int]


class Further(Order, kw_only=True, frozen=True, tag="further"):
    """Just these repeats of these trials, as a new run."""

    label: str
    wanted: list[TrialRepeats]
    judges: list[str] = []  # Empty takes the configuration's.
    fresh: bool = False


class Resume(Order, kw_only=True, frozen=True, tag="resume"):
    run_id: str


class Rejudge(Order, kw_only=True, frozen=True, tag="judge"):
    run_id: str
    judges: list[str] = []  # Empty takes the configuration's.
    # The gate's choice of answers, judged under the caller's configuration. Empty is all of them.
    attempts: list[str] = []


class Regrade(Order, kw_only=True, frozen=True, tag="regrade"):
    """Grade stored attempts on today's checks. The worker answers once that is done."""

    run_id: str  # The run whose project has the checks.
    attempts: dict[str, str]  # Each attempt's id, with the id of its run.
    set_aside: list[str] = []  # Those of them that a later fresh run has ended.

    @classmethod
    def of(cls, run_id: str, found: Sequence["Regradable"], dry_run: bool = False) -> Self:
        return cls(
            run_id=run_id,
            attempts={each.attempt_id: each.run_id for each in found},
            set_aside=[each.attempt_id for each in found if each.set_aside],
            dry_run=dry_run,
        )


class Calibrate(Order, kw_only=True, frozen=True, tag="calibrate"):
    selectors: list[str]  # One pack, or some of its prompts.
    judge: str
    labels: list[str] = []  # Empty takes the shipped files and the user's.


RunStarter = NewRun | Rerun | Further  # Each starts a run of its own.
AnyOrder = RunStarter | Resume | Rejudge | Regrade | Calibrate


class ModelEstimate(Struct, kw_only=True):
    model: str
    judge: bool = False
    attempts: int  # For a judge, the answers it will grade.
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    metered: bool = True  # A program without the relay is not.


class Regraded(Struct, kw_only=True, frozen=True):
    """What a regrade made of one stored attempt."""

    attempt_id: str
    run_id: str
    model: str
    suite: str
    case_id: str
    variant: str
    repeat: int
    state: Literal["regraded", "unchanged", "left_alone", "set_aside"] = "unchanged"
    regraded_as: str | None = None  # The attempt that has replaced it.
    before: Verdict
    verdict: Verdict
    reason: str  # Of the verdict, or why it was not regraded.

    @property
    def is_current(self) -> bool:
        return self.state in ("regraded", "unchanged")


class Accepted(Struct, kw_only=True, tag_field="type", tag="accepted"):
    """The order was sound. Unless it was a dry run, the worker is at it now."""

    run_id: str | None  # None for a dry run.
    journal_offset: int = 0  # Where this worker's records start.
    attempts: int
    estimates: list[ModelEstimate]
    cost_usd: float | None
    warnings: list[str] = []
    regradable: int = 0  # The attempts of a re-run whose trial has changed only in its checks.
    regraded: list[Regraded] = []


class Refused(Struct, kw_only=True, tag_field="type", tag="refused"):
    message: str
