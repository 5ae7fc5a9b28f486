"""Many posts at once. One bad post never stops the rest, and memory does not grow with their number."""

import re
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from reread.cli.console import say, usage_line
from reread.cli.notes import as_note, note_name, summarize_one
from reread.cli.output import SHORTFALL, SUFFIXES, as_json, formatted, write
from reread.graphs.text import printable
from reread.graphs.values import Article, Record, RereadError, Summary, Usage
from reread.models.faults import ModelUnavailable
from reread.service.services import Services

_POSTS_AT_ONCE = 4
_ROWS = 30


class Outcome(Record):
    """One line of JSON on standard output."""

    format_version: Literal[1] = 1
    source: str
    status: Literal["done", "shortfall", "failed"]
    file: str | None = None
    problem: str | None = None
    usage: Usage = Usage()
    summary: Summary | None = None
    """Only when it is not saved to a file."""


class Batch:
    def __init__(
        self, services: Services, folder: Path | None, format: str | None, save_images: bool, quiet: bool
    ) -> None:
        if folder and not folder.is_dir() and (folder.exists() or folder.suffix.lower() in SUFFIXES):
            raise click.UsageError(
                f"Several sources need a folder, not the file {folder}. To merge them, use `reread digest`."
            )
        if not folder and format in ("md", "html"):
            raise click.UsageError(f"Several sources as {format} need a folder: add -o DIR.")
        if services.options.review_plan:
            raise click.UsageError("--review takes one post at a time.")
        self.services, self.folder, self.format = services, folder, format or "md"
        self.save_images, self.quiet = save_images, quiet
        self.is_for_a_person = sys.stdout.isatty() and format != "json"
        self.halted: str | None = None

    def summarize(self, posts: Mapping[str, Callable[[], Article]]) -> None:
        console, outcomes = Console(stderr=True, soft_wrap=True), []  # a broken line would break its links
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        is_hidden = self.quiet or not sys.stderr.isatty()
        with Progress(
            *columns, console=console, disable=is_hidden, transient=True, redirect_stdout=sys.stdout.isatty()
        ) as bar:
            for outcome in bar.track(self._outcomes(posts), total=len(posts), description="Summarizing"):
                if not self.is_for_a_person:
                    print(as_json(outcome, indent=None), end="", flush=True)
                elif outcome.summary:
                    print(outcome.summary.markdown, flush=True)
                outcomes.append(outcome.but(summary=None))

        counts = Counter(outcome.status for outcome in outcomes)
        if self.quiet:
            for outcome in outcomes:
                if outcome.status != "done":
                    say(f"{outcome.source}: {outcome.problem}", "red")
        else:
            console.print(_table(outcomes), soft_wrap=False)
            tally = ", ".join(f"{count} {status}" for status, count in counts.items())
            say(f"{tally} · {usage_line(_total(outcomes, bar.tasks[0].elapsed or 0.0))}")
        if counts["done"] < len(outcomes):
            raise SystemExit(1 if counts["failed"] == len(outcomes) else SHORTFALL)

    def _outcomes(self, posts: Mapping[str, Callable[[], Article]]) -> Iterator[Outcome]:
        """In the order given, with only a few posts in memory at a time."""
        with ThreadPoolExecutor(_POSTS_AT_ONCE) as pool:
            waiting: deque[Future[Outcome]] = deque()
            for source in posts:
                waiting.append(pool.submit(self._outcome, source, posts))
                if len(waiting) >= 2 * _POSTS_AT_ONCE:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)

    def _outcome(self, source: str, posts: Mapping[str, Callable[[], Article]]) -> Outcome:
        if self.halted:
            return Outcome(source=source, status="failed", problem=f"Not started. {self.halted}")
        run = self.services.run(posts)
        try:
            summary = summarize_one(run, source)
        except Exception as error:  # even a fault of ours on one page must not cost the others
            problem = str(error) if isinstance(error, RereadError) else f"Unexpected {error!r}"
            if isinstance(error, ModelUnavailable):
                self.halted = problem
            return Outcome(source=source, status="failed", problem=problem, usage=run.usage())

        outcome = Outcome(
            source=source,
            status="shortfall" if summary.shortfalls else "done",
            problem=_problem(summary),
            usage=summary.usage,
        )
        if not self.folder:
            return outcome.but(summary=summary)
        note = self.folder / note_name(summary.article, source, self.format)
        try:
            summary = as_note(summary, source, note, self.services, self.save_images)
            outcome = outcome.but(problem=_problem(summary))
            write(formatted(summary, self.format, is_saved=True), note)
        except RereadError as error:
            return outcome.but(status="failed", problem=str(error), summary=summary)
        return outcome.but(file=str(note))


def _problem(summary: Summary) -> str | None:
    """Several messages may end with the same cause, which is given once."""
    sentences = re.split(r"(?<=\.) ", " ".join(summary.shortfalls + summary.warnings))
    return " ".join(dict.fromkeys(sentences)) or None


def _table(outcomes: list[Outcome]) -> Table:
    """Every post of a short batch; of a long one, those that need attention."""
    table = Table(box=None, pad_edge=False)
    for heading in ("Source", "Status", "Result"):
        table.add_column(heading, overflow="fold", no_wrap=heading == "Status")
    for outcome in outcomes:
        if len(outcomes) <= _ROWS or outcome.status != "done":
            result = "\n".join(filter(None, [outcome.file, outcome.problem]))
            table.add_row(*(Text(printable(cell)) for cell in (outcome.source, outcome.status, result)))
    return table


def _total(outcomes: list[Outcome], seconds: float) -> Usage:
    usages = [outcome.usage for outcome in outcomes]
    counts = ("calls", "cache_hits", "input_tokens", "output_tokens")
    prices = [usage.dollars for usage in usages if usage.input_tokens]
    return Usage(
        models=list(dict.fromkeys(model for usage in usages for model in usage.models)),
        seconds=seconds,
        dollars=None if None in prices or not prices else sum(filter(None, prices)),
    ).but(**{name: sum(getattr(usage, name) for usage in usages) for name in counts})
