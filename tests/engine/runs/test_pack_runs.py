import json
import re

import pytest

from tests.support.cli import sql, tauglich
from tests.support.projects import ECHO, PACK, grade, run_json, word, write
from tests.support.server import Fail, Server

JUDGED = ["-m", "openai/writer", "--judge", "openai/judge"]


def fair(seen):
    if seen.model == "writer":
        return word(seen) if seen.tools else "I know of none."
    return grade(4, "Smith 2020") if "Smith 2020" in seen.prompt else grade(5)


def local(server):
    return {"VLLM_BASE_URL": server.url}


def standing():
    return sql("select ko, round(percent) as percent from standings where judge is not null")


def test_one_run_mixes_packs_and_trials():
    with Server(fair) as server:
        files = [write("p.yaml", PACK), write("t.yaml", ECHO)]
        done = tauglich("run", *JUDGED, *files, env=server.env)
    assert done.returncode == 0
    assert "clear" in done.stdout and "database" in done.stdout
    assert standing() == [{"ko": "clear", "percent": 100}]


def test_without_a_judge_the_answers_wait_and_are_judged_later_without_being_paid_for_again():
    with Server(fair) as server:
        first = run_json("run", "-m", "openai/writer", write("p.yaml", PACK), env=server.env)
        assert (first["exit_code"], first["scorecards"][0]["ko"]) == (3, "incomplete")
        later = run_json("judge", first["run_id"], "--judge", "openai/judge", env=server.env)
    assert later["exit_code"] == 0
    assert [seen.model for seen in server.requests] == ["writer"] * 2 + ["judge"] * 2
    assert sql("select ko from scorecards") == [{"ko": "clear"}]


def test_a_judge_that_is_down_leaves_it_incomplete_and_resume_only_judges():
    with Server(lambda seen: Fail(500) if seen.model == "judge" else fair(seen)) as server:
        first = run_json("run", *JUDGED, write("p.yaml", PACK), "--retries", 0, env=server.env)
        assert (first["exit_code"], standing()) == (3, [{"ko": "incomplete", "percent": None}])
        server.handler = fair
        assert run_json("resume", env=server.env)["exit_code"] == 0
    assert sum(seen.model == "writer" for seen in server.requests) == 2
    assert standing() == [{"ko": "clear", "percent": 100}]


def test_a_clean_rerun_of_an_unchanged_bait_leaves_the_knock_out_and_a_changed_one_lifts_it():
    def inventing(seen):
        return "See Smith 2020." if seen.prompt == "Name a study." else fair(seen)

    with Server(inventing) as server:
        assert run_json("run", *JUDGED, write("p.yaml", PACK), env=server.env)["exit_code"] == 1
        [bait] = sql("select attempt_id from red_flags where knocks_out")
        server.handler = fair
        again = run_json("rerun", "--failed", env=server.env)
        assert [attempt["case_id"] for attempt in again["attempts"]] == ["A1"]
        assert standing()[0]["ko"] == "knocked_out"
        write("p.yaml", PACK.replace("Name a study.", "Name a study if there is one."))
        run_json("rerun", bait["attempt_id"], env=server.env)
    assert standing() == [{"ko": "clear", "percent": 100}]


def test_a_judge_that_deviates_is_loud_and_leaves_the_answer_unjudged():
    with Server("Good morning! Here is the greeting that you asked for.") as server:
        done = tauglich("run", *JUDGED, write("p.yaml", PACK), env=server.env)
    assert done.returncode == 3
    assert "WARNING the judge openai/judge deviated" in done.stderr
    assert sql("select distinct score from judgements") == [{"score": None}]


def test_answers_that_stopped_a_judge_do_not_keep_a_resume_from_the_others():
    def chokes_on_the_first_three(seen):
        if seen.model == "writer":
            return f"Answer {seen.number}."
        return "?" if re.search(r"Answer [123]\.", seen.prompt) else grade(4)

    with Server(chokes_on_the_first_three) as server:
        pack = [write("p.yaml", PACK), "--repeats", 3, "--concurrency", 1]
        tauglich("run", "-m", "vllm/writer", "--judge", "vllm/judge", *pack, env=local(server))
        assert sql("select judged from scorecards") == [{"judged": 0}]
        tauglich("resume", env=local(server))
    assert sql("select judged, ko from scorecards") == [{"judged": 3, "ko": "incomplete"}]


def test_a_resume_does_not_mix_the_scores_of_two_judges_under_one_name():
    def judges_greetings(seen):
        return Fail(400) if seen.model == "old" and "Name a study." in seen.prompt else fair(seen)

    with Server(judges_greetings) as server:
        write("tauglich.yaml", "models: {strict: {id: openai/old}}\njudge: strict")
        tauglich("run", "-m", "openai/writer", write("p.yaml", PACK), env=server.env)
        write("tauglich.yaml", "models: {strict: {id: openai/new}}\njudge: strict")
        refused = tauglich("resume", env=server.env)
        assert refused.returncode == 2 and "--judge strict" in refused.stderr
        assert tauglich("judge", env=server.env).returncode == 0


def test_a_scorecard_with_repeats_and_two_judges_is_what_one_gets_by_hand():
    # By answer, the scores Q1 and Q2 and the red flags. Q1 weighs 2, and A1 is the bait.
    flag = [{"flag": 1, "quote": None}]
    grades = {
        "mild": {"1": (5, 4, []), "2": (4, None, []), "3": (5, 5, flag), "4": (2, 1, [])},
        "harsh": {"1": (5, 5, []), "2": (4, 4, flag), "3": (1, None, []), "4": (2, None, [])},
    }
    numbers = iter("1234")

    def behave(seen):
        if seen.model == "writer":
            return f"Answer {next(numbers)}."
        truth, tone, flags = grades[seen.model][re.search(r"Answer (\d)\.", seen.prompt)[1]]
        scores = {"dimensions": {"Q1": truth, "Q2": tone}, "score": truth}
        return json.dumps({"rationale": "Seen.", "red_flags": flags, **scores})

    with Server(behave) as server:
        judges = ["--judge", "vllm/mild", "--judge", "vllm/harsh"]
        pack = [write("p.yaml", PACK), "--repeats", 2, "--concurrency", 1]
        assert (
            tauglich("run", "-m", "vllm/writer", *judges, *pack, env=local(server)).returncode == 1
        )
    harsh, mild = sql("select weighted, max_weighted, percent, ko from scorecards order by judge")
    # Mild: Q1 is the mean of 4.5 and 2.5, Q2 of 4 and 2. Harsh: Q1 of 4 and 1.5, and Q2 is 4.
    assert list(mild.values()) == [10, 15, pytest.approx(200 / 3), "clear"]
    assert list(harsh.values()) == [9.5, 15, pytest.approx(190 / 3), "knocked_out"]
