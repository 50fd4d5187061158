import json

from tauglich.engine.store.layout import run_folder
from tests.support.agents import able, edit, write_shop
from tests.support.cli import tauglich
from tests.support.projects import COUNT, counter, run_json, write
from tests.support.server import Server


def test_a_fixed_check_is_applied_with_no_server_and_no_key():
    write("t.yaml", COUNT.replace('"3"', "three"))
    with Server(counter) as server:
        old = run_json("run", "-m", "openai/x", "t.yaml", env=server.env)["attempts"][0]
        edit("t.yaml", "three", '"3"')
        mention = tauglich("rerun", "--failed", "--dry-run", env=server.env).stderr
    assert f"`tauglich regrade {old['run_id']}`" in mention
    preview = tauglich("regrade", "--dry-run")
    assert "fail -> pass" in preview.stdout and "Would regrade 1 attempt" in preview.stderr
    result = run_json("regrade", old["run_id"][:8])
    assert result["exit_code"] == 0 and result["matrix"][0]["passed"] == 1
    new_id = result["attempts"][0]["regraded_as"]
    assert f"a regrade made it {new_id}" in tauglich("show", old["attempt_id"]).stdout
    assert f"regrade of {old['attempt_id']}" in tauglich("show", new_id).stdout

    edit("t.yaml", "Count the", "Count all")
    done = tauglich("regrade")
    assert done.returncode == 3 and f"left alone  {new_id}  database:count  the task" in done.stdout


def test_an_approval_outlasts_an_upgrade_and_a_regrade_but_is_not_fresh(home):
    write_shop()
    edit("tauglich.yaml", ", packs: [tiny]", "")
    with Server(able) as server:
        assert tauglich("gate", env=server.env).returncode == 0
        asked = len(server.requests)
        (journal,) = run_folder(home, "").glob("*/journal.jsonl")
        records = [json.loads(line) for line in journal.read_text().splitlines()]
        older = [r | {"grader_version": 1} if r["type"] == "attempt" else r for r in records]
        journal.write_text("".join(f"{json.dumps(record)}\n" for record in older))
        (home / "history.duckdb").unlink(missing_ok=True)
        assert tauglich("gate", env=server.env).returncode == 0

        edit("stock.trials.yaml", 'contains: "7"', 'contains: "is 7"')
        assert tauglich("regrade").returncode == 0
        assert tauglich("gate", env=server.env).returncode == 0
        assert len(server.requests) == asked
        assert tauglich("gate", "--fresh", env=server.env).returncode == 0
        assert len(server.requests) == 2 * asked
