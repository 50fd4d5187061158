import random
from collections import Counter
from itertools import groupby

from tauglich.engine.runs.live import read_live_transcript, read_status
from tauglich.engine.store.layout import run_folder
from tests.support.cli import tauglich, wait_for
from tests.support.projects import ECHO, PACK, grade, run_json, verdicts, word, write
from tests.support.server import Fail, Reset, Say, Server


def answers_or_grades(seen):
    return Say("Gladly." if seen.system is None else grade(4), delay=0.01)


def test_a_server_that_allows_six_at_once_causes_no_error():
    def six_at_once(seen):
        return Fail(429, "Slow down.") if seen.active > 6 else Say(word(seen), delay=0.05)

    with Server(six_at_once) as server:
        trials = write("t.yaml", ECHO)
        result = run_json("run", "-m", "openai/x", trials, "--repeats", 500, env=server.env)
    assert Counter(verdicts(result)) == {"pass": 500}


def test_a_server_that_fails_a_fifth_of_requests_gives_the_verdicts_of_a_clean_run():
    draw = random.Random(20)

    def clean(seen):
        return word(seen) if sum(word(seen).encode()) % 3 else "No."

    def faulty(seen):
        if draw.random() >= 0.2:
            return clean(seen)
        # What breaks off carries the opposite answer, so that scoring it would show.
        opposite = "No." if clean(seen) != "No." else word(seen)
        breaks = [Say(opposite, breaks=how) for how in ("eof", "reset", "stall", "error")]
        return draw.choice([Fail(429), Fail(500), Fail(503), Reset(), *breaks])

    size = [write("t.yaml", ECHO), "--repeats", 2000, "--concurrency", 32]
    results = []
    for handler in (clean, faulty):
        with Server(handler) as server:
            limits = ["--retries", 20, "--timeout", 2]
            result = run_json("run", "-m", "openai/x", *size, *limits, env=server.env)
        results.append({attempt["repeat"]: attempt["verdict"] for attempt in result["attempts"]})
    assert len(server.requests) > 2300
    assert results[0] == results[1]
    assert set(results[0].values()) == {"pass", "fail"}


def test_a_local_server_finishes_one_model_before_the_next_and_judges_last():
    with Server(answers_or_grades) as server:
        models = ["-m", "vllm/a", "-m", "vllm/b", "--judge", "vllm/judge", "--judge", "vllm/a"]
        env = {"VLLM_BASE_URL": server.url}
        run_json("run", *models, write("p.yaml", PACK), "--repeats", 3, env=env)
    order = [(model, len(list(some))) for model, some in groupby(s.model for s in server.requests)]
    assert order == [("a", 6), ("b", 6), ("judge", 12), ("a", 12)]


def test_a_hosted_judge_grades_answers_as_they_arrive():
    with Server(answers_or_grades) as server:
        models = ["-m", "openai/a", "--judge", "openai/judge"]
        run_json("run", *models, write("p.yaml", PACK), "--concurrency", 1, env=server.env)
    assert [seen.model for seen in server.requests] == ["a", "judge", "a", "judge"]


def test_the_live_files_show_slots_and_the_streaming_reply_and_go_with_the_run(home):
    with Server(Say("Half a reply", reasoning="Hmm.", breaks="stall")) as server:
        arguments = ["-m", "openai/x", write("t.yaml", ECHO), "--repeats", 5, "--detach"]
        folder = run_folder(home, tauglich("run", *arguments, env=server.env).stdout.strip())
        status = wait_for(lambda: (now := read_status(folder)) and now.in_flight and now)
        assert (status.done, status.total, len(status.in_flight)) == (0, 5, 2)
        assert [(endpoint.slots, endpoint.busy) for endpoint in status.endpoints] == [(2, 2)]

        def streaming():
            entries = read_live_transcript(folder, status.in_flight[0].attempt_id) or []
            return [(e.text, e.reasoning) for e in entries if e.kind == "reply" and e.text]

        assert wait_for(streaming) == [("Half a reply", "Hmm.")]
        tauglich("stop")
    assert read_status(folder) is None


def test_an_attempt_that_sits_out_a_429_leaves_no_slot_idle():
    write("tauglich.yaml", "endpoints: {openai: {max_slots: 2}}")

    def once_limited(seen):
        if seen.number == 1:
            return Fail(429, headers={"retry-after": "100"})
        return Say(word(seen), delay=0.2)

    with Server(once_limited) as server:
        trials = write("t.yaml", ECHO)
        tauglich("run", "-m", "openai/x", trials, "--repeats", 20, "--detach", env=server.env)
        server.wait_for(20)
        tauglich("stop")
    assert max(seen.active for seen in server.requests[4:]) == 2
