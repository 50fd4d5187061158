import json

from tests.support.cli import sql, tauglich
from tests.support.projects import run_json, write
from tests.support.server import Server

SIZES = ["local/smollm2-1.7b", "local/smollm2-135m", "local/smollm2-360m", "local/smollm3-3b"]


def default_trials(tool):
    return sum("hard" not in case["tags"] for case in tool["cases"])


def test_a_new_users_first_matrix_has_every_size_on_every_default_trial_with_its_date():
    tools = [
        suite for suite in json.loads(tauglich("list", "--json").stdout) if suite["kind"] == "tool"
    ]
    expected = [
        {"model": size, "suite": tool["name"], "total": default_trials(tool), "source": "shipped"}
        for size in SIZES
        for tool in tools
    ]
    assert sql("select model, suite, total, source from matrix order by all") == expected
    [day] = sql("select strftime(max(measured_at), '%Y-%m-%d') as day from matrix")
    assert tauglich("matrix", env={"TZ": "UTC"}).stdout.count(f"shipped {day['day']}") >= 1
    assert sql("from attempts") == sql("from runs") == []


def test_a_local_result_wins_its_cell_and_no_other():
    write("tauglich.yaml", "models:\n  local/smollm2-1.7b: {id: openai/stand-in}\n")
    with Server("No.") as server:
        run_json("run", "-m", "local/smollm2-1.7b", "webfetch", env=server.env)
    cells = sql("select suite, source, passed from matrix where model = 'local/smollm2-1.7b'")
    assert [cell for cell in cells if cell["source"] == "local"] == [
        {"suite": "webfetch", "source": "local", "passed": 0}
    ]
    assert len(cells) == 5
