"""What a run records. These structs are the journal's format, so fields are only ever added."""

import time
from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct, json

FORMAT_VERSION = 2

# Rises whenever the same checks could grade the same episode otherwise. It is in no fingerprint.
GRADER_VERSION = 2

PLAIN_VARIANT = "none"
AGENT_VARIANT = "agent:"  # With the name of an agent behind it.
HARD_TAG = "hard"
DEFAULT_TAG = "default"  # Stands for every trial that is not tagged `hard`.
NOT_TRIED = "not_tried"  # The cause of an error whose endpoint had been given up before.
JUDGE_STOPPED = "judge_stopped"  # Likewise, of an answer that its judge was no longer asked about.
JUDGE_UNKNOWN = "judge_unknown"  # A judge that was added later does not exist, and leaves the run.

# A trial under a condition is a case of its own, whose id and fingerprint are the trial's, this
# mark, and the condition's. No trial's id has the mark.
UNDER = "@"
FAILS_PLAINLY = "it does not pass plainly"  # Why a trial is not run under its conditions.
SETTLED = "the outcome was certain"  # Why a run with --fail-fast has left something out.
FAULT_UNFIRED = "fault_unfired"  # The cause of a pass that one of the trial's faults never met.

FaultKind = Literal["refused", "lost_reply", "empty", "truncated", "replaced"]
Kind = Literal["trial", "prompt"]
Verdict = Literal["pass", "reserved", "partial", "fail", "deviated", "error", "answered"]

PASSING: frozenset[Verdict] = frozenset({"pass", "reserved"})
FAILING: frozenset[Verdict] = frozenset({"partial", "fail", "deviated"})


def is_scripted(model: str) -> bool:
    return model.startswith("reference/")


def is_selected(tags: Collection[str], wanted: Collection[str] = (DEFAULT_TAG,)) -> bool:
    return any(tag in wanted for tag in tags) or (DEFAULT_TAG in wanted and HARD_TAG not in tags)


def trial_of(case_id: str) -> str:
    return case_id.partition(UNDER)[0]


def with_variant(name: str, variant: str) -> str:
    return name if variant == PLAIN_VARIANT else f"{name} [{variant}]"


def now() -> float:
    """Every time in a record is in seconds since the epoch."""
    return time.time()


def total(amounts: Iterable[float | None]) -> float | None:
    """A sum that is unknown as soon as one part is."""
    result = 0.0
    for amount in amounts:
        if amount is None:
            return None
        result += amount
    return result


def total_count(counts: Iterable[int | None]) -> int | None:
    summed = total(counts)
    return None if summed is None else int(summed)


class Receipt(Struct, kw_only=True):
    """What one step used, failed tries included. None is unknown, never zero."""

    input_tokens: int | None = None  # Includes the cached and cache-write tokens.
    output_tokens: int | None = None  # Includes the reasoning tokens.
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0
    cost_usd: float | None = None
    ttft_ms: float | None = None
    duration_ms: float = 0.0
    finish: str = ""
    tries: int = 1
    served_by: str | None = None  # The model's name as the endpoint reported it.


