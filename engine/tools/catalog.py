"""Every tool that a configuration can use: built-in, installed and its own."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError, InputError, Problem
from tauglich.engine.project.starter import TO_FILL_IN
from tauglich.engine.records import PLAIN_VARIANT
from tauglich.engine.tools import user_code
from tauglich.engine.tools.installed import installed_tools
from tauglich.engine.tools.sources import ToolSource, Variant, built_in_names
from tauglich.engine.tools.tool import Tool
from tauglich.engine.tools.watching import digest, watched_files
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.catalog import ToolCatalog

if TYPE_CHECKING:
    from tauglich.engine.config.tools import ToolConfig

# The one option of an MCP tool: which of its entry's servers to start.
_SERVER = "server"


class _WarningCatalog(ToolCatalog):
    """Says, before anything runs, which tools have no throwaway world or unfinished trials."""

    async def cases(self, tool: str, **choices: Any) -> list[TrialCase]:
        cases = await super().cases(tool, **choices)
        for name in sorted({name for case in cases for name in case.shared_state}):
            message = (
                f"{name} has no throwaway world. What a model changes there stays, and its "
                "trials run one at a time. Use a server that holds only test data."
            )
            self._warn(self._config.problem(("tools", name), message))
        for trial in (case.trial for case in cases if TO_FILL_IN in case.trial.spec.task):
            message = f"No model can pass a starter trial. Replace each {TO_FILL_IN} in it."
            self._warn(trial.problem(("task",), message))
        return cases

    def _warn(self, warning: Problem) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def open_catalog(config: Config) -> ToolCatalog:
    """Starts and imports no tool, so a broken one troubles only those who use it."""
    built_in = built_in_names()
    installed = {name: found for name, found in installed_tools().items() if name not in built_in}
    sources = {
        name: ToolSource(
            partial(_python_tool, name, offered, config),
            files=partial(user_code.sources_of, offered, None),
        )
        for name, offered in installed.items()
    }
    for name, entry in config.tools.items():
        make: partial[Tool] | None = None
        reference = None if entry.mcp else entry.python or installed.get(name)
        if entry.mcp is not None:
            make = partial(_mcp_tool, entry, config)
        elif reference:
            make = partial(_python_tool, name, reference, config)
        trials = _trial_files(name, entry, config.folder)
        files = partial(_deciding_files, name, reference, config)
        sources[name] = ToolSource(make, entry.options, _variants(entry), trials, files)
    return _WarningCatalog(config, sources)


def tool_secrets(config: Config) -> list[str]:
    """The keys that MCP servers are given, which must never be stored or shown."""
    servers = [server for entry in config.tools.values() for server in entry.servers.values()]
    if not servers:
        return []
    from tauglich.engine.tools.mcp.variables import secrets_of

    return [secret for server in servers for secret in secrets_of(server, config.env)]


def usual_trial_file(tool: str, folder: Path) -> Path:
    """Where a tool's trials are found without being named."""
    return folder / f"{tool}.trials.yaml"


def _trial_files(name: str, entry: ToolConfig, folder: Path) -> list[Path]:
    named = [folder / Path(file).expanduser() for file in entry.trial_files]
    usual = usual_trial_file(name, folder)
    return [usual] if not named and usual.is_file() else named


def _deciding_files(name: str, reference: str | None, config: Config) -> list[str]:
    """What a Python tool imports, and what any tool watches. A server finds its own imports."""
    entry = config.tools[name]
    folder = config.folder if entry.python else None
    found = user_code.sources_of(reference, folder) if reference else []
    for index, pattern in enumerate(entry.watch):
        if not (files := watched_files(pattern, config.folder)):
            message = f"No file matches {pattern!r}. Correct it, or build the file first."
            raise FileError([config.problem(("tools", name, "watch", index), message)])
        found += map(digest, files)
    return found


def _variants(entry: ToolConfig) -> dict[str, Variant]:
    return {
        name: Variant(
            {_SERVER: name} if variant.mcp else variant.options,
            variant.description,
            variant.descriptions,
        )
        for name, variant in entry.variants.items()
    }


def _mcp_tool(entry: ToolConfig, config: Config, options: Mapping[str, Any]) -> Tool:
    from tauglich.engine.tools.mcp.tool import McpTool

    server = entry.servers[options.get(_SERVER, PLAIN_VARIANT)]
    return McpTool(server, config.folder, config.env, entry.timeout or Tool.timeout)


def _python_tool(name: str, reference: str, config: Config, options: Mapping[str, Any]) -> Tool:
    from tauglich.engine.tools.python_tool import as_tool

    entry = config.tools.get(name)
    folder = config.folder if entry and entry.python else None
    try:
        defined = user_code.load(reference, folder)
        tool = as_tool(defined, name, options)
    except (InputError, ValueError) as error:
        message = f"The tool {name} ({reference}) cannot be used: {error}"
        if entry is None:
            raise InputError(message) from None
        raise FileError([config.problem(("tools", name), message)]) from None
    if entry and entry.timeout:
        tool.timeout = entry.timeout
    source = Path(inspect.getfile(inspect.unwrap(defined)))
    beside = usual_trial_file(name, source.parent)
    if tool.trials is None and source.parent != folder and beside.is_file():
        tool.trials = beside
    return tool
