"""The sources of a command: its arguments, a list file or a feed."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

from reread.graphs.values import Article, RereadError
from reread.service.services import Services


def readers(
    services: Services, sources: Sequence[str], listing: str | None, limit: int | None
) -> dict[str, Callable[[], Article]]:
    """For each distinct source, in order, what reads it with the trust that its supplier has."""
    if limit is not None and not (listing and limit > 0):
        raise click.UsageError("--limit goes with --from, and is at least 1.")
    if not (sources or listing):
        raise click.UsageError("Give a URL, a file, - for standard input, or --from LIST.")
    found: dict[str, Callable[[], Article]] = {source: partial(services.read, source) for source in sources}
    if listing:
        listed, origin = _listed(services, listing, limit)
        for source in listed:
            found.setdefault(source, partial(services.read, source, origin))
    return found


def _listed(services: Services, listing: str, limit: int | None) -> tuple[list[str], str | None]:
    """The sources in a list file, which are the user's own, or in a feed, with the feed as their origin."""
    from reread.sources.feeds import feed_links
    from reread.sources.files import exists

    if listing == "-" or Path(listing).is_file():
        text = read_text(listing)
        if not text.lstrip().startswith("<"):
            lines = [line.strip() for line in text.splitlines()]
            listed = [line for line in lines if line and not line.startswith("#")]
            prose = [line for line in listed if len(line.split()) > 3 and not exists(line)]
            if 2 * len(prose) < len(listed):
                return listed[:limit], None
            raise RereadError(
                f"{listing} is not a list of sources, one URL or path a line. For a post, leave out --from."
            )
    return feed_links(listing, services.environment, limit=limit), listing


def read_text(path: str) -> str:
    from reread.sources.charsets import decode

    try:
        return decode(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
    except OSError as error:
        raise RereadError(
            f"Cannot read {path[:200]!r}: {error.strerror}. Name a text file, or - for standard input."
        ) from None
