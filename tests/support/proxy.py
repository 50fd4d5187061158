"""An HTTP proxy on loopback that tunnels to one test server, for the user `u:p` alone."""

import asyncio
import contextlib
from urllib.parse import urlsplit


@contextlib.asynccontextmanager
async def tunnel(server, tls=None):
    """Gives the proxy's address, and all the bytes that clients send it."""
    passed = bytearray()

    async def pump(source, sink, record):
        with contextlib.closing(sink), contextlib.suppress(OSError):
            while chunk := await source.read(65_536):
                record += chunk
                sink.write(chunk)

    async def serve(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        passed.extend(head)
        if b"Basic dTpw" not in head:
            writer.write(b"HTTP/1.1 407 Who is it\r\ncontent-length: 0\r\n\r\n")
            return writer.close()
        answers, onward = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
        writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
        return await asyncio.gather(pump(reader, onward, passed), pump(answers, writer, []))

    async with await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls) as listener:
        yield f"127.0.0.1:{listener.sockets[0].getsockname()[1]}", passed
