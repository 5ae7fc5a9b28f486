"""A result in the chosen format, on standard output or in a file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reread.cli.console import say, usage_line

if TYPE_CHECKING:
    from reread.graphs.values import Record, Result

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


def as_json(record: Record, indent: int | None = 2) -> str:
    import re

    # JSON escapes only the oldest control characters; a terminal obeys the others too.
    text = record.model_dump_json(indent=indent)
    return re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda c: f"\\u{ord(c[0]):04x}", text) + "\n"


def formatted(result: Result, format: str, is_saved: bool) -> str:
    from reread.graphs.values import Report, Summary
    from reread.render.summary import front_matter

    if format == "json":
        return as_json(result)
    if format == "html":
        from reread.render.html import render_html

        assert isinstance(result, Summary | Report)
        return render_html(result)
    return (front_matter(result) if is_saved and isinstance(result, Summary) else "") + result.markdown


def write(text: str, output: Path | None) -> None:
    """To standard output, or to a file, which is replaced whole or not at all."""
    from reread.graphs.values import RereadError

    if output is None:
        click.echo(text, nl=False)
        return
    try:
        if output.exists() and not output.is_file():  # /dev/null or a pipe
            output.write_text(text, encoding="utf-8")
            return
        target = output.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".reread-{os.urandom(6).hex()}.tmp")
        try:
            partial.write_text(text, encoding="utf-8", newline="\n")
            if target.exists():
                partial.chmod(target.stat().st_mode)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise RereadError(f"Cannot write {output}: {error.strerror}.") from None


def refuse_overwriting(output: Path | None, *sources: str) -> None:
    for source in sources:
        if output and output.is_file() and os.path.isfile(source) and output.samefile(source):
            raise click.UsageError(f"{output} is also the input, and would be lost. Choose another name.")


def show(result: Result, format: str, output: Path | None, quiet: bool) -> None:
    """Deliver the result, then its warnings, shortfalls and cost. A shortfall exits with 3."""
    from reread.graphs.values import RereadError

    text = formatted(result, format, is_saved=output is not None)
    try:
        write(text, output)
    except RereadError as error:
        write(text, None)
        raise RereadError(f"{error} The result was printed instead.") from None
    for warning in result.warnings:
        say(f"Warning: {warning}", "yellow")
    for shortfall in result.shortfalls:
        if not any(other != shortfall and shortfall in other for other in result.shortfalls):
            say(f"Shortfall: {shortfall}", "red")
    if not quiet:
        say(f"{f'Saved {output} · ' if output else ''}{usage_line(result.usage)}", "bright_black")
    if result.shortfalls:
        raise SystemExit(SHORTFALL)
