"""`reread mcp`"""

import os
from typing import Any

import click

from reread.cli import flags
from reread.cli.command import Command
from reread.cli.console import say


@click.command("mcp", cls=Command)
@flags.saving
@flags.judge
@flags.critic
@flags.source
@flags.model
def command(**settings: Any) -> None:
    """Give an assistant reread's tools, as an MCP server.

    An MCP client starts this command, and talks to it over standard input and output. The tools read,
    summarize, check, ask and search your library. Limits such as --max-calls hold for each call of a tool.
    """
    from reread.mcp import serve  # the SDK is slow to load

    if os.isatty(0):
        say("Waiting for an MCP client. Put this command in your assistant's configuration; Ctrl-D ends it.")
    serve(settings)
