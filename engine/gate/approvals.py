"""What a gate decided, and where that is kept. Fields of the format are only ever added."""

import contextlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tauglich.engine.analysis.balance import interval_words
from tauglich.engine.errors import StorageError
from tauglich.engine.paths import private_folder
from tauglich.engine.records import Checkout, Kind
from tauglich.engine.store.appending import replace_durably
from tauglich.engine.store.journal import Versioned
from tauglich.engine.store.layout import new_id, sync_folder
from tauglich.engine.store.projects import is_project
from tauglich.engine.store.rows import KnockOut, Overruled

FORMAT_VERSION = 1

_STAMP = "%Y%m%dT%H%M%S.%f%z"

Decision = Literal["approved", "approved with reservations", "refused", "not measured"]
CaseResult = Literal[
    "pass", "reserved", "partial", "flaky", "fail", "deviated", "answered", "unmeasured"
]


class PassRate(Struct, kw_only=True, frozen=True):
    """Over a trial's measured attempts."""

    passes: int
    attempts: int
    interval: tuple[float, float]  # 95%, by Wilson. It has no say in the outcome.
    is_enough: bool  # The trial has all its repeats, and passes.

    @property
    def words(self) -> str:
        interval = interval_words(self.interval)
        return f"passed {self.passes:,} of {self.attempts:,} (95% interval {interval})"


class CaseEvidence(Struct, kw_only=True, frozen=True):
    """One trial or prompt, over the attempts that have its fingerprint."""

    kind: Kind
    suite: str
    case_id: str
    variant: str
    fingerprint: str
    case_fingerprint: str
    tool_fingerprint: str
    result: CaseResult
    reason: str
    attempt_ids: list[str]  # Those measured, the worst first.
    rate: PassRate | None = None  # Only under a `min_pass_rate` below 1.


class PackEvidence(Struct, kw_only=True, frozen=True):
    """One pack under one judge."""

    pack: str
    variant: str
    judge: str
    percent: float | None
    ko: KnockOut
    ko_reason: str | None
    attempt_ids: list[str]  # The answers whose red flags knock it out.
    overrulings: list[Overruled] = []


class Approval(Struct, kw_only=True, frozen=True):
    v: int = FORMAT_VERSION
    agent: str
    outcome: Decision
    decided_at: datetime | None = None  # None until a gate has stored it.
    folder: str  # The project's, since one home serves many projects.
    refusals: list[str]
    gaps: list[str]
    reservations: list[str]
    untested: list[str]
    model: str
    model_fingerprint: str
    system_fingerprint: str
    judges: dict[str, str]  # Each with its fingerprint.
    policy: dict[str, bool | int | float | list[str]]
    cases: list[CaseEvidence]
    packs: list[PackEvidence]
    remarks: list[str] = []  # On the evidence. They have no say in the outcome.
    checkout: Checkout | None = None  # Where the gate that stored it was run.
    user_label: str | None = None

    @property
    def overrulings(self) -> list[Overruled]:
        return list(dict.fromkeys(each for pack in self.packs for each in pack.overrulings))

    def is_same_as(self, other: "Approval") -> bool:
        """The same decision on the same evidence, whenever and wherever it was stored."""
        return replace(self.dated_as(other), folder=other.folder, remarks=other.remarks) == other

    def dated_as(self, other: "Approval") -> "Approval":
        names = ("decided_at", "checkout", "user_label")
        return replace(self, **{name: getattr(other, name) for name in names})


def _stamp(file: Path) -> datetime | None:
    try:
        return datetime.strptime(file.name.partition("-")[0], _STAMP)
    except ValueError:
        return None


class Approvals:
    """A file per decision, which is never changed again."""

    def __init__(self, home: Path) -> None:
        self.warnings: list[str] = []
        self._folder = home / "approvals"

    def latest(self, project: Path, agents: list[str]) -> dict[str, Approval]:
        """Those stored in this very folder."""
        found: dict[str, Approval] = {}
        for approval in self._newest_first():
            if approval.folder == str(project) and approval.agent in agents:
                found.setdefault(approval.agent, approval)
            if len(found) == len(agents):
                break
        return found

    def before(self, now: Approval) -> Approval | None:
        """The agent's last approval: here, or else where the project was moved or cloned from."""
        if own := self.latest(Path(now.folder), [now.agent]):
            return own[now.agent]
        cases = {case.fingerprint for case in now.cases}
        definitions = {(case.suite, case.case_fingerprint) for case in now.cases}
        for other in self._newest_first():
            is_clone = bool(cases) and cases == {case.fingerprint for case in other.cases}
            shares = any((c.suite, c.case_fingerprint) in definitions for c in other.cases)
            if other.agent == now.agent and (is_clone or (shares and not is_project(other.folder))):
                return other
        return None

    def dated(self) -> Iterator[tuple[datetime, Approval]]:
        """Each with the time at which it was stored, which may be long after its decision."""
        for file in self._files():
            if (stamp := _stamp(file)) and (approval := self._read(file)):
                yield stamp, approval

    def every(self) -> list[Approval]:
        """Of all projects, and also those that a later one has replaced."""
        return list(self._newest_first())

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob("[!.]*.json"), reverse=True)

    def _newest_first(self) -> Iterator[Approval]:
        return filter(None, map(self._read, self._files()))

    def _new_file(self, at: datetime) -> Path:
        """Names give the order, so this one comes last even if the clock was ahead before."""
        for stamp in filter(None, map(_stamp, self._files())):
            with contextlib.suppress(OverflowError):
                at = max(at, stamp + timedelta(microseconds=1))
                break
        return self._folder / f"{at.astimezone(UTC):%Y%m%dT%H%M%S.%f}Z-{new_id()}.json"

    def add(self, encoded: bytes, at: datetime) -> None:
        """Whole or not at all, and on the disk when this returns."""
        path = self._new_file(at)
        try:
            private_folder(self._folder)
            replace_durably(path, [msgspec.json.format(encoded) + b"\n"])
            sync_folder(self._folder.parent)
        except OSError as error:
            raise StorageError(
                f"Cannot store the approval in {self._folder}: {error.strerror}. Make room or mend "
                "its permissions, and gate again. The evidence is kept, so that costs nothing."
            ) from error

    def _read(self, path: Path) -> Approval | None:
        try:
            data = path.read_bytes()
            if msgspec.json.decode(data, type=Versioned).v <= FORMAT_VERSION:
                return msgspec.json.decode(data, type=Approval)
            trouble = "was written by a newer tauglich. Upgrade to read it"
        except (OSError, ValueError, msgspec.MsgspecError):
            trouble = "cannot be read. Delete it and gate again"
        if (warning := f"The approval {path} {trouble}.") not in self.warnings:
            self.warnings.append(warning)
        return None
