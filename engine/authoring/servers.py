"""Adds the servers of an MCP client's configuration to `tauglich.yaml`."""

import json
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tauglich.engine.authoring import files
from tauglich.engine.authoring.client_files import ClientServer
from tauglich.engine.authoring.variables import Variables
from tauglich.engine.authoring.yaml_text import added, dumped
from tauglich.engine.config.schema import ConfigFile
from tauglich.engine.config.secrets import VARIABLE
from tauglich.engine.config.settings import CONFIG_NAME, Config
from tauglich.engine.config.tools import McpConfig, ToolConfig
from tauglich.engine.errors import FileError, InputError, suggest
from tauglich.engine.files.decoding import read_text
from tauglich.engine.files.documents import parse_yaml
from tauglich.engine.limits import MAX_IMPORTED_SERVERS, MAX_SETTING_CHARS
from tauglich.engine.project.starter import schema_line
from tauglich.engine.text import excerpt
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.tools.mcp.launch import WORLD
from tauglich.engine.tools.toolbox import ReadyTool

# Each of our keys, with the clients' names for it.
_KEYS = {
    "command": ("command",),
    "args": ("args",),
    "cwd": ("cwd",),
    "env": ("env", "environment"),
    "passed_on": ("env_vars",),
    "url": ("url", "httpUrl", "serverUrl"),
    "headers": ("headers", "http_headers"),
    "header_variables": ("env_http_headers",),
    "token_variable": ("bearer_token_env_var",),
    "functions": ("enabled_tools", "includeTools"),
    "timeout": ("tool_timeout_sec", "startup_timeout_sec"),
}
_READ = {"type", "enabled", "disabled", *(name for names in _KEYS.values() for name in names)}
_USUAL_SECONDS = 60
_FETCHING_SECONDS = 180


