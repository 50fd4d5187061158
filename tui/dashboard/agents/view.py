"""Each agent with its last approval, and what a gate would run now."""

import time
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.errors import TauglichError
from tauglich.engine.gate.reports import Report
from tauglich.tui.dashboard.agents.evidence_page import EvidencePage
from tauglich.tui.dashboard.agents.formatting import COLUMNS, agent_lines
from tauglich.tui.dashboard.agents.gate_process import GateProcess, Purpose
from tauglich.tui.dashboard.agents.rows import AgentRow, Check, read_agent_rows
from tauglich.tui.dashboard.screens import View
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.approvals import plan_text
from tauglich.tui.display.safe import safe_line

_NO_AGENTS = (
    "No agent is configured. Add one to tauglich.yaml, such as:\n\n"
    "agents:\n  reporter: {model: ollama/qwen3, tools: [filerw, database]}"
)


class AgentsView(View):
    HELP = """
    An agent is a model with its tools, packs and system prompt. A gate runs only what a change
    affects, and stores the outcome with its evidence.

    "now" compares the agent's files with the evidence, and asks no model. That starts its tools,
    so with tools of your own it waits until you ask. A gate says what it will cost first, and
    goes on if you quit.
    """
    DEFAULT_CSS = "AgentsView > RowTable { height: 2fr; } AgentsView > TextPane { height: 3fr; }"
    BINDINGS = [
        Binding("c", "check", "Check", id="agents.check", tooltip="See what a gate would run now"),
        Binding("r", "gate", "Gate", id="agents.gate", tooltip="Gate it, after asking"),
        Binding("s", "stop", "Stop", id="stop", tooltip="Stop the gate"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._table = RowTable(COLUMNS, lambda row: row.name, title="Agents", empty="Loading…")
        self._about = TextPane()
        self._agents: list[AgentRow] = []
        self._checks: dict[str, Check] = {}
        self._processes: list[GateProcess] = []

    def compose(self) -> ComposeResult:
        yield self._table
        yield self._about

    def reload(self) -> None:
        home = self.dashboard.home
        self.read(lambda _: read_agent_rows(home), self._take_agents, self._show_nobody)

    def _take_agents(self, agents: list[AgentRow]) -> None:
        self._agents, self._table.empty = agents, _NO_AGENTS
        for row in agents:
            gated, check = row.stored and row.stored.decided_at, self._checks.get(row.name)
            if gated and check and check.at < gated.timestamp():
                del self._checks[row.name]  # It was gated elsewhere since.
        harmless = [row.name for row in agents if not row.own_code]
        # While a run is live the history changes all the time, and each check is a process.
        unsettled = self.dashboard.activity.live and self._checks.keys() >= set(harmless)
        if harmless and not self._processes and not unsettled:
            self._send("checking", harmless)
        self._show()

    def _show_nobody(self, why: str) -> None:
        self._agents, self._table.empty = [], why
        self._show()

    def _show(self) -> None:
        busy = {name: process.purpose for process in self._processes for name in process.agents}
        rows = [
            replace(row, check=self._checks.get(row.name), busy=busy.get(row.name, ""))
            for row in self._agents
        ]
        self._table.set_rows(rows)

    @on(RowTable.Highlighted)
    def _describe(self) -> None:
        row = self._table.current
        self._about.set_title(row.name if row else "")
        self._about.show(agent_lines(row) if row else [])
        self.refresh_bindings()

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        if approval := event.row.approval:
            self.app.push_screen(EvidencePage(approval))
        else:
            self.dashboard.tell("There is no evidence yet. Check the agent, or gate it.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if (row := self._table.current) is None:
            return False
        available = {
            "check": row.busy in ("", "checking"),
            "gate": row.busy in ("", "checking"),
            "stop": row.busy == "gating",
        }
        return available.get(action, True)

    def action_check(self) -> None:
        if (row := self._table.current) and not row.busy:
            self._send("checking", [row.name])

    def action_gate(self) -> None:
        if row := self._table.current:
            self._send("estimating", [row.name])

    def action_stop(self) -> None:
        for process in self._processes:
            if (row := self._table.current) and row.name in process.agents:
                process.stop()

    def _send(self, purpose: Purpose, agents: list[str]) -> None:
        process = GateProcess(purpose, agents)
        self._processes.append(process)
        self._show()
        self.run_worker(self._await(process), group="gate")

    async def _await(self, process: GateProcess) -> None:
        try:
            reports = await process.perform(self.dashboard.home)
        except (TauglichError, OSError) as error:
            reports = []
            self._checks |= dict.fromkeys(process.agents, Check(time.time(), problem=str(error)))
        self._processes.remove(process)
        for report in reports:
            self._checks[report.approval.agent] = Check(time.time(), report)
            if process.purpose == "estimating":
                self._confirm(report)
            elif process.purpose == "gating":
                self._conclude(report)
        self._show()

    def _confirm(self, report: Report) -> None:
        name = report.approval.agent
        if report.owed and report.doctor:
            self.dashboard.complain(report.doctor[0].message)
            return
        plan = f"It runs {plan_text(report)}." if report.owed else "There is nothing to run."
        detail = Text("\n").join(safe_line(line) for line in [*report.changes, plan])
        gate = partial(self._send, "gating", [name])
        self.dashboard.confirm(f"Gate {name}?", detail, then=gate, yes="Gate")

    def _conclude(self, report: Report) -> None:
        approval = report.approval
        self._agents = [
            replace(row, stored=approval) if row.name == approval.agent else row
            for row in self._agents
        ]
        self.dashboard.tell(f"{approval.agent}: {approval.outcome}")
        self.dashboard.check_definitions()
