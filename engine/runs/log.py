"""The worker's output, its own and that of a user's tools, with no key in it."""

import contextlib
import io
import os
import sys
from pathlib import Path

from tauglich.engine.secrets import Secrets
from tauglich.engine.text import printable

_STANDARD_OUTPUTS = (1, 2)


class _Redacting(io.TextIOWrapper):
    def __init__(self, descriptor: int, secrets: Secrets) -> None:
        file = os.fdopen(descriptor, "wb", buffering=0)
        super().__init__(file, "utf-8", "backslashreplace", write_through=True)
        self._secrets = secrets

    def write(self, text: str) -> int:
        # The journal has all that matters, so a full disk may swallow this.
        with contextlib.suppress(OSError):
            super().write(self._secrets.redact(text))
        return len(text)


def take_over_output(secrets: Secrets) -> None:
    """Redact what Python prints. What other programs print cannot be, so it is dropped."""
    sys.stdout = sys.stderr = _Redacting(os.dup(sys.stderr.fileno()), secrets)
    with Path(os.devnull).open("wb") as nowhere:
        for descriptor in _STANDARD_OUTPUTS:
            os.dup2(nowhere.fileno(), descriptor)


def send_output_to(file: Path) -> None:
    with file.open("ab") as opened:
        os.dup2(opened.fileno(), sys.stderr.fileno(), inheritable=False)


def log(line: str) -> None:
    print(printable(line), file=sys.stderr)
