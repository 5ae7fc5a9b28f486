"""What the tools do. Their arguments come from a model, so each call is a request, with its own services."""

import re
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reread.graphs.agent import agent
from reread.graphs.values import Answer, Article, Event, RereadError, SettingError
from reread.graphs.values.errors import Remediable, without_remedy
from reread.mcp import compact
from reread.mcp.results import CheckedAnswer, CheckedSummary, CheckedText, LibraryMatches, PostPage
from reread.service.execution import execute, summary_of
from reread.service.inputs import summary_text
from reread.service.reports import report_on
from reread.service.services import Services
from reread.sources import Label, Upload
from reread.sources.errors import PrivateAddress

_UNNAMED = "the post"
_UNUSED = {"review_plan": False, "on_search": False}
"""The user's config may ask for these, but no one is there to review, and results have no background."""
_being_read: deque[tuple[str, Article]] = deque(maxlen=8)
"""The latest posts whose first page was fetched, so that their other pages are of the same text."""


class ToolJob:
    def __init__(self, settings: Mapping[str, Any], report: Callable[[str], None]) -> None:
        self._services = Services(**{**settings, **_UNUSED}, is_request=True, shares_library=True)
        self._report = report
        self._headings = {""}

    def stop(self) -> None:
        self._services.stop()

    def post(self, url: str | None, text: str | None, saved: int | None) -> Article:
        if bool(url or text) == (saved is not None):
            raise SettingError(
                "Give one post: its address as `url`, its contents as `text`, or its number as `saved`."
            )
        if saved is not None:
            return self._saved(saved)
        return self._pasted(text, url) if text else self._fetched(url or "")

    def read(self, url: str | None, text: str | None, saved: int | None, page: int) -> PostPage:
        if not url or text or saved is not None:
            article = self.post(url, text, saved)
        elif page > 1 and url in (opened := dict(_being_read.copy())):
            article = opened[url]
        else:
            _being_read.append((url, article := self._fetched(url)))
        return compact.post_page(article, page)

    def summarize(self, url: str | None, text: str | None, saved: int | None) -> CheckedSummary:
        article = self.post(url, text, saved)
        name = url if url and not text else _UNNAMED  # the library notes which address led to the post
        run, warnings = self._services.run({name: article}), []
        if run.keep and text and article.url:  # it would stand in for the page, and count as read
            run = replace(run, keep=None)
            warnings.append("Not saved: the library keeps under an address only what was read from there.")
        summary = summary_of(name, run, self._on_event)
        summary = summary.but(warnings=summary.warnings + warnings)
        return compact.checked_summary(summary, self._number_of(article, name) if run.keep else saved)

    def check(self, summary: str, article: Article) -> CheckedText:
        return compact.checked_text(report_on(summary_text(summary), article, self._services, self._on_event))

    def ask(self, question: str, article: Article | None) -> CheckedAnswer:
        sources = {_UNNAMED: article} if article else {}
        request = {"question": question, "source": list(sources)}
        state = execute(agent, request, self._services.run(sources), self._on_event)
        return compact.checked_answer(Answer.model_validate(state["answer"]), article)

    def search_library(self, query: str | None, limit: int) -> LibraryMatches:
        library = self._services.library
        found = library.search(query, limit + 1) if query and query.strip() else library.posts(limit + 1)
        note = "There are more. Raise `limit`, or search with other words." * (len(found) > limit)
        if not found:
            is_empty = not library.posts(1)
            note = "The library is empty." if is_empty else "No saved post has these words. Try others."
        return LibraryMatches(posts=[*map(compact.library_match, found[:limit])], note=note)

    def _number_of(self, article: Article, name: str) -> int | None:
        with suppress(RereadError):  # a library that cannot be opened costs a summary only a warning
            return self._services.library.number_of(article, name)
        return None

    def _saved(self, number: int) -> Article:
        try:
            return self._services.library.article(number)
        except Remediable as error:
            raise RereadError(f"{error.cause}. `search_library` shows their numbers.") from None

    def _pasted(self, text: str, url: str | None) -> Article:
        if re.fullmatch(r"(?:https?://\S+)?", text.strip()):
            raise SettingError("`text` holds no post. Give its contents there, or its address as `url`.")
        try:
            label = Label.of(None, url or None)
        except RereadError:
            raise SettingError("With `text`, `url` must be the post's web address, or left out.") from None
        return self._services.read(Upload(text.encode(errors="replace"), url=label.url), label)

    def _fetched(self, url: str) -> Article:
        if url.strip() == "-" or "\n" in url.strip():  # standard input carries the protocol
            raise SettingError("`url` is for the post's address. Give its contents as `text`.")
        self._report("Fetching the post")
        try:
            return self._services.read(url)
        except RereadError as error:
            cause = without_remedy(error)
            allow = "The user can allow it with REREAD_ALLOW_LOCAL=1." * isinstance(error, PrivateAddress)
            raise RereadError(
                f"{cause} {allow} If you or the user have the post, give it as `text`."
            ) from None

    def _on_event(self, event: Event) -> None:
        if event.kind == "stage":
            self._report(event.message)
        elif event.kind == "section" and event.section.heading not in self._headings:
            self._headings.add(event.section.heading)
            self._report(f"Writing “{event.section.heading}”")
