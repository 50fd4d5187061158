import json
import sys
from pathlib import Path

from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart

model, mcp_url, system_prompt, messages = sys.argv[1:]
*earlier, latest = json.loads(Path(messages).read_text())
history = [
    ModelRequest.user_text_prompt(message["content"])
    if message["role"] == "user"
    else ModelResponse([TextPart(message["content"])])
    for message in earlier
]
# By default, a tool's second refusal would end the program, and the trial would not be measured.
tools = MCPToolset(mcp_url, include_instructions=True, tool_error_behavior="failed")
agent = Agent(f"openai-chat:{model}", instructions=system_prompt, toolsets=[tools], retries=10)
print(agent.run_sync(latest["content"], message_history=history).output)
