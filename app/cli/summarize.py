"""`reread summarize`"""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

import reread
from reread.cli.common import (
    Command,
    listing_flags,
    model_flags,
    number,
    output_flags,
    source_flags,
    switch,
    writing_flags,
)
from reread.cli.console import progress_shown
from reread.cli.estimate import show_estimates
from reread.cli.inputs import sources_of
from reread.cli.output import choose_format, refuse_overwriting, show
from reread.cli.review import review_outline


@click.command("summarize", cls=Command)
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@output_flags("html")
@writing_flags
@number("--parallel", "Write in N parts at once: faster, but N times the calls.")
@switch("--search", "on_search", "Add background from Tavily, set apart from the post's claims.")
@switch("--review", "review_plan", "Accept or edit the outline before anything is written.")
@click.option("--save-images", is_flag=True, help="Store the note's figures beside it. Needs -o.")
@click.option("--dry-run", is_flag=True, help="Estimate calls, tokens and cost, and call no model.")
@listing_flags
@source_flags
@model_flags
def command(
    sources: tuple[str, ...],
    output: Path | None,
    format: str | None,
    quiet: bool,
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
    if save_images and not output:
        raise click.UsageError("--save-images needs -o, to know where the note goes.")
    refuse_overwriting(output, *sources)
    if settings["review_plan"] and "-" in sources:
        raise click.UsageError("--review needs standard input for your answer. Save the post to a file.")
    posts = sources_of(sources, listing, limit, settings)
    if dry_run:
        show_estimates(posts, format, settings)
    elif listing or len(sources) > 1:
        from reread.cli.batch import show_batch  # Rich is slow to load

        show_batch(posts, output, format, quiet, save_images=save_images, **settings)
    else:
        format = choose_format(format, output, "html", takes_folder=True)
        with ExitStack() as spinner:
            on_event = spinner.enter_context(progress_shown(quiet, steps=bool(settings["review_plan"])))

            def on_review(request: dict[str, Any]) -> object:
                spinner.close()  # it would draw over the question
                return review_outline(request)

            summary = reread.summarize(posts[0], on_event=on_event, on_review=on_review, **settings)
        show(summary, format, output, quiet, source=posts[0], save_images=save_images, **settings)
