"""Runs `tauglich gate` in a process of its own, since it loads the user's tools."""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from tauglich.engine.errors import TauglichError
from tauglich.engine.gate.reports import Report, Reports

Purpose = Literal["checking", "estimating", "gating"]

_OPTIONS: dict[Purpose, list[str]] = {
    "checking": ["--status"],
    "estimating": ["--dry-run"],
    "gating": [],
}
_POLL_SECONDS = 0.1


class GateProcess:
    def __init__(self, purpose: Purpose, agents: Sequence[str]) -> None:
        self.purpose = purpose
        self.agents = agents
        self._process: subprocess.Popen[bytes] | None = None

    async def perform(self, home: Path) -> list[Report]:
        """Raises `TauglichError` with the command's complaint, if it gives no report."""
        arguments = ["gate", "--json", *_OPTIONS[self.purpose], "--", *self.agents]
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as notes:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "tauglich.tui.cli", *arguments],
                env={**os.environ, "TAUGLICH_HOME": str(home)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=notes,
                start_new_session=True,
            )
            try:
                while self._process.poll() is None:  # Waiting in a thread would delay quitting.
                    await asyncio.sleep(_POLL_SECONDS)
            finally:
                # Like a run, a gate outlives the dashboard.
                if self.purpose != "gating":
                    self.stop()
            output.seek(0)
            with contextlib.suppress(msgspec.DecodeError):
                return msgspec.json.decode(output.read(), type=Reports).agents
            notes.seek(0)
            raise TauglichError(_complaint(notes.read().decode(errors="replace").strip()))

    def stop(self) -> None:
        if self._process is not None:
            self._process.terminate()


def _complaint(notes: str) -> str:
    error = f"\n{notes}".partition("\nError: ")[2]
    return error or notes.rpartition("\n")[2] or "The gate ended without a report."
