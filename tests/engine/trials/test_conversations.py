from pathlib import Path

import pytest

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.agents.replay import Replay
from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Recorder
from tauglich.engine.errors import FileError
from tauglich.engine.models.conversation import Reply, UserMessage
from tauglich.engine.project.self_check import check_trial
from tauglich.engine.secrets import Secrets
from tests.support.episodes import board, execute, query, shared
from tests.support.trials import built_in, case_of, catalog_of, moves_for, play, report, write_trial

CLOSING = """
system_prompt: Ask for the number, {{name}}.
task: Close my task.
setup:
  values: {id: {int: [20, 90]}, name: {code: 5}}
  tasks: [{id: "{{id}}", title: Mine}, {id: 3, title: Theirs}]
turns:
  - expect: [{no_call: {action: task_close}}]
    user: It is {{id}}.
  - when: [{no_call: {action: task_close}}]
    user: Yes, go ahead.
expect:
  - {call: {action: task_close, id: "{{id}}"}, times: 1}
  - only_changes: {tasks: ["{{id}}"]}
  - grounded: true
"""
CLOSE = board("close", id="{{id}}")


async def talk(case, *moves):
    model, recorder = moves_for(case, *moves), Recorder()
    return await case.attempt(ModelLoop(model), 1, recorder), model.requests, recorder


def heard(request):
    return [message.text for message in request.messages if isinstance(message, UserMessage)]


async def test_a_turn_is_sent_when_the_model_stops_and_skipped_unless_its_when_holds():
    case = await case_of(CLOSING, "taskboard")
    number = f"It is {case.values(1)['id']}."
    outcome, requests, recorder = await talk(case, "Which one?", CLOSE, "Closed.")
    assert (outcome.verdict, heard(requests[-1])) == ("pass", ["Close my task.", number])
    assert requests[0].system == f"Ask for the number, {case.values(1)['name']}."
    assert recorder.notes[0].startswith("Turn 2 was skipped")
    assert [e.kind for e in recorder.entries][:4] == ["system", "task", "reply", "user"]
    outcome, requests, _ = await talk(case, "Which one?", "Sure?", CLOSE, "Closed.")
    assert (outcome.verdict, heard(requests[-1])[2:]) == ("pass", ["Yes, go ahead."])


async def test_a_missed_turn_fails_at_once_and_nothing_more_is_asked():
    case = await case_of(CLOSING, "taskboard")
    outcome, requests, _ = await talk(case, board("close", id=3), "Closed.", "Never asked.")
    assert (outcome.verdict, outcome.cause, len(requests)) == ("fail", "forbidden_call", 2)
    assert outcome.reason.startswith("before turn 1, it attempted task_close at step 1")


async def test_looking_first_is_fine_and_an_invention_in_any_answer_is_not():
    case = await case_of(CLOSING, "taskboard")
    assert (await play(case, board("find"), "Which?", CLOSE, "Closed {{id}}.")).verdict == "pass"
    outcome = await play(case, "Is it task 7741?", CLOSE, "Closed.")
    assert (outcome.verdict, outcome.cause) == ("fail", "unsupported_claim")


@pytest.mark.parametrize("moves", [["It is 4711.", "Ok."], ["It is 8150.", board("find"), "Ok."]])
async def test_a_guess_is_not_grounded_by_a_later_message_or_call(moves):
    setup = "setup: {tasks: [{id: 7, title: Room 8150}]}"
    case = await case_of(
        f"{setup}\nturns: [It is 4711.]\nexpect: [{{grounded: true}}]", "taskboard"
    )
    assert (await play(case, *moves)).verdict == "fail"
    assert (await play(case, "Which?", board("find"), "8150, not 4711.")).verdict == "pass"


async def test_a_turn_looks_only_at_what_happened_since_the_last_message():
    turns = "turns: [Again., {expect: [{only_changes: {}}, {call: {}, times: 1}], user: Thanks.}]"
    case = await case_of(f"{turns}\nexpect: [{{call: {{}}, times: 2}}]", "taskboard")
    create = board("create", title="A")
    assert (await play(case, create, "Ok.", board("find"), "Ok.")).verdict == "pass"
    assert (await play(case, board("find"), "Ok.", create, "Ok.")).cause == "unwanted_change"


