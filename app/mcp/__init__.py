"""The MCP server. `tools` says what it offers, `jobs` does the work, and `results` is what comes back."""

import os
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from typing import Any, NoReturn

import psutil
from anyio import BrokenResourceError
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult
from pydantic import ValidationError

from reread.mcp.tools import INSTRUCTIONS, add_tools


class _Server(MCPServer[Any]):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        # The SDK drops an unknown argument, so a question about a misnamed post would go to the library.
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := arguments.keys() - known):
                raise ToolError(f"{name} has no argument {min(unknown)[:50]!r}. It takes {', '.join(known)}.")
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            if not isinstance(invalid := error.__cause__, ValidationError):
                raise
            problems = (f"`{each['loc'][0]}`: {each['msg']}." for each in invalid.errors())
            raise ToolError(f"{name} got a wrong argument. {' '.join(problems)}") from None


def serve(settings: Mapping[str, Any]) -> NoReturn:
    """Answer on standard input and output until the client hangs up, and then end the process."""
    server = _Server(
        "reread", instructions=INSTRUCTIONS, version=version("reread"), log_level=None, subscriptions=False
    )
    add_tools(server, settings)
    try:
        server.run()
    except* (ConnectionError, BrokenResourceError):
        pass  # the client left while it was being answered
    for program in psutil.Process().children(recursive=True):  # of `--model command`
        with suppress(psutil.Error):
            program.kill()
    os._exit(0)  # or Python would wait for the threads of calls that no one is waiting for
