# The official git server, from PyPI. In this folder, run: tauglich check --strict
tools:
  git:
    mcp:
      # The server needs a repository at its start, so a shell makes one of the empty world.
      # As the command does not name {world}, it starts there.
      command:
        - sh
        - -c
        - git init --quiet && exec uvx mcp-server-git==2026.10.19 --repository .
      functions: [git_status, git_add, git_commit, git_show]
    timeout: 180  # The first start downloads it.
