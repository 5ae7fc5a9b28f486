"""Standard error: progress, warnings and the usage line. Results alone go to standard output."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

import reread

if TYPE_CHECKING:
    from reread.graphs.values import Listener, Usage


def shown(text: str) -> str:
    """Text from a page or a model, without what could steer the terminal."""
    from reread.graphs.text import printable

    return printable(text)


def say(message: str, colour: str | None = None) -> None:
    from reread.graphs.text import one_line

    click.secho(one_line(message), err=True, fg=colour)


@contextmanager
def progress_shown(quiet: bool, steps: bool = False) -> Iterator[Listener | None]:
    """A listener that shows each stage: as lines if they are steps worth keeping, else as a spinner."""
    if quiet or not (steps or sys.stderr.isatty()):
        yield None
    elif steps:
        yield lambda event: say(event.message, "bright_black") if event.kind == "stage" else None
    else:
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("Starting") as status:

            def spin(event: reread.Event) -> None:
                if event.kind == "stage":
                    status.update(Text(shown(event.message), no_wrap=True, overflow="ellipsis"))

            yield spin


def usage_line(usage: Usage) -> str:
    if not (usage.calls or usage.cache_hits):
        return f"No model calls · {usage.seconds:.1f} s"
    parts = [
        ", ".join(usage.models),
        f"{usage.calls} call{'s' * (usage.calls != 1)}",
        f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out",
        f"{usage.cache_hits} cache hit{'s' * (usage.cache_hits != 1)}",
        f"{usage.seconds:.1f} s",
        "" if usage.dollars is None else f"${usage.dollars:.4f} at list price",
    ]
    return " · ".join(filter(None, parts))
