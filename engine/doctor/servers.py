"""Whether an MCP server needs something in a call that its trials or tauglich do not give it."""

from collections.abc import Sequence

from tauglich.engine import paths
from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Recorder
from tauglich.engine.store.history import History
from tauglich.engine.tools.mcp.failures import TASKS, UNANSWERED, UNSUPPORTED, unsupported
from tauglich.engine.tools.mcp.tool import McpTool
from tauglich.engine.tools.toolbox import ReadyTool
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.format.schema import passing


async def server_faults(ready: ReadyTool, trials: Sequence[TrialCase]) -> list[str]:
    """A server does not announce most such needs. They show in past attempts, or in a call."""
    faults = []
    if isinstance(ready.tool, McpTool) and (names := ", ".join(ready.tool.task_functions)):
        faults.append(f"{unsupported(names, TASKS)}. List the others in `functions` under `mcp`.")
    with History(paths.home(), shipped=None) as history:
        for case in filter(_uses_a_server, trials):
            before = history.reasons(case.info, [UNANSWERED, UNSUPPORTED])
            if reason := before[0] if before else await _met_now(case):
                return [*faults, f"its trial {case.info.case_id} cannot be measured: {reason}."]
    return faults


def _uses_a_server(case: TrialCase) -> bool:
    return any(isinstance(ready.tool, McpTool) for ready in case.toolbox.tools)


async def _met_now(case: TrialCase) -> str | None:
    example = passing(case.trial.spec.examples)
    # What is done to a server behind an address stays, so only a run or `check` calls one.
    if example is None or case.shared_state:
        return None
    outcome = await case.attempt(Script(example), 1, Recorder())
    is_unjudged = outcome.blame == "judge"  # No judge is asked here.
    return outcome.reason if outcome.verdict == "error" and not is_unjudged else None
