"""Where tools come from: a built-in's folder, an installed package, or the configuration."""

from __future__ import annotations

import contextlib
import pickle
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError, InputError
from tauglich.engine.files.documents import load_yaml, top_level_keys
from tauglich.engine.paths import SHIPPED_TRIALS, built_in_tools
from tauglich.engine.records import PLAIN_VARIANT
from tauglich.engine.tools import user_code
from tauglich.engine.tools.canned import CannedTool, load_functions
from tauglich.engine.tools.hosted.host import Host
from tauglich.engine.tools.hosted.messages import Code
from tauglich.engine.tools.hosted.proxies import hosted_tool
from tauglich.engine.tools.python_tool import usual_trial_file
from tauglich.engine.tools.source_files import digest, watched_files
from tauglich.engine.tools.tool import Tool

if TYPE_CHECKING:
    from tauglich.engine.config.tools import ToolConfig, VariantConfig, Wording

ENTRY_POINTS = "tauglich.tools"
# The one option of an MCP tool: which of its entry's servers to start.
_SERVER = "server"

Maker = Callable[[Mapping[str, Any]], Tool]


@dataclass(frozen=True)
class Variant:
    """A change to a tool, to be run beside the plain one."""

    options: Mapping[str, Any] = field(default_factory=dict)  # Laid over the source's.
    wording: Wording | None = None  # Laid over the source's.


@dataclass(frozen=True)
class ToolSource:
    # Takes the options. It starts nothing, and raises `InputError` for a tool that is not there.
    make: Maker
    options: Mapping[str, Any] = field(default_factory=dict)
    variants: Mapping[str, Variant] = field(default_factory=dict)  # Beside the tool's own.
    trial_files: Sequence[Path] = ()  # Beside the tool's own.
    # The texts or digests of further files that decide how the tool behaves.
    files: Callable[[], Sequence[str]] = tuple
    is_suite: bool = False  # It offers no function, and only gives trials their name.
    wording: Wording | None = None


def suite_source(trial_files: Sequence[Path] = ()) -> ToolSource:
    return ToolSource(lambda options: CannedTool(), trial_files=trial_files, is_suite=True)


def find_sources(config: Config, host: Host) -> dict[str, ToolSource]:
    """Starts and imports no tool, so a broken one troubles only those who use it."""
    built_in = built_in_tools()
    installed = {name: found for name, found in _installed().items() if name not in built_in}
    sources = {name: ToolSource(partial(_built_in_tool, name)) for name in built_in} | {
        name: ToolSource(
            partial(_python_tool, host, name, offered, config),
            files=partial(user_code.sources_of, offered, None),
        )
        for name, offered in installed.items()
    }
    for name, entry in config.tools.items():
        trials = trial_files(name, entry, config.folder)
        reference = None if entry.mcp or entry.canned else entry.python or installed.get(name)
        make: Maker = sources[name].make if name in sources else partial(_nowhere, name, config)
        if entry.mcp is not None:
            make = partial(_mcp_tool, entry, config)
        elif entry.canned is not None:
            make = partial(_canned_tool, entry.canned.path(config.folder))
        elif reference:
            make = partial(_python_tool, host, name, reference, config)
        elif name not in sources and any(map(_suite_in, trials)):
            sources[name] = suite_source(trials)
            continue
        files = partial(_deciding_files, name, reference, config)
        sources[name] = ToolSource(
            make, entry.options, _variants(entry), trials, files, wording=entry
        )
    return _suites_in(config.folder, sources) | sources


def _suites_in(folder: Path, tools: Mapping[str, ToolSource]) -> dict[str, ToolSource]:
    """Those that its trial files name, which need no entry in the configuration."""
    used = {path for source in tools.values() for path in source.trial_files}
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.glob(usual_trial_file("*", folder).name)):
        if path not in used and (name := _suite_in(path)):
            found.setdefault(name, []).append(path)
    return {name: suite_source(paths) for name, paths in found.items()}


class _SuiteFile(BaseModel):
    model_config = ConfigDict(defer_build=True)
    suite: str


