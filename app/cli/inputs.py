"""What a command reads before it calls the API: its sources, and text from a file or a pipe."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import reread
from reread.cli.console import say
from reread.cli.output import SHORTFALL


def sources_of(
    arguments: Sequence[str], listing: str | None, limit: int | None, new: bool, settings: dict[str, Any]
) -> list[Any]:
    """The distinct sources among the arguments and in `--from`, in order. It exits if none is new."""
    if new and not listing:
        raise click.UsageError("--new goes with --from.")
    if limit is not None and not (listing and limit > 0):
        raise click.UsageError("--limit goes with --from, and is at least 1.")
    if not (arguments or listing):
        raise click.UsageError("Give a URL, a file, - for standard input, or --from LIST.")
    by_name: dict[str, Any] = {}
    for source in [*arguments, *(reread.listed(listing, limit, new=new, **settings) if listing else [])]:
        by_name.setdefault(str(source), source)
    sources = list(by_name.values())
    if new and all(isinstance(getattr(source, "outcome", None), reread.RereadError) for source in sources):
        for source in sources:
            say(f"Shortfall: Left out {source}: {source.outcome}", "red")
        say(
            f"Nothing new: the library has every {'other ' * bool(sources)}post of the list. "
            "`reread library export FOLDER` writes their notes."
        )
        raise SystemExit(SHORTFALL if sources else 0)
    return sources


def contents(path: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise reread.RereadError(
            f"Cannot read {path[:200]!r}: {error.strerror}. Name a text file, or - for standard input."
        ) from None
