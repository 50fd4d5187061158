import pytest

from tauglich.engine.config.load import load_config
from tauglich.engine.project.selection import Library
from tauglich.engine.project.staleness import open_history
from tests.support.histories import SyntheticRun
from tests.support.projects import write


@pytest.mark.parametrize("still_there", [True, False])
async def test_results_of_another_installation_are_held_against_this_ones_trials(
    home, tmp_path, still_there
):
    [case] = await Library(load_config()).select(["webfetch:read-a-page"])
    older = tmp_path / "old/tauglich/trials/webfetch/trials.yaml"
    if still_there:
        write(older, "tool: webfetch\ntrials: [{id: read-a-page, task: Go., expect: [call: {}]}]")
    plan = {"file": str(older), "tool": case.info.tool_fingerprint}
    run = SyntheticRun(home)
    for trial, digest in [("read-a-page", case.info.case_fingerprint), ("follow-a-link", "older")]:
        run.trial("m", "webfetch", trial, "pass", plan=plan | {"case": digest})
    run.end()
    with await open_history(home) as history:
        stale = {each.case_id: each.stale for each in history.trials() if each.model == "m"}
    assert stale == {"read-a-page": False, "follow-a-link": True}
