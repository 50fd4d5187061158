"""A user's function or Tool class as a tool, and where its trials are."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tauglich.engine.errors import InputError
from tauglich.engine.tools.deadlines import describe
from tauglich.engine.tools.tool import Tool


def as_tool(defined: object, name: str, options: Mapping[str, Any]) -> Tool:
    if isinstance(defined, type) and issubclass(defined, Tool):
        try:
            inspect.signature(defined.call).bind("self", "world", "function", "arguments")
        except TypeError:
            raise InputError("define `call(self, world, function, arguments)`.") from None
        try:
            return defined(**options)
        except Exception as error:
            raise InputError(
                f"{defined.__name__} could not be made: {describe(error)}. "
                "Correct the class or its `options`."
            ) from None
    if inspect.isroutine(defined):
        from tauglich.engine.tools.function_tool import FunctionTool

        return FunctionTool(defined, name, options)
    raise InputError(
        f"it is a {type(defined).__name__}. Name a function, or a subclass of tauglich.engine.Tool."
    )


def usual_trial_file(tool: str, folder: Path) -> Path:
    """Where a tool's trials are found without being named."""
    return folder / f"{tool}.trials.yaml"


def own_trial_files(tool: Tool) -> list[Path]:
    if tool.trials is None:
        return []
    if Path(tool.trials).is_absolute():
        return [Path(tool.trials)]
    owner = next((kind for kind in type(tool).__mro__[:-2] if "trials" in vars(kind)), type(tool))
    return [Path(inspect.getfile(owner)).parent / tool.trials]
