"""`reread read`"""

from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command
from reread.cli.output import Output


@flags.hiding("model", "base_url", "thinking", "context_tokens", "cache", *flags.LIMITS)
@click.command("read", cls=Command)
@click.argument("source")
@flags.output()
@flags.label
@flags.source
@flags.model
def command(source: str, output: Output, **settings: Any) -> None:
    """Print a post as clean Markdown, or its blocks as JSON.

    SOURCE is a URL, a file, or - for standard input: HTML, MHTML, Markdown, text, PDF, .docx, .eml, a
    notebook or subtitles. No model is called.
    """
    output.prepare(source)
    output.show(reread.read(source, **settings))