class Call(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """One line of the audit log. Only the engine writes these."""

    step: int
    tool: str
    arguments: str  # As the model wrote them, so not always valid JSON.
    result: str  # What the model got.
    ok: bool  # Whether it was really made.
    fault: FaultKind | None = None
    real_result: str | None = None  # What the tool gave, where a fault kept it from the model.
    # Set where a journal holds only the start of the texts: the transcript's entry that has them.
    whole_in: int | None = None

    @property
    def seems_ok(self) -> bool:
        return self.ok and self.fault != "lost_reply"


class CheckResult(Struct, kw_only=True):
    level: Literal["expect", "prefer", "limit", "reply", "check"]
    holds: bool
    reason: str
    dimension: str | None = None  # The dimension that a pack's check caps.
    label: str = ""  # What the trial calls this check.


class Change(Struct, kw_only=True, frozen=True):
    """What one step did to one thing in the world."""

    step: int
    kind: Literal["file", "table", "schema", "task", "page", "data"]
    name: str  # A file's starts with its workspace.
    action: Literal["created", "changed", "removed"]
    diff: str  # A line each, starting with `-` or `+`. A long one is cut.


class Opinion(Struct, kw_only=True, frozen=True):
    """One judge on the statement of one `judge:` check."""

    judge: str
    statement: str  # With its placeholders filled in.
    holds: bool | None  # None is no verdict, and then `rationale` says why.
    rationale: str
    quote: str | None = None
    cause: str | None = None  # Why there is no verdict, as in a `Judgement`.
    cost_usd: float | None = None
    replies: list[str] = []  # What the judge wrote, kept where it could not be used.


class Entry(Struct, kw_only=True, omit_defaults=True):
    """One turn of a transcript. A call's `text` is the tool's result. A later `task` reminds.

    `user` is a further message of a conversation, and `earlier` stands for a condition's filler.
    `output` is what an agent program has printed, which is its answer.
    """

    kind: Literal["system", "earlier", "task", "user", "reply", "call", "output"]
    text: str
    step: int = 0
    reasoning: str = ""
    tool: str = ""
    arguments: str = ""
    ok: bool = True
    fault: FaultKind | None = None
    real_result: str | None = None
    called_as: str = ""  # The name that the model used, where it is not the function's own.
    receipt: Receipt | None = None  # None on a reply that is still streaming or broke off.


class Transcript(Struct, kw_only=True):
    attempt_id: str
    entries: list[Entry]
    v: int = FORMAT_VERSION


class Circumstances(Struct, kw_only=True, frozen=True):
    """What a model met in a trial that its transcript does not show."""

    functions: str  # A fingerprint of all that were on offer, `report` included.
    max_tokens: int
    max_steps: int


class ToolDefinition(Struct, frozen=True):
    """A function as it was on offer or, without a name, a tool's instructions."""

    key: str  # A fingerprint of the rest.
    tool: str  # Empty for `report`, and for what a condition adds.
    name: str
    description: str
    parameters: str  # A JSON Schema.
    offered_as: str = ""  # The name that the model saw, where that is another.

    def schema(self) -> object:
        try:
            return json.decode(self.parameters)
        except (ValueError, RecursionError):  # There is none, or a key was masked in it.
            return None


class Grading(Struct, kw_only=True, frozen=True):
    """The fields of an attempt that decide where and how it counts."""

    fingerprint: str
    case_fingerprint: str
    tool_fingerprint: str
    verdict: Verdict


class Outcome(Struct, kw_only=True):
    """How an attempt ended, as its grader saw it."""

    verdict: Verdict
    reason: str
    cause: str | None = None  # A short, stable label, such as `no_call` or `context_overflow`.
    answer: str | None = None
    checks: list[CheckResult] = []
    calls: list[Call] = []
    seed: int | None = None
    first_mistake: str | None = None  # The reason begins with it.
    trapped: bool | None = None  # Whether the mistake is the one that the trial's trap names.
    blame: str | None = None  # Whose fault it is that the attempt did not pass: a `Party`.
    report: str | None = None  # As JSON.
    opinions: list[Opinion] = []
    changes: list[Change] = []
    circumstances: Circumstances | None = None


class CaseInfo(Struct, kw_only=True, frozen=True):
    """A trial or a pack's prompt, under one variant."""

    kind: Kind
    suite: str
    case_id: str
    variant: str = PLAIN_VARIANT
    case_fingerprint: str
    tool_fingerprint: str = ""  # Of every tool on offer; empty for a prompt.
    system_fingerprint: str = ""  # Of the system prompt; empty without one.
    file: str
    line: int
    title: str = ""  # A trial's trap, a condition's `when`, or a prompt's title.
    advice: str = ""
    counterpart: str = ""  # The trial whose result belongs beside this one's.
    tags: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.suite}:{self.case_id}"

    @property
    def condition(self) -> str:
        return self.case_id.partition(UNDER)[2] if self.kind == "trial" else ""


class Dimension(Struct, kw_only=True):
    id: str
    name: str
    weight: float


class PackPrompt(Struct, kw_only=True):
    id: str
    category: str
    case_fingerprint: str
    repeats: int
    knocks_out: bool  # Whether a red flag on this prompt is in the K.-o. rule's scope.


class RedFlag(Struct, kw_only=True):
    flag: int | None  # Counts from 1 in the prompt's `red_flags`; None for an empty answer.
    text: str
    quote: str | None


class CalibrationFiles(Struct, frozen=True):
    pack: str
    labels: list[str]
    fingerprint: str  # Of the labelled answers and their prompts.
    prompts: list[str] = []  # Empty is all of them.
    grades: list[str] = []  # The runs' files whose grades it takes as labels.


class Checkout(Struct, frozen=True):
    """Where a folder's git repository stood. None is unknown."""

    commit: str | None
    branch: str | None
    dirty: bool | None  # Whether a tracked file differed from the commit.


class Record(Struct, kw_only=True, tag_field="type"):
    """One line of a journal."""

    v: int = FORMAT_VERSION
    run_id: str


class RunStarted(Record, kw_only=True, tag="started"):
    """Opens a journal, and stands again wherever a worker takes the run up anew."""

    at: float
    pid: int
    label: str  # What was asked for, in a few words.
    fresh: bool = False
    judges: list[str] = []
    budget_usd: float | None = None
    concurrency: int | None = None
    timeout: float | None = None
    retries: int | None = None
    folder: str = ""  # The working folder, from which a resume or a re-run finds its files.
    agent: str | None = None
    version: str = ""
    calibration: CalibrationFiles | None = None
    # `at`, or more if the history already had a later run. The journal fills it in.
    place: float | None = None
    checkout: Checkout | None = None
    user_label: str | None = None  # From --label.

    @property
    def position(self) -> float:
        """What runs are ordered by."""
        return self.at if self.place is None else self.place


