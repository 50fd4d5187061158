"""Projects that share a history."""

import asyncio
import contextlib
import shutil
import sys
from pathlib import Path

import pytest

from tauglich.engine.project.staleness import open_history
from tauglich.engine.runs.orders import NewRun
from tauglich.engine.store.layout import find_run
from tests.support.agents import edit
from tests.support.projects import PACK, write
from tests.support.recorded_runs import record, trial_file


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-never-sent-anywhere")


def project(name, trial="find", does="Search.", model="openai/m", pack=PACK):
    config = f"models: {{main: {{id: {model}}}}}\njudge: openai/j\npacks: tiny.yaml\n"
    write(f"{name}/tauglich.yaml", config + 'tools: {search: {python: "finder:search"}}\n')
    write(f"{name}/finder.py", f'def search(words: str) -> str:\n    """{does}"""\n    return ""\n')
    write(f"{name}/search.trials.yaml", trial_file("search", *trial.split()))
    write(f"{name}/tiny.yaml", pack)
    return Path(name).absolute()


@pytest.fixture
def run(home):
    def run(folder, verdict, suite="search", model="main"):
        sys.modules.pop("finder", None)
        return record(home, NewRun(models=[model], selectors=[suite]), lambda _: verdict, folder)

    yield run
    sys.modules.pop("finder", None)


@pytest.fixture
def seen(home):
    def seen(folder, run_id=None, ask=None):
        with contextlib.chdir(folder), asyncio.run(open_history(home)) as history:
            if ask:
                return ask(history)
            trials = [t for t in history.trials(run_id=run_id) if t.source == "local"]
            return {t.case_id: t.standing + " stale" * t.stale for t in trials}

    return seen


@pytest.mark.parametrize("other_trial", ["look", "find"])
def test_two_tools_of_one_name_never_share_a_cell(home, run, seen, other_trial):
    a, b = project("a"), project("b", other_trial, does="Search the web.")
    ours = run(a, "pass")
    assert seen(b) == {}
    theirs = run(b, "fail")
    assert (seen(a), seen(b)) == ({"find": "passed"}, {other_trial: "failed"})
    assert seen(a, theirs) == seen(b) == seen(Path())
    write("tauglich.yaml", "judge: openai/j\n")
    assert seen(Path()) == {}
    assert [point.passes for point in seen(a, ask=lambda history: history.trend())] == [1]
    assert seen(a, ask=lambda _: find_run(home, None)) == ours
    moved = b.rename("moved")
    assert (seen(a), seen(moved)) == ({"find": "passed"}, {other_trial: "failed"})


def test_a_moved_project_keeps_its_results_through_edits(run, seen):
    run(project("a", "find look ask"), "pass")
    moved = Path("a").rename("moved").absolute()
    edit("moved/search.trials.yaml", "Do look.", "Do look again.")
    edit("moved/search.trials.yaml", "id: ask", "id: tell")
    assert seen(moved) == {"find": "passed", "look": "passed stale"}
    run(moved, "fail", "search:look")
    (moved / "below").mkdir()
    assert seen(moved / "below") == {"find": "passed", "look": "failed"}


def test_a_clone_shares_results_until_the_two_differ(run, seen):
    a = project("a")
    run(a, "pass")
    run(a, "pass", "tiny")
    clone = shutil.copytree(a, Path("clone").absolute())
    assert seen(clone) == {"find": "passed"}
    assert len(seen(clone, ask=lambda history: history.scorecards())) == 1
    run(clone, "fail")
    assert seen(a) == seen(clone) == {"find": "flaky"}
    run(project("a", "find more", does="Search better."), "pass")
    assert (seen(a), seen(clone)) == ({"find": "passed", "more": "passed"}, {"find": "flaky"})


def test_built_in_results_show_everywhere_unless_the_name_means_another_model(run, seen):
    a, b = project("a"), project("b", model="openai/other")
    run(b, "pass", "database")
    run(a, "fail", "database")
    run(a, "partial", "filerw", model="openai/m")
    assert set(seen(b).values()) == {"passed", "partial"}
    assert set(seen(project("c")).values()) == set(seen(Path()).values()) == {"failed", "partial"}


def test_two_packs_of_one_name_have_their_own_standings(run, seen):
    a, b = project("a"), project("b", pack=PACK.replace("A2", "A7").replace("a study", "a book"))
    run(a, "pass", "tiny")
    run(b, "pass", "tiny")
    for folder, prompts in ((a, ["A1", "A2"]), (b, ["A1", "A7"])):
        query = "SELECT case_id, answered FROM prompt_scores WHERE run_id IS NULL ORDER BY ALL"
        rows = seen(folder, ask=lambda history, query=query: history.query(query).rows)
        assert rows == [(prompt, 1) for prompt in prompts]


def test_results_from_another_machine_show_where_no_name_clashes(run, seen):
    run(project("theirs"), "pass")
    shutil.rmtree("theirs")
    write("plain/tauglich.yaml", "judge: openai/j\n")
    assert seen(Path("plain")) == seen(Path()) == {"find": "passed"}
    assert seen(project("ours", "look")) == {}
