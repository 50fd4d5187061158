"""Users' own tools: MCP servers, Python functions and classes."""