class PackUsed(Record, kw_only=True, tag="pack"):
    """All of a pack that its scorecard needs, also when the run covers only a part of it."""

    pack: str
    title: str
    dimensions: list[Dimension]
    ko_dimension: str | None
    ko_threshold: float
    prompts: list[PackPrompt]


class Planned(Record, kw_only=True, tag="planned"):
    """A case that the run owes for a model. Without an attempt, it counts as unmeasured."""

    at: float
    model: str
    model_fingerprint: str
    settings: str  # The model's resolved name and settings, as JSON.
    scripted: bool = False
    regraded: bool = False  # A regrade wrote it, in place of the case's earlier plan.
    case: CaseInfo
    fingerprint: str  # Of all other fingerprints: the key by which attempts are pooled.
    repeats: int  # How many attempts are owed: repeats 1 to n, or those in `reruns` or `only`.
    reruns: dict[int, str] = {}  # The old attempt behind each repeat of a re-run.
    judges: dict[str, str] = {}  # Those of a trial's `judge:` checks, each with its fingerprint.
    only: list[int] = []  # The repeats that a gate lacked.
    skipped: str | None = None  # Why nothing is owed. It replaces the case's earlier plan.


class Offered(Record, kw_only=True, tag="offered"):
    """All that was on offer in the attempts that have this `key` as `offered`."""

    key: str
    keys: list[str]  # Of its definitions, in the order in which the model got them.
    new: list[ToolDefinition]  # Those that no earlier record of the run holds.


class Attempt(Record, kw_only=True, tag="attempt"):
    attempt_id: str
    model: str
    kind: Kind
    suite: str
    case_id: str
    variant: str
    repeat: int  # Counts from 1.
    fingerprint: str
    case_fingerprint: str
    tool_fingerprint: str
    model_fingerprint: str
    verdict: Verdict
    reason: str
    cause: str | None
    answer: str | None
    steps: int | None  # Unknown for a program without the relay.
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    duration_ms: float
    ttft_ms: float | None
    finished_at: float
    seed: int | None = None
    rerun_of: str | None = None
    checks: list[CheckResult] = []
    calls: list[Call] = []
    notes: list[str] = []  # For example a sampling setting that the endpoint refused.
    transcript_at: int | None = None  # The transcript's byte offset; the journal fills it in.
    first_mistake: str | None = None
    trapped: bool | None = None  # None where it is not known.
    report: str | None = None
    changes: list[Change] = []
    grader_version: int = 1
    blame: str | None = None
    opinions: list[Opinion] = []  # Their cost is not part of `cost_usd`.
    judge_fingerprint: str = ""  # Of all its judges. Empty for a trial that needs none.
    circumstances: Circumstances | None = None
    # An agent's further tools that were on offer, each with its fingerprint. None in an attempt
    # from before they were offered.
    companions: dict[str, str] | None = None
    offered: str = ""  # The key of an `Offered`. Empty for a prompt, and in an older attempt.
    # These are set together. The attempt that it replaces is earlier in the same journal.
    regrade_of: str | None = None
    regraded_at: float | None = None
    replaced: Grading | None = None


class Judgement(Record, kw_only=True, tag="judgement"):
    """One judge on one answer. Scores are final: the caps for checks and flags are applied."""

    attempt_id: str
    judge: str
    at: float
    score: int | None  # None is unjudged, and then `rationale` says why.
    rationale: str
    cause: str | None = None  # Why it is unjudged: `unreadable`, `deviated`, `judge_down`, ...
    dimensions: dict[str, int | None] = {}
    red_flags: list[RedFlag] = []
    cost_usd: float | None = None
    judge_fingerprint: str = ""  # Of the model behind the judge's name, and its settings.
    replies: list[str] = []  # What the judge wrote, kept where it could not be used.
    # With a red flag, the dimensions as they would be without it, should a person clear it.
    unflagged_dimensions: dict[str, int | None] = {}


class Spent(Record, kw_only=True, tag="spent"):
    """Money that bought no result, because the run was stopped in the middle of an attempt."""

    at: float
    model: str
    cost_usd: float | None


class Notice(Record, kw_only=True, tag="notice"):
    at: float
    level: Literal["info", "warning", "deviation"]
    text: str
    attempt_id: str | None = None


class RunEnded(Record, kw_only=True, tag="ended"):
    at: float
    state: Literal["finished", "stopped"]
    reason: str = ""
    budget_used_usd: float = 0.0  # By the whole run, with an estimate for each unknown cost.


AnyRecord = (
    RunStarted | PackUsed | Planned | Offered | Attempt | Judgement | Spent | Notice | RunEnded
)
