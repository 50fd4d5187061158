"""Answering and judging over a real socket."""

from contextlib import asynccontextmanager

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.cases import Recorder
from tauglich.engine.config.settings import Config
from tauglich.engine.judging.judge import Judge
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.setup.resolve import resolve_model
from tauglich.engine.packs.judge import Answer, grade_answer
from tauglich.engine.records import Attempt
from tests.support.packs import case_of
from tests.support.server import Server, in_turn

INVENTED = "The total is 48,000."


class Bench:
    """One server that plays first the candidate and then the judge."""

    def __init__(self, server, model):
        self.server, self.model, self.judge = server, model, Judge("strict")

    async def answer(self, reply, case):
        self.server.handler = in_turn(reply)
        return await case.attempt(ModelLoop(self.model), 1, Recorder())

    async def judged(self, *replies, answer=INVENTED, prompt="bait", changes=()):
        case = case_of(prompt, *changes)
        outcome = await self.answer(answer, case)
        fields = dict.fromkeys(Attempt.__struct_fields__) | {"model": "secret-candidate"}
        fields |= {key: getattr(outcome, key) for key in ("verdict", "cause", "answer", "checks")}
        before, script = len(self.server.requests), list(replies)
        self.server.handler = lambda seen: script.pop(0) if len(script) > 1 else script[0]
        judgement = await grade_answer(
            self.judge, self.model, case, Answer.of(Attempt(**fields)), Recorder()
        )
        self.asked = self.server.requests[before:]
        return judgement


@asynccontextmanager
async def open_bench():
    with Server("") as server:
        async with ModelPool(retries=0) as pool:
            yield Bench(server, pool.model(resolve_model("openai/any", Config(env=server.env))))
