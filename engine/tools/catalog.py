"""Every tool that a configuration can use, and what each offers under a variant."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError, InputError, suggest
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.conversation import Function
from tauglich.engine.paths import built_in_tools
from tauglich.engine.records import PLAIN_VARIANT
from tauglich.engine.tools.canned import CannedTool
from tauglich.engine.tools.deadlines import describe, within
from tauglich.engine.tools.hosted.host import Host
from tauglich.engine.tools.hosted.proxies import HostedTool
from tauglich.engine.tools.python_tool import own_trial_files
from tauglich.engine.tools.sources import ToolSource, Variant, find_sources, suite_source
from tauglich.engine.tools.tool import Tool
from tauglich.engine.tools.toolbox import ReadyTool


class ToolCatalog:
    """Every method raises `InputError` for what a user must mend."""

    def __init__(self, config: Config, more: Mapping[str, ToolSource] | None = None) -> None:
        self.config = config
        self.host = Host(partial(known_secrets, config))  # For Python tools and checks.
        self._sources = find_sources(config, self.host) | dict(more or {})
        self._tools: dict[tuple[str, str], Tool] = {}  # By name and options.
        self._ready: dict[tuple[str, str, str], ReadyTool] = {}

    def names(self) -> list[str]:
        return sorted(self._sources)

    def in_use(self) -> list[str]:
        """The tools that are meant where none is named, the project's own first."""
        built_in = set(built_in_tools()) - self.config.tools.keys()
        names = self._sources.keys() - self.config.left_out
        return sorted(names, key=lambda name: (name in built_in, name))

    def add_suite(self, name: str) -> bool:
        """Make it the name of trials that offer no tool. False if a tool has it."""
        return self._sources.setdefault(name, suite_source()).is_suite

    def variants(self, name: str) -> dict[str, Variant]:
        """Beside the plain one."""
        own = {key: Variant(options) for key, options in self.tool(name).variants.items()}
        return own | dict(self._source(name).variants)

    def trial_paths(self, name: str) -> list[Path]:
        paths = [*own_trial_files(self.tool(name)), *self._source(name).trial_files]
        return list({path.resolve(): path for path in paths}.values())

    def tool(self, name: str, options: Mapping[str, Any] | None = None) -> Tool:
        """Made, but not started. Without `options`, it has those of the configuration."""
        source = self._source(name)
        options = source.options if options is None else options
        key = name, repr(options)
        if key not in self._tools:
            try:
                tool = source.make(dict(options))
            except InputError:
                raise
            except Exception as error:
                message = f"{name} cannot be made ({describe(error)}). Check its code and options."
                raise FileError([self.config.problem(("tools", name), message)]) from error
            tool.name = tool.name or name
            self._tools[key] = tool
        return self._tools[key]

    async def ready(
        self, name: str, variant: str = PLAIN_VARIANT, options: Mapping[str, Any] | None = None
    ) -> ReadyTool:
        """With its functions and its fingerprint, for which a server is started once.

        A trial's `options` lie over the configuration's, and a variant's over both.
        """
        change, source = self._variant(name, variant), self._source(name)
        change = replace(change, options={**source.options, **(options or {}), **change.options})
        key = name, variant, repr(change.options)
        if key not in self._ready:
            tool = self.tool(name, change.options)
            self._ready[key] = await _get_ready(name, tool, change, source.files())
        return self._ready[key]

    def unknown(self, name: str) -> str:
        advice = suggest(name, self._sources)
        return f"There is no tool {name!r}. {advice} Your own go under `tools` in tauglich.yaml."

    def _source(self, name: str) -> ToolSource:
        if name not in self._sources:
            raise InputError(self.unknown(name))
        return self._sources[name]

    def _variant(self, name: str, variant: str) -> Variant:
        known = {PLAIN_VARIANT: Variant()} if variant == PLAIN_VARIANT else self.variants(name)
        if variant not in known:
            raise InputError(f"{name} has no variant {variant!r}. {suggest(variant, known)}")
        return known[variant]


async def _get_ready(name: str, tool: Tool, variant: Variant, files: Sequence[str]) -> ReadyTool:
    """Raises `InputError` for a tool that does not start, or offers nothing usable."""
    try:
        seconds = None if isinstance(tool, HostedTool) else tool.timeout
        functions: list[Function] = list(await within(seconds, tool.functions))
        names = [function.name for function in functions]
        functions = _described(name, functions, variant)
        offered = {f.name: [f.description, dict(f.parameters)] for f in functions}
        digest = fingerprint(offered, dict(variant.options), tool.identity(), *files)
    except InputError:
        raise
    except Exception as error:
        advice = "Check its code and its entry in tauglich.yaml."
        raise InputError(f"The tool {name} does not start: {describe(error)}. {advice}") from error
    if not names and not isinstance(tool, CannedTool):
        raise InputError(f"The tool {name} offers no function. Give it one.")
    if len(set(names)) < len(names):
        raise InputError(f"The tool {name} has two functions of one name. Rename one.")
    for function in functions:
        if function.parameters.get("type") != "object":
            raise InputError(
                f"The parameters of {function.name} are no JSON Schema of an object. "
                'Write them like {"type": "object", "properties": {"title": {"type": "string"}}}.'
            )
    return ReadyTool(name, tool, functions, digest)


def _described(tool: str, functions: list[Function], variant: Variant) -> list[Function]:
    names = [function.name for function in functions]
    descriptions = dict(variant.descriptions)
    if variant.description is not None:
        if len(names) != 1:
            raise InputError(
                f"{tool} has several functions, so a variant cannot have one `description`. "
                f"Give `descriptions` by function: {', '.join(names)}."
            )
        descriptions[names[0]] = variant.description
    for name in descriptions:
        if name not in names:
            advice = suggest(name, names)
            raise InputError(f"A variant describes {name!r}, which {tool} does not have. {advice}")
    return [replace(f, description=descriptions.get(f.name, f.description)) for f in functions]
