import json
import shutil
import signal
import threading
from collections import Counter
from pathlib import Path

import pytest

from tauglich.engine.store.layout import is_running, run_folder, run_ids
from tests.support.agents import able, edit, purpose, write_shop
from tests.support.cli import start, tauglich
from tests.support.projects import grade, run_json, write
from tests.support.server import Fail, Say, Server

EVERYTHING = {"doctor": 2, "count": 2, "recount": 2, "answer": 2, "judge": 2}


@pytest.fixture
def server():
    write_shop()
    with Server(able) as server:
        yield server


def gate(server, *args):
    """The one agent's report, and the requests that it took."""
    before = len(server.requests)
    result = run_json("gate", *args, env=server.env)
    [report] = result["agents"]
    requests = Counter(purpose(seen) for seen in server.requests[before:])
    return report | report["approval"] | {"exit_code": result["exit_code"]}, requests


def test_each_change_runs_only_what_it_affects(server, home):
    first, requests = gate(server)
    assert (first["outcome"], first["exit_code"], requests) == ("approved", 0, EVERYTHING)
    own = [seen for seen in server.requests if purpose(seen) not in ("doctor", "judge")]
    assert {seen.system for seen in own} == {"You mind the shop."}
    assert [len(case["attempt_ids"]) for case in first["cases"]] == [1, 1, 1, 1]

    again, requests = gate(server)
    assert not requests
    assert (again["outcome"], again["decided_at"]) == ("approved", first["decided_at"])
    [stored] = (home / "approvals").iterdir()
    assert json.loads(stored.read_text()) == first["approval"]
    assert stored.stat().st_mode & 0o077 == stored.parent.stat().st_mode & 0o077 == 0

    steps = [
        ("tauglich.yaml", "[stock]", "[stock, price]", "price is new", {"doctor": 1, "quote": 2}),
        (
            "till.py",
            "the price of",
            "the cost of",
            "the tool price changed",
            {"doctor": 1, "quote": 2},
        ),
        (
            "stock.trials.yaml",
            "Do recount for",
            "Do recount now for",
            "stock:recount changed",
            {"doctor": 1, "recount": 2},
        ),
        (
            "tiny.yaml",
            "Greet me.",
            "Greet us.",
            "tiny:A2 changed",
            {"doctor": 2, "answer": 1, "judge": 1},
        ),
        (
            "tauglich.yaml",
            "judge-one",
            "judge-two",
            "the judges changed",
            {"doctor": 1, "judge": 2},
        ),
        (
            "tauglich.yaml",
            "mind the",
            "run the",
            "the system prompt changed",
            EVERYTHING | {"quote": 2},
        ),
        (
            "tauglich.yaml",
            "openai/first",
            "openai/second",
            "the model changed",
            EVERYTHING | {"quote": 2},
        ),
        ("tauglich.yaml", "openai/second", "openai/first", "the model changed", {}),
    ]
    for file, old, new, change, expected in steps:
        edit(file, old, new)
        report, requests = gate(server)
        assert (report["changes"], requests, report["outcome"]) == ([change], expected, "approved")
        if change == "price is new":
            assert server.requests[-1].tools == ["stock", "price"]
            assert report["remarks"][0].startswith("2 trials of stock were measured with an earl")
    assert report["remarks"] == []


def test_a_refusal_stands_and_only_the_unmeasured_is_tried_again(server):
    faults = {"count": "It is 8.", "recount": Fail(500), "judge": "Looks fine to me."}
    server.handler = lambda seen: faults.get(purpose(seen)) or able(seen)
    report, _ = gate(server, "--retries", 0)
    assert (report["outcome"], report["exit_code"]) == ("refused", 1)
    assert [text.split(":")[1] for text in report["refusals"]] == ["count fail"]
    assert len(report["gaps"]) == 2

    server.handler = able
    report, requests = gate(server)
    assert requests == {"doctor": 2, "recount": 2, "judge": 2}
    assert (report["outcome"], report["gaps"]) == ("refused", [])

    report, requests = gate(server)
    assert (report["outcome"], requests) == ("refused", {})

    report, requests = gate(server, "--fresh")
    assert (report["outcome"], requests) == ("approved", EVERYTHING)


