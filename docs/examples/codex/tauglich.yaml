# npm install -g @openai/codex, and then: tauglich run --agent clerk
agents:
  clerk:
    command:
      - codex
      - exec
      - --skip-git-repo-check
      - --sandbox=read-only
      - --model={model}
      - --config=developer_instructions={system_prompt}
      - --config=model_provider=relay
      - --config=model_providers.relay={name="relay", base_url="{base_url}", env_key="RELAY_KEY"}
      - --config=mcp_servers.trial.url={mcp_url}
      - --config=mcp_servers.trial.required=true  # It waits for the tools.
      - --config=mcp_servers.trial.default_tools_approval_mode=approve
      - --config=analytics.enabled=false
      - --config=otel.metrics_exporter=none
      - --config=check_for_update_on_startup=false
    # It reads none of your own settings, and the task comes on standard input.
    env: {RELAY_KEY: "{api_key}", CODEX_HOME: "{scratch}", HOME: "{scratch}"}
    cwd: "{scratch}"
    model: openai/gpt-5-mini
    tools: [database]
