"""Every key that a configuration can reach."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from tauglich.engine.config.placeholders import placeholders_in
from tauglich.engine.config.settings import Config
from tauglich.engine.secrets import Secrets, secrets_in, url_secrets

if TYPE_CHECKING:
    from tauglich.engine.config.tools import McpConfig

VARIABLE = re.compile(r"\$\{(\w+)\}")


def known_secrets(config: Config) -> Secrets:
    """Tools inherit the environment, so a key that no model in use needs could surface too."""
    env, endpoints = config.env, config.endpoints.values()
    named = {endpoint.api_key_env for endpoint in endpoints}
    found = [key for name, key in env.items() if name.endswith("_API_KEY") or name in named]
    urls = [url for name, url in env.items() if name.upper().endswith(("_BASE_URL", "_PROXY"))]
    urls += [url for entry in endpoints for url in (entry.base_url, entry.proxy) if url]
    found += [secret for url in urls for secret in url_secrets(_filled(url, env))]
    for entry in [*endpoints, *config.models.values()]:
        found += [*setting_secrets(entry.headers, env), *secrets_in(entry.extra_body)]
    for tool in config.tools.values():
        found += [key for server in tool.servers.values() for key in server_secrets(server, env)]
    for agent in config.agents.values():
        own = {name: text for name, text in agent.env.items() if not placeholders_in([text])}
        found += setting_secrets(own, env, *agent.env.values(), *agent.command or ())
    return Secrets(found)


def server_secrets(server: "McpConfig", env: Mapping[str, str]) -> Iterator[str]:
    yield from setting_secrets(server.env | server.headers, env, *server.command or ())
    if server.url:
        yield from setting_secrets({}, env, server.url)
        yield from url_secrets(_filled(server.url, env))


def setting_secrets(settings: Mapping[str, str], env: Mapping[str, str], *texts: str) -> list[str]:
    """Every variable that the settings and texts use, and every key among the settings."""
    used = [env.get(name, "") for name in VARIABLE.findall(" ".join([*settings.values(), *texts]))]
    keys = secrets_in({name: _filled(text, env) for name, text in settings.items()})
    return [value.strip() for value in (*used, *keys) if not _is_path(value)]


def _filled(text: str, env: Mapping[str, str]) -> str:
    return VARIABLE.sub(lambda found: env.get(found[1], "").strip(), text)


def _is_path(value: str) -> bool:
    """Masking `${HOME}` or `${PATH}` would garble transcripts and protect nothing."""
    return value.startswith("/") and os.path.exists(value.partition(":")[0])  # noqa: PTH110