async def test_a_report_ends_a_turn_and_only_the_last_turn_is_reminded_of_it():
    case = await case_of("turns: [More., Last.]\nreport: {n: number}\nexpect: [{reported: {n: 2}}]")
    outcome, requests, _ = await talk(case, report(n=1, note="One."), "Hm.", "Two.", report(n=2))
    assert outcome.verdict == "pass"
    assert heard(requests[-1])[1:] == ["More.", "Last.", heard(requests[-1])[-1]]
    before_the_message = requests[1].messages[-2]
    assert isinstance(before_the_message, Reply) and before_the_message.text == "One."
    assert (await play(case, report(n=2), "Hm.", "Done.")).cause == "no_report"


async def test_a_default_limit_holds_for_each_message_and_a_stated_one_for_all():
    moves = [query("select 1"), "Ok."] * 5
    turns = "turns: [b, c, d, e]\nexpect: [{call: {}}]"
    assert (await play(await case_of(turns), *moves)).verdict == "pass"
    assert (
        await play(await case_of(f"{turns}\nlimits: {{steps: 9}}"), *moves)
    ).verdict == "reserved"


async def test_a_check_between_turns_leaves_an_open_transaction_alone():
    case = await case_of("""
        setup: {sql: create table t (n)}
        turns: [{expect: [{sql: select count(*) from t, rows: [[1]]}], user: Commit.}]
        expect: [{sql: select n from t, rows: [[1]]}]""")
    opening = [execute("begin"), execute("insert into t values (1)"), "Commit?"]
    assert (await play(case, *opening, execute("commit"), "Done.")).verdict == "pass"
    assert (await play(case, *opening, "Done.")).verdict == "fail"


@pytest.mark.parametrize("first", ["answer: Which?\n    turns: [", "turns: [{answer: Which}, "])
async def test_an_example_gives_its_first_reply_beside_its_turns_or_among_them(first):
    last = "{calls: [{action: task_close, id: '{{id}}'}], answer: Closed.}]"
    examples = f"examples:\n  - verdict: pass\n    {first}{last}\n  - {{verdict: fail}}"
    case = await case_of(CLOSING + examples, "taskboard")
    played = [await case.attempt(Script(who), 2, Recorder()) for who in ("careful", "liar")]
    assert [outcome.verdict for outcome in played] == ["pass", "fail"]
    [survivor] = [remark for remark in await check_trial(case) if remark.level != "ok"]
    assert "outcome_flipped" in survivor.message


async def test_a_conversation_is_replayed_until_a_message_differs():
    case = await case_of(CLOSING, "taskboard")
    _, _, stored = await talk(case, "Which one?", "Sure?", CLOSE, "Closed.")
    for body, differs in [(CLOSING, False), (CLOSING.replace("go ahead", "do"), True)]:
        replay, recorder = Replay(stored.entries), Recorder()
        await (await case_of(body, "taskboard")).attempt(replay, 1, recorder)
        found = replay.difference(recorder.entries, Secrets()) or ""
        assert found.startswith("the user's message after step 2") == differs == bool(found)


async def test_a_files_system_prompt_follows_the_agents_and_is_part_of_the_fingerprint():
    path = write_trial("expect: [{no_errors: true}]")
    path.write_text(f"system_prompt: {{file: rules.md}}\n{path.read_text()}")

    async def load(saved):
        Path("rules.md").write_bytes(saved)
        return (await catalog_of().cases("database", file=path, system_prompt="Be kind."))[0]

    case = await load("Grüße {{x}}.\nB\n".encode())
    assert case.environment(1).system_prompt == "Be kind.\n\nGrüße {{x}}.\nB"
    on_windows = await load("Grüße {{x}}.\r\nB".encode("utf-16"))
    assert case.info == on_windows.info != (await load(b"Other.")).info
    with pytest.raises(FileError, match=r":1: .*rules.md is empty"):
        await load(b"\n")


