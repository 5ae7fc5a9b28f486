"""`reread INPUT...`: the parent graph decides what to do."""

import os
from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command
from reread.cli.console import progress_shown
from reread.cli.output import Output
from reread.cli.summarize import summarize


@click.command("auto", cls=Command, hidden=True)
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@flags.output("html")
@flags.notes
@flags.saving
@flags.writing
@flags.web
@flags.source
@flags.model
def command(inputs: tuple[str, ...], output: Output, **settings: Any) -> None:
    """Summarize one source, digest several, answer a question or solve a puzzle."""
    group = (root := click.get_current_context().find_root()).command
    is_late = isinstance(group, click.Group) and inputs[0] in group.list_commands(root)
    if is_late and not os.path.isfile(inputs[0]):
        raise click.UsageError(f"Flags go after the command: `reread {inputs[0]} ...`.")
    request = reread.route(*inputs)
    notes = {name: settings.pop(name) for name in ("force", "template", "title", "url")}
    flag = next((name for name, value in notes.items() if value), None)
    # A digest is one document, so a folder asks for a note of each post.
    is_each = request.mode == "digest" and not request.text and output.path and os.path.isdir(output.path)
    if is_each or (flag and request.mode == "summarize"):
        settings["language"] = settings["language"] or request.language
        summarize(request.sources, output, **notes, **settings)
        return
    if flag:
        raise click.UsageError(f"--{flag} is for summaries, and this asks for something else.")
    if request.mode != "summarize":
        output.offered = ["md", "json"]
    output.prepare(*request.sources, takes_folder=request.mode == "summarize")
    with output.watching() if request.mode == "summarize" else progress_shown(output.quiet) as on_event:
        result = reread.respond(*inputs, on_event=on_event, **settings)
    output.show(result, source=next(iter(request.sources), None), **settings)
