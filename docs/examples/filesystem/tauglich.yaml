# The official filesystem server, from npm. In this folder, run: tauglich check --strict
tools:
  filesystem:
    mcp:
      command: [npx, --yes, "@modelcontextprotocol/server-filesystem@2026.8.31", "{world}"]
      functions: [list_directory, read_text_file, write_file, edit_file]
    timeout: 180  # The first start downloads it.