@dataclass
class Import:
    path: Path
    tools: dict[str, dict[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def real_data_warning(name: str, server: McpConfig) -> str | None:
    if server.url is not None:
        return f"{name} is a running server, so it works on real data. Use one with test data."
    server = server.joined()
    if any(
        WORLD in text for text in [*(server.command or ()), *server.env.values(), server.cwd or ""]
    ):
        return None
    return (
        f"{name} has no {WORLD}, so it works on real data. In {CONFIG_NAME}, put {WORLD} in place "
        f'of the folder in which it keeps them. If it keeps none elsewhere, add `cwd: "{WORLD}"`.'
    )


def harm_of_calls(ready: ReadyTool, called: Collection[str], config: Config) -> str | None:
    """Why calls of these functions might change real data, if they might."""
    hints, entry = ready.tool.annotations, config.tools.get(ready.name)
    if all(hints.get(name, {}).get("readOnlyHint") for name in called):
        return None
    if entry and entry.mcp:
        return real_data_warning(ready.name, entry.mcp)
    return f"{ready.name} has no throwaway world." if ready.tool.shared_state else None


def import_servers(servers: Sequence[ClientServer], config: Config, only: str | None) -> Import:
    """All are added, or none. Raises `InputError`."""
    names = [server.name for server in servers]
    if only is not None and only not in names:
        raise InputError(f"{servers[0].file} has no server {only!r}. {suggest(only, names)}")
    chosen = [server for server in servers if only in (None, server.name)]
    if len(chosen) > MAX_IMPORTED_SERVERS:
        limit = f"has over {MAX_IMPORTED_SERVERS} servers"
        raise InputError(f"{servers[0].file} {limit}. Name one: tauglich init NAME --from FILE")
    result, problems = Import(config.path or config.folder / CONFIG_NAME), []
    taken = set(VARIABLE.findall(read_text(config.path))) if config.path else set()
    others = set(ToolCatalog(config).names()) - config.tools.keys()
    for server in chosen:
        name = re.sub(r"[^\w.-]+", "-", server.name).strip(".-") or "server"
        name += "-mcp" * (name in others)
        try:
            if not isinstance(server.settings, dict):
                raise server.refusal('must be like {"command": ...} or {"url": ...}.')
            is_off = server.settings.get("enabled") is False or server.settings.get("disabled")
            if name in config.tools or name in result.tools:
                result.notes.append(f"{name} is in {CONFIG_NAME} already, and stays as it is.")
            elif is_off and only is None:
                result.notes.append(f"{name} is switched off in your client, and was left out.")
            else:
                _add(name, server, taken, config, result)
        except FileError as error:
            problems += error.problems
    if problems:
        raise FileError(problems)
    if result.tools:
        add_tools(result.path, result.tools)
    return result


def add_tools(path: Path, tools: dict[str, dict[str, Any]]) -> None:
    def grown(text: str | None) -> str:
        try:
            new = added(
                schema_line("tauglich") if text is None else text, ("tools",), tools, levels=3
            )
        except ValueError as error:
            own = dumped(tools, open_levels=3)
            raise InputError(
                f"{path} is as it was: {error}. Put this under `tools`:\n{own}"
            ) from None
        parse_yaml(new, path, ConfigFile)
        return new

    files.extend(path, grown)


def _add(name: str, server: ClientServer, taken: set[str], config: Config, result: Import) -> None:
    folder = server.file.absolute().parent
    variables = Variables(name, folder.parent if folder.name[:1] == "." else folder, taken)
    entry = _Entry(server, variables).converted()
    try:
        mcp = ToolConfig.model_validate(entry).mcp
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise server.refusal(f"cannot be used: {cause}.") from None
    assert mcp is not None
    result.tools[name] = entry
    for variable in dict.fromkeys(VARIABLE.findall(json.dumps(entry))):
        if variable in variables.notes or variable not in config.env:
            why = variables.notes.get(variable, "it is not set")
            result.notes.append(f"{name}: put {variable}=... in .env ({excerpt(why)}).")
    if unread := [excerpt(key, 40) for key in server.settings if key not in _READ]:
        result.notes.append(f"{name}: these settings were left out: {', '.join(unread)}.")
    result.warnings += filter(None, [real_data_warning(name, mcp)])


class _Entry:
    def __init__(self, server: ClientServer, variables: Variables) -> None:
        self._server = server
        self._variables = variables

    def converted(self) -> dict[str, Any]:
        variables, words = self._variables, self._words()
        env, headers = self._settings("env"), self._settings("headers")
        for item in self._get("passed_on", list) or ():
            name = self._text(item.get("name") if isinstance(item, dict) else item, "env_vars")
            env.setdefault(name, f"${{{name}}}")
        for header, name in (self._get("header_variables", dict) or {}).items():
            headers[header] = f"${{{self._text(name, header)}}}"
        if token := self._get("token_variable", str):
            headers["Authorization"] = f"Bearer ${{{token}}}"
        url = variables.translated(self._text(self._get("url", str) or "", "url"))
        if not (words or url):
            raise self._server.refusal("has neither a `command` nor a `url`. Add one.")
        mcp: dict[str, Any] = {
            "command": variables.command(words),
            "cwd": variables.translated(self._get("cwd", str) or "") if words else "",
            "env": env if words else {},
            "url": variables.address(url, f"{self._server.name}_key", "its `url`"),
            "headers": headers,
            "functions": [self._text(name, "tools") for name in self._get("functions", list) or ()],
        }
        seconds = self._get("timeout", int | float) or 0
        if words and Path(words[0]).name in ("npx", "uvx", "bunx", "docker"):
            seconds = max(seconds, _FETCHING_SECONDS)  # The first start downloads the server.
        entry = {"mcp": {key: self._swept(value) for key, value in mcp.items() if value}}
        return entry | ({"timeout": seconds} if seconds > _USUAL_SECONDS else {})

    def _swept(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: self._swept(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._swept, value))
        return self._variables.everywhere(value)

    def _words(self) -> list[str]:
        command, arguments = self._get("command", str | list) or [], self._get("args", list) or []
        if isinstance(command, str):
            # Cursor takes a whole command line there. A path may hold spaces too.
            is_line = not arguments and "\\" not in command and not Path(command[:200]).exists()
            try:
                command = shlex.split(command) if is_line else [command.strip()]
            except ValueError:
                raise self._server.refusal("has an open quote in `command`. Close it.") from None
        words = [self._text(word, "args") for word in (*command, *arguments) if command]
        if re.fullmatch(r"(?i)(.*\\)?cmd(\.exe)? /c", " ".join(words[:2])):
            words = words[2:]  # Only Windows needs that to start npx.
        return [re.sub(r"^(\w+)\.cmd$", r"\1", word) for word in words[:1]] + words[1:]

    def _settings(self, section: str) -> dict[str, str]:
        given = (self._get(section, dict) or {}).items()
        return {
            name: self._variables.setting(name, self._text(value, name), section)
            for name, value in given
            if value is not None
        }

    def _get(self, key: str, kind: Any) -> Any:
        for name in _KEYS[key]:
            value = self._server.settings.get(name)
            if value is not None and not isinstance(value, kind):
                wanted = {list: "a list", dict: "a mapping", int | float: "a number"}.get(
                    kind, "a text"
                )
                raise self._server.refusal(f"needs {wanted} as `{name}`. Mend it.")
            if value is not None:
                return value
        return None

    def _text(self, value: object, name: str) -> str:
        if not isinstance(value, str | int | float):
            raise self._server.refusal(f"has a value in `{excerpt(name, 40)}` that is no text.")
        if len(text := value if isinstance(value, str) else json.dumps(value)) > MAX_SETTING_CHARS:
            limit = f"over {MAX_SETTING_CHARS:,} characters"
            raise self._server.refusal(f"has {limit} in `{excerpt(name, 40)}`. Use a variable.")
        return text
