"""Many posts at once. One bad post never stops the rest, and only a few are in memory at a time."""

import re
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal

from reread.graphs.values import Article, Record, RereadError, SettingError, Summary, Usage
from reread.library.names import post_id
from reread.library.notes import Folder
from reread.models.faults import ModelUnavailable
from reread.service.delivery import holding_back
from reread.service.execution import summary_of
from reread.service.saving import Saver, check_note_format
from reread.sources import SourceLike

Status = Literal["done", "shortfall", "failed"]
_POSTS_AT_ONCE = 4


class Outcome(Record):
    """What became of one post of a batch."""

    format_version: Literal[1] = 1
    source: str
    status: Status
    file: str | None = None
    kept: bool = False
    """Whether `file` is an earlier note that was left as it was. `problem` says why."""
    problem: str | None = None
    usage: Usage = Usage()
    summary: Summary | None = None
    """Only when it is not saved to a file."""


class Batch:
    def __init__(self, saver: Saver, folder: Path | None) -> None:
        services, format = saver.services, saver.format
        if folder and folder.exists() and not folder.is_dir():
            raise SettingError(f"Several sources need a folder, not the file {folder}.")
        check_note_format(format)
        if services.options.review_plan:
            raise SettingError("--review takes one post at a time.")
        if saver.template and not folder:
            raise SettingError("A template lays out a saved note, so it needs a folder.")
        self._services, self._saver = services, saver
        self._folder = folder and Folder(folder, format)
        self._halted = ""
        self._turns: dict[str, threading.Lock] = {}
        self._saved: dict[str, Outcome] = {}
        self._undelivered: dict[str, Callable[[], str]] = {}
        """By source, what puts a summary that has no note in the library."""

    def outcomes(
        self, sources: Mapping[str, SourceLike], deliver: Callable[[Outcome], object] | None = None
    ) -> Iterator[Outcome]:
        """In the order given, with only a few posts in memory at a time.

        A post goes into the library once its note is written or, with no folder, once `deliver` has had its
        outcome. So one whose summary was lost is still new.
        """
        pool, waiting = ThreadPoolExecutor(_POSTS_AT_ONCE), deque[Future[Outcome]]()
        try:
            for name in sources:
                waiting.append(pool.submit(self._outcome, name, sources))
                if len(waiting) >= 2 * _POSTS_AT_ONCE:
                    yield self._delivered(waiting.popleft().result(), deliver)
            yield from (self._delivered(future.result(), deliver) for future in waiting)
        finally:
            self._services.stop()  # a caller who leaves early pays for no more
            pool.shutdown(cancel_futures=True)

    def _delivered(self, outcome: Outcome, deliver: Callable[[Outcome], object] | None) -> Outcome:
        if deliver:
            deliver(outcome)
        keep = self._undelivered.pop(outcome.source, None)
        return _noting(outcome, keep()) if keep else outcome

    def _outcome(self, name: str, sources: Mapping[str, SourceLike]) -> Outcome:
        if self._halted:
            return Outcome(source=name, status="failed", problem=f"Not started. {self._halted}")
        try:
            article = self._services.read(sources[name])
            if not self._folder:
                return self._summarized(name, article)
            # A free key has twenty calls a day. None goes to a second link to a post, or to a kept note.
            post = post_id(article, name)
            with self._turns.setdefault(post, threading.Lock()):
                if first := self._saved.get(post):
                    return first.but(source=name, usage=Usage())
                if kept := self._saver.spared(self._folder, article, name):
                    file, problem = str(kept.path), _problem(kept.warnings)
                    return Outcome(source=name, status="done", file=file, kept=True, problem=problem)
                if (outcome := self._summarized(name, article)).file:
                    self._saved[post] = outcome
                return outcome
        except Exception as error:  # even a fault of ours on one page must not cost the others
            return self._failed(name, error, Usage())

    def _failed(self, name: str, error: Exception, usage: Usage) -> Outcome:
        problem = str(error) if isinstance(error, RereadError) else f"Unexpected {error!r}"
        if isinstance(error, ModelUnavailable):
            self._halted = problem
        return Outcome(source=name, status="failed", problem=problem, usage=usage)

    def _summarized(self, name: str, article: Article) -> Outcome:
        held, waiting = holding_back(run := self._services.run({name: article}))
        with run.journal.recording():
            try:
                summary = summary_of(name, held)
            except Exception as error:
                return self._failed(name, error, run.journal.account().usage)

        notes = summary.shortfalls + summary.warnings
        status: Status = "shortfall" if summary.shortfalls else "done"
        outcome = Outcome(source=name, status=status, problem=_problem(notes), usage=summary.usage)
        if not self._folder:
            self._undelivered[name] = partial(run.keep_all, waiting)
            return outcome.but(summary=summary)
        try:
            saved = self._saver.into(self._folder, summary, name)
        except RereadError as error:
            return outcome.but(status="failed", problem=str(error), summary=summary)
        outcome = outcome.but(file=str(saved.path), kept=saved.kept)
        return _noting(outcome, *saved.warnings, run.keep_all(waiting))


def _noting(outcome: Outcome, *warnings: str) -> Outcome:
    return outcome.but(problem=_problem([*filter(None, [outcome.problem, *warnings])]))


def _problem(notes: list[str]) -> str | None:
    """Several messages may end with the same cause, which is given once."""
    return " ".join(dict.fromkeys(re.split(r"(?<=\.) ", " ".join(notes)))) or None
