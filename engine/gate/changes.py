"""Says in words how an agent differs from what its last gate saw."""

from collections.abc import Iterator

from tauglich.engine.agents.program_names import is_program
from tauglich.engine.gate.approvals import Approval, CaseEvidence
from tauglich.engine.text import counted


def changes_since(last: Approval, now: Approval) -> list[str]:
    measured = "the program or its model" if is_program(now.model) else "the model"
    differing = {
        measured: last.model_fingerprint != now.model_fingerprint,
        "the system prompt": last.system_fingerprint != now.system_fingerprint,
        "the judges": bool(last.judges and now.judges) and last.judges != now.judges,
        "the overruled answers": last.overrulings != now.overrulings,
        "the policy": last.policy != now.policy,
    }
    changes = [f"{what} changed" for what, differs in differing.items() if differs]
    return list(dict.fromkeys([*changes, *_suite_changes(last, now)]))


def _suites(approval: Approval) -> dict[str, dict[str, CaseEvidence]]:
    suites: dict[str, dict[str, CaseEvidence]] = {tool: {} for tool in approval.untested}
    for case in approval.cases:
        suites.setdefault(case.suite, {})[case.case_id] = case
    return suites


def _suite_changes(last: Approval, now: Approval) -> Iterator[str]:
    before, after = _suites(last), _suites(now)
    for suite, cases in after.items():
        if suite not in before:
            yield f"{suite} is new"
            continue
        old = before[suite]
        kept = [(old[name], case) for name, case in cases.items() if name in old]
        if any(was.tool_fingerprint != case.tool_fingerprint for was, case in kept):
            yield f"the tool {suite} changed"
        edited = [case for was, case in kept if was.case_fingerprint != case.case_fingerprint]
        yield from _named(edited, "changed")
        yield from _named([case for name, case in cases.items() if name not in old], "added")
        yield from _named([case for name, case in old.items() if name not in cases], "removed")
    yield from (f"{suite} is gone" for suite in before if suite not in after)


def _named(cases: list[CaseEvidence], fate: str) -> Iterator[str]:
    if len(cases) == 1:
        yield f"{cases[0].suite}:{cases[0].case_id} {fate}"
    elif cases:
        yield f"{counted(len(cases), cases[0].kind)} of {cases[0].suite} {fate}"
