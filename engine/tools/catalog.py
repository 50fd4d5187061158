"""Every tool that a configuration can use: built-in, installed and its own."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.records import PLAIN_VARIANT
from tauglich.engine.tools.installed import installed_tools
from tauglich.engine.trials.catalog import ToolCatalog
from tauglich.engine.trials.sources import ToolSource, Variant, built_in_names
from tauglich.engine.trials.tool import Tool

if TYPE_CHECKING:
    from tauglich.engine.config.tools import ToolConfig

# The one option of an MCP tool: which of its entry's servers to start.
_SERVER = "server"


def open_catalog(config: Config) -> ToolCatalog:
    """Starts and imports no tool, so a broken one troubles only those who use it."""
    built_in = built_in_names()
    installed = {name: found for name, found in installed_tools().items() if name not in built_in}
    sources = {
        name: ToolSource(partial(_python_tool, name, reference, None, None))
        for name, reference in installed.items()
    }
    for name, entry in config.tools.items():
        make: partial[Tool] | None = None
        if entry.mcp is not None:
            make = partial(_mcp_tool, entry, config)
        elif entry.python is not None:
            make = partial(_python_tool, name, entry.python, config.folder, entry.timeout)
        elif name in installed:
            make = partial(_python_tool, name, installed[name], None, entry.timeout)
        elif name not in built_in:
            make = partial(_unknown_tool, name, [*built_in, *installed])
        files = _trial_files(name, entry, config.folder)
        sources[name] = ToolSource(make, entry.options, _variants(entry), files)
    return ToolCatalog(config, sources)


def tool_secrets(config: Config) -> list[str]:
    """The keys that MCP servers are given, which must never be stored or shown."""
    servers = [server for entry in config.tools.values() for server in entry.servers.values()]
    if not servers:
        return []
    from tauglich.engine.tools.variables import secrets_of

    return [secret for server in servers for secret in secrets_of(server, config.env)]


def usual_trial_file(tool: str, folder: Path) -> Path:
    """Where a tool's trials are found without being named."""
    return folder / f"{tool}.trials.yaml"


def _trial_files(name: str, entry: ToolConfig, folder: Path) -> list[Path]:
    named = [folder / Path(file).expanduser() for file in entry.trial_files]
    usual = usual_trial_file(name, folder)
    return [usual] if not named and usual.is_file() else named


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
    from tauglich.engine.tools.mcp_tool import McpTool

    server = entry.servers[options.get(_SERVER, PLAIN_VARIANT)]
    return McpTool(server, config.folder, config.env, entry.timeout or Tool.timeout)


def _python_tool(
    name: str,
    reference: str,
    folder: Path | None,
    timeout: float | None,
    options: Mapping[str, Any],
) -> Tool:
    from tauglich.engine.tools.python_tool import as_tool, find_definition

    defined = find_definition(reference, folder)
    tool = as_tool(defined, name, options)
    tool.timeout = timeout or tool.timeout
    source = Path(inspect.getfile(inspect.unwrap(defined)))
    beside = usual_trial_file(name, source.parent)
    if tool.trials is None and source.parent != folder and beside.is_file():
        tool.trials = beside
    return tool


def _unknown_tool(name: str, known: list[str], options: Mapping[str, Any]) -> Tool:
    raise InputError(
        "it has neither `mcp` nor `python`, and no tool of that name is built in or installed. "
        + suggest(name, known)
    )
