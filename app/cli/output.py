"""A result in the chosen format, on standard output or in a file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reread.cli.console import say, usage_line

if TYPE_CHECKING:
    from reread.graphs.records import Record, Result

SHORTFALL = 3


def choose_format(format: str | None, output: Path | None) -> str:
    """What was asked for, or else what the file's name suggests."""
    suffix = output.suffix.lower() if output else ""
    return format or {".html": "html", ".htm": "html", ".json": "json"}.get(suffix, "md")


def as_json(record: Record, indent: int | None = 2) -> str:
    import re

    # JSON escapes only the oldest control characters; a terminal obeys the others too.
    text = record.model_dump_json(indent=indent)
    return re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda c: f"\\u{ord(c[0]):04x}", text) + "\n"


def formatted(result: Result, format: str, is_saved: bool) -> str:
    from reread.graphs.errors import SettingError
    from reread.graphs.summary import Report, Summary
    from reread.render.summary import front_matter

    if format == "json":
        return as_json(result)
    if format == "html":
        from reread.render.html import render_html

        if not isinstance(result, Summary | Report):
            raise SettingError("Only a summary or a check has an HTML report. Use --format md or json.")
        return render_html(result)
    return (front_matter(result) if is_saved and isinstance(result, Summary) else "") + result.markdown


def write(text: str, output: Path | None) -> None:
    """To standard output, or to a file, which is replaced whole or not at all."""
    from reread.graphs.errors import RereadError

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


def show(result: Result, format: str | None, output: Path | None, quiet: bool) -> None:
    """Deliver the result, then its warnings, shortfalls and cost. A shortfall exits with 3."""
    from reread.graphs.errors import RereadError

    text = formatted(result, choose_format(format, output), is_saved=output is not None)
    try:
        write(text, output)
    except RereadError as error:
        write(text, None)
        raise RereadError(f"{error} The result was printed instead.") from None
    for warning in result.warnings:
        say(f"Warning: {warning}", "yellow")
    for shortfall in result.shortfalls:
        say(f"Shortfall: {shortfall}", "red")
    if not quiet:
        say(f"{f'Saved {output} · ' if output else ''}{usage_line(result.usage)}", "bright_black")
    if result.shortfalls:
        raise SystemExit(SHORTFALL)
