"""`reread summarize`"""

from pathlib import Path
from typing import Any

import click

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
from reread.cli.output import choose_format, refuse_overwriting, show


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
    from reread.cli.batch import Batch
    from reread.cli.estimate import show_estimates
    from reread.cli.inputs import readers
    from reread.cli.notes import as_note, note_name, summarize_one
    from reread.cli.review import review_outline
    from reread.service.services import Services

    if save_images and not output:
        raise click.UsageError("--save-images needs -o, to know where the note goes.")
    refuse_overwriting(output, *sources)
    services = Services(**settings)
    if services.options.review_plan and "-" in sources:
        raise click.UsageError("--review needs standard input for your answer. Save the post to a file.")
    posts = readers(services, sources, listing, limit)
    if dry_run:
        show_estimates(services, posts, format)
    elif listing or len(sources) > 1:
        Batch(services, output, format, save_images, quiet).summarize(posts)
    else:
        (name,) = posts
        format = choose_format(format, output, "html", takes_folder=True)
        # A spinner would draw over the question.
        with progress_shown(quiet, steps=services.options.review_plan) as on_progress:
            summary = summarize_one(services.run(posts), name, on_progress, review_outline)
        if output and output.is_dir():
            output /= note_name(summary.article, name, format)
        if output:
            summary = as_note(summary, name, output, services, save_images)
        show(summary, format, output, quiet)
