import pytest

from tauglich.engine.config.settings import Config
from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.resolve import resolve_model
from tests.support.server import Fail, Raw, Say, in_turn
from tests.support.streams import DONE, delta, event
from tests.support.wire import reply_to, spec_at

pytestmark = pytest.mark.usefixtures("quick_retries")

PRICED = {"price": {"input": 2, "output": 10, "cached_input": 0.2, "cache_write": 2.5}}
ELSEWHERE = "http://127.0.0.1:1/v1"


def with_usage(*usages):
    chunks = b"".join(event({"choices": [], "usage": usage}) for usage in usages)
    return delta("stop", content="ok") + chunks + DONE


async def test_cached_and_reasoning_tokens_are_inside_openais_counts():
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    usage["prompt_tokens_details"] = {"cached_tokens": 900}
    usage["completion_tokens_details"] = {"reasoning_tokens": 80}
    receipt = (await reply_to(with_usage(usage), model=PRICED)).receipt
    assert (receipt.reasoning_tokens, receipt.cost_usd) == (80, pytest.approx(0.00138))


async def test_gemini_repeats_totals_and_leaves_thinking_out():
    usages = [{"prompt_tokens": 9, "completion_tokens": n, "total_tokens": 109 + n} for n in (1, 5)]
    receipt = (await reply_to(with_usage(*usages))).receipt
    assert (receipt.input_tokens, receipt.output_tokens, receipt.reasoning_tokens) == (9, 105, 100)


@pytest.mark.parametrize(
    ("reported", "cost"),
    [
        ({"cost": 0.001, "is_byok": True}, 0.021),
        ({"cost": 0.02, "is_byok": False}, 0.02),
        ({"cost": None}, 0.000012),
        ({"cost": -1}, 0.000012),
    ],
)
async def test_a_reported_cost_wins(reported, cost):
    usage = {"prompt_tokens": 1, "completion_tokens": 1, **reported}
    usage["cost_details"] = {"upstream_inference_cost": 0.02}
    assert (await reply_to(with_usage(usage), model=PRICED)).receipt.cost_usd == pytest.approx(cost)


@pytest.mark.parametrize("usage", [None, (0, 0)])
async def test_without_usage_the_cost_is_unknown_unless_the_model_is_local(usage):
    assert (await reply_to(Say("ok", usage=usage), model=PRICED)).receipt.cost_usd is None
    assert (await reply_to(Say("ok", usage=usage), local=True)).receipt.cost_usd == 0


async def test_failed_tries_count():
    usage = {"prompt_tokens": 50, "completion_tokens": 7}
    failed = Raw(delta(content="half") + event({"error": {"code": 502}, "usage": usage}))
    reply = await reply_to(in_turn(failed, Fail(500), "ok"), retries=2, model=PRICED)
    used = reply.receipt
    assert (used.input_tokens, used.output_tokens, used.tries, reply.notes) == (100, 17, 3, [])
    assert used.cost_usd == pytest.approx(0.00037)
    with pytest.raises(ModelError) as caught:
        await reply_to(failed, model=PRICED)
    assert caught.value.receipt.cost_usd == pytest.approx(0.00017)
    with pytest.raises(ModelError) as caught:
        await reply_to(Fail(500))
    assert caught.value.receipt is None


async def test_a_try_that_broke_off_is_estimated_and_says_so():
    reply = await reply_to(in_turn(Say("x" * 40, breaks="eof"), Say("ok", cost=0.01)), retries=1)
    assert (reply.receipt.input_tokens, reply.receipt.cost_usd) == (100, pytest.approx(0.02))
    assert "estimated" in reply.notes[0]


@pytest.mark.parametrize(
    ("name", "price_list"),
    [
        ("anthropic/claude-sonnet-4-5", "anthropic"),
        ("openai/gpt-4o", "openai"),
        ("gemini/gemini-2.5-pro", "google"),
        ("openrouter/anthropic/claude-haiku-4.5", "openrouter"),
    ],
)
@pytest.mark.parametrize("tokens", [1000, 200_000, 200_001])
def test_list_prices_equal_genai_prices(name, price_list, tokens):
    from genai_prices import Usage, calc_price

    spec = resolve_model(name, Config(env={f"{name.partition('/')[0].upper()}_API_KEY": "k"}))
    usage = Usage(input_tokens=tokens, output_tokens=50, cache_read_tokens=300)
    theirs = calc_price(usage, spec.model, provider_id=price_list).total_price
    assert price_of(spec, tokens, 50, 300) == pytest.approx(float(theirs))


@pytest.mark.parametrize(
    ("url", "name", "cost"),
    [
        (None, "ollama/deepseek-r1:7b", 0),
        (None, "reference/careful", 0),
        (None, "openai/no-such-model", None),
        (ELSEWHERE, "openai/gpt-4o", None),
        (ELSEWHERE, "anthropic/claude-sonnet-4-5", None),
        (ELSEWHERE, "lab/gpt-4o", None),
    ],
)
def test_free_or_unknown(url, name, cost):
    assert price_of(spec_at(url, name), 1000, 1000) == cost


def test_an_azure_deployment_is_priced_as_the_model_that_answered():
    spec = spec_at("https://mine.openai.azure.com", "azure/deployment")
    assert price_of(spec, 1000, 1000) is None
    assert price_of(spec, 1000, 1000, served_by="gpt-4o") > 0


async def test_a_try_that_timed_out_in_silence_is_not_free():
    with pytest.raises(ModelError) as caught:
        await reply_to(Say("late", delay=60), timeout=0.1, model=PRICED)
    assert caught.value.receipt.cost_usd > 0
