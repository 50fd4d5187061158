"""The queries that the user has run, kept in a private file that all dashboards append to."""

import contextlib
import json
import os
from pathlib import Path

from tauglich.engine.paths import private_folder

KEPT = 200

_FILE = "queries.jsonl"
_TAIL_BYTES = 2_000_000


def recent_queries(home: Path) -> list[str]:
    """The newest first, and each only once. A damaged line is passed over."""
    try:
        with (home / _FILE).open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            lines = file.read().splitlines()
    except OSError:
        return []
    queries = []
    for line in reversed(lines):
        with contextlib.suppress(ValueError):
            queries.append(json.loads(line))
    return list(dict.fromkeys(query for query in queries if isinstance(query, str)))[:KEPT]


def remember_query(home: Path, query: str) -> None:
    """A query works as well when it cannot be kept."""
    with contextlib.suppress(OSError):
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        with os.fdopen(os.open(private_folder(home) / _FILE, flags, 0o600), "w") as file:
            file.write(json.dumps(query) + "\n")
