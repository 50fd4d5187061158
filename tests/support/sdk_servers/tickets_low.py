"""The same server on the low-level class of the Python SDK 1, which passes on any exception."""

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.types import TextContent, Tool

INPUT = {"type": "object", "properties": {"ticket": {"type": "integer"}}, "required": ["ticket"]}

server = Server("tickets", instructions="Tickets are numbered from 1.")


@server.list_tools()
async def tools():
    return [Tool(name="close", inputSchema=INPUT)]


@server.call_tool()
async def close(name, arguments):
    ticket = arguments["ticket"] + 0
    if ticket == 404:
        raise ValueError("there is no such ticket")
    return [TextContent(type="text", text={}["the bug"] if ticket == 500 else f"closed {ticket}")]


async def main():
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


anyio.run(main)
