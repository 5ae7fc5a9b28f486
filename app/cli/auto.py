"""`reread INPUT...`: the parent graph decides what to do."""

import os
from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.console import progress_shown
from reread.cli.failures import Command
from reread.cli.output import Output


@click.command("auto", cls=Command, hidden=True)
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@flags.output("html")
@flags.writing
@flags.switch("--web", "web", "Let a question be searched on the web, with Tavily.")
@flags.source
@flags.model
def command(inputs: tuple[str, ...], output: Output, **settings: Any) -> None:
    """Summarize one source, digest several, answer a question or solve a puzzle."""
    group = (root := click.get_current_context().find_root()).command
    is_late = isinstance(group, click.Group) and inputs[0] in group.list_commands(root)
    if is_late and not os.path.isfile(inputs[0]):
        raise click.UsageError(f"Flags go after the command: `reread {inputs[0]} ...`.")
    request = reread.route(*inputs)
    if request.mode != "summarize":
        output.offered = ["md", "json"]
    output.prepare(*request.sources, takes_folder=request.mode == "summarize")
    with output.watching() if request.mode == "summarize" else progress_shown(output.quiet) as on_event:
        result = reread.respond(*inputs, on_event=on_event, **settings)
    output.show(result, source=next(iter(request.sources), None), **settings)
