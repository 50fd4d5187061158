"""Asking a model on a test server, through the real pool."""

from tauglich.engine.config.models import EndpointConfig, ModelConfig
from tauglich.engine.config.settings import Config
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.conversation import Draft, Function, Request, ToolResult, UserMessage
from tauglich.engine.models.setup.resolve import resolve_model
from tests.support.server import Raw, Server

KEY = "sk-test-0123456789abcdef"
PROTOCOLS = ["chat", "responses", "anthropic"]
NOW = Function("now", "The time.", {"type": "object", "properties": {}})


def spec_at(url, name="lab/m", model=None, env=None, **endpoint):
    provider = name.partition("/")[0]
    config = Config(
        endpoints={provider: EndpointConfig(base_url=url, **endpoint)},
        models={name: ModelConfig(id=name, **(model or {}))},
        env={f"{provider.upper()}_API_KEY": KEY} if env is None else env,
    )
    return resolve_model(name, config)


def question(text="What time is it?", **wishes):
    return Request([UserMessage(text)], **wishes)


def follow_up(reply, result="12:00"):
    results = [ToolResult(call, result, ok=True) for call in reply.calls]
    return Request([UserMessage("What time is it?"), reply, *results], functions=[NOW])


async def ask(spec, request=None, **terms):
    async with ModelPool(**terms) as pool:
        return await pool.model(spec).complete(request or question(), Draft())


async def reply_to(answer, request=None, retries=0, timeout=None, **where):
    """The reply that we read from a server which gives this answer, or these raw bytes."""
    with Server(Raw(answer) if isinstance(answer, bytes) else answer) as server:
        return await ask(spec_at(server.url, **where), request, retries=retries, timeout=timeout)
