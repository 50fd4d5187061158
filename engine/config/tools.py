"""The `tools` section."""

from tauglich.engine.files.schema import Strict


class McpConfig(Strict):
    command: list[str] | None = None
    url: str | None = None


class ToolConfig(Strict):
    mcp: McpConfig | None = None
    python: str | None = None
    trials: str | None = None
