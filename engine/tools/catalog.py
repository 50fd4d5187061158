"""Every tool that a configuration can use, and what each offers under a variant."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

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
from tauglich.engine.tools.rewording import Described, refuse_strays, texts_in
from tauglich.engine.tools.sources import ToolSource, Variant, find_sources, suite_source
from tauglich.engine.tools.tool import Tool
from tauglich.engine.tools.toolbox import ReadyTool

if TYPE_CHECKING:
    from tauglich.engine.config.tools import Wording


class _Listing(NamedTuple):
    described: Described  # In the tool's own words.
    identity: object


class ToolCatalog:
    """Every method raises `InputError` for what a user must mend."""

    def __init__(self, config: Config, more: Mapping[str, ToolSource] | None = None) -> None:
        self.config = config
        self.host = Host(partial(known_secrets, config))  # For Python tools and checks.
        self._sources = find_sources(config, self.host) | dict(more or {})
        self._tools: dict[tuple[str, str], Tool] = {}  # By name and options.
        self._listings: dict[tuple[str, str], _Listing] = {}  # Likewise.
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
        options = {**source.options, **(options or {}), **change.options}
        key = name, variant, repr(options)
        if key not in self._ready:
            files = source.files()
            own, identity = await self._listing(name, options)
            # Under other options, a function that the entry describes may well be gone.
            if options == source.options:
                self._refuse_strays(source.wording, own, "tools", name)
            self._refuse_strays(change.wording, own, "tools", name, "variants", variant)
            functions, instructions = _reworded(own, source.wording, change.wording)
            # Only where they differ, so that every other tool keeps its results.
            told = [] if instructions == own.instructions else [{"instructions": instructions}]
            try:
                digest = fingerprint(_offered(functions), options, identity, *files, *told)
            except (TypeError, ValueError) as error:
                raise _does_not_start(name, error) from error
            tool = self.tool(name, options)
            self._ready[key] = ReadyTool(name, tool, functions, digest, instructions)
        return self._ready[key]

    async def wordings(self, name: str, variant: str) -> tuple[Described, Described]:
        """Without and with the texts of a variant, or for the plain one, of the tool's entry.

        The variant need not exist yet, and a text that describes nothing is passed over.
        """
        source = self._source(name)
        change = self.variants(name).get(variant, Variant())
        own, _ = await self._listing(name, {**source.options, **change.options})
        below = own if variant == PLAIN_VARIANT else _reworded(own, source.wording)
        return below, _reworded(own, source.wording, change.wording)

    async def _listing(self, name: str, options: Mapping[str, Any]) -> _Listing:
        key = name, repr(options)
        if key not in self._listings:
            self._listings[key] = await _listed(name, self.tool(name, options))
        return self._listings[key]

    def _refuse_strays(self, wording: "Wording | None", own: Described, *at: str) -> None:
        if wording is not None:
            problem = self.config.problem
            refuse_strays(wording, own.functions, lambda key, text: problem((*at, *key), text))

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


def _reworded(described: Described, *wordings: "Wording | None") -> Described:
    for wording in filter(None, wordings):
        described = described.with_texts(texts_in(wording, described.functions))
    return described


async def _listed(name: str, tool: Tool) -> _Listing:
    """Raises `InputError` for a tool that does not start, or offers nothing usable."""
    try:
        seconds = None if isinstance(tool, HostedTool) else tool.timeout
        functions: list[Function] = list(await within(seconds, tool.functions))
        names = [function.name for function in functions]
        identity = tool.identity()
        fingerprint(_offered(functions), identity)  # Whatever is no JSON fails here.
    except InputError:
        raise
    except Exception as error:
        raise _does_not_start(name, error) from error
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
    return _Listing(Described(functions, tool.server_instructions), identity)


def _does_not_start(name: str, error: Exception) -> InputError:
    advice = "Check its code and its entry in tauglich.yaml."
    return InputError(f"The tool {name} does not start: {describe(error)}. {advice}")


def _offered(functions: Sequence[Function]) -> dict[str, object]:
    return {f.name: [f.description, dict(f.parameters)] for f in functions}
