"""`reread digest`"""

from pathlib import Path
from typing import Any

import click

import reread
from reread.cli.common import Command, judge_flag, listing_flags, model_flags, number, source_flags, switch
from reread.cli.console import progress_shown
from reread.cli.inputs import sources_of
from reread.cli.output import choose_format, refuse_overwriting
from reread.cli.thoughts import show_with_thoughts, thought_flags


@click.command("digest", cls=Command)
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@listing_flags
@number("--words", "The most words. Default: 150 and 75 a post, up to 1,500.")
@click.option("--language", metavar="CODE", help="Write in this language. Default: that of most posts.")
@click.option(
    "--depth",
    type=click.Choice(["quick", "standard", "deep"]),
    help="quick: no refining. deep: the model also reviews each post's summary.",
)
@number("--max-revision", "Rounds of refining after each merge. Default: 1.")
@number("--samples", "Attempts at each merge, of which the best is kept. Default: 1.")
@switch("--no-citations", "citations", "Leave out the links to passages.", value=False)
@thought_flags
@judge_flag
@source_flags
@model_flags
def command(
    sources: tuple[str, ...],
    listing: str | None,
    limit: int | None,
    thoughts: bool,
    output: Path | None,
    format: str | None,
    quiet: bool,
    **settings: Any,
) -> None:
    """Merge several posts into one document, by theme.

    A SOURCE is a URL, a file, or - for standard input. A post that fails is named and left out, with exit 3.
    """
    format = choose_format(format, output, "mermaid")
    posts = sources_of(sources, listing, limit, settings)
    refuse_overwriting(output, *map(str, posts), listing or "")
    with progress_shown(quiet) as on_event:
        digest = reread.digest(posts, on_event=on_event, **settings)
    show_with_thoughts(digest, thoughts, format, output, quiet)
