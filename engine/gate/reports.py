"""What a gate says about an agent. These are the fields of `tauglich gate --json`."""

from msgspec import Struct

from tauglich.engine.doctor.diagnosis import Diagnosis
from tauglich.engine.gate.approvals import Approval
from tauglich.engine.runs.orders import ModelEstimate


class Workload(Struct, frozen=True):
    selectors: list[str]
    attempts: int
    judgements: int

    def __bool__(self) -> bool:
        return bool(self.attempts or self.judgements)


class Report(Struct, kw_only=True):
    approval: Approval
    changes: list[str]  # Since the last stored approval.
    owed: Workload  # What a gate would run now.
    estimates: list[ModelEstimate] = []  # Of that and the doctor, where they were asked for.
    doctor: list[Diagnosis] = []
    runs: list[str] = []  # Those that this gate started or added to.
    cost_usd: float | None = 0.0
    not_run: bool = False  # --fail-fast has left out what is owed.


class Reports(Struct, frozen=True):
    exit_code: int
    cost_usd: float | None
    agents: list[Report]
