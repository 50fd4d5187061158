"""Resolving names. Nothing here makes a request."""

import json

import pytest

from tauglich.engine.config.models import EndpointConfig, ModelConfig
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.models.setup.resolve import model_fingerprint, resolve_model
from tests.support.wire import KEY, spec_at

URL = "http://localhost:1/v1"


def lab(**fields):
    return {"endpoints": {"lab": EndpointConfig(**{"base_url": URL, **fields})}}


@pytest.mark.parametrize(
    ("name", "config", "message"),
    [
        ("olama/m", {}, "Did you mean 'ollama'"),
        ("fsat", {"models": {"fast": ModelConfig(id="ollama/m")}}, "Did you mean 'fast'"),
        ("ollama/", {}, "PROVIDER/NAME"),
        ("reference/carefull", {}, "Did you mean 'reference/careful'"),
        ("local/smollm2-136m", {}, "Did you mean"),
        ("openai/m", {}, "Set OPENAI_API_KEY"),
        ("azure/m", {}, "Set AZURE_BASE_URL"),
        ("openai/m", {"env": {"OPENAI_API_KEY": f"{KEY}\nx"}}, "OPENAI_API_KEY holds"),
        ("openai/m", {"env": {"OPENAI_API_KEY": f"“{KEY}”"}}, "OPENAI_API_KEY holds"),
        *(
            ("openai/m", {"env": {"OPENAI_BASE_URL": url}}, "OPENAI_BASE_URL is not")
            for url in (
                "localhost:1",
                "http://",
                f"http://u:{KEY}@h:port",
                "http://[",
                "http://a b",
            )
        ),
        ("lab/m", lab(api_key_env="LAB_KEY"), "Set LAB_KEY"),
        ("lab/m", lab(api_key_env="gsk_" + "aB1" * 9), "not the key itself"),
        ("lab/m", lab(base_url="http://300.0.0.1/v1"), "is not an http"),
        ("lab/m", lab(api_key_env=KEY), "not the key itself"),
        ("lab/m", lab(headers={"x-a": "${TEAM}"}), "needs TEAM"),
        ("lab/m", lab(headers={"x-a": "1\n2"}), "cannot be sent"),
        ("lab/m", lab(provider="vlm"), "Did you mean 'vllm'"),
        ("lab/m", lab(proxy="socks5://h:1"), "proxy"),
        ("lab/m", lab(base_url="https://localhost:1", ca_bundle="no.pem"), "no.pem"),
    ],
)
def test_bad_input_names_the_fix_and_never_the_key(name, config, message):
    with pytest.raises(InputError, match=message) as caught:
        resolve_model(name, Config(**config))
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "base", "url"),
    [
        ("openai/m", None, "https://api.openai.com/v1/responses"),
        ("openai/m", "https://eu.api.openai.com/v1", "https://eu.api.openai.com/v1/responses"),
        ("openai/m", "http://h/v1/", "http://h/v1/chat/completions"),
        ("openai/m", "http://h/v1/chat/completions?a=1", "http://h/v1/chat/completions?a=1"),
        ("anthropic/m", None, "https://api.anthropic.com/v1/messages"),
        ("anthropic/m", "http://h", "http://h/v1/messages"),
        ("lmstudio/m", "http://h:1234", "http://h:1234/v1/chat/completions"),
        ("azure/gpt-6-sol", "https://r.azure.com", "https://r.azure.com/openai/v1/responses"),
    ],
)
def test_where_requests_go(name, base, url):
    spec = spec_at(base, name)
    assert spec.endpoint.completion_url(spec.protocol, spec.model) == url


def test_a_key_goes_only_to_its_own_endpoint():
    spec = spec_at(URL, provider="openai", env={"OPENAI_API_KEY": KEY})
    assert "authorization" not in spec.endpoint.request_headers(spec.protocol)


def test_an_endpoint_inherits_a_providers_row():
    assert spec_at(URL, provider="ollama").endpoint.local
    assert not spec_at(URL, provider="ollama", local=False).endpoint.local


def test_no_credential_is_in_the_settings_or_the_repr():
    spec = spec_at(
        "http://user:url-password@h/v1?key=query-secret",
        headers={"X-Api-Token": "header-secret", "X-Team": "a ${TEAM}", "X-Title": "public"},
        extra_body={"auth": {"api_key": "body-secret"}, "stop": "public"},
        proxy="http://user:proxy-password@p:1",
        env={"LAB_API_KEY": KEY, "TEAM": "team-secret"},
    )
    secrets = {KEY, "url-password", "proxy-password"}
    secrets |= {f"{place}-secret" for place in ("query", "header", "team", "body")}
    assert secrets <= set(spec.secrets)
    assert "public" not in spec.secrets
    assert not [secret for secret in secrets if secret in json.dumps(spec.settings) + repr(spec)]


def test_the_fingerprint_follows_the_model_and_not_the_way_to_it():
    plain = spec_at(URL).fingerprint
    alias = Config(**lab(), models={"fast": ModelConfig(id="lab/m")})
    assert plain == resolve_model("fast", alias).fingerprint
    assert plain == model_fingerprint("lab/m", Config(**lab(api_key_env="UNSET")))
    assert (
        plain
        == spec_at("http://127.0.0.1:2/x", model={"price": {"input": 1, "output": 1}}).fingerprint
    )
    assert plain == spec_at("http://[::1]:3", headers={"Authorization": "other"}).fingerprint
    changes = [{"temperature": 0}, {"max_tokens": 9}, {"reasoning_effort": "low"}]
    changes += [{"extra_body": {"a": 1}}, {"headers": {"x-beta": "a"}}, {"protocol": "responses"}]
    others = [spec_at("http://other/v1"), spec_at(URL, "lab/n")]
    others += [spec_at(URL, model=change) for change in changes]
    assert len({plain, *(spec.fingerprint for spec in others)}) == len(others) + 1


def test_built_in_models():
    assert resolve_model("reference/liar", Config()).model == "liar"
    assert resolve_model("local/smollm2-135m", Config()).settings["temperature"] == 0


@pytest.mark.parametrize(
    ("url", "name", "exempt", "proxied"),
    [
        ("http://a.example/v1", "lab/m", "", True),
        ("https://a.example/v1", "lab/m", "", False),
        ("http://a.example/v1", "lab/m", "x, .example", False),
        ("http://a.example/v1", "lab/m", "ample", True),
        ("http://10.1.2.3/v1", "lab/m", "10.0.0.0/8", False),
        ("http://a.example/v1", "lab/m", "*", False),
        (URL, "ollama/m", "", False),
    ],
)
def test_proxy_variables(url, name, exempt, proxied):
    spec = spec_at(url, name, env={"HTTP_PROXY": "p:1", "NO_PROXY": exempt})
    assert spec.endpoint.proxy == ("http://p:1" if proxied else None)
