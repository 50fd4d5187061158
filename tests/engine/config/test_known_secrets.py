"""One rule says what is secret, and it moves no fingerprint."""

from pathlib import Path

import pytest

from tauglich.engine.config.load import load_config
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.tools import McpConfig
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.setup.resolve import model_fingerprint
from tauglich.engine.tools.mcp.tool import McpTool
from tests.support.projects import write

VALUE = "s3cr3t-0123456789"
PLACES = [
    "endpoints: {e: {headers: {NAME: VALUE}}}",
    "endpoints: {e: {base_url: 'http://localhost/v1?NAME=VALUE'}}",
    "models: {m: {id: openai/x, headers: {NAME: Bearer VALUE}}}",
    "models: {m: {id: openai/x, extra_body: {routes: [{NAME: VALUE}]}}}",
    "tools: {t: {mcp: {command: [x], env: {NAME: VALUE}}}}",
    "tools: {t: {mcp: {url: 'http://localhost', headers: {NAME: VALUE}}}}",
    "tools: {t: {mcp: {command: [x]}, variants: {v: {mcp: {env: {NAME: VALUE}}}}}}",
]


def is_masked(config):
    write("tauglich.yaml", config.replace("VALUE", VALUE))
    return known_secrets(load_config()).redact(VALUE) == "[redacted]"


@pytest.mark.parametrize("place", PLACES)
def test_a_name_is_secret_everywhere_or_nowhere(place):
    secret = ["JWT", "X-Auth", "Authorization", "ACCESS_TOKENS", "api_key"]
    names = [*secret, "AUTHOR", "TOKENIZER", "eos_token", "Region"]
    assert [name for name in names if is_masked(place.replace("NAME", name))] == secret


@pytest.mark.parametrize(
    ("config", "variable", "value"),
    [
        ("endpoints: {e: {api_key_env: SPARE}}", "SPARE", f" {VALUE}\n"),
        ("endpoints: {e: {headers: {X-Team: '${SPARE}'}}}", "SPARE", VALUE),
        ("endpoints: {e: {proxy: 'me:${SPARE}@localhost:3128'}}", "SPARE", VALUE),
        ("tools: {t: {mcp: {command: [x, '--as=${SPARE}']}}}", "SPARE", VALUE),
        ("tools: {t: {mcp: {url: '${SPARE}'}}}", "SPARE", f"http://me:{VALUE}@localhost"),
        ("models: {}", "SPARE_API_KEY", VALUE),
        ("models: {}", "SPARE_BASE_URL", f"http://me:{VALUE}@localhost"),
        ("models: {}", "https_proxy", f"http://me:{VALUE}@localhost"),
    ],
)
def test_a_variable_is_known_although_no_model_uses_it(config, variable, value, monkeypatch):
    assert not is_masked(config)
    monkeypatch.setenv(variable, value)
    assert is_masked(config)


def test_fingerprints_are_those_of_the_first_release():
    names = {"AUTHOR": "x", "MAX_TOKENS": "5", "JWT": "${JWT}", "X-Auth": "y", "API_KEY": "z"}
    write(
        "tauglich.yaml", f"models: {{m: {{id: openai/x, headers: {names}, extra_body: {names}}}}}"
    )
    servers = McpConfig(command=["node"], env=names), McpConfig(url="http://h", headers=names)
    tools = [fingerprint(McpTool(server, Path(), {}, 1).identity()) for server in servers]
    assert [model_fingerprint("m", load_config()), *tools] == [
        "4b6d719fd869cd05",
        "21b54eecb4121695",
        "057e8cc18c512647",
    ]
