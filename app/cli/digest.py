"""`reread digest`"""

from contextlib import ExitStack
from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command
from reread.cli.console import progress_shown, say
from reread.cli.inputs import sources_of
from reread.cli.output import SHORTFALL, Output


@click.command("digest", cls=Command)
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@flags.listing
@flags.choice("--style", "notes brief prose", "notes (default): lists. brief: half as long.")
@flags.focus
@flags.number("--words", "The most words. Default: 150 and 75 a post, up to 1,500.")
@click.option("--language", metavar="CODE", help="Write in this language. Default: that of most posts.")
@flags.choice(
    "--depth", "quick standard deep", "quick: no refining. deep: the model also reviews each summary."
)
@flags.number("--max-revision", "Rounds of refining after each merge. Default: 1.")
@flags.number("--samples", "Attempts at each merge, of which the best is kept. Default: 1.")
@flags.citations
@flags.output("mermaid")
@flags.saving
@flags.judge
@flags.critic
@flags.source
@flags.model
def command(
    sources: tuple[str, ...],
    listing: str | None,
    limit: int | None,
    new: bool,
    output: Output,
    **settings: Any,
) -> None:
    """Compare posts: where they agree and differ, and what each adds.

    A SOURCE is a URL, a file, or - for standard input. A post that fails is named and left out, with exit 3.
    """
    output.prepare()
    posts = sources_of(sources, listing, limit, new, settings)
    output.spare(*map(str, posts), listing)
    with ExitStack() as spinner:
        on_event, warned = spinner.enter_context(progress_shown(output.quiet)), list[str]()

        def deliver(digest: "reread.Digest") -> None:
            spinner.close()
            output.deliver(digest)
            warned.extend(digest.warnings)

        digest = reread.digest(posts, on_event=on_event, deliver=deliver, **settings)
    for warning in digest.warnings[len(warned) :]:
        say(f"Warning: {warning}", "yellow")
    if digest.shortfalls:
        raise SystemExit(SHORTFALL)
