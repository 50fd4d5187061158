"""How agents stand right now. Nothing here makes a request to a model, or stores anything."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError, InputError
from tauglich.engine.gate.approvals import Approval, Approvals
from tauglich.engine.gate.changes import changes_since
from tauglich.engine.gate.owed_work import OwedWork
from tauglich.engine.gate.pools import gather_pools, score_packs
from tauglich.engine.gate.reports import Report
from tauglich.engine.gate.requirements import Requirements, find_requirements
from tauglich.engine.gate.ruling import rule
from tauglich.engine.project.consistency import inconsistencies
from tauglich.engine.project.selection import Library, complete_id
from tauglich.engine.store.history import History

NO_AGENTS = """No agent is configured. Add one to tauglich.yaml:

agents:
  reporter: {model: ollama/qwen3, tools: [filerw, database]}"""


@dataclass(frozen=True)
class Assessment:
    approval: Approval
    changes: list[str]
    owed: OwedWork
    is_stored: bool  # Whether this project's folder has this very decision on record.

    def report(self) -> Report:
        return Report(approval=self.approval, changes=self.changes, owed=self.owed.workload)


class Assessor:
    def __init__(self, config: Config, history: History, approvals: Approvals) -> None:
        self.config = config
        self.history = history
        self.approvals = approvals
        self.library = Library(config)
        self.secrets = known_secrets(config)

    async def requirements(self, names: Sequence[str]) -> list[Requirements]:
        """Of these agents, or of all. Whatever is wrong in a file is raised before any is run."""
        agents = self.config.agents
        if not agents:
            raise InputError(NO_AGENTS)
        chosen = dict.fromkeys(complete_id(name, agents, "agent") for name in names) or agents
        if problems := inconsistencies(self.library):
            raise FileError(problems)
        try:
            return [await find_requirements(self.library, name) for name in chosen]
        except InputError as error:
            raise InputError(self.secrets.redact(str(error))) from None

    def assess(self, requirements: Requirements, since: float | None = None) -> Assessment:
        """The approval has a date if a gate has stored this very decision before."""
        stored = self.approvals.latest(self.config.folder, [requirements.agent]).values()
        cited = {name for each in stored for case in each.cases for name in case.attempt_ids}
        pools = gather_pools(self.history, requirements, cited, since)
        scores = score_packs(self.history, requirements, pools)
        ruled = rule(requirements, pools, scores, self.config.folder)
        approval = msgspec.json.decode(self.secrets.encode(ruled), type=Approval)
        last = self.approvals.before(approval)
        if last is not None and last.is_same_as(approval):
            approval = approval.dated_as(last)
        # A tool that does not start has no cases, and would seem to be gone.
        changes = changes_since(last, approval) if last and not requirements.obstacles else []
        return Assessment(
            approval, changes, OwedWork(requirements, pools, scores), approval == last
        )