def _suite_in(path: Path) -> str | None:
    """A broken file goes by its own name, so that its fault is reported where it is used."""
    name = None
    with contextlib.suppress(InputError):
        if "suite" in top_level_keys(path):
            name = path.name.partition(".")[0]
            name = load_yaml(path, _SuiteFile).value.suite or name
    return name


def _canned_tool(path: Path, options: Mapping[str, Any]) -> Tool:
    return CannedTool(load_functions(path))


def trial_files(name: str, entry: ToolConfig, folder: Path) -> list[Path]:
    named = [folder / Path(file).expanduser() for file in entry.trial_files]
    usual = usual_trial_file(name, folder)
    return [usual] if not named and usual.is_file() else named


def _deciding_files(name: str, reference: str | None, config: Config) -> list[str]:
    """What a Python tool imports, and what any tool watches. A server finds its own imports."""
    entry = config.tools[name]
    folder = config.folder if entry.python else None
    found = user_code.sources_of(reference, folder) if reference else []
    return found + watched_digests(entry.watch, ("tools", name), config)


def watched_digests(patterns: Sequence[str], place: tuple[str, str], config: Config) -> list[str]:
    found: list[str] = []
    for index, pattern in enumerate(patterns):
        if not (files := watched_files(pattern, config.folder)):
            message = f"No file matches {pattern!r}. Correct it, or build the file first."
            raise FileError([config.problem((*place, "watch", index), message)])
        found += map(digest, files)
    return found


def _variants(entry: ToolConfig) -> dict[str, Variant]:
    return {
        name: Variant({_SERVER: name} if variant.mcp else variant.options, _wording(variant))
        for name, variant in entry.variants.items()
    }


def _wording(variant: VariantConfig) -> Wording:
    """To switch the server's instructions off is also to do without those of the tool's entry."""
    if variant.mcp and not variant.mcp.instructions and variant.instructions is None:
        return variant.model_copy(update={"instructions": ""})
    return variant


def _mcp_tool(entry: ToolConfig, config: Config, options: Mapping[str, Any]) -> Tool:
    from tauglich.engine.tools.mcp.tool import McpTool

    server = entry.servers[options.get(_SERVER, PLAIN_VARIANT)]
    return McpTool(server, config.folder, config.env, entry.timeout or Tool.timeout)


def _python_tool(
    host: Host, name: str, reference: str, config: Config, options: Mapping[str, Any]
) -> Tool:
    entry = config.tools.get(name)
    folder = config.folder.absolute() if entry and entry.python else None
    code = Code(reference, folder, name, pickle.dumps(options), entry.timeout if entry else None)
    try:
        return hosted_tool(host, code)
    except InputError as error:
        message = f"The tool {name} ({reference}) cannot be used: {error}"
        if entry is None:
            raise InputError(message) from None
        raise FileError([config.problem(("tools", name), message)]) from None


def _built_in_tool(name: str, options: Mapping[str, Any]) -> Tool:
    module = import_module(f"tauglich.trials.{name}.tool")
    (tool_class,) = (
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Tool) and value.name == name
    )
    tool = tool_class(**options)
    tool.trials = SHIPPED_TRIALS / name / "trials.yaml"
    return tool


def _nowhere(name: str, config: Config, options: Mapping[str, Any]) -> Tool:
    message = f"{name} is no built-in tool. Say where it is, with `mcp:`, `python:` or `canned:`."
    raise FileError([config.problem(("tools", name), message)])


def _installed() -> dict[str, str]:
    """Each tool's `module:name`. Nothing is imported from the packages."""
    if not _any_declared():
        return {}
    from importlib.metadata import entry_points

    return {p.name: f"{p.module}:{p.attr}" for p in entry_points(group=ENTRY_POINTS)}


def _any_declared() -> bool:
    """A glance that spares nearly every start the cost of importlib.metadata."""
    heading = f"[{ENTRY_POINTS}]".encode()
    for folder in sys.path:
        for file in Path(folder).glob("*-info/entry_points.txt"):
            with contextlib.suppress(OSError):
                if heading in file.read_bytes():
                    return True
    return False
