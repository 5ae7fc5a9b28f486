"""Standard error: progress, warnings and the usage line. Results alone go to standard output."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from reread.graphs.values import Usage


def say(message: str, colour: str | None = None) -> None:
    """One line, which may hold text from a page or a model."""
    from reread.graphs.text import printable

    click.secho(" ".join(printable(message).split()), err=True, fg=colour)


@contextmanager
def progress_shown(quiet: bool, steps: bool = False) -> Iterator[Callable[[str], None] | None]:
    """A function that shows progress: as lines if they are steps worth keeping, else as a spinner."""
    if quiet or not (steps or sys.stderr.isatty()):
        yield None
    elif steps:
        yield lambda message: say(message, "bright_black")
    else:
        from rich.console import Console
        from rich.text import Text

        from reread.graphs.text import printable

        with Console(stderr=True).status("Starting") as status:
            yield lambda message: status.update(Text(printable(message), no_wrap=True, overflow="ellipsis"))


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
