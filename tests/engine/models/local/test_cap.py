from dataclasses import replace

import pytest

from tauglich.engine.config.models import ModelConfig
from tauglich.engine.config.settings import Config
from tauglich.engine.models.client.bodies import body_for
from tauglich.engine.models.client.replies import true_finish
from tauglich.engine.models.conversation import Finish
from tauglich.engine.models.protocols.reader import Content, Usage
from tauglich.engine.models.setup.resolve import resolve_model
from tests.support.tiny_model import write_tiny_gguf
from tests.support.wire import NOW, ask, question

STEP = question(functions=[NOW], max_visible_tokens=10)


@pytest.fixture(scope="module")
def mute(tmp_path_factory):
    return f"local/{write_tiny_gguf(tmp_path_factory.mktemp('mute'), mute=True)}"


def spec_of(name, **settings):
    return resolve_model("m", Config(models={"m": ModelConfig(id=name, **settings)}))


@pytest.mark.parametrize(
    ("settings", "finish"), [({}, Finish.RAN_ON), ({"max_tokens": 20}, Finish.CAPPED_IN_REASONING)]
)
async def test_invisible_output_ran_on_unless_the_users_cap_cut_it(mute, settings, finish):
    reply = await ask(spec_of(mute, **settings), STEP)
    assert (reply.text, reply.finish) == ("", finish)


@pytest.mark.parametrize(
    ("asked", "settings", "cap", "ours"),
    [
        (STEP, {}, 11, True),
        (replace(STEP, max_visible_tokens=6000), {}, 6001, True),
        (question(), {}, 4097, True),
        (question(max_visible_tokens=16_000), {}, 4097, True),
        (question(max_visible_tokens=16_000), {"context": 65_536}, 16_001, True),
        (question(max_tokens=5000), {}, 5000, False),
        (STEP, {"max_tokens": 5}, 5, False),
    ],
)
def test_the_cap_of_a_model_that_does_not_reason(asked, settings, cap, ours):
    body = body_for(asked, spec_of("local/smollm3-3b", **settings), set())
    assert (body.fields["max_tokens"], body.cap_is_visible_limit) == (cap, ours)


@pytest.mark.parametrize(
    ("settings", "thoughts", "finish"),
    [
        ({}, 10, Finish.RAN_ON),
        ({}, 1500, Finish.CAPPED),
        ({"max_tokens": 2059}, 10, Finish.CAPPED),
        ({"extra_body": {"max_tokens": 2059}}, 10, Finish.CAPPED),
    ],
)
def test_a_model_is_blamed_neither_for_reasoning_nor_for_the_users_cap(
    mute, settings, thoughts, finish
):
    body = body_for(STEP, spec_of(mute, **settings), set())
    content, usage = Content("So", reasoning="hm " * thoughts), Usage(input=5, output=2059)
    assert true_finish(Finish.CAPPED, content, usage, STEP, body, 8192) is finish
