"""One server for every Python SDK. Usage: tickets.py [PORT TRANSPORT]"""

import sys
from importlib.metadata import version

from mcp.types import CallToolResult, SamplingMessage, TextContent
from pydantic import BaseModel

ADDRESS = {"host": "127.0.0.1", "port": int(sys.argv[1])} if sys.argv[1:] else {}
INSTRUCTIONS = "Tickets are numbered from 1."

if version("mcp").startswith("1."):
    from mcp.server.fastmcp import Context, FastMCP

    # Here, whatever is raised looks like a crash.
    ToolError = None
    server, ADDRESS = FastMCP("tickets", instructions=INSTRUCTIONS, **ADDRESS), {}
else:
    from mcp.server.mcpserver import Context, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError

    server = MCPServer("tickets", instructions=INSTRUCTIONS)


class Confirmation(BaseModel):
    sure: bool


@server.tool()
def close(ticket: int):
    if ticket == 404 and ToolError:
        raise ToolError("there is no such ticket")
    if ticket == 404:
        refusal = TextContent(type="text", text="there is no such ticket")
        # The SDK 1.6 cannot mark a result as an error.
        is_old = version("mcp").startswith("1.6.")
        return refusal.text if is_old else CallToolResult(content=[refusal], isError=True)
    if ticket == 500:
        return {}["the bug"]
    if ticket == 403:
        raise ValueError("that ticket is locked")
    return f"closed {ticket}"


@server.tool()
async def purge(ctx: Context) -> str:
    answer = await ctx.elicit("Purge all tickets?", Confirmation)
    return "purged" if answer.action == "accept" and answer.data.sure else "kept"


@server.tool()
async def summarise(ctx: Context) -> str:
    question = SamplingMessage(role="user", content=TextContent(type="text", text="Sum up."))
    return str(await ctx.session.create_message([question], max_tokens=9))


@server.tool()
async def locate(ctx: Context) -> str:
    try:
        return str(await ctx.session.list_roots())
    except Exception:
        raise (ToolError or ValueError)("I do not know where you are") from None


server.run(*sys.argv[2:], **ADDRESS)
