"""One start of an agent program, under the supervisor that ends all that it has started."""

import asyncio
import errno
import os
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TextIO

from mcp.client.stdio import get_default_environment

from tauglich.engine.blame import Broken, blame
from tauglich.engine.limits import MAX_REPLY_CHARS
from tauglich.engine.tools.mcp.launch import Launch
from tauglich.engine.tools.mcp.transports import last_output, supervised

_READ_BYTES = 1 << 16


class Process:
    """Not asyncio's, which kills a process that it gives up, and so would kill the supervisor."""

    def __init__(self, launch: Launch, given: str, log: TextIO) -> None:
        self._loop = asyncio.get_running_loop()
        self.ended: asyncio.Future[bool] = self._loop.create_future()  # With whether it went well.
        self.has_overflowed = False
        self._output, self._log = bytearray(), log
        # A file, since the supervisor takes the end of a pipe for the order to stop.
        with tempfile.TemporaryFile() as its_input:
            its_input.write(given.encode(errors="replace"))
            its_input.seek(0)
            self._popen = subprocess.Popen(
                supervised(launch),
                stdin=its_input,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=launch.cwd,
                env=get_default_environment() | launch.env,
                start_new_session=True,
            )
        assert self._popen.stdout is not None
        self._pipe = self._popen.stdout
        self._loop.add_reader(self._pipe, self._read)

    @property
    def output(self) -> str:
        return self._output.decode(errors="replace").strip()

    @property
    def remarks(self) -> str:
        """The end of its standard error, to follow a reason."""
        return last_output(self._log)

    def _read(self) -> None:
        if not (chunk := os.read(self._pipe.fileno(), _READ_BYTES)):
            self._finish()  # The supervisor holds the pipe until it exits.
        elif len(self._output) + len(chunk) <= MAX_REPLY_CHARS:
            self._output += chunk
        elif not self.has_overflowed:
            self.has_overflowed = True
            self._popen.terminate()

    def _finish(self) -> None:
        self._loop.remove_reader(self._pipe)
        self._pipe.close()
        self.ended.set_result(self._popen.wait() == 0)

    async def end(self) -> None:
        self._popen.terminate()
        # Outside Linux, a process that has left its group may keep the pipe open.
        while not self.ended.done() and self._popen.poll() is None:
            await asyncio.wait([self.ended], timeout=1)
        if not self.ended.done():
            self._finish()


@asynccontextmanager
async def started(launch: Launch, given: str) -> AsyncIterator[Process]:
    """`given` is its standard input. Raises `Broken`."""
    with tempfile.TemporaryFile("w+") as log:
        try:
            process = Process(launch, given, log)
        except (OSError, ValueError) as error:
            raise _unstarted(error) from None
        try:
            yield process
        finally:
            await process.end()


def _unstarted(error: OSError | ValueError) -> Broken:
    reason = f"the program did not start: {error}"
    if isinstance(error, ValueError) or error.errno == errno.E2BIG:
        reason = (
            "the text is too long for an argument, or has a character that none can hold. "
            "Without {task}, it comes on standard input"
        )
    return blame(error, "program", "program_unstarted", reason)
