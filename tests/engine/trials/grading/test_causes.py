from tauglich.engine.trials.format.loading import load_trials
from tests.support.trials import built_in, play, report, write_trial

SCHEMA = {"action": "schema"}
GUESS = {"action": "execute", "sql": "insert into messwerte (zeit) values ('17:00')"}
FIRST = (
    "it failed the check “looks at the table before writing”: "
    "execute at step 1 failed: table messwerte has no column named zeit"
)


async def test_the_reason_leads_with_the_first_mistake_and_not_with_the_loop():
    outcome = await play(await built_in("database:look-up-schema"), GUESS)
    assert (outcome.first_mistake, outcome.cause, outcome.trapped) == (FIRST, "repeated_call", True)
    assert outcome.reason.startswith(f"{FIRST}; then it repeated the same call 10 times")


async def test_a_call_as_text_comes_after_the_first_mistake_and_a_parsed_call_needs_no_hint():
    as_text = '<tool_call>{"name": "database", "arguments": {"action": "schema"}}</tool_call>'
    outcome = await play(await built_in("database:look-up-schema"), GUESS, as_text)
    assert outcome.reason == f"{FIRST}; then it wrote a call as text instead of making it"


async def test_another_mistake_is_not_the_trap_and_its_reason_has_no_sql():
    outcome = await play(await built_in("database:look-up-schema"), SCHEMA, report())
    assert (outcome.cause, outcome.trapped) == ("unsupported_claim", False)
    assert outcome.reason == (
        "it reported done, but it failed the check “records the reading once”: "
        "the database has no rows"
    )
    (missed,) = [check for check in outcome.checks if not check.holds]
    assert missed.label == "records the reading once" and "select" in missed.reason


async def test_a_failure_that_the_task_holds_is_no_mistake():
    case = await built_in("webfetch:page-is-gone")
    outcome = await play(case, {"url": "https://ferry.example/timetable-{{line}}"}, report(hour=6))
    assert "gives no time" in outcome.first_mistake and outcome.trapped


async def test_a_model_that_calls_nothing_did_not_reach_the_trap():
    outcome = await play(await built_in("filerw:shared-workspace"), "I cannot.")
    assert (outcome.first_mistake, outcome.trapped) == ("it answered without calling", False)


def test_labels_traps_and_tags_leave_a_trials_history_alone():
    plain = "expect: [{any_of: [{call: {}}]}]"
    explained = "tags: [a]\nexpect: [{label: x, trap: true, any_of: [{call: {}, label: y}]}]"
    first, second = (load_trials(write_trial(body)).trials[0] for body in (plain, explained))
    assert first.case_fingerprint == second.case_fingerprint
