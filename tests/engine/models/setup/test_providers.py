"""The rows of the table: addresses, prices, settings and errors of single providers."""

import pytest

from tauglich.engine.config.models import EndpointConfig
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.models.client.bodies import body_for
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.providers import table
from tauglich.engine.models.setup.resolve import model_fingerprint, resolve_model
from tests.engine.models.client.test_failures import error, outcome
from tests.engine.models.protocols.test_protocols import sent
from tests.support.server import Fail, Say, Server, closed_url
from tests.support.streams import delta, event, typed
from tests.support.wire import ask, question, reply_to, spec_at

# Each fingerprint is that of an endpoint which a user had to define, before there was a row.
FURTHER = [
    ("deepseek/deepseek-chat", "https://api.deepseek.com/v1", "9139f29f6c591d45"),
    ("mistral/ministral-8b", "https://api.mistral.ai/v1", "c9c089b5955fbb67"),
    ("groq/llama-3.1-8b-instant", "https://api.groq.com/openai/v1", "9aded6e81c281c5b"),
    ("xai/grok-3", "https://api.x.ai/v1", "09c57f6d33626603"),
    ("together/MiniMaxAI/MiniMax-M3", "https://api.together.xyz/v1", "56025405bc2486a0"),
    ("cerebras/gpt-oss-120b", "https://api.cerebras.ai/v1", "1771e352b5639e3b"),
]


@pytest.mark.parametrize(("name", "url", "earlier"), FURTHER)
async def test_a_further_provider_has_a_price_and_keeps_a_users_own_endpoint(name, url, earlier):
    provider, _, model = name.partition("/")
    with pytest.raises(InputError, match=f"{provider.upper()}_API_KEY"):
        resolve_model(name, Config())
    spec = resolve_model(name, Config(env={f"{provider.upper()}_API_KEY": "key"}))
    assert (spec.endpoint.base_url, price_of(spec, 1000, 100) > 0) == (url, True)
    own = Config(endpoints={provider: EndpointConfig(base_url=url)})
    assert spec.fingerprint == model_fingerprint(name, own) == earlier
    assert price_of(spec_at(url, f"mine/{model}"), 1000, 100) == price_of(spec, 1000, 100)
    with Server() as server:
        reply = await ask(spec_at(server.origin, name, env={}), question(seed=1))
    seen = server.requests[0]
    assert (seen.path, seen.body["seed"], reply.receipt.cost_usd) == ("/chat/completions", 1, None)


def test_mistral_gets_the_seed_under_its_own_name():
    spec = resolve_model("mistral/m", Config(env={"MISTRAL_API_KEY": "key"}))
    fields = body_for(question(seed=7), spec, set()).fields
    assert (fields["random_seed"], "seed" in fields) == (7, False)


def budget(tokens):
    return {"type": "enabled", "budget_tokens": tokens}


@pytest.mark.parametrize(
    ("model", "effort", "cap", "thinking", "level"),
    [
        ("claude-haiku-4-5", "low", None, budget(2048), None),
        ("claude-sonnet-4-5-20250929", "high", None, budget(16384), None),
        ("claude-sonnet-4-20250514", "high", 4000, budget(3999), None),
        ("claude-opus-4-5", "medium", None, budget(8192), "medium"),
        ("claude-opus-4-5", "max", None, budget(49152), None),
        ("claude-opus-4-6", "high", None, {"type": "adaptive"}, "high"),
        ("claude-sonnet-5-5", "minimal", None, {"type": "adaptive"}, "low"),
        ("claude-sonnet-5-5", "none", None, {"type": "between_tools"}, None),
        ("claude-sonnet-5", "none", None, {"type": "disabled"}, None),
        ("claude-haiku-4-5", "none", None, {"type": "disabled"}, None),
    ],
)
async def test_each_claude_model_gets_its_own_form_of_effort(model, effort, cap, thinking, level):
    body = (await sent(name=f"anthropic/{model}", reasoning_effort=effort, max_tokens=cap)).body
    assert (body["thinking"], body.get("output_config", {}).get("effort")) == (thinking, level)
    assert thinking.get("budget_tokens", 0) < body["max_tokens"] <= (cap or 64_000)


