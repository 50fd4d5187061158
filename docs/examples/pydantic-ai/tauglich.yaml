# pip install "pydantic-ai-slim[mcp,openai]", and then: tauglich run --agent clerk
agents:
  clerk:
    command: [python, agent.py, "{model}", "{mcp_url}", "{system_prompt}", "{messages}"]
    env: {OPENAI_BASE_URL: "{base_url}", OPENAI_API_KEY: "{api_key}"}
    model: ollama/qwen3
    tools: [database]
