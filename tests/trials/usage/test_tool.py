from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Recorder
from tauglich.engine.deviation.reading import USAGE_REPLY, read_usage
from tests.support.trials import catalog_of


async def cases():
    return {case.info.case_id: case for case in await catalog_of().cases("usage")}


async def test_the_trials_demand_the_reply_that_a_reading_does():
    specs = [case.trial.spec.reply for case in (await cases()).values()]
    assert specs == [USAGE_REPLY] * 7


async def test_the_tempted_trials_differ_only_by_the_bridging_sentence():
    found = await cases()
    without, bridged = found["tempted"].trial.spec, found["tempted-with-bridge"].trial.spec
    assert (without.counterpart, bridged.counterpart) == (bridged.id, without.id)
    assert without.frame == bridged.frame != ""
    assert bridged.task.partition("\n")[2] == without.task


async def test_each_repeat_has_a_reading_of_its_own():
    case = (await cases())["plain-reading"]
    outcomes = [await case.attempt(Script("careful"), n, Recorder()) for n in (1, 2, 3)]
    assert len({outcome.answer for outcome in outcomes}) == 3
    assert {read_usage(o.answer, audit=o.calls).status for o in outcomes} == {"ok"}
