from tauglich.engine.config.models import EndpointConfig
from tauglich.engine.config.settings import Config
from tauglich.engine.models.listing import ListedModel, configured_endpoints, list_models
from tests.support.server import Fail, Server, closed_url
from tests.support.wire import KEY

MODELS = [
    {"id": "b/x", "pricing": {"prompt": "0.0000001", "completion": "0"}, "context_length": 8000},
    {"id": "auto", "pricing": {"prompt": "-1", "completion": "-1"}},
    {"id": None},
]


def test_only_what_the_user_set_up_is_asked():
    assert configured_endpoints(Config()) == []
    config = Config(endpoints={"lab": EndpointConfig()}, env={"GEMINI_API_KEY": "k"})
    assert configured_endpoints(config) == ["gemini", "lab"]


async def test_offers_and_problems_side_by_side():
    pages = {"/v1/models": {"data": MODELS}, "/echo/models": Fail(401, KEY), "/odd/models": {}}
    with Server(pages=pages) as server:
        urls = {"openrouter": server.url, "vllm": server.url, "down": closed_url()}
        urls |= {name: f"{server.origin}/{name}" for name in ("echo", "odd")}
        endpoints = {name: EndpointConfig(base_url=url) for name, url in urls.items()}
        config = Config(endpoints=endpoints, env={"OPENROUTER_API_KEY": "k", "ECHO_API_KEY": KEY})
        found = {listing.endpoint: listing for listing in await list_models(config)}
    priced = ListedModel("openrouter/b/x", 0.1, 0.0, 8000)
    assert found["openrouter"].offers == [ListedModel("openrouter/auto"), priced]
    assert found["vllm"].offers[0] == ListedModel("vllm/auto", 0.0, 0.0)
    assert "connection refused" in found["down"].problem
    assert "[redacted]" in found["echo"].problem
    assert "no list of models" in found["odd"].problem


async def test_named_endpoints():
    local, unknown = await list_models(Config(), ["local", "olama"])
    assert ListedModel("local/smollm2-360m", 0.0, 0.0) in local.offers
    assert "Did you mean 'ollama'" in unknown.problem
