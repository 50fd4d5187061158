import asyncio
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.local.names import SMOLLM3, check_local
from tauglich.engine.models.local.server import EmbeddedServer
from tests.support.real_model import real_gguf
from tests.support.tiny_model import stand_in_hub, tiny_checkpoint, write_tiny_gguf

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
async def server():
    embedded = EmbeddedServer()
    yield embedded
    await embedded.close()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with stand_in_hub() as stand_in:
        monkeypatch.setenv("HF_ENDPOINT", stand_in.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("TAUGLICH_CACHE", str(tmp_path / "cache"))
        for name in ("HF_TOKEN", "HF_HUB_CACHE", "HF_HUB_OFFLINE"):
            monkeypatch.delenv(name, raising=False)
        yield stand_in


@pytest.fixture(scope="module")
def tiny_gguf(tmp_path_factory):
    return write_tiny_gguf(tmp_path_factory.mktemp("tiny"))


def local(name):
    return check_local(str(name), Path())


async def ask(url, key, text="Hi", **options):
    body = {"messages": [{"role": "user", "content": text}], "temperature": 0, "max_tokens": 1}
    async with httpx.AsyncClient(trust_env=False, timeout=120) as client:
        headers = {"authorization": f"Bearer {key}"}
        return await client.post(f"{url}/chat/completions", json=body | options, headers=headers)


async def test_two_processes_download_and_convert_once(hub, server, tmp_path, capfd):
    hub.repositories[SMOLLM2] = tiny_checkpoint()
    other, lines = EmbeddedServer(), []
    try:
        serving = (each.serve(local("smollm2-135m"), lines.append) for each in (server, other))
        url, _ = await asyncio.gather(*serving)
    finally:
        await other.close()
    assert lines.count("converting smollm2-135m: 0% of 0 MB") == 1
    assert any(line.startswith("downloading smollm2-135m: ") for line in lines)
    assert lines[-1] == "loading smollm2-135m"
    assert len([path for method, path in hub.requests if method == "GET"]) == 3
    assert not list(tmp_path.rglob("*.partial"))
    assert (await ask(url, server.api_key)).status_code == 200
    assert (await ask(url, other.api_key)).status_code == 401
    assert capfd.readouterr() == ("", "")


async def test_smollm3_is_put_together_from_its_shards_and_shown_its_earlier_calls(hub, server):
    hub.repositories["HuggingFaceTB/SmolLM3-3B"] = tiny_checkpoint(SMOLLM3)
    lines = []
    url = await server.serve(local("smollm3-3b"), lines.append)
    assert any(line.startswith("downloading smollm3-3b, part 2 of 2: ") for line in lines)
    call = {"id": "1", "type": "function", "function": {"name": "now", "arguments": '{"zone": 1}'}}
    body = {
        "tools": [{"type": "function", "function": {"name": "now", "parameters": {}}}],
        "messages": [
            {"role": "user", "content": "Time?"},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "1", "content": "12:00"},
        ],
    }
    assert (await ask(url, server.api_key, **body)).status_code == 200
    async with httpx.AsyncClient(trust_env=False, timeout=120) as client:
        headers = {"authorization": f"Bearer {server.api_key}"}
        shown = await client.post(url.replace("/v1", "/apply-template"), json=body, headers=headers)
    assert shown.json()["prompt"].endswith(
        '<tool_call>\n{"name": "now", "arguments": {"zone": 1}}\n</tool_call><|im_end|>\n'
        "<|im_start|>user\n12:00<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n"
    )


async def test_a_repository_is_fetched_once_and_one_model_is_loaded(hub, server, tiny_gguf):
    hub.repositories["acme/tiny"] = {"t-Q8_0.gguf": tiny_gguf.read_bytes(), "t-Q4_K_M.gguf": b""}
    model = local("acme/tiny:q8_0")
    first = await server.serve(model, print)
    assert await server.serve(model, pytest.fail) == first
    hub.requests.clear()
    second = await server.serve(model, print, context=256)
    assert hub.requests == []
    assert "context" in (await ask(second, server.api_key, "x" * 400)).text
    if first != second:
        with pytest.raises(httpx.ConnectError):
            await ask(first, server.api_key)


async def test_an_unknown_repository_is_named(hub, server):
    with pytest.raises(ModelError, match="There is no repository acme/absent"):
        await server.serve(local("acme/absent"), print)


async def test_a_damaged_file_fails_with_the_cause_from_the_log(server, tiny_gguf, tmp_path):
    (tmp_path / "cut.gguf").write_bytes(tiny_gguf.read_bytes()[:-5000])
    with pytest.raises(ModelError, match="corrupted or incomplete") as caught:
        await server.serve(local(tmp_path / "cut.gguf"), print)
    assert caught.value.cause == "load_failed"


async def test_the_server_dies_with_a_killed_parent(tiny_gguf):
    code = f"""
import asyncio, pathlib
from tauglich.engine.models.local.names import check_local
from tauglich.engine.models.local.server import EmbeddedServer
async def main():
    server = EmbeddedServer()
    print(await server.serve(check_local({str(tiny_gguf)!r}, pathlib.Path()), len), flush=True)
    await asyncio.sleep(170)
asyncio.run(main())
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True
    ) as parent:
        try:
            url = parent.stdout.readline().strip()
            assert (await ask(url, "wrong")).status_code == 401
        finally:
            parent.kill()
    with pytest.raises(httpx.TransportError):
        for _ in range(600):
            await ask(url, "wrong")
            await asyncio.sleep(0.05)


@pytest.mark.real_model
async def test_the_real_model_answers_sensibly_whatever_was_asked_before(server):
    real_gguf()
    url = await server.serve(local("smollm2-135m"), print)

    async def reply(text):
        response = await ask(url, server.api_key, text, max_tokens=10, logprobs=True)
        return response.json()["choices"][0]

    first = await reply("What is the capital of France?")
    await reply("What is the largest planet?")
    assert "Paris" in first["message"]["content"]
    assert await reply("What is the capital of France?") == first
