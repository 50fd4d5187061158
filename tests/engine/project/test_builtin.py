import asyncio

from tauglich.engine.config.load import load_config
from tauglich.engine.doctor.setup_checks import examine_files
from tauglich.engine.paths import built_in_tools
from tauglich.engine.project.inventory import inventory
from tauglich.engine.project.selection import Library
from tauglich.engine.project.staleness import mark_stale
from tauglich.engine.store.history import History
from tests.support.cli import tauglich
from tests.support.histories import SyntheticRun
from tests.support.projects import write

TRIALS = """\
suite: zoo
trials:
  - id: greet
    task: Say hello.
    expect: [{answer: {contains: hello}}]
    examples: [{verdict: pass, answer: hello}, {verdict: fail, answer: bye}]
"""


def picked(*selectors):
    picks = Library(load_config()).picks(selectors)
    return [pick.suite for pick in picks if pick.kind == "trial"]


def test_own_tools_come_first():
    write("zoo.trials.yaml", TRIALS)
    assert picked() == ["zoo", *built_in_tools()]


async def test_built_in_tools_are_left_out_unless_they_are_named():
    write("zoo.trials.yaml", TRIALS)
    write("tauglich.yaml", "builtin: false\n")
    assert picked() == picked("*") == ["zoo"]
    assert picked("database") == ["database"]
    assert [s.name for s in inventory(load_config()).suites if s.kind == "tool"] == ["zoo"]
    found = str([each async for each in examine_files(Library(load_config()))])
    checked = tauglich("check").stdout
    assert "zoo" in found and "zoo" in checked and "database" not in found + checked

    write("tauglich.yaml", "builtin: false\nagents: {a: {model: ollama/x, tools: [usage]}}\n")
    assert picked() == ["zoo", "usage"]


def test_the_matrix_leaves_them_out_but_a_run_and_sql_do_not(home, tmp_path):
    def built_in(tool):
        return {"file": f"/elsewhere/tauglich/trials/{tool}/trials.yaml"}

    shipped = tmp_path / "shipped"
    SyntheticRun(home, folder=shipped).trial("small", "filerw", "t", "pass")
    run = SyntheticRun(home)
    run.trial("m", "database", "read-a-value", "pass", plan=built_in("database"))
    run.trial("m", "filerw", "own", "pass")
    run.trial("m", "zoo", "t", "pass")
    write("tauglich.yaml", "builtin: false\n")
    with History(home, shipped=shipped) as history:
        asyncio.run(mark_stale(history, load_config()))
        assert [(c.model, c.suite) for c in history.matrix()] == [("m", "filerw"), ("m", "zoo")]
        assert [(p.model, p.total) for p in history.cost_points()] == [("m", 2)]
        assert len(history.matrix(run.run_id)) == 3
        assert len(history.query("FROM matrix").rows) == 4
