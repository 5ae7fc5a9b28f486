"""`reread read`"""

from pathlib import Path
from typing import Any

import click

import reread
from reread.cli.common import LIMITS, Command, hiding, model_flags, output_flags, source_flags
from reread.cli.output import choose_format, refuse_overwriting, show


@hiding("model", "base_url", "context_tokens", "cache", *LIMITS)
@click.command("read", cls=Command)
@click.argument("source")
@output_flags()
@source_flags
@model_flags
def command(source: str, output: Path | None, format: str | None, quiet: bool, **settings: Any) -> None:
    """Print a post as clean Markdown, or its blocks as JSON.

    SOURCE is a URL, a file (HTML, Markdown, text or PDF), or - for standard input. No model is called.
    """
    format = choose_format(format, output)
    refuse_overwriting(output, source)
    show(reread.read(source, **settings), format, output, quiet)
