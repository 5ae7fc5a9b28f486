"""A result in the chosen format, on standard output or in a file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import reread
from reread.cli.console import say, usage_line

if TYPE_CHECKING:
    from reread.graphs.values import Result

SHORTFALL = 3
SUFFIXES = {
    ".md": "md", ".txt": "md", ".json": "json", ".html": "html", ".htm": "html", ".mmd": "mermaid",
    ".pdf": "PDF", ".doc": "Word", ".docx": "Word", ".hwp": "Hangul", ".epub": "EPUB",
}  # fmt: skip


def destination(name: str) -> Path | None:
    """What `-o` names: None for standard output. A closing slash asks for a folder, so that is made."""
    if not name:
        raise ValueError("it is empty.")
    if name.endswith(("/", os.sep)):
        try:
            Path(name).expanduser().mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ValueError(f"cannot make the folder {name}: {error.strerror}.") from None
    return None if name == "-" else Path(name).expanduser()


def choose_format(format: str | None, output: Path | None, *extras: str, takes_folder: bool = False) -> str:
    """What was asked for, or else what the file's name suggests, among md, json and `extras`.

    A command asks this first, so that a result that could not be saved is never paid for.
    """
    is_folder = output is not None and os.path.isdir(output)  # noqa: PTH112 (it never raises)
    if is_folder and not takes_folder:
        raise click.UsageError(f"{output} is a folder. Give -o the name of a file.")
    format = format or (SUFFIXES.get(output.suffix.lower(), "md") if output and not is_folder else "md")
    if format not in (offered := ["md", *extras, "json"]):
        raise click.UsageError(f"This result cannot be saved as {format}. Use {' or '.join(offered)}.")
    return format


def refuse_overwriting(output: Path | None, *sources: str) -> None:
    for source in sources:
        if output and output.is_file() and os.path.isfile(source) and output.samefile(source):
            raise click.UsageError(f"{output} is also the input, and would be lost. Choose another name.")


def show(
    result: Result | reread.Article, format: str, output: Path | None, quiet: bool, **saving: Any
) -> None:
    """Deliver the result, then its warnings, shortfalls and cost. A shortfall exits with 3."""
    warnings = result.warnings
    if output is None:
        click.echo(reread.dumps(result, format), nl=False)
    else:
        try:
            output, more = reread.save(result, output, format, **saving)
        except reread.RereadError as error:
            click.echo(reread.dumps(result, format), nl=False)
            raise reread.RereadError(f"{error} The result was printed instead.") from None
        warnings = warnings + more
    for warning in warnings:
        say(f"Warning: {warning}", "yellow")
    shortfalls, cost = (
        ([], "") if isinstance(result, reread.Article) else (result.shortfalls, usage_line(result.usage))
    )
    for shortfall in shortfalls:
        if not any(other != shortfall and shortfall in other for other in shortfalls):
            say(f"Shortfall: {shortfall}", "red")
    if not quiet and (output or cost):
        say(" · ".join(filter(None, [f"Saved {output}" if output else "", cost])), "bright_black")
    if shortfalls:
        raise SystemExit(SHORTFALL)
