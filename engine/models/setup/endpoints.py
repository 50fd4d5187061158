"""From a provider's name to its endpoint: the table's row, the configuration and the variables."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import SplitResult

from tauglich.engine.config.models import EndpointConfig
from tauglich.engine.config.secrets import VARIABLE, setting_secrets
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.models.setup import addresses
from tauglich.engine.models.setup.providers import Provider, table
from tauglich.engine.models.setup.spec import EndpointSpec
from tauglich.engine.secrets import basic_credentials, url_secrets

WITHOUT_SERVER = ("local", "reference")

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PROTOCOL_PATH = re.compile(r"/(chat/completions|responses|messages)$")
# Long text with small letters is more likely a pasted key, which an error must not repeat.
_VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*|[A-Za-z_]\w{0,23}")


def provider_names(config: Config) -> list[str]:
    return sorted({*table().providers, *config.endpoints})


def variable_of(endpoint: str, suffix: str) -> str:
    return f"{re.sub(r'[^A-Z0-9]', '_', endpoint.upper())}_{suffix}"


def entry_of(name: str, config: Config) -> EndpointConfig:
    return config.endpoints.get(name) or EndpointConfig.model_construct()


def locate(name: str, config: Config) -> EndpointSpec:
    """Where the endpoint is. That needs no key."""
    entry = entry_of(name, config)
    row = _row(name, entry, config)
    if name in WITHOUT_SERVER:
        return EndpointSpec(name, row, local=True)
    parts = _base_url(name, entry, row, config.env)
    row = row.at(parts.hostname or "").changed({"max_slots": entry.max_slots or row.max_slots})
    path = _PROTOCOL_PATH.sub("", parts.path.rstrip("/")) or row.usual_path
    return EndpointSpec(
        name,
        row,
        local=row.local if entry.local is None else entry.local,
        base_url=f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}",
        key_variable=entry.api_key_env or variable_of(name, "API_KEY"),
        api_version=entry.api_version,
        query=parts.query,
    )


def with_access(endpoint: EndpointSpec, headers: Mapping[str, str], config: Config) -> EndpointSpec:
    """The endpoint with all that it takes to reach it: key, headers, proxy and certificates."""
    if not endpoint.base_url:
        return endpoint
    entry = entry_of(endpoint.name, config)
    parts = _base_url(endpoint.name, entry, endpoint.provider, config.env)
    filled = {name: _header(name, value, config.env) for name, value in headers.items()}
    key = _key(endpoint, entry, filled, config.env)
    if not key and (basic := basic_credentials(parts)):
        filled.setdefault("authorization", f"Basic {basic}")
    proxy = _proxy(endpoint, entry, parts, config.env)
    secrets = [key, *setting_secrets(headers, config.env), *url_secrets(parts.geturl())]
    secrets += url_secrets(proxy.geturl()) if proxy else []
    return replace(
        endpoint,
        key=key,
        headers=filled,
        proxy=proxy.geturl() if proxy else None,
        ca_bundle=_ca_bundle(endpoint, entry, config),
        secrets=tuple(filter(None, secrets)),
    )


def _row(name: str, entry: EndpointConfig, config: Config) -> Provider:
    rows = table().providers
    if name not in rows and name not in config.endpoints:
        raise InputError(f"There is no provider {name!r}. {suggest(name, provider_names(config))}")
    models = [known for known in rows if known not in WITHOUT_SERVER]
    if entry.provider and entry.provider not in models:
        raise InputError(
            f"The endpoint {name!r} names the unknown provider {entry.provider!r}. "
            f"{suggest(entry.provider, models)}"
        )
    if name in WITHOUT_SERVER and (entry.base_url or entry.provider):
        raise InputError(f"{name}/ is built in and has no server. Give the endpoint another name.")
    return rows.get(entry.provider or name, Provider())


def _base_url(
    name: str, entry: EndpointConfig, row: Provider, variables: Mapping[str, str]
) -> SplitResult:
    variable = variable_of(name, "BASE_URL")
    if url := variables.get(variable, "").strip():
        return addresses.checked_url(url, variable)
    if url := entry.base_url or row.base_url or "":
        return addresses.checked_url(url.strip(), f"The base_url of the endpoint {name!r}")
    raise InputError(f"{name}/ has no address. Set {variable}, or its base_url in tauglich.yaml.")


def _key(
    endpoint: EndpointSpec,
    entry: EndpointConfig,
    headers: Mapping[str, str],
    variables: Mapping[str, str],
) -> str | None:
    variable = endpoint.key_variable
    if entry.api_key_env and variable not in variables and not _VARIABLE_NAME.fullmatch(variable):
        raise InputError(
            f"The api_key_env of the endpoint {endpoint.name!r} must be the name of a variable, "
            "not the key itself. Put the key in .env."
        )
    if key := variables.get(variable, "").strip():
        if not re.fullmatch(r"[!-~]+", key):
            raise InputError(
                f"{variable} holds a space, a line break or a character outside ASCII, "
                "which no key has. Copy the key again."
            )
        return key
    signed = not headers.keys().isdisjoint({"authorization", "api-key", "x-api-key"})
    if entry.api_key_env or (endpoint.provider.needs_key and not signed):
        raise InputError(
            f"{endpoint.name}/ needs a key. Set {variable} in the environment or .env."
        )
    return None


def _header(name: str, written: str, variables: Mapping[str, str]) -> str:
    value = _filled(written, variables, f"The header {name!r}").strip()
    if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
        raise InputError(f"The header {name!r} cannot be sent. Keep to ASCII on one line.")
    return value


def _filled(text: str, variables: Mapping[str, str], source: str) -> str:
    for name in VARIABLE.findall(text):
        if not variables.get(name):
            raise InputError(f"{source} needs {name}. Set it in the environment or .env.")
    return VARIABLE.sub(lambda found: variables[found[1]].strip(), text)


def _proxy(
    endpoint: EndpointSpec, entry: EndpointConfig, target: SplitResult, variables: Mapping[str, str]
) -> SplitResult | None:
    if entry.proxy:
        source = f"The proxy of the endpoint {endpoint.name!r}"
        url = _filled(entry.proxy, variables, source)
    elif endpoint.local and endpoint.host == addresses.LOOPBACK:
        return None
    elif variable := addresses.proxy_variable(target, variables):
        source, url = variable, variables[variable].strip()
    else:
        return None
    url = url if "://" in url else f"http://{url}"
    return addresses.checked_url(url, source, "http://proxy.example:3128")


def _ca_bundle(endpoint: EndpointSpec, entry: EndpointConfig, config: Config) -> str | None:
    if not endpoint.base_url.startswith("https:"):
        return None
    if entry.ca_bundle:
        source, path = "ca_bundle", config.folder / Path(entry.ca_bundle).expanduser()
    elif source := next((n for n in ("SSL_CERT_FILE", "SSL_CERT_DIR") if config.env.get(n)), ""):
        path = Path(config.env[source])
    else:
        return None
    if not path.exists():
        raise InputError(f"{source} names {path}, which does not exist. Give a PEM file's path.")
    return str(path)
