"""`reread summarize`"""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command
from reread.cli.estimate import show_estimates
from reread.cli.inputs import sources_of
from reread.cli.output import Output
from reread.cli.review import review_outline


@click.command("summarize", cls=Command)
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@flags.output("html")
@flags.notes
@flags.saving
@flags.writing
@flags.number("--parallel", "Write in N parts at once: faster, but N times the calls.")
@flags.switch("--search", "on_search", "Add background from Tavily, set apart from the post's claims.")
@flags.switch("--review", "review_plan", "Accept or edit the outline before anything is written.")
@click.option("--save-images", is_flag=True, help="Store the note's figures beside it. Needs -o.")
@click.option("--dry-run", is_flag=True, help="Estimate calls, tokens and cost, and call no model.")
@flags.listing
@flags.source
@flags.model
def command(**arguments: Any) -> None:
    """Summarize posts, checking every sentence.

    A SOURCE is a URL, a file, or - for standard input: HTML, MHTML, Markdown, text, PDF, .docx, .eml, a
    notebook or subtitles. Several sources give a file each in the folder -o, and JSON Lines on standard
    output, unless that is a terminal.
    """
    summarize(**arguments)


def summarize(
    sources: Sequence[str],
    output: Output,
    *,
    force: bool,
    template: str | None,
    title: str | None,
    url: str | None,
    save_images: bool = False,
    dry_run: bool = False,
    listing: str | None = None,
    limit: int | None = None,
    new: bool = False,
    **settings: Any,
) -> None:
    is_batch, is_reviewed = bool(listing) or len(sources) > 1, bool(settings.get("review_plan"))
    is_labelled = title is not None or url is not None
    if (save_images or template) and not output.path:
        raise click.UsageError(f"{'--template' if template else '--save-images'} needs -o, for the note.")
    if is_batch and is_labelled:
        raise click.UsageError("--title and --url go with one source.")
    output.spare(*sources, template)
    if is_reviewed and "-" in sources:
        raise click.UsageError("--review needs standard input for your answer. Save the post to a file.")
    saving: dict[str, Any] = {
        "save_images": save_images,
        "force": force,
        "template": reread.Template(template) if template else None,
    }
    if dry_run:
        settings["save"] = False  # --new would note where links lead
    posts = sources_of(sources, listing, limit, new, settings)
    if dry_run:
        show_estimates(posts, output.format, settings)
    elif is_batch:
        from reread.cli.batch import show_batch  # Rich is slow to load

        show_batch(posts, output, **saving, **settings)
    else:
        output.offered = ["md"] if template else output.offered
        output.prepare(takes_folder=True)
        post = reread.read(posts[0], title=title, url=url, **settings) if is_labelled else posts[0]
        with ExitStack() as spinner:
            on_event = spinner.enter_context(output.watching(steps=is_reviewed))

            def on_review(request: dict[str, Any]) -> object:
                spinner.close()  # it would draw over the question
                return review_outline(request)

            reviewer = None if "-" in sources else on_review  # the variable may ask for a review too
            summary = reread.summarize(post, on_event=on_event, on_review=reviewer, **settings)
        output.show(summary, source=posts[0], **saving, **settings)
