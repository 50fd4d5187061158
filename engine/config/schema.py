"""The format of `tauglich.yaml`."""

from pydantic import Field

from tauglich.engine.config.agents import AgentConfig, GatePolicy
from tauglich.engine.config.models import EndpointConfig, ModelConfig
from tauglich.engine.config.tools import ToolConfig
from tauglich.engine.files.schema import Strict


class DashboardConfig(Strict):
    theme: str | None = None
    keys: dict[str, str] = Field({}, description="From a binding's id to its key.")


class ConfigFile(Strict):
    endpoints: dict[str, EndpointConfig] = {}
    models: dict[str, ModelConfig] = {}
    judge: str | list[str] | None = Field(None, description="The model or models that judge packs.")
    tools: dict[str, ToolConfig] = {}
    packs: str | list[str] | None = Field(None, description="Pack files, or folders of them.")
    agents: dict[str, AgentConfig] = {}
    gate: GatePolicy = Field(default_factory=lambda: GatePolicy.model_validate({}))
    dashboard: DashboardConfig = Field(default_factory=lambda: DashboardConfig.model_validate({}))