def test_status_and_dry_run_send_and_store_nothing_and_status_needs_no_key(server, home):
    edit("tauglich.yaml", "[stock]", "[stock, refund]")
    write(
        "tauglich.yaml",
        f"endpoints:\n  openai: {{base_url: '{server.url}', api_key_env: SHOP_KEY}}\n"
        + Path("tauglich.yaml").read_text(),
    )
    key = {"SHOP_KEY": "sk-shop-0123456789"}
    status = tauglich("gate", "--status")
    assert status.returncode == 3
    assert "A gate would run 4 attempts (stock, tiny) and 2 judgements" in status.stdout
    dry = tauglich("gate", "--dry-run", env=key)
    assert dry.returncode == 0
    assert "the doctor, then 4 attempts (stock, tiny) and 2 judgements, for about $" in dry.stdout
    assert not server.requests
    assert not (home / "approvals").exists()

    assert tauglich("gate", "cl", env=key).returncode == 0
    sent = len(server.requests)
    status = tauglich("gate", "--status")
    assert (status.returncode, len(server.requests)) == (0, sent)
    assert "clerk: ✓* approved with reservations" in status.stdout
    assert "refund is untested" in status.stdout
    assert "shop is open" not in status.stdout


def test_an_endpoint_that_is_down_stops_at_the_doctor_and_refuses_nobody(server, home):
    server.handler = lambda seen: Fail(503)
    report, requests = gate(server, "--retries", 0)
    assert (report["outcome"], report["exit_code"], requests) == ("not measured", 3, {"doctor": 1})
    assert "not the model's fault" in report["doctor"][0]["message"]
    assert run_ids(home) == []


def test_a_model_that_calls_no_tool_is_refused_on_its_trials(server):
    edit("tauglich.yaml", "packs: [tiny], ", "")
    server.handler = lambda seen: "I would rather not."
    report, requests = gate(server)
    assert requests == {"doctor": 1, "count": 1, "recount": 1}
    assert (report["outcome"], report["doctor"][0]["state"]) == ("refused", "failed")


def test_a_knock_out_by_one_of_two_judges_refuses(server):
    edit("tauglich.yaml", "judge: grader", "judge: [grader, openai/judge-strict]")

    def handler(seen):
        strict = seen.model == "judge-strict" and "Name a study" in seen.prompt
        return grade(1, quote="no such study") if strict else able(seen)

    server.handler = handler
    report, _ = gate(server)
    assert [pack["ko"] for pack in report["packs"]] == ["clear", "knocked_out"]
    assert (report["outcome"], len(report["packs"][1]["attempt_ids"])) == ("refused", 1)


def test_the_budget_covers_the_doctor_and_every_agent(server):
    edit("tauglich.yaml", "packs: [tiny], ", "")
    edit("tauglich.yaml", "agents:\n", "agents:\n  boss: {model: main, tools: [price]}\n")

    def dear(seen):
        reply = able(seen)
        said = {"text": reply} if isinstance(reply, str) else {"calls": reply.calls}
        return Say(**said, usage=(99_990, 10))  # Text for no tokens would be an unknown cost.

    server.handler = dear
    result = run_json("gate", "--budget", 0.3, env=server.env)
    assert [agent["approval"]["outcome"] for agent in result["agents"]] == [
        "approved",
        "not measured",
    ]
    assert (len(server.requests), result["cost_usd"]) == (3, pytest.approx(0.3))


