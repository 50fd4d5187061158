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
from tauglich.tui.dashboard.agents.gate_process import Errand, Purpose
from tauglich.tui.dashboard.agents.rows import AgentRow, Check, read_roster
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
        self._roster: list[AgentRow] = []
        self._checks: dict[str, Check] = {}
        self._errands: list[Errand] = []

    def compose(self) -> ComposeResult:
        yield self._table
        yield self._about

    def reload(self) -> None:
        home = self.dashboard.home
        self.read(lambda _: read_roster(home), self._take_roster, self._show_nobody)

    def _take_roster(self, roster: list[AgentRow]) -> None:
        self._roster, self._table.empty = roster, _NO_AGENTS
        for row in roster:
            gated, check = row.stored and row.stored.decided_at, self._checks.get(row.name)
            if gated and check and check.at < gated.timestamp():
                del self._checks[row.name]  # It was gated elsewhere since.
        harmless = [row.name for row in roster if not row.own_code]
        # While a run is live the history changes all the time, and each check is a process.
        unsettled = self.dashboard.activity.live and self._checks.keys() >= set(harmless)
        if harmless and not self._errands and not unsettled:
            self._send("checking", harmless)
        self._show()

    def _show_nobody(self, why: str) -> None:
        self._roster, self._table.empty = [], why
        self._show()

    def _show(self) -> None:
        busy = {name: errand.purpose for errand in self._errands for name in errand.agents}
        rows = [
            replace(row, check=self._checks.get(row.name), busy=busy.get(row.name, ""))
            for row in self._roster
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
        for errand in self._errands:
            if (row := self._table.current) and row.name in errand.agents:
                errand.stop()

    def _send(self, purpose: Purpose, agents: list[str]) -> None:
        errand = Errand(purpose, agents)
        self._errands.append(errand)
        self._show()
        self.run_worker(self._await(errand), group="gate")

    async def _await(self, errand: Errand) -> None:
        try:
            reports = await errand.perform(self.dashboard.home)
        except (TauglichError, OSError) as error:
            reports = []
            self._checks |= dict.fromkeys(errand.agents, Check(time.time(), problem=str(error)))
        self._errands.remove(errand)
        for report in reports:
            self._checks[report.approval.agent] = Check(time.time(), report)
            if errand.purpose == "estimating":
                self._confirm(report)
            elif errand.purpose == "gating":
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
        self._roster = [
            replace(row, stored=approval) if row.name == approval.agent else row
            for row in self._roster
        ]
        self.dashboard.tell(f"{approval.agent}: {approval.outcome}")
        self.dashboard.check_definitions()
