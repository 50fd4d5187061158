"""What the faults of real endpoints come to in a whole run."""

from tests.support.cli import sql
from tests.support.projects import COUNT, ECHO, PACK, counter, grade, run_json, verdicts, write
from tests.support.server import Fail, Raw, Say, Server
from tests.support.streams import delta


def test_a_model_that_garbles_its_calls_on_ollama_gets_no_clean_pass():
    def ollama(seen):
        if seen.number % 3:
            silent_end = Raw(delta(content="Let me see.") + delta(content=""))
            return silent_end if seen.body["stream"] else Fail(500, "XML syntax error on line 3")
        return counter(seen)

    with Server(ollama) as server:
        env = {"OLLAMA_BASE_URL": server.url}
        result = run_json("run", "-m", "ollama/m", write("t.yaml", COUNT), env=env)
    (attempt,) = result["attempts"]
    assert (attempt["verdict"], attempt["cause"]) == ("reserved", "malformed")


def test_a_reply_that_was_all_filed_as_reasoning_measures_nothing():
    files = [write("p.yaml", PACK), write("t.yaml", ECHO)]
    with Server(Say(reasoning="I know of none.")) as server:
        result = run_json("run", "-m", "openai/m", "--judge", "openai/j", *files, env=server.env)
    assert (verdicts(result), result["exit_code"]) == (["error"] * 3, 3)
    assert sql("select ko from scorecards") == [{"ko": "incomplete"}]
    assert all("reasoning parser" in attempt["reason"] for attempt in result["attempts"])


def test_a_budget_counts_the_text_that_arrived_without_usage():
    write("tauglich.yaml", "models:\n  paid: {id: openai/x, price: {input: 10, output: 10}}\n")
    arguments = ["-m", "paid", write("p.yaml", PACK), "--repeats", 10, "--budget", 0.11]
    with Server(Say("word " * 3000, usage=None)) as server:
        result = run_json("run", *arguments, env=server.env)
    assert (result["state"], result["cost_usd"], len(server.requests)) == ("stopped", None, 2)


def test_a_mistyped_judge_leaves_no_scorecard_and_nothing_to_resume():
    known = {"judge"}

    def endpoint(seen):
        if seen.model == "writer":
            return "" if seen.prompt == "Greet me." else "I know of none."
        return grade(4) if seen.model in known else Fail(404, "no such model")

    def judges(view):
        return [row["judge"] for row in sql(f"select judge from {view} order by judge")]

    with Server(endpoint) as server:
        files = [write("p.yaml", PACK), "--judge", "openai/judge"]
        first = run_json("run", "-m", "openai/writer", *files, env=server.env)
        assert run_json("judge", "--judge", "openai/jugde", env=server.env)["exit_code"] == 3
        assert judges("(from scorecards union all by name from standings)") == ["openai/judge"] * 2
        assert sql("select judges, unjudged from runs") == [
            {"judges": ["openai/judge"], "unjudged": 0}
        ]
        asked = len(server.requests)
        assert run_json("resume", env=server.env)["exit_code"] == first["exit_code"]
        assert len(server.requests) == asked
        known.add("jugde")
        run_json("judge", "--judge", "openai/jugde", env=server.env)
    assert judges("scorecards") == ["openai/judge", "openai/jugde"]
