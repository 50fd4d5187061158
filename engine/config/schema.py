"""The format of `tauglich.yaml`, with its `agents` and `gate` sections."""

from fractions import Fraction
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from tauglich.engine.config.conditions import Condition, ConditionName
from tauglich.engine.config.models import EndpointConfig, ModelConfig
from tauglich.engine.config.placeholders import has_known_placeholders, placeholders_in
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
    min_pass_rate: float = Field(
        1, gt=0, le=1, description="The share of a trial's attempts that must pass, such as 0.9."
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

    def spare_attempts(self, attempts: int) -> int:
        """How many of so many attempts at a trial may fail."""
        # As a fraction, since in floats a tenth of ten is less than one.
        return int(attempts * (1 - Fraction(str(self.min_pass_rate))))

    def spare_trials(self, trials: int) -> int:
        """How many of a tool's so many trials may fail."""
        return int(trials * (1 - Fraction(str(self.min_passed_percent)) / 100))


def _is_split(command: object) -> object:
    if isinstance(command, str):
        raise ValueError('write the command as a list, like [python, agent.py, "{mcp_url}"]')
    return command


_Word = Annotated[str, AfterValidator(has_known_placeholders)]
_Words = Annotated[list[_Word], Field(min_length=1), BeforeValidator(_is_split)]
_MODEL_PLACEHOLDERS = frozenset({"base_url", "api_key", "model"})


class AgentConfig(Strict):
    model: str = Field("", description="PROVIDER/NAME, or a name under `models`.")
    tools: list[str] = Field([], description="The tools whose trials it must pass.")
    packs: list[str] = Field([], description="The packs that it must clear.")
    system_prompt: str | None = Field(None, description="Sent with every trial and prompt.")
    gate: GatePolicy | None = Field(None, description="Overrides single keys of `gate`.")
    command: _Words | None = Field(
        None, description="Your own agent program, which is started for each attempt."
    )
    env: dict[str, _Word] = Field({}, description="Environment variables for the command.")
    cwd: _Word | None = Field(None, description="The folder in which the command starts.")
    timeout: float = Field(
        300, gt=0, description="Seconds that the command may run, without its waits for the relay."
    )
    watch: list[Annotated[str, Field(min_length=1)]] = Field(
        [], description="Globs of further files. A change to one starts the results afresh."
    )

    @property
    def placeholders(self) -> frozenset[str]:
        return placeholders_in([*(self.command or ()), *self.env.values()])

    @property
    def takes_model(self) -> bool:
        """A program may choose its model itself."""
        return self.command is None or not self.placeholders.isdisjoint(_MODEL_PLACEHOLDERS)

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        used = self.placeholders
        if self.takes_model and not self.model:
            raise ValueError("`model` is missing. Add it, like `model: ollama/qwen3`")
        if self.command is None:
            for key in sorted(self.model_fields_set & {"env", "cwd", "timeout", "watch"}):
                raise ValueError(f"`{key}` is for an agent program. Add its `command`")
        elif used.isdisjoint({"mcp_url", "mcp_config"}):
            raise ValueError("the program gets no tools. Give it {mcp_url} or {mcp_config}")
        elif len(used & {"base_url", "api_key"}) == 1:
            raise ValueError("the relay needs both {base_url} and {api_key}. Add the other")
        elif self.system_prompt and "system_prompt" not in used:
            raise ValueError("the program never gets its `system_prompt`. Give it {system_prompt}")
        elif placeholders_in([self.cwd or ""]) - {"scratch"}:
            raise ValueError("of the placeholders, `cwd` takes only {scratch}")
        return self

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
    builtin: bool = Field(
        True, description="Whether runs, checks and the matrix include the built-in tools."
    )
    packs: str | list[str] | None = Field(None, description="Pack files, or folders of them.")
    conditions: dict[ConditionName, Condition] = {}
    agents: dict[str, AgentConfig] = {}
    gate: GatePolicy = Field(default_factory=lambda: GatePolicy.model_validate({}))
    dashboard: DashboardConfig = Field(default_factory=lambda: DashboardConfig.model_validate({}))
