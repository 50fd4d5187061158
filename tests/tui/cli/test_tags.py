from tauglich.engine.config.settings import Config
from tauglich.engine.project.selection import Library
from tests.support.agents import able, edit, write_shop
from tests.support.cli import tauglich
from tests.support.projects import run_json, write
from tests.support.server import Server

TRIALS = """\
tool: database
trials:
  - {id: plain, task: a, expect: [call: {}]}
  - {id: smoke, tags: smoke, task: b, expect: [call: {}]}
  - {id: hard, tags: [hard, slow], task: c, expect: [call: {}]}
"""


async def test_hard_trials_run_only_by_name_or_by_tag():
    file = write("own.trials.yaml", TRIALS)

    async def selected(selector, *tags):
        cases = await Library(Config()).select([selector], tags=tags)
        return [case.info.case_id for case in cases]

    assert await selected(file) == ["plain", "smoke"]
    assert await selected(f"{file}:hard") == await selected(file, "slow") == ["hard"]
    assert await selected(file, "smoke", "hard") == ["smoke", "hard"]
    assert await selected(file, "default", "hard") == ["plain", "smoke", "hard"]


def test_a_tag_selects_on_the_command_line_and_a_misspelt_one_is_refused():
    result = run_json("run", "-m", "reference/careful", "database", "--tag", "hard")
    assert {attempt["case_id"] for attempt in result["attempts"]} == {
        "total-of-a-cut-result",
        "cents-and-euros",
        "two-of-one-name",
        "corrected-in-the-third-turn",
    }
    done = tauglich("run", "-m", "reference/careful", "--tag", "hart")
    assert done.returncode == 2 and "Did you mean 'hard'" in done.stderr


def test_the_gate_asks_for_hard_trials_only_where_its_policy_does():
    write_shop()
    edit("stock.trials.yaml", "id: recount\n", "id: recount\n    tags: [hard]\n")
    edit("tauglich.yaml", "packs: [tiny], ", "")

    def measured():
        with Server(able) as server:
            assert tauglich("gate", env=server.env).returncode == 0
            return {seen.prompt.split()[1] for seen in server.requests if seen.tools == ["stock"]}

    assert measured() == {"count"}
    edit("tauglich.yaml", "agents:", "gate: {tags: [hard]}\nagents:")
    assert measured() == {"recount"}
