"""The configuration as the rest of the program sees it. Importing this loads no parser."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from tauglich.engine.errors import Problem
from tauglich.engine.paths import built_in_tools

if TYPE_CHECKING:
    from tauglich.engine.config.conditions import Condition
    from tauglich.engine.config.models import EndpointConfig, ModelConfig
    from tauglich.engine.config.schema import AgentConfig, ConfigFile, GatePolicy
    from tauglich.engine.config.tools import ToolConfig
    from tauglich.engine.files.documents import Document
    from tauglich.engine.files.nodes import Location

CONFIG_NAME = "tauglich.yaml"


@dataclass(frozen=True)
class DashboardSettings:
    theme: str | None = None
    keys: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Config:
    folder: Path = field(default_factory=Path.cwd)  # Relative paths start here.
    path: Path | None = None
    endpoints: Mapping[str, EndpointConfig] = field(default_factory=dict)
    models: Mapping[str, ModelConfig] = field(default_factory=dict)
    tools: Mapping[str, ToolConfig] = field(default_factory=dict)
    builtin: bool = True
    agents: Mapping[str, AgentConfig] = field(default_factory=dict)
    conditions: Mapping[str, Condition] = field(default_factory=dict)
    judges: list[str] = field(default_factory=list)
    packs: list[Path] = field(default_factory=list)
    dashboard: DashboardSettings = field(default_factory=DashboardSettings)
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    warnings: list[Problem] = field(default_factory=list)
    document: Document[ConfigFile] | None = field(default=None, repr=False)

    @property
    def gate(self) -> GatePolicy:
        from tauglich.engine.config.schema import GatePolicy

        return self.document.value.gate if self.document else GatePolicy.model_validate({})

    @property
    def left_out(self) -> list[str]:
        """The built-in tools that are used only where they are asked for by name."""
        named = {*self.tools, *(tool for agent in self.agents.values() for tool in agent.tools)}
        return [] if self.builtin else [tool for tool in built_in_tools() if tool not in named]

    def problem(self, location: Location, message: str) -> Problem:
        """A problem that points at a key of the file, such as `("models", "fast", "id")`."""
        if self.document is None:
            return Problem(CONFIG_NAME, None, message)
        return self.document.problem(location, message)
