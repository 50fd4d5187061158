"""Where a tool comes from: a built-in's folder, or whatever the configuration describes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from tauglich.engine.paths import SHIPPED_TRIALS
from tauglich.engine.tools.tool import Tool


@dataclass(frozen=True)
class Variant:
    """A change to a tool, to be run beside the plain one."""

    options: Mapping[str, Any] = field(default_factory=dict)  # Laid over the source's.
    description: str | None = None  # For a tool with one function.
    descriptions: Mapping[str, str] = field(default_factory=dict)  # By function.


@dataclass(frozen=True)
class ToolSource:
    """A user's tool, or with no `make`, what the user adds to the built-in of that name."""

    # Takes the options. It starts nothing, and raises `InputError` for a tool that is not there.
    make: Callable[[Mapping[str, Any]], Tool] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    variants: Mapping[str, Variant] = field(default_factory=dict)  # Beside the tool's own.
    trial_files: Sequence[Path] = ()  # Beside the tool's own.
    # The texts or digests of further files that decide how the tool behaves.
    files: Callable[[], Sequence[str]] = tuple


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED_TRIALS.glob("*/tool.py"))


def built_in_trials(name: str) -> list[Path]:
    """Found without importing the tool."""
    return list((SHIPPED_TRIALS / name).glob("trials.yaml"))


def make_built_in(name: str, options: Mapping[str, Any]) -> Tool:
    module = import_module(f"tauglich.trials.{name}.tool")
    (tool_class,) = (
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Tool) and value.name == name
    )
    return tool_class(**options)
