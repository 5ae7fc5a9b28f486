"""`reread summarize`"""

from contextlib import ExitStack
from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.estimate import show_estimates
from reread.cli.failures import Command
from reread.cli.inputs import sources_of
from reread.cli.output import Output
from reread.cli.review import review_outline


@click.command("summarize", cls=Command)
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@flags.output("html")
@flags.writing
@flags.number("--parallel", "Write in N parts at once: faster, but N times the calls.")
@flags.switch("--search", "on_search", "Add background from Tavily, set apart from the post's claims.")
@flags.switch("--review", "review_plan", "Accept or edit the outline before anything is written.")
@click.option("--save-images", is_flag=True, help="Store the note's figures beside it. Needs -o.")
@click.option("--dry-run", is_flag=True, help="Estimate calls, tokens and cost, and call no model.")
@flags.listing
@flags.source
@flags.model
def command(
    sources: tuple[str, ...],
    output: Output,
    save_images: bool,
    dry_run: bool,
    listing: str | None,
    limit: int | None,
    **settings: Any,
) -> None:
    """Summarize posts, checking every sentence.

    A SOURCE is a URL, a file (HTML, Markdown, text or PDF), or - for standard input. Several sources give a
    file each in the folder -o, and JSON Lines on standard output, unless that is a terminal.
    """
    if save_images and not output.path:
        raise click.UsageError("--save-images needs -o, to know where the note goes.")
    output.spare(*sources)
    if settings["review_plan"] and "-" in sources:
        raise click.UsageError("--review needs standard input for your answer. Save the post to a file.")
    posts = sources_of(sources, listing, limit, settings)
    if dry_run:
        show_estimates(posts, output.format, settings)
    elif listing or len(sources) > 1:
        from reread.cli.batch import show_batch  # Rich is slow to load

        show_batch(posts, output, save_images=save_images, **settings)
    else:
        output.prepare(takes_folder=True)
        with ExitStack() as spinner:
            on_event = spinner.enter_context(output.watching(steps=bool(settings["review_plan"])))

            def on_review(request: dict[str, Any]) -> object:
                spinner.close()  # it would draw over the question
                return review_outline(request)

            reviewer = None if "-" in sources else on_review  # the variable may ask for a review too
            summary = reread.summarize(posts[0], on_event=on_event, on_review=reviewer, **settings)
        output.show(summary, source=posts[0], save_images=save_images, **settings)
