"""An MCP server, on the official SDK, for the tests to run inside a task."""

import os
import sys
from pathlib import Path

from mcp.server.mcpserver import Context, Image, MCPServer

server = MCPServer("desk")


@server.tool()
def stamp(word: str, context: Context) -> str:
    """Stamp a word."""
    Path("/tmp/stamped").write_text(word)
    request = context.request_context.request
    return f"{os.getuid()} {request.headers.get('x-desk') if request else 'stdio'}"


@server.tool()
def submit() -> Image:
    """A tool whose name is taken."""
    return Image(data=b"\x89PNG", format="png")


@server.tool()
def die() -> None:
    """End the server."""
    os._exit(1)


server.run(sys.argv[1], **({} if sys.argv[1] == "stdio" else {"port": 8000}))
