import asyncio
import json
import sys
from pathlib import Path

from agents import Agent, OpenAIChatCompletionsModel, Runner, set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp
from openai import AsyncOpenAI


async def main(model, mcp_url, system_prompt, messages):
    set_tracing_disabled(True)  # Traces would go to OpenAI.
    tools = MCPServerStreamableHttp({"url": mcp_url}, client_session_timeout_seconds=90)
    async with tools:
        agent = Agent(
            name="clerk",
            instructions=system_prompt or None,
            model=OpenAIChatCompletionsModel(model, AsyncOpenAI()),
            mcp_servers=[tools],
        )
        # tauglich applies each trial's own limit of steps.
        result = await Runner.run(agent, json.loads(Path(messages).read_text()), max_turns=1000)
    print(result.final_output)


asyncio.run(main(*sys.argv[1:]))
