"""Finds the servers in the configuration file of an MCP client."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tauglich.engine.errors import FileError, Problem
from tauglich.engine.files.decoding import read_text
from tauglich.engine.limits import MAX_FILE_BYTES
from tauglich.engine.secrets import without_likely_keys
from tauglich.engine.text import excerpt

SECTIONS = ("mcpServers", "servers", "mcp_servers", "mcp")
_TOML = re.compile(r"^\s*\[?mcp_servers\b", re.MULTILINE)
_SECTION = re.compile(rf"""(?<!\\)["“”']({"|".join(SECTIONS)})["“”']\s*:\s*\{{""")
_ADDRESSES = ("command", "url", "httpUrl", "serverUrl")
_BIGGEST_START = 100_000


@dataclass(frozen=True)
class ClientServer:
    name: str
    settings: Any  # As the client has them.
    file: Path
    line: int | None

    def refusal(self, message: str) -> FileError:
        return _refusal(self.file, self.line, f"The server {excerpt(self.name, 60)} {message}")


def read_servers(path: Path) -> list[ClientServer] | None:
    """None for a file that is no client's configuration. Raises `FileError`."""
    if _is_large_log(path):
        return None
    text = read_text(path)
    is_toml = path.suffix.lower() == ".toml" or _TOML.search(text) is not None
    document = _toml(text, path) if is_toml else _json(text, path)
    sections = list(_sections(document, path)) if isinstance(document, dict) else []
    if not (sections or is_toml):
        return None
    servers = [
        ClientServer(name, settings, path, _line_of(name, text))
        for section in sections
        for name, settings in section.items()
    ]
    if not servers:
        where = "[mcp_servers.NAME]" if is_toml else "`mcpServers` or `servers`"
        raise _refusal(path, None, f"It names no server under {where}. Add one in your client.")
    return servers


def _is_large_log(path: Path) -> bool:
    try:
        if not path.is_file() or path.stat().st_size <= MAX_FILE_BYTES:
            return False
        with path.open("rb") as file:
            return not _SECTION.search(file.read(_BIGGEST_START).decode(errors="replace"))
    except OSError:
        return False


def _toml(text: str, path: Path) -> object:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        message = f"This is not valid TOML ({excerpt(cause)}). {_fix(text)}"
        raise _refusal(path, int(line[1]) if line else None, message) from None


def _json(text: str, path: Path) -> object:
    import jsonc

    twice: list[str] = []

    def note_doubles(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            names = [name for name, _ in pairs]
            twice.append(next(name for name in mapping if names.count(name) > 1))
        return mapping

    # An entry that was copied out of its file has no braces around it.
    whole = f"{{{text}\n}}" if text.lstrip().startswith('"') else text
    try:
        document = jsonc.loads(whole, object_pairs_hook=note_doubles)
    except RecursionError:
        raise _refusal(path, None, "This is nested too deeply. Flatten it.") from None
    except json.JSONDecodeError as error:
        section = _SECTION.search(text)
        is_log = error.msg == "Extra data" and error.doc[error.pos] == "{" and error.pos > 0
        if section is None or (is_log and path.suffix.lower() == ".jsonl"):
            return None
        fix = "Write each \\ in a path as \\\\." if "escape" in error.msg else _fix(text)
        message = f"This is not valid JSON ({error.msg.removesuffix(' at')}). {fix}"
        raise _refusal(path, _line_at(error, whole), message) from None
    except ValueError:  # A number of thousands of digits.
        return None
    if twice and _SECTION.search(text):
        line = text.count("\n", 0, max(text.rfind(f'"{twice[0]}"'), 0)) + 1
        raise _refusal(path, line, f"The key {excerpt(twice[0], 60)!r} stands twice. Remove one.")
    return document


def _fix(text: str) -> str:
    """For what comes along when a configuration is copied from a page."""
    if text.lstrip().startswith("```"):
        return "Remove the lines with ``` around it."
    odd = re.search("[\u00a0\u200b“”]", text)
    return f"Replace each {odd[0]!a} with a plain space or quote." if odd else "Mend it."


def _line_at(error: json.JSONDecodeError, text: str) -> int:
    """The parser saw the text without its comments, so the place is found again from the end."""
    rest = error.doc[error.pos :]
    if not (token := re.match(r'"[^"\n]*"|\S', rest)):
        return text.rstrip().count("\n") + 1 if not rest.strip() else error.lineno
    return text.rsplit(token[0], rest.count(token[0]))[0].count("\n") + 1


def _sections(document: dict[str, Any], path: Path) -> Iterator[dict[str, Any]]:
    projects = document.get("projects")
    projects = projects if isinstance(projects, dict) else {}
    # Claude Code keeps servers for each folder, and those of this one come first.
    folders = sorted(projects, key=lambda folder: not Path.cwd().is_relative_to(folder))
    holders = [document.get("mcp"), document, *(projects[folder] for folder in folders)]
    for holder in (holder for holder in holders if isinstance(holder, dict)):
        for key in (key for key in SECTIONS if key in holder):
            section = holder[key]
            if isinstance(section, dict) and not (key == "mcp" and "servers" in section):
                yield section
            elif key == "mcpServers":
                raise _refusal(path, None, '`mcpServers` must be like {"NAME": {"command": ...}}.')
    if document and document.keys().isdisjoint(SECTIONS) and all(map(_is_entry, document.values())):
        yield document


def _is_entry(value: object) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(_ADDRESSES)


def _line_of(name: str, text: str) -> int | None:
    word = re.escape(name)
    found = re.search(rf'"{word}"\s*:\s*\{{|mcp_servers\."?{word}\b|"{word}"\s*:', text)
    return text.count("\n", 0, found.start()) + 1 if found else None


def _refusal(path: Path, line: int | None, message: str) -> FileError:
    return FileError([Problem(str(path), line, without_likely_keys(message))])
