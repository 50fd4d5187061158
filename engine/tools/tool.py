"""What a tool is. The built-in tools and users' own share this one small class."""

import inspect
import json
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import Any

from tauglich.engine.models.conversation import Function
from tauglich.engine.tools.source_files import source_in
from tauglich.engine.tools.world import World


class ToolError(Exception):
    """A refusal that the model should see. Any other exception is a bug in the tool: `error`."""


class Tool:
    """Something a model can call. One instance serves many attempts, so state goes in the world.

    Set `description` and `parameters` and write `call`. For several functions, write `functions`.
    """

    name: str = ""  # Left empty, it is the name under which the tool is configured.
    description: str = ""
    parameters: Mapping[str, Any] = {"type": "object", "properties": {}}  # A JSON Schema.
    trials: str | Path | None = None  # A trial file, relative to the class's source file.
    variants: Mapping[str, Mapping[str, Any]] = {}  # Each variant's options.
    timeout: float = 60.0  # Seconds for a start or a call, after which the attempt is an `error`.
    shared_state: bool = False  # It has no throwaway world, so its attempts must not overlap.
    sees_world: bool = True  # A server does not: it gets the private folder at most.
    starts_early: bool = False  # Its session may begin before its attempt, in another task.
    # By function, MCP's hints such as `readOnlyHint`. Only the self-check reads them.
    annotations: Mapping[str, Mapping[str, Any]] = {}
    server_instructions: str = ""  # For the system prompt. Known once `functions` was asked.
    validates_arguments: bool = False  # It gets the arguments exactly as the model wrote them.

    def __init__(self, **options: Any) -> None:
        self.options = options

    def functions(self) -> Sequence[Function] | Awaitable[Sequence[Function]]:
        """What the model is offered. It is asked once, before the run, and may be async."""
        return [Function(self.name, self.description, self.parameters)]

    def session(self, world: World) -> AbstractAsyncContextManager[object]:
        """Entered before an attempt's first call, and left after its last check, in one task."""
        return nullcontext()

    def call(self, world: World, function: str, arguments: dict[str, Any]) -> object:
        """Do one call, or raise `ToolError`. A result that is not text is sent as JSON.

        A plain method runs in a thread. An async one runs in the task of its session.
        """
        raise NotImplementedError(f"{type(self).__name__} has no method `call`")

    def identity(self) -> object:
        """What decides its behaviour beside its functions and options. A change starts afresh."""
        return source_text(type(self))


def as_result(returned: object) -> str:
    """What a call has returned, as the model reads it."""
    if isinstance(returned, str):
        return returned
    return json.dumps(returned, ensure_ascii=False, default=str)


def source_text(defined: Any) -> str:
    """The file that defines a class or function, the same wherever and however it was saved."""
    try:
        return source_in(Path(inspect.getfile(defined)))
    except (OSError, TypeError):
        return ""
