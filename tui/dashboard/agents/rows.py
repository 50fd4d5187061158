"""What the dashboard knows about each agent, without loading any of the user's code."""

from dataclasses import dataclass
from pathlib import Path

from tauglich.engine.gate.approvals import Approval, Approvals
from tauglich.engine.gate.reports import Report


@dataclass(frozen=True)
class Check:
    """How an agent stood when the gate last looked at its files, or why it could not."""

    at: float
    report: Report | None = None
    problem: str = ""


@dataclass(frozen=True)
class AgentRow:
    name: str
    model: str
    own_code: bool  # Checking it would import the user's tools, or start their servers.
    stored: Approval | None
    check: Check | None = None
    busy: str = ""

    @property
    def report(self) -> Report | None:
        return self.check.report if self.check else None

    @property
    def approval(self) -> Approval | None:
        """The most recent knowledge."""
        return self.report.approval if self.report else self.stored


def read_agent_rows(home: Path) -> list[AgentRow]:
    # These are heavy, and this runs off the UI's thread.
    from tauglich.engine.agents.program_names import subject
    from tauglich.engine.config.load import load_config
    from tauglich.engine.paths import built_in_tools

    config, built_in = load_config(), set(built_in_tools())
    # A built-in trial may offer any other built-in tool, so one adjusted tool taints them all.
    harmless = built_in if built_in.isdisjoint(config.tools) else set()
    stored = Approvals(home).latest(config.folder, list(config.agents))
    return [
        AgentRow(
            name, subject(name, config), not harmless.issuperset(agent.tools), stored.get(name)
        )
        for name, agent in config.agents.items()
    ]
