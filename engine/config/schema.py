"""The format of `tauglich.yaml`, with its `agents` and `gate` sections."""

from typing import Annotated

from pydantic import BeforeValidator, Field, WithJsonSchema

from tauglich.engine.config.conditions import Condition, ConditionName
from tauglich.engine.config.models import EndpointConfig, ModelConfig
from tauglich.engine.config.tools import ToolConfig
from tauglich.engine.files.schema import Strict
from tauglich.engine.matching.matchers import listed


class GatePolicy(Strict):
    min_percent: float = Field(
        70, ge=0, le=100, description="The lowest score that a pack may get from any judge."
    )
    min_passed_percent: float = Field(
        100, gt=0, le=100, description="The share of each tool's trials that must pass."
    )
    repeats: int = Field(
        1, ge=1, le=1000, description="How many passes through each trial and prompt are needed."
    )
    allow_reserved: bool = Field(
        True, description="Whether a pass over a trial's limits is only a reservation."
    )
    allow_untested: bool = Field(
        True, description="Whether a tool without trials is only a reservation."
    )
    tags: list[str] = Field([], description="Trials with these tags must pass too, such as `hard`.")
    under: Annotated[list[str], BeforeValidator(listed), WithJsonSchema({})] = Field(
        [], description="Trials must pass under these conditions too, or under `all`."
    )


class AgentConfig(Strict):
    model: str = Field(description="PROVIDER/NAME, or a name under `models`.")
    tools: list[str] = Field([], description="The tools whose trials it must pass.")
    packs: list[str] = Field([], description="The packs that it must clear.")
    system_prompt: str | None = Field(None, description="Sent with every trial and prompt.")
    gate: GatePolicy | None = Field(None, description="Overrides single keys of `gate`.")

    def policy(self, overall: GatePolicy) -> GatePolicy:
        own = self.gate.model_dump(exclude_unset=True) if self.gate else {}
        return overall.model_copy(update=own)


class DashboardConfig(Strict):
    theme: str | None = None
    keys: dict[str, str] = Field({}, description="From a binding's id to its key.")


class ConfigFile(Strict):
    endpoints: dict[str, EndpointConfig] = {}
    models: dict[str, ModelConfig] = {}
    judge: str | list[str] | None = Field(
        None, description="The model or models that judge packs and `judge:` checks."
    )
    tools: dict[str, ToolConfig] = {}
    packs: str | list[str] | None = Field(None, description="Pack files, or folders of them.")
    conditions: dict[ConditionName, Condition] = {}
    agents: dict[str, AgentConfig] = {}
    gate: GatePolicy = Field(default_factory=lambda: GatePolicy.model_validate({}))
    dashboard: DashboardConfig = Field(default_factory=lambda: DashboardConfig.model_validate({}))
