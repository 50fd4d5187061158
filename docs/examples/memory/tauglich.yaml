# The official memory server, from npm. In this folder, run: tauglich check --strict
tools:
  memory:
    mcp:
      command: [npx, --yes, "@modelcontextprotocol/server-memory@2026.8.31"]
      env: {MEMORY_FILE_PATH: "{world}/memory.jsonl"}
    timeout: 180  # The first start downloads it.