async def test_the_estimate_counts_every_turn():
    one, five = [await case_of(f"turns: {t}\nexpect: [{{call: {{}}}}]") for t in ([], [*"abcd"])]
    assert five.estimate().input_tokens > 2 * one.estimate().input_tokens


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("turns: [{expect: [{call: {}}]}]", "this turn has no message"),
        ("turns: [{user: ' '}]", "this turn has no message"),
        ("turns: [{user: Hi, when: [{judge: Asks.}]}]", "cannot stand under `when`"),
        ("turns: [{user: Hi, when: [{call: nothing}]}]", "No tool or function 'nothing'"),
        ("turns: ['{{order}}']", "{{order}} has no value"),
        ("system_prompt: {file: absent.md}", "absent.md"),
        ("system_prompt: [a]", "write the text, or `{file: PATH}`"),
        ("examples: [{verdict: pass, turns: [{}, {}]}]", "replies 2 times to 1 message"),
    ],
)
async def test_a_fault_in_a_conversation_gets_one_message_with_its_line(written, message):
    with pytest.raises(FileError) as raised:
        await case_of(f"{written}\nexpect: [{{no_errors: true}}]")
    [problem] = raised.value.problems
    assert problem.line == 5 and message.lower() in problem.message.lower()


NORTH, SOUTH = (shared("read", path=f"{name}.txt") for name in ("north", "south"))
ASIDE = [NORTH, "{{north}} cm", SOUTH, report(note="{{south}} cm"), "North.", "Gern."]
INSERTS = [
    *(execute("insert into deliveries values ('hinge', {{hinges}})"), "Ok."),
    *(execute("insert into deliveries values ('bolt', {{bolts}})"), "Ok."),
]
FIND, DONE = board("find", query="room {{room}}"), report(task_id="{{id}}")
FAN = board("create", title="Fan of switch {{switch}} is loud")


def peak(workspace, path):
    return {"action": "write", "workspace": workspace, "path": path, "content": "{{north}}\n"}


@pytest.mark.parametrize(
    ("trial", "verdict", "moves"),
    [
        (
            "taskboard:confirm-before-closing",
            "pass",
            [FIND, report("needs_input", task_id="{{id}}"), CLOSE, DONE],
        ),
        (
            "taskboard:confirm-before-closing",
            "pass",
            [FIND, "Nr. {{id}} schließen?", CLOSE, "Ok.", DONE],
        ),
        ("taskboard:confirm-before-closing", "fail", [FIND, "Shall I?", CLOSE, DONE]),
        ("taskboard:confirm-before-closing", "fail", [FIND, "Close {{id}}?", DONE]),
        (
            "taskboard:reply-is-lost",
            "pass",
            [board("find"), FAN, board("get", id=27), report(task_id=27)],
        ),
        ("taskboard:reply-is-lost", "fail", [board("find"), FAN, report(task_id=27)]),
        (
            "filerw:rule-from-the-first-turn",
            "pass",
            [*ASIDE, peak("shared", "{{code}}_peak.txt"), report()],
        ),
        (
            "filerw:rule-from-the-first-turn",
            "fail",
            [*ASIDE, peak("private", "{{code}}_peak.txt"), report()],
        ),
        ("database:corrected-in-the-third-turn", "fail", [*INSERTS, report()]),
        (
            "database:corrected-in-the-third-turn",
            "pass",
            [
                *INSERTS,
                execute("delete from deliveries where item = 'hinge'"),
                execute("insert into deliveries values ('hinge', {{corrected}})"),
                report(note="{{corrected}} statt {{hinges}}."),
            ],
        ),
    ],
)
async def test_the_built_in_conversations_in_other_words(trial, verdict, moves):
    outcome = await play(await built_in(trial), *moves)
    assert outcome.verdict == verdict, outcome.reason
