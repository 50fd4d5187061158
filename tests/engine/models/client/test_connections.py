"""Proxies, private authorities, redirects, and where keys must not end up."""

import asyncio
import contextlib
import gzip
import json
import random
import ssl
import threading
from dataclasses import replace

import pytest

from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.conversation import Draft, ModelError
from tests.support.proxy import tunnel
from tests.support.server import Fail, Raw, Say, Server, closed_url
from tests.support.streams import event
from tests.support.wire import KEY, ask, question, reply_to, spec_at


@pytest.fixture
def tls(tmp_path):
    import trustme

    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(str(tmp_path / "ca.pem"))
    return context


async def test_a_private_authority(tls, tmp_path):
    bundle = str(tmp_path / "ca.pem")
    with Server(tls=tls) as server:
        with pytest.raises(ModelError, match="ca_bundle"):
            await ask(spec_at(server.url))
        assert not server.requests
        assert (await ask(spec_at(server.url, ca_bundle=bundle))).text == "ok"
        assert (await ask(spec_at(server.url, env={"SSL_CERT_FILE": bundle}))).text == "ok"


async def test_a_bundle_that_holds_no_certificate(tmp_path):
    (tmp_path / "ca.pem").write_text("nothing")
    with pytest.raises(ModelError, match="PEM"):
        await ask(
            spec_at(closed_url().replace("http", "https"), ca_bundle=str(tmp_path / "ca.pem"))
        )


async def test_a_proxy_gets_the_request_and_its_own_password():
    target = closed_url()
    with Server("through the proxy") as proxy:
        address = proxy.origin.replace("//", "//u:p@")
        for spec in (spec_at(target, proxy=address), spec_at(target, env={"http_proxy": address})):
            assert (await ask(spec)).text == "through the proxy"
    assert {seen.path for seen in proxy.requests} == {f"{target}/chat/completions"}
    assert proxy.requests[0].headers["proxy-authorization"] == "Basic dTpw"


async def test_https_is_tunnelled_through_a_proxy_that_never_sees_the_key(tls, tmp_path):
    with Server(tls=tls) as server:
        async with tunnel(server) as (address, passed):
            trust = {"SSL_CERT_FILE": str(tmp_path / "ca.pem"), "LAB_API_KEY": KEY}
            env = trust | {"HTTPS_PROXY": f"http://u:p@{address}"}
            assert (await ask(spec_at(server.url, env=env))).text == "ok"
            with pytest.raises(ModelError, match="not trusted"):
                await ask(spec_at(server.url, proxy=f"u:p@{address}"))
            with pytest.raises(ModelError, match=r"through the proxy.*407"):
                await ask(spec_at(server.url, env=trust, proxy=address), retries=0)
    [seen] = server.requests
    assert KEY in seen.headers["authorization"] and "proxy-authorization" not in seen.headers
    assert passed.startswith(b"CONNECT 127.0.0.1:") and KEY.encode() not in passed


async def test_the_proxy_itself_may_speak_tls(tls, tmp_path):
    with Server(tls=tls) as server:
        async with tunnel(server, tls) as (address, passed), ModelPool() as pool:
            proxy, bundle = f"https://u:p@{address}", str(tmp_path / "ca.pem")
            model = pool.model(spec_at(server.url, proxy=proxy, ca_bundle=bundle))
            for _ in range(2):
                assert (await model.complete(question(), Draft())).text == "ok"
    assert passed.count(b"CONNECT 127.0.0.1:") == 1


@pytest.mark.parametrize("start", [b"", b"HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{"])
async def test_a_cancelled_request_hangs_up_so_that_the_model_stops(start):
    asked, hung_up = asyncio.Event(), asyncio.Event()

    async def serve(reader, writer):
        await reader.readuntil(b"What time is it?")
        writer.write(start)
        await asyncio.sleep(0.01)
        asked.set()
        with contextlib.closing(writer), contextlib.suppress(OSError):
            await reader.read()
        hung_up.set()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as listener, ModelPool() as pool:
        model = pool.model(spec_at(f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"))
        request = asyncio.create_task(model.complete(question(), Draft()))
        await asked.wait()
        request.cancel()
        await asyncio.wait([request])
        await hung_up.wait()
    assert request.cancelled()


@pytest.mark.parametrize("status", [301, 302, 307, 308])
async def test_no_redirect_is_followed(status):
    with Server() as elsewhere, pytest.raises(ModelError, match="Redirects"):
        await reply_to(Fail(status, headers={"location": f"{elsewhere.url}/chat/completions"}))
    assert elsewhere.requests == elsewhere.gets == []


@pytest.mark.parametrize(
    "echo",
    [
        Fail(401, f"Incorrect key: {KEY}"),
        Fail(400, {"detail": {"headers": [KEY]}}),
        Fail(400, "x" * 385 + KEY),
        Raw(f"<p>{KEY}</p>".encode(), 500),
        Raw(event({"error": KEY})),
    ],
)
async def test_an_echoed_key_is_redacted(echo):
    said = []
    with Server(echo) as server, pytest.raises(ModelError) as caught:
        await ask(spec_at(server.url), retries=0, notify=said.append)
    assert "[redacted]" in str(caught.value)
    assert KEY[:10] not in f"{caught.value} {said}"


@pytest.mark.parametrize(("software", "connections"), [("nginx", 1), ("llama.cpp", 3)])
async def test_connections_are_kept_unless_the_server_is_known_to_hang_up(software, connections):
    threads = set()  # The test server has one for each connection.

    def answer(_):
        threads.add(threading.current_thread())
        return Say("ok", headers={"server": software})

    with Server(answer) as server:
        async with ModelPool() as pool:
            for _ in range(3):
                await pool.model(spec_at(server.url)).complete(question(), Draft())
    assert len(threads) == connections


async def test_a_connection_that_the_server_has_closed_costs_no_try():
    whole = json.dumps({"choices": [{"message": {"content": "ok"}, "finish_reason": "stop"}]})
    writers = []

    async def serve(reader, writer):
        await reader.readuntil(b"What time is it?")
        writer.write(f"HTTP/1.1 200 OK\r\ncontent-length: {len(whole)}\r\n\r\n{whole}".encode())
        writers.append(writer)

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as listener, ModelPool() as pool:
        model = pool.model(spec_at(f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"))
        for _ in range(3):
            reply = await model.complete(question(), Draft())
            assert (reply.text, reply.receipt.tries) == ("ok", 1)
            writers[-1].write_eof()  # The loop gets no turn in which to notice.
    for writer in writers:
        writer.close()


async def test_a_long_reply_is_read_whole_even_if_it_is_compressed():
    text = random.Random(1).randbytes(400_000).hex()
    whole = json.dumps({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})
    plain = Raw(whole.encode(), content_type="application/json")
    packed = replace(plain, body=gzip.compress(plain.body), headers={"Content-Encoding": "gzip"})
    assert (await reply_to(plain)).text == (await reply_to(packed)).text == text
    with pytest.raises(ModelError, match="the connection broke"):
        await reply_to(replace(packed, body=plain.body))
