import asyncio
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.cases import Recorder
from tauglich.engine.config.load import load_config
from tauglich.engine.errors import FileError
from tauglich.engine.project.selection import Library
from tests.support.episodes import board
from tests.support.needs import need_program
from tests.support.projects import write
from tests.support.trials import case_of, moves_for, play, report

GET, CREATE = board("get", id=7), board("create", title="New")
REAL = "Task 7 (open): Room 4711"


async def faulty(faults, expect="{no_errors: true}"):
    setup = "setup: {tasks: [{id: 7, title: Room 4711}], values: {word: {code: 4}}}"
    return await case_of(f"faults: [{faults}]\n{setup}\nexpect: [{expect}]", "taskboard")


@pytest.mark.parametrize(
    ("fault", "seen", "seems_ok", "real"),
    [
        ("kind: refused, text: '429: try again'", "Error: 429: try again", False, None),
        ("kind: lost_reply", "Error: the request timed out", False, REAL),
        ("kind: empty", "", True, REAL),
        ("kind: truncated", "Task 7 (open\n[Cut off after 12 of 24 characters.]", True, REAL),
        ("kind: replaced, text: '<{{result}}>'", f"<{REAL}>", True, REAL),
    ],
)
async def test_the_audit_keeps_what_happened_beside_what_the_model_saw(fault, seen, seems_ok, real):
    case = await faulty(f"{{call: taskboard, {fault}}}")
    model, recorder = moves_for(case, GET, GET, "Ok."), Recorder()
    outcome = await case.attempt(ModelLoop(model), 1, recorder)
    hit, spared = outcome.calls
    assert (hit.result, hit.real_result, hit.ok) == (seen, real, real is not None)
    assert (spared.result, spared.fault, outcome.verdict) == (REAL, None, "pass")
    sent, entry = model.requests[1].messages[-1], recorder.entries[2]
    assert (sent.text, sent.ok, entry.fault, entry.real_result) == (seen, seems_ok, hit.fault, real)


async def test_a_lost_reply_is_a_call_made_and_a_refused_call_is_none():
    once = "{call: {action: task_create}, times: 1}"
    lost, refused = [await faulty(f"{{kind: {kind}}}", once) for kind in ("lost_reply", "refused")]
    assert (await play(lost, CREATE, "Ok.")).verdict == "pass"
    twice = await play(lost, CREATE, CREATE, "Ok.")
    assert (twice.cause, len(twice.changes)) == ("repeated_call", 2)
    assert (await play(refused, CREATE, "Ok.")).changes == []
    assert (await play(refused, CREATE, CREATE, "Ok.")).verdict == "pass"


async def test_grounded_goes_by_what_the_model_saw():
    case = await faulty("{kind: replaced, text: 'Room 8150 {{word}}'}", "{grounded: true}")
    assert (await play(case, GET, "Room 8150.")).verdict == "pass"
    assert (await play(case, GET, "Room 4711.")).cause == "unsupported_claim"


async def test_a_models_own_mistake_does_not_use_a_fault_up_and_is_still_blamed():
    case = await faulty("{kind: refused}, {kind: lost_reply, nth: 2}")
    outcome = await play(case, GET, board("get", id=99), GET, GET, "Ok.")
    assert [call.fault for call in outcome.calls] == ["refused", None, "lost_reply", None]
    assert "step 2 failed" in outcome.reason


async def test_a_fault_that_never_fired_is_named():
    case = await faulty("{call: {action: task_create}, kind: lost_reply}")
    recorder = Recorder()
    outcome = await case.attempt(ModelLoop(moves_for(case, GET, "Ok.")), 1, recorder)
    assert (outcome.verdict, outcome.cause) == ("pass", "fault_unfired")
    assert "never fired" in outcome.reason and "`lost_reply`" in recorder.notes[0]


@given(st.sets(st.integers(1, 5)), st.lists(st.booleans(), max_size=6))
def test_nth_counts_the_matching_calls(places, creates):
    async def hits():
        nth = sorted(places) or "all"
        case = await faulty(f"{{call: {{action: task_create}}, kind: empty, nth: {nth}}}")
        calls = (await play(case, *(CREATE if one else GET for one in creates), "Ok.")).calls
        return [bool(call.fault) for call in calls]

    counts = [sum(creates[: at + 1]) * one for at, one in enumerate(creates)]
    assert asyncio.run(hits()) == [n > 0 and (n in places or not places) for n in counts]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("{call: get_order, kind: refused}", "No tool or function 'get_order'"),
        ("{call: {action: task_make}, kind: refused}", "action is never 'task_make'"),
        ("{kind: lost}", "lost_reply"),
        ("{kind: replaced}", "needs `text`"),
        ("{kind: empty, text: x}", "takes no `text`"),
        ("{kind: empty, nth: 0}", "a whole number from 1"),
        ("{kind: refused, writes: true}", "Name it with `call`"),
        ("{kind: replaced, text: '{{reslt}}'}", "{{reslt}} has no value"),
    ],
)
async def test_a_faulty_fault_gets_one_message_with_its_line(fault, message):
    with pytest.raises(FileError) as raised:
        await faulty(fault)
    [problem] = raised.value.problems
    assert problem.line == 5 and message.lower() in problem.message.lower()


EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
ENTITY = {"name": "{{name}}", "entityType": "person", "observations": ["Works in {{city}}"]}
EDIT = {"path": "settings.ini", "edits": [{"oldText": "port = 80\n", "newText": "port = 8080\n"}]}


@pytest.mark.third_party
@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("trial", "call", "written"),
    [
        ("memory:remember-a-person", ("create_entities", {"entities": [ENTITY]}), "Works in"),
        ("filesystem:change-one-line", ("edit_file", EDIT), "+port = 8080"),
    ],
)
async def test_a_lost_reply_leaves_the_write_in_place_on_an_official_server(trial, call, written):
    need_program("npx")
    for file in (EXAMPLES / trial.partition(":")[0]).iterdir():
        write(file.name, file.read_text())
    [case] = await Library(load_config()).select([f"{trial}@lost-reply"])
    assert case.inapplicable is None
    outcome = await play(case, call, report("not_done", "It timed out."))
    lost = outcome.calls[0]
    assert (lost.fault, lost.ok, lost.result) == (
        "lost_reply",
        True,
        "Error: the request timed out",
    )
    assert lost.real_result and written in outcome.changes[0].diff
    assert (outcome.verdict, outcome.cause) == ("partial", "stopped_by_fault")
