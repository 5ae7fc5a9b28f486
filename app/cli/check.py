"""`reread check`"""

from pathlib import Path
from typing import Any

import click

import reread
from reread.cli.common import Command, judge_flag, model_flags, output_flags, source_flags
from reread.cli.console import progress_shown
from reread.cli.inputs import contents
from reread.cli.output import choose_format, refuse_overwriting, show


@click.command("check", cls=Command)
@click.argument("summary", type=click.Path(allow_dash=True))
@click.option("-s", "--source", required=True, metavar="SOURCE", help="The post: a URL or a file.")
@output_flags("html")
@judge_flag
@source_flags
@model_flags
def command(
    summary: str, source: str, output: Path | None, format: str | None, quiet: bool, **settings: Any
) -> None:
    """Check anyone's summary against its post.

    SUMMARY is a text or Markdown file, or - for standard input. Exits with 3 if a sentence is unsupported.
    """
    if summary == source == "-":
        raise click.UsageError("Standard input can be the summary or the source, not both.")
    format = choose_format(format, output, "html")
    refuse_overwriting(output, summary, source)
    text = contents(summary)
    with progress_shown(quiet) as on_event:
        report = reread.check(text, source, on_event=on_event, **settings)
    show(report, format, output, quiet)
