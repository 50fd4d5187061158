"""The `tools` section."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from tauglich.engine.files.schema import Strict
from tauglich.engine.limits import MAX_DESCRIPTION_CHARS
from tauglich.engine.records import PLAIN_VARIANT


def _is_address(url: str) -> str:
    if "${" not in url and not (url.startswith(("http://", "https://")) and urlsplit(url).hostname):
        raise ValueError("this is no HTTP address. Write it like http://localhost:8000/mcp")
    return url


def _is_reference(reference: str) -> str:
    if not re.fullmatch(r"\w+(\.\w+)*:\w+", reference):
        raise ValueError("write it as module:name, like my_package.tools:Tickets")
    return reference


def variant_id(name: str) -> str:
    if name == PLAIN_VARIANT or not re.fullmatch(r"\w[\w.-]*", name):
        raise ValueError(
            f"name a variant with letters, digits, dots and dashes, and not {PLAIN_VARIANT!r}"
        )
    return name


def _as_words(command: Any) -> Any:
    return [command] if isinstance(command, str) else command


Command = Annotated[
    list[str],
    Field(min_length=1),
    BeforeValidator(_as_words, json_schema_input_type=str | list[str]),
]


class McpConfig(Strict):
    """An MCP server. `${NAME}` in any value stands for that environment variable."""

    command: Command | None = Field(
        None, description="Starts a stdio server for each attempt. `{world}` is its empty folder."
    )
    args: list[str] = Field([], description="Follow the `command`, as MCP clients write it.")
    cwd: str | None = Field(None, description="The folder in which the command starts.")
    env: dict[str, str] = Field({}, description="Environment variables for the command.")
    url: Annotated[str, AfterValidator(_is_address)] | None = Field(
        None, description="A running server that speaks streamable HTTP or the older SSE."
    )
    headers: dict[str, str] = Field({}, description="Sent with every request to `url`.")
    functions: list[str] | None = Field(
        None, min_length=1, description="Offer the model only these of the server's functions."
    )
    instructions: bool = Field(True, description="Send the server's instructions to the model.")
    on_crash: Literal["error", "tell_model"] = Field(
        "error", description="`tell_model` is for a server that refuses a call by raising."
    )
    protocol: Literal["auto", "newest"] = Field(
        "auto", description="`newest` is for a server that asks the user with `input_required`."
    )
    shared_state: bool = Field(
        False, description="The command keeps state outside `{world}`, so only one runs at a time."
    )

    @model_validator(mode="before")
    @classmethod
    def _is_split(cls, written: Any) -> Any:
        command = written.get("command") if isinstance(written, dict) else None
        if isinstance(command, str) and len(command.split()) != 1 and "args" not in written:
            raise ValueError('write the command as a list, like [python, server.py, "{world}"]')
        return written

    def mismatch(self) -> str | None:
        """What keeps these keys from describing one server."""
        if (self.command is None) == (self.url is None):
            return "give `mcp` either a `command` or a `url`"
        if self.url is not None and (self.args or self.env or self.cwd):
            return "`args`, `env` and `cwd` are for a `command`. With a `url`, use `headers`"
        if self.command is not None and self.headers:
            return "`headers` are for a `url`. With a `command`, use `env`"
        return None

    def changed_by(self, change: "McpConfig") -> "McpConfig":
        changes = change.model_dump(exclude_unset=True)
        merged = {"env": self.env | change.env, "headers": self.headers | change.headers}
        arguments = {"args": change.args} if change.command else {}
        return self.model_copy(update=changes | merged | arguments)

    def joined(self) -> "McpConfig":
        """With `args` at the end of `command`, so that both spellings are one server."""
        if self.command is None:
            return self
        return self.model_copy(update={"command": [*self.command, *self.args], "args": []})


class CannedConfig(Strict):
    """A tool that is only its definitions. Each trial gives its results."""

    functions: str = Field(
        min_length=1, description="A file of OpenAI, Anthropic or MCP definitions."
    )

    def path(self, folder: Path) -> Path:
        return folder / os.path.expanduser(self.functions)  # noqa: PTH111 (bears any name)


Description = Annotated[str, Field(max_length=MAX_DESCRIPTION_CHARS)]


class Wording(Strict):
    """Texts that a model gets in place of the tool's own."""

    description: Description | None = Field(None, description="For a tool with one function.")
    descriptions: dict[str, Description] = Field({}, description="Other descriptions, by function.")
    parameter_descriptions: dict[str, dict[str, Description]] = Field(
        {}, description="By function and parameter. An inner parameter is `outer.inner`."
    )
    instructions: Description | None = Field(
        None, description="For the system prompt, in place of the server's own."
    )


class VariantConfig(Wording):
    """A change to a tool, which `--variant` runs beside the plain one."""

    options: dict[str, JsonValue] = Field({}, description="Laid over the tool's options.")
    mcp: McpConfig | None = Field(None, description="Laid over the tool's `mcp`.")


class ToolConfig(Wording):
    """Your own tool. With no `mcp`, `python` or `canned`, it adds to one that exists."""

    mcp: McpConfig | None = None
    python: Annotated[str, AfterValidator(_is_reference)] | None = Field(
        None, description="A typed function or a Tool class, as module:name."
    )
    canned: CannedConfig | None = None
    options: dict[str, JsonValue] = Field({}, description="Keyword arguments for a Python tool.")
    timeout: float | None = Field(
        None, gt=0, description="Seconds that a start or a call may take. The default is 60."
    )
    trials: str | list[str] = Field([], description="Trial files, relative to this file.")
    watch: list[Annotated[str, Field(min_length=1)]] = Field(
        [], description="Globs of further files. A change to one starts the results afresh."
    )
    variants: dict[Annotated[str, AfterValidator(variant_id)], VariantConfig] = {}

    @model_validator(mode="after")
    def _is_one_tool(self) -> Self:
        variants = self.variants.values()
        if self.canned and (self.mcp or self.python):
            raise ValueError("a canned tool runs nothing. Remove `canned`, or `mcp` and `python`")
        if self.canned and (self.options or any(variant.options for variant in variants)):
            raise ValueError("a canned tool takes no `options`. Change its file of functions")
        if self.mcp is None:
            if any(variant.mcp for variant in variants):
                raise ValueError("a variant has `mcp`, but the tool has not. Use `options`")
            return self
        if self.python is not None:
            raise ValueError("give either `mcp` or `python`")
        if self.options or any(variant.options for variant in variants):
            raise ValueError("an MCP server takes no `options`. Change its `command` or `env`")
        for variant, server in self.servers.items():
            if mismatch := server.mismatch():
                where = "" if variant == PLAIN_VARIANT else f"in the variant {variant!r}, "
                raise ValueError(where + mismatch)
        return self

    @property
    def servers(self) -> dict[str, McpConfig]:
        """The plain MCP server, and that of each variant which changes it."""
        if self.mcp is None:
            return {}
        changes = {name: variant.mcp for name, variant in self.variants.items() if variant.mcp}
        changed = {name: self.mcp.changed_by(change) for name, change in changes.items()}
        return {name: each.joined() for name, each in {PLAIN_VARIANT: self.mcp, **changed}.items()}

    @property
    def trial_files(self) -> list[str]:
        return [self.trials] if isinstance(self.trials, str) else self.trials
