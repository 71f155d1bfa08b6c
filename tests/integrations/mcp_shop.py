"""A real MCP server for the tests: over stdio when run, or over HTTP through `build()`."""

import os
import sys

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations


def build():
    server = MCPServer("shop", log_level="CRITICAL")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def add(a: int, b: int) -> int:
        """Add two numbers."""
        return a + b

    @server.tool()
    def price(item: str) -> str:
        """The price of an item."""
        raise ToolError(f"We do not sell {item}.")

    @server.tool()
    def pid() -> int:
        """The server's process id."""
        return os.getpid()

    @server.tool()
    async def stall() -> str:
        """Never answer."""
        await anyio.sleep_forever()

    @server.tool()
    def crash() -> str:
        """End the server."""
        print(f"out of memory with key {os.environ.get('SHOP_KEY')}", file=sys.stderr, flush=True)
        os._exit(1)

    if os.environ.get("SHOP_PHOTO"):

        @server.tool()
        def photo():
            """A photo of the shop."""
            return ["The front.", Image(data=bytes.fromhex(os.environ["SHOP_PHOTO"]), format="png")]

    return server


if __name__ == "__main__":
    print("A banner that is not JSON", flush=True)
    build().run()