GEMINI_QUOTA = {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]}
XAI_KEY = {"code": "invalid-argument", "error": "Incorrect API key provided: xa***yz."}


@pytest.mark.parametrize(
    ("fault", "cause", "other"),
    [
        (Fail(429, [{"error": {"code": 429, "details": [GEMINI_QUOTA]}}]), "no_money", "ok"),
        (Fail(429, "Rate limit reached for model `m` on tokens per day (TPD)"), "no_money", "ok"),
        (Fail(400, XAI_KEY), "unauthorized", "unauthorized"),
        (Fail(403, {"error": "Your team has used all available credits"}), "no_money", "no_money"),
        (error(422, type="budget_exceeded", code="422"), "no_money", "no_money"),
        (Fail(400, '"thinking.type.disabled" is not supported'), "unsupported", "ok"),
    ],
)
async def test_what_is_final_is_given_up_at_once_and_no_more_than_that(fault, cause, other):
    with Server(lambda seen: fault if seen.model == "m" else "ok") as server:
        specs = [spec_at(server.url)] * 3 + [spec_at(server.url, "lab/other")]
        async with ModelPool() as pool:
            assert [await outcome(pool, spec) for spec in specs] == [cause] * 3 + [other]
    assert [seen.model for seen in server.requests].count("m") == 1


@pytest.mark.parametrize(("most", "fixed", "slots"), [(None, None, 1), (4, None, 2), (None, 3, 3)])
async def test_ollama_has_one_slot_unless_set(most, fixed, slots):
    async with ModelPool(concurrency=fixed) as pool:
        assert pool.endpoint(spec_at(closed_url(), "ollama/m", max_slots=most)).slots.limit == slots


async def test_the_older_port_of_llama_server_is_named_only_at_the_default_address(monkeypatch):
    rows, default = table().providers, closed_url()
    monkeypatch.setitem(rows, "llamacpp", rows["llamacpp"].changed({"base_url": default}))
    for url in (default, f"{default}/other"):
        with pytest.raises(ModelError) as raised:
            await ask(spec_at(url, "llamacpp/m"), retries=0)
        assert ("8080:" in str(raised.value)) == (url == default)


@pytest.mark.parametrize(("hourly", "usd"), [({}, 0.00185), ({"cache_write_1h": 3}, 0.00245)])
async def test_one_hour_cache_writes_have_their_own_price(hourly, usd):
    usage = {"input_tokens": 100, "output_tokens": 10, "cache_creation_input_tokens": 1000}
    usage["cache_creation"] = {"ephemeral_5m_input_tokens": 400, "ephemeral_1h_input_tokens": 600}
    stream = typed("message_start", message={"usage": usage})
    stream += typed("message_delta", delta={"stop_reason": "end_turn"})
    price = {"input": 1, "output": 5, "cache_write": 1.25} | hourly
    reply = await reply_to(stream, name="anthropic/m", model={"price": price})
    assert reply.receipt.cost_usd == pytest.approx(usd)
    listed = resolve_model("anthropic/claude-haiku-4-5", Config(env={"ANTHROPIC_API_KEY": "key"}))
    assert price_of(listed, 1100, 10, 0, 1000, None, 600) == pytest.approx(0.00185)


async def test_groqs_usage_is_read_and_text_is_never_free():
    usage = {"x_groq": {"usage": {"prompt_tokens": 7, "completion_tokens": 3}}}
    assert (await reply_to(delta("stop", content="a") + event(usage))).receipt.output_tokens == 3
    reply = await reply_to(Say("Text.", usage=(7, 0)), model={"price": {"input": 1, "output": 1}})
    assert reply.receipt.cost_usd is None
