"""`reread read`"""

from pathlib import Path
from typing import Any

import click

from reread.cli.common import Command, model_flags, output_flags, source_flags
from reread.cli.console import say
from reread.cli.output import as_json, choose_format, refuse_overwriting, write


@click.command("read", cls=Command)
@click.argument("source")
@output_flags()
@source_flags
@model_flags
def command(source: str, output: Path | None, format: str | None, quiet: bool, **settings: Any) -> None:
    """Print a post as clean Markdown, or its blocks as JSON.

    SOURCE is a URL, a file (HTML, Markdown, text or PDF), or - for standard input. No model is called,
    so the flags from --model on have no effect.
    """
    from reread.api import read

    format = choose_format(format, output)
    refuse_overwriting(output, source)
    article = read(source, **settings)
    write(as_json(article) if format == "json" else article.markdown, output)
    for warning in article.warnings:
        say(f"Warning: {warning}", "yellow")
    if output and not quiet:
        say(f"Saved {output}", "bright_black")
