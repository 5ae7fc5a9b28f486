"""`reread check`"""

from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command
from reread.cli.console import progress_shown
from reread.cli.inputs import contents
from reread.cli.output import Output


@click.command("check", cls=Command)
@click.argument("summary", type=click.Path(allow_dash=True))
@click.option("-s", "--source", required=True, metavar="SOURCE", help="The post: a URL or a file.")
@flags.output("html")
@flags.judge
@flags.critic
@flags.source
@flags.model
def command(summary: str, source: str, output: Output, **settings: Any) -> None:
    """Check anyone's summary against its post.

    SUMMARY is a file (text, Markdown, HTML, .docx or PDF), or - for standard input. Exits with 3 if a
    sentence is unsupported.
    """
    if summary == source == "-":
        raise click.UsageError("Standard input can be the summary or the source, not both.")
    if summary.lower().startswith(("http://", "https://")):
        raise click.UsageError("The summary is a file or -. The post's address goes after --source.")
    output.prepare(summary, source)
    text = contents(summary)
    with progress_shown(output.quiet) as on_event:
        report = reread.check(text, source, on_event=on_event, **settings)
    output.show(report)
