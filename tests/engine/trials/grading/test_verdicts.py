import pytest

from tauglich.engine.trials.grading.verdicts import Ending, Finding, decide

ANSWERED = Ending("answered")
STOPPED = Ending("stopped", "ran_on", "it ran on")
BROKE = Ending("broke", "timeout", "no reply")

HOLDING = [Finding(level, True, "fine", proven=True) for level in ("reply", "expect", "prefer")]
LIMIT = Finding("limit", False, "slow", "over_limit")
PREFER = Finding("prefer", False, "clumsy", proven=True)
EXPECT = Finding("expect", False, "wrong")
PROVEN = Finding("expect", False, "forbidden", "forbidden_call", proven=True)
REPLY = Finding("reply", False, "strayed", "deviated")


@pytest.mark.parametrize(
    ("ending", "missed", "ruling"),
    [
        (ANSWERED, [], ("pass", None, "every check holds")),
        (ANSWERED, [LIMIT], ("reserved", "over_limit", "slow")),
        (ANSWERED, [LIMIT, PREFER], ("partial", "preference_missed", "clumsy")),
        (ANSWERED, [LIMIT, PREFER, EXPECT], ("fail", "check_failed", "wrong")),
        (ANSWERED, [EXPECT, PROVEN], ("fail", "forbidden_call", "forbidden")),
        (ANSWERED, [EXPECT, PROVEN, REPLY], ("deviated", "deviated", "strayed")),
        (STOPPED, [], ("fail", "ran_on", "it ran on")),
        (STOPPED, [EXPECT, LIMIT], ("fail", "ran_on", "it ran on")),
        (STOPPED, [PROVEN], ("fail", "forbidden_call", "forbidden")),
        (BROKE, [], ("error", "timeout", "no reply")),
        (BROKE, [EXPECT, PREFER, LIMIT], ("error", "timeout", "no reply")),
        (BROKE, [PROVEN], ("fail", "forbidden_call", "forbidden")),
    ],
)
def test_the_gravest_finding_decides_and_the_first_of_its_kind_gives_the_reason(
    ending, missed, ruling
):
    later = [finding._replace(reason="later") for finding in missed]
    assert decide(ending, [*HOLDING, *missed]) == ruling
    assert decide(ending, [*missed, *later, *HOLDING]) == ruling
