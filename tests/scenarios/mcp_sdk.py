"""The official Python SDK as Cadre's peer, run by the Python in build-servers/.

    mcp_sdk.py serve PORT          a server over streamable HTTP
    mcp_sdk.py ask COMMAND...      a client that starts COMMAND, gives it a task and prints what it learns
"""

import json
import sys
from typing import Annotated

import anyio
from mcp import Client, StdioServerParameters
from mcp.server.mcpserver import Context, MCPServer
from pydantic import Field


def greet(name: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Name"})], context: Context) -> str:
    """Greets someone."""
    return f"Hello {name}, in {context.request_context.protocol_version}"


async def ask(command):
    async with Client(StdioServerParameters(command=command[0], args=command[1:])) as client:
        tools = await client.list_tools()
        result = await client.call_tool("ask", {"request": "Greet me.", "role": "writer"})
        print(json.dumps({"version": client.protocol_version, "tools": [tool.name for tool in tools.tools],
                          "answer": result.structured_content}))


if sys.argv[1] == "serve":
    server = MCPServer("greeter", log_level="ERROR")
    server.add_tool(greet)
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[2]))
else:
    anyio.run(ask, sys.argv[2:])
