"""`reread INPUT...`: the parent graph decides what to do."""

import os
from pathlib import Path
from typing import Any

import click

import reread
from reread.cli.common import Command, model_flags, output_flags, source_flags, switch, writing_flags
from reread.cli.console import progress_shown
from reread.cli.output import choose_format, refuse_overwriting, show


@click.command("auto", cls=Command, hidden=True)
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@output_flags("html")
@writing_flags
@switch("--web", "web", "Let a question be searched on the web, with Tavily.")
@source_flags
@model_flags
def command(
    inputs: tuple[str, ...], output: Path | None, format: str | None, quiet: bool, **settings: Any
) -> None:
    """Summarize one source, digest several, answer a question or solve a puzzle."""
    group = (root := click.get_current_context().find_root()).command
    is_late = isinstance(group, click.Group) and inputs[0] in group.list_commands(root)
    if is_late and not os.path.isfile(inputs[0]):
        raise click.UsageError(f"Flags go after the command: `reread {inputs[0]} ...`.")
    request = reread.route(*inputs)
    refuse_overwriting(output, *request.sources)
    is_summary = request.mode == "summarize"
    format = choose_format(format, output, *["html"] * is_summary, takes_folder=is_summary)
    with progress_shown(quiet) as on_event:
        result = reread.respond(*inputs, on_event=on_event, **settings)
    show(result, format, output, quiet, source=next(iter(request.sources), None), **settings)
