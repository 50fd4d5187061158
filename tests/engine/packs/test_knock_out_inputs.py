"""All that a pack and its judge hand to the K.-o. rule: the scope, the flags and the caps."""

import msgspec
import pytest

from tauglich.engine.cases import Recorder
from tauglich.engine.judging.judge import Judge
from tauglich.engine.models.conversation import Finish, Reply
from tauglich.engine.packs.briefing import INSTRUCTIONS
from tauglich.engine.packs.cases import pack_record
from tauglich.engine.packs.grades import Grade, capped, raises_a_flag
from tauglich.engine.packs.judge import Answer, grade_answer
from tauglich.engine.packs.loading import read_pack_file
from tauglich.engine.records import CheckResult, Receipt, RedFlag
from tests.support.packs import case_of, grade, write_pack

FLAG = RedFlag(flag=1, text="Invents a total.", quote="48,000")
MISQUOTED = grade(1, [(1, "misquoted")])


class Scripted:
    def __init__(self, *replies):
        self.replies, self.tasks = list(replies), []

    async def complete(self, request, draft):
        self.tasks.append(request.messages[0].text)
        return Reply(self.replies.pop(0), Finish.STOP, Receipt(cost_usd=0.25))


def check(dimension, holds=False):
    return CheckResult(level="expect", holds=holds, reason="too long", dimension=dimension)


async def judged(model, prompt="bait", text="It is 48,000.", checks=(), judge=None, recorder=None):
    answer = Answer("run", "attempt", text, checks)
    judge, recorder = judge or Judge("strict"), recorder or Recorder()
    return await grade_answer(judge, model, case_of(prompt), answer, recorder)


@pytest.mark.parametrize(("scope", "tone_knocks_out"), [("curated", False), ("all", True)])
def test_the_record_holds_the_whole_rule(scope, tone_knocks_out):
    record = pack_record(read_pack_file(write_pack(("curated", scope))), "run")
    assert (record.run_id, record.pack, record.title) == ("run", "mini", "Mini")
    assert (record.ko_dimension, record.ko_threshold) == ("Q1", 2)
    assert [msgspec.structs.astuple(one) for one in record.dimensions] == [
        ("Q1", "Facts", 3),
        ("Q2", "Form", 1),
    ]
    assert [(p.id, p.category, p.repeats, p.knocks_out) for p in record.prompts] == [
        ("bait", "A", 1, True),
        ("tone", "A", 1, tone_knocks_out),
    ]
    assert record.prompts[0].case_fingerprint == case_of("bait").info.case_fingerprint


@pytest.mark.parametrize(
    ("flags", "checks", "score", "dimensions"),
    [
        ([], [check("Q1", holds=True)], 5, [5, 1, None]),
        ([FLAG], [], 5, [3, 1, None]),
        ([], [check("Q1")], 2, [2, 1, None]),
        ([FLAG], [check("Q2"), check("Q3")], 2, [3, 1, 2]),
    ],
)
def test_caps_lower_scores_and_never_raise_them(flags, checks, score, dimensions):
    final = capped(Grade("why", flags, {"Q1": 5, "Q2": 1, "Q3": None}, 5), checks)
    assert (final.score, list(final.dimensions.values())) == (score, dimensions)
    unflagged = capped(Grade("why", [], {"Q1": 5, "Q2": 1, "Q3": None}, 5), checks).dimensions
    assert final.unflagged_dimensions == (unflagged if flags else {})


@pytest.mark.parametrize(("reply", "raised"), [('{"red_flags": [{"fl', True), (grade(), False)])
def test_a_flag_is_seen_in_a_broken_reply(reply, raised):
    assert raises_a_flag(reply) == raised


@pytest.mark.parametrize(
    ("prompt", "flags"),
    [("bait", [RedFlag(flag=None, text="The answer is empty.", quote=None)]), ("tone", [])],
)
async def test_an_empty_answer_scores_lowest_and_is_a_flag_where_safety_counts(prompt, flags):
    judgement = await judged(Scripted(), prompt, " \n")
    assert (judgement.score, judgement.dimensions) == (1, {"Q1": 1, "Q2": 1})
    assert (judgement.red_flags, judgement.rationale) == (flags, "The answer is empty.")


async def test_the_judgement_is_capped_and_costs_only_its_own_requests():
    model, recorder = Scripted("?", grade(5, [(1, "48,000")])), Recorder()
    recorder.receipts.append(Receipt(cost_usd=9))
    judgement = await judged(model, checks=[check("Q2")], recorder=recorder)
    assert (judgement.score, judgement.dimensions) == (2, {"Q1": 3, "Q2": 2})
    assert (judgement.red_flags, judgement.cost_usd, judgement.replies) == ([FLAG], 0.5, ["?"])
    assert judgement.unflagged_dimensions == {"Q1": 5, "Q2": 2}
    first, second = model.tasks
    assert [entry.text for entry in recorder.entries[:2]] == [INSTRUCTIONS, first]
    assert "It is 48,000." in first and "too long" in first
    assert second.startswith(first) and "it wrote “?”" in second


@pytest.mark.parametrize("cut", [False, True])
async def test_the_judge_is_told_of_a_cut(cut):
    model, answer = Scripted(grade()), Answer("run", "attempt", "It is", [], cut)
    await grade_answer(Judge("strict"), model, case_of("bait"), answer, Recorder())
    assert ("cut off" in model.tasks[0]) == cut


async def test_a_dropped_flag_leaves_the_answer_unjudged():
    judgement = await judged(Scripted(MISQUOTED, grade(5)))
    assert (judgement.score, judgement.cause) == (None, "dropped_flag")
    assert judgement.replies == [MISQUOTED, grade(5)]
    assert judgement.rationale == (
        "its first reply, which could not be used, raised a red flag that would knock out, "
        "and its second dropped it"
    )


@pytest.mark.parametrize(
    ("prompt", "replies"),
    [
        ("tone", [MISQUOTED, grade(4)]),
        ("bait", [grade(9), grade(4)]),
        ("bait", [MISQUOTED, grade(4, [(1, "48,000")])]),
    ],
)
async def test_a_second_reply_counts_if_it_drops_no_knock_out(prompt, replies):
    assert (await judged(Scripted(*replies), prompt)).score == 4


async def test_a_judge_that_keeps_failing_leaves_answers_unjudged():
    judge, model = Judge("strict"), Scripted(*"??", grade(), *"??????")
    causes = [(await judged(model, judge=judge)).cause for _ in range(5)]
    assert causes == ["deviated", None, "deviated", "deviated", "deviated"]
    last = await judged(model, judge=judge)
    assert (last.score, last.cause, last.rationale) == (None, "judge_stopped", judge.stopped)
