"""A result in the chosen format, on standard output or in a file."""

from __future__ import annotations

import os
import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import reread
from reread.cli.console import progress_shown, say, shown, usage_line

if TYPE_CHECKING:
    from reread.graphs.values import Listener, Result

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


@dataclass
class Output:
    path: Path | None
    format: str | None
    quiet: bool
    offered: list[str]
    """The formats that the result can take."""
    thoughts: bool = False

    def prepare(self, *inputs: str | None, takes_folder: bool = False) -> None:
        """Settle the format before any work, so that a result that could not be saved is never paid for."""
        is_folder = self.path is not None and os.path.isdir(self.path)
        if is_folder and not takes_folder:
            raise click.UsageError(f"{self.path} is a folder. Give -o the name of a file.")
        suffix = self.path.suffix.lower() if self.path and not is_folder else ""
        self.format = self.format or SUFFIXES.get(suffix, "md")
        if self.format not in self.offered:
            choices = " or ".join(self.offered)
            raise click.UsageError(f"This result cannot be saved as {self.format}. Use {choices}.")
        self.spare(*inputs)

    def spare(self, *inputs: str | None) -> None:
        path = self.path
        if (
            path
            and path.is_file()
            and any(one and os.path.isfile(one) and path.samefile(one) for one in inputs)
        ):
            raise click.UsageError(f"{path} is also the input, and would be lost. Choose another name.")

    @property
    def is_read(self) -> bool:
        """Whether a person reads it on a terminal. A pipe or a file gets the final text and nothing else."""
        return (
            self.path is None and self.format == "md" and sys.stdout.isatty() and os.getenv("TERM") != "dumb"
        )

    def watching(self, steps: bool = False) -> AbstractContextManager[Listener | None]:
        """A listener for a run that makes a summary."""
        if self.quiet or steps or not self.is_read:
            return progress_shown(self.quiet, steps)
        from reread.cli.live import summary_shown  # Rich is slow to load

        return summary_shown()

    def show(self, result: Result | reread.Article, about: str = "", **saving: Any) -> None:
        """Deliver a command's one result. A shortfall exits with 3."""
        self.deliver(result, about, **saving)
        if not isinstance(result, reread.Article) and result.shortfalls:
            raise SystemExit(SHORTFALL)

    def print(self, markdown: str) -> None:
        if self.is_read:
            from reread.cli.terminal import Typeset, open_terminal

            open_terminal().print(Typeset(shown(markdown)))
        else:
            click.echo(markdown, nl=False)

    def _print_result(self, result: Result | reread.Article) -> None:
        screen = replace(self, path=None)
        if screen.is_read and not isinstance(result, reread.Article | reread.Report):
            screen.print(result.markdown)
        else:
            click.echo(reread.dumps(result, self.format or "md"), nl=False)

    def deliver(self, result: Result | reread.Article, about: str = "", **saving: Any) -> None:
        """The result, then its warnings, shortfalls, and cost or `about`."""
        if self.thoughts:
            result = result.but(markdown=f"{result.markdown}\n{reread.dumps(result, 'tree')}")
        format, warnings, facts = self.format or "md", result.warnings, []
        if self.path is None:
            self._print_result(result)
        else:
            try:
                saved = reread.save(result, self.path, format, **saving)
            except reread.RereadError as error:
                click.echo(reread.dumps(result, format), nl=False)  # as it is, so that it can be copied
                raise reread.RereadError(f"{error} The result was printed instead.") from None
            warnings = warnings + saved.warnings
            if saved.kept:
                self._print_result(result)
            facts = ["Printed, not saved" if saved.kept else f"Saved {saved.path}"]
        for warning in warnings:
            say(f"Warning: {warning}", "yellow")
        shortfalls: list[str] = []
        if not isinstance(result, reread.Article):
            shortfalls, facts = result.shortfalls, [*facts, about or usage_line(result.usage)]
        if isinstance(result, reread.Answer) and not result.text and self.is_read and sys.stderr.isatty():
            shortfalls = []  # they are all that was printed, on this same screen
        for shortfall in shortfalls:
            if not any(other != shortfall and shortfall in other for other in shortfalls):
                say(f"Shortfall: {shortfall}", "red")
        if facts and not self.quiet:
            say(" · ".join(facts), "bright_black")
