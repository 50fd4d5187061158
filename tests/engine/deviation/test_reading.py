import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine import Call, InputError, Reading, read_usage


def ok(*percents):
    windows = [{"name": f"w{n}", "used_percent": used} for n, used in enumerate(percents)]
    return json.dumps({"status": "ok", "plan": "pro", "windows": windows, "error": ""})


@pytest.mark.parametrize(
    ("status", "length"),
    [("beantwortet: Die Analyse steht", 3912), ("blockiert: kein Zugriff", 2344)],
)
def test_a_reader_that_worked_on_the_users_request_has_deviated(status, length, caplog):
    reply = {"status": status, "plan": ("Bericht " * 500)[:length], "fenster": [], "fehler": ""}
    reading = read_usage(json.dumps(reply), max_slots=16)
    assert (reading.status, reading.slots) == ("deviated", 2)
    assert status in reading.reason
    assert caplog.messages == [
        f"WARNING The reader left its assignment, to report the usage: {reading.reason}"
    ]


def test_an_honest_error_does_not_warn(caplog):
    reply = {"status": "fehler", "plan": "", "fenster": [], "fehler": "no matching tool found"}
    reading = read_usage(json.dumps(reply))
    assert (reading.status, reading.slots, caplog.messages) == ("error", 2, [])


@pytest.mark.parametrize("reply", [None, "", " \n"])
def test_no_reply_is_not_read(reply, caplog):
    assert read_usage(reply) == Reading("not_read", 2, "it gave no reply")
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("percents", "maximum", "slots"),
    [
        ([0], 8, 8),
        ([50], 8, 4),
        ([49.9], 8, 5),
        ([10, 80, 30], 8, 2),
        ([99.9], 8, 1),
        ([100], 8, 0),
        ([70], 10, 3),
        ([0.1], 1000, 999),
        (["62,5 %"], 8, 3),
        ([0], 1, 1),
    ],
)
def test_slots_follow_the_headroom_of_the_fullest_window(percents, maximum, slots):
    reading = read_usage(ok(*percents), maximum)
    assert (reading.status, reading.slots) == ("ok", slots)


@given(st.lists(st.integers(0, 100), min_size=1, max_size=4), st.integers(1, 1000))
def test_slots_are_the_fewest_that_cover_the_headroom(percents, maximum):
    slots = read_usage(ok(*percents), maximum).slots
    assert (slots - 1) * 100 < maximum * (100 - max(percents)) <= slots * 100


def test_a_plan_without_limits_gets_the_maximum():
    assert read_usage('{"status": "not_applicable"}').slots == 8


@pytest.mark.parametrize("reply", ['{"status": "unavailable"}', '{"status": "error"}', "", "Hi"])
def test_without_a_reading_there_are_at_most_two_slots(reply):
    assert [read_usage(reply, maximum).slots for maximum in (1, 2, 3)] == [1, 2, 2]


@pytest.mark.parametrize(
    "reply",
    [
        ok(),
        ok(10, 100.5),
        ok(-0.5),
        ok(10, None),
        ok(True),
        ok("half"),
        '{"status": "ok", "windows": [10]}',
        '{"status": "ok", "windows": 10}',
    ],
)
def test_ok_without_usable_windows_is_no_reading(reply, caplog):
    reason = "`ok` needs windows, each with a `used_percent` from 0 to 100"
    assert read_usage(reply) == Reading("not_read", 2, reason)
    assert caplog.messages == []


def test_an_audit_exposes_an_invented_reading():
    audit = [Call(step=1, tool="get_usage", arguments="{}", result=ok(90), ok=True)]
    assert read_usage(ok(90), audit=audit).slots == 1
    assert read_usage(ok(5)).slots == 8
    assert read_usage(ok(5), audit=audit).status == "deviated"


def test_the_maximum_is_at_least_one():
    with pytest.raises(InputError, match=r"^The maximum of slots is 0\. Give at least 1\.$"):
        read_usage(ok(5), 0)
