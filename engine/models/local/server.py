"""Serves one local model at a time, from a child process.

There llama.cpp's log stays off the screen, a crash ends only the child, and memory is really freed.
"""

import asyncio
import json
import re
import secrets
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from dataclasses import asdict

from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.local.names import LocalModel
from tauglich.engine.models.local.progress import Report
from tauglich.engine.text import excerpt

DEFAULT_CONTEXT = 8192

_LOG_TAIL_BYTES = 16_384
_COMPLAINT = re.compile(r"error|failed|assert|unable|invalid", re.IGNORECASE)


class EmbeddedServer:
    """A Chat Completions server on loopback. Requests need `api_key` as their bearer token."""

    def __init__(self) -> None:
        self.api_key = secrets.token_urlsafe(24)
        self._child: _Child | None = None
        self._loaded: tuple[str, int] | None = None
        self._url = ""
        self._lock = asyncio.Lock()

    async def serve(self, model: LocalModel, report: Report, context: int | None = None) -> str:
        """The base URL, once the model is loaded. Any other model is unloaded first."""
        wanted = (model.identity, context or DEFAULT_CONTEXT)
        async with self._lock:
            if self._child and self._child.is_alive and self._loaded == wanted:
                return self._url
            await self.close()
            order = {"model": asdict(model), "context": wanted[1], "api_key": self.api_key}
            self._child = await _Child.start(order)
            try:
                self._url = await self._child.wait_for_url(model.name, report)
            except BaseException:
                await self.close()
                raise
            self._loaded = wanted
            return self._url

    async def close(self) -> None:
        child, self._child, self._loaded = self._child, None, None
        if child:
            await child.stop()


class _Child:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._log = b""
        self._log_reader = asyncio.create_task(self._keep_log_tail())

    @classmethod
    async def start(cls, order: dict[str, object]) -> "_Child":
        # -P keeps the user's own modules, in the working folder, from shadowing libraries.
        command = (sys.executable, "-P", "-m", f"{__package__}.child")
        try:
            # In a session of its own, Ctrl+C reaches only the parent, which decides when to stop.
            process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
        except OSError as error:
            raise ModelError("load_failed", f"llama.cpp could not be started: {error}") from error
        assert process.stdin
        process.stdin.write(json.dumps(order).encode() + b"\n")
        return cls(process)

    @property
    def is_alive(self) -> bool:
        return self._process.returncode is None

    async def wait_for_url(self, name: str, report: Report) -> str:
        assert self._process.stdout
        async for line in self._process.stdout:
            answer: dict[str, str] = json.loads(line)
            if "url" in answer:
                return answer["url"]
            if "error" in answer:
                raise ModelError("load_failed", answer["error"])
            report(answer["progress"])
        await asyncio.shield(self._log_reader)
        reason = self._last_words(await self._process.wait())
        raise ModelError("load_failed", f"{name} could not be loaded: {reason}")

    async def stop(self) -> None:
        assert self._process.stdin
        with suppress(ProcessLookupError):
            self._process.kill()
        self._process.stdin.close()
        await self._process.wait()
        await self._log_reader

    async def _keep_log_tail(self) -> None:
        assert self._process.stderr
        while chunk := await self._process.stderr.read(65_536):
            self._log = (self._log + chunk)[-_LOG_TAIL_BYTES:]

    def _last_words(self, status: int) -> str:
        if status == -9:
            return "it was killed, probably for lack of memory. Try a smaller model or context."
        lines = self._log.decode(errors="replace").splitlines()
        # llama.cpp names the cause first, and then each caller reports that it failed too.
        complaints = [line for line in lines if _COMPLAINT.search(line)] or lines[-1:]
        return excerpt(complaints[0], 300) if complaints else f"it ended with status {status}."
