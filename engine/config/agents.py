"""The `agents` and `gate` sections."""

from pydantic import Field

from tauglich.engine.files.schema import Strict


class AgentConfig(Strict):
    model: str
    tools: list[str] = []
    packs: list[str] = []
    system_prompt: str | None = None


class GatePolicy(Strict):
    min_percent: float = Field(70, ge=0, le=100)
