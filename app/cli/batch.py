"""A batch as it is shown: a bar and a table for a person, JSON Lines for a program."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

import reread
from reread.cli.console import say, shown, usage_line
from reread.cli.output import SHORTFALL, SUFFIXES, Output
from reread.cli.terminal import Typeset, open_terminal

_ROWS = 30


def show_batch(posts: Sequence[Any], output: Output, **settings: Any) -> None:
    folder, format, quiet = output.path, output.format, output.quiet
    if folder and not folder.is_dir() and (folder.exists() or folder.suffix.lower() in SUFFIXES):
        raise click.UsageError(
            f"Several sources need a folder, not the file {folder}. To merge them, use `reread digest`."
        )
    if not folder and format in ("md", "html"):
        raise click.UsageError(f"Several sources as {format} need a folder: add -o DIR.")
    is_hidden, is_terminal = quiet or not sys.stderr.isatty(), sys.stdout.isatty()

    def deliver(outcome: reread.Outcome) -> None:
        if format == "json" or not is_terminal:
            print(reread.dumps(outcome, "jsonl"), end="", flush=True)
        elif outcome.summary:
            print(_page(outcome.summary.markdown), flush=True)

    coming = reread.summarize_all(posts, folder, format=format or "md", deliver=deliver, **settings)
    console = Console(stderr=True, soft_wrap=True)  # a broken line would break its links
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, disable=is_hidden, transient=True, redirect_stdout=is_terminal
    ) as bar:
        tracked = bar.track(coming, total=len(posts), description="Summarizing")
        outcomes = [outcome.but(summary=None) for outcome in tracked]

    counts = Counter(map(_status, outcomes))
    if quiet:
        for outcome in outcomes:
            if outcome.problem:
                say(f"{outcome.source}: {outcome.problem}", "yellow" if outcome.status == "done" else "red")
    else:
        console.print(_table(outcomes), soft_wrap=False)
        usage = outcomes[0].usage.total([outcome.usage for outcome in outcomes], bar.tasks[0].elapsed or 0.0)
        say(f"{', '.join(f'{count} {status}' for status, count in counts.items())} · {usage_line(usage)}")
    if counts["done"] + counts["kept"] < len(outcomes):
        raise SystemExit(1 if counts["failed"] == len(outcomes) else SHORTFALL)


def _status(outcome: reread.Outcome) -> str:
    return "kept" if outcome.kept and outcome.status == "done" else outcome.status


def _page(markdown: str) -> str:
    with (terminal := open_terminal()).capture() as captured:
        terminal.print(Typeset(shown(markdown)))
    return captured.get()


def _table(outcomes: list[reread.Outcome]) -> Table:
    """Every post of a short batch; of a long one, those that need attention."""
    table = Table(box=None, pad_edge=False)
    for heading in ("Source", "Status", "Result"):
        table.add_column(heading, overflow="fold", no_wrap=heading == "Status")
    for outcome in outcomes:
        if len(outcomes) <= _ROWS or outcome.problem:
            result = "\n".join(filter(None, [None if outcome.kept else outcome.file, outcome.problem]))
            table.add_row(*(Text(shown(cell)) for cell in (outcome.source, _status(outcome), result)))
    return table