def test_ctrl_c_stops_the_run_and_keeps_what_was_measured(server, home):
    edit("tauglich.yaml", "packs: [tiny], ", "")
    never = threading.Event()
    server.handler = lambda seen: Say("", hold=never) if purpose(seen) == "recount" else able(seen)
    process = start("gate", "--concurrency", 1, env=server.env)
    next(line for line in process.stdout if line.startswith("pass"))
    second = tauglich("gate", env=server.env)
    assert (second.returncode, "is measuring clerk right now" in second.stderr) == (2, True)
    process.send_signal(signal.SIGINT)
    _, said = process.communicate(timeout=90)
    assert (process.returncode, "Traceback" in said) == (130, False)
    assert [is_running(run_folder(home, run)) for run in run_ids(home)] == [False]

    server.handler = able
    report, requests = gate(server)
    assert (report["outcome"], requests) == ("approved", {"doctor": 1, "recount": 2})


@pytest.mark.parametrize(
    ("old", "new", "arguments", "message"),
    [
        ("[stock]", "[stokc]", [], "tauglich.yaml:11: There is no tool 'stokc'. Did you mean"),
        ("clerk", "clerk", ["clrek"], "There is no agent 'clrek'. Did you mean 'clerk'?"),
    ],
)
def test_bad_input_costs_nothing(server, old, new, arguments, message):
    edit("tauglich.yaml", old, new)
    done = tauglich("gate", *arguments, env=server.env)
    assert (done.returncode, server.requests) == (2, [])
    assert message in done.stderr


def test_only_the_missing_repeat_is_paid_for(server):
    edit("tauglich.yaml", "packs: [tiny], ", "")
    gate(server)
    edit("tauglich.yaml", "agents:", "gate: {repeats: 2}\nagents:")
    words = {seen.prompt for seen in server.requests if purpose(seen) != "doctor"}
    report, requests = gate(server)
    assert (report["outcome"], requests) == ("approved", {"doctor": 1, "count": 2, "recount": 2})
    assert words.isdisjoint(seen.prompt for seen in server.requests[-4:])
    assert run_json("resume", "--dry-run", env=server.env)["attempts"] == 0


def test_of_two_gates_that_start_together_one_pays():
    write_shop()
    released = threading.Event()

    def slow_doctor(seen):
        released.wait(90)
        return able(seen)

    with Server(slow_doctor) as server:
        first = start("gate", env=server.env)
        assert "Gating" in next(line for line in first.stderr if "shop is open" not in line)
        second = start("gate", env=server.env)
        assert "Waiting" in next(line for line in second.stderr if "shop is open" not in line)
        released.set()
        outputs = [each.communicate(timeout=150)[0] for each in (first, second)]
    assert (first.returncode, second.returncode) == (0, 0), outputs
    assert Counter(map(purpose, server.requests)) == EVERYTHING


def test_a_pass_that_is_stamped_ahead_does_not_satisfy_a_fresh_gate(server, home):
    edit("tauglich.yaml", "packs: [tiny], ", "")
    gate(server)
    [journal], [approval] = home.glob("runs/*/journal.jsonl"), home.glob("approvals/*")
    records = [json.loads(line) for line in journal.read_text().splitlines()]
    for record in records:
        record |= {
            key: record[key] + 3600 for key in record.keys() & {"at", "place", "finished_at"}
        }
    journal.write_text("".join(json.dumps(record) + "\n" for record in records))
    approval.rename(approval.with_name("2999" + approval.name[4:]))
    with Server(lambda seen: able(seen) if purpose(seen) == "doctor" else "No idea.") as worse:
        fresh, requests = gate(worse, "--fresh")
    later, _ = gate(server, "--status")
    assert (fresh["outcome"], requests["count"]) == ("refused", 1)
    assert (later["outcome"], later["decided_at"]) == ("refused", fresh["decided_at"])


def test_a_cloned_or_moved_project_keeps_its_approval(server, tmp_path, monkeypatch):
    first, _ = gate(server)
    original = Path.cwd()
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "clone"))
    cloned, requests = gate(server)
    assert (cloned["decided_at"], requests) == (first["decided_at"], {})
    monkeypatch.chdir(original.rename(tmp_path / "moved"))
    edit("stock.trials.yaml", "Do recount for", "Do recount now for")
    assert gate(server, "--status")[0]["changes"] == ["stock:recount changed"]
