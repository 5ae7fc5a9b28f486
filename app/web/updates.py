"""What a browser has yet to be told of a conversation, as server-sent events.

`post` is an article for the side pane. `turn` is a message with its reply, or with as much as there is of it,
and replaces the earlier one of its number. `state` says whether a run is going on, and at what.
"""

import json
from collections.abc import AsyncIterator, Iterator
from typing import Any

import anyio
from starlette.concurrency import run_in_threadpool

from reread.graphs.values import Article, Report, Result, Section, StageEvent, Summary, Usage
from reread.library.names import names_for
from reread.render.html.passages import Pane
from reread.service.transcript import Reply, Transcript
from reread.web.attempts import Attempt
from reread.web.desk import OpenReading
from reread.web.refusals import worded
from reread.web.views import page_labels, view

_PAUSE = 0.02  # seconds between looks; what happens in one is sent as one change


class Updates:
    def __init__(self, reading: OpenReading, language: str) -> None:
        self._reading, self._language, self._say = reading, language, page_labels(language)
        self._pane = Pane()
        self._posts = self._replies = 0
        """How many of each were sent."""
        self._drawn: object = None

    async def stream(self) -> AsyncIterator[str]:
        """All that there is, and then each change until no run is going on."""
        seen: object = None
        while True:
            transcript, attempt = self._reading.state
            is_running = bool(attempt and attempt.is_running)
            now = (is_running, attempt and (attempt.stage, id(attempt.article), attempt.sections))
            if now != seen:
                seen = now
                yield await run_in_threadpool(self._changes, transcript, attempt, is_running)
            if not is_running:
                return
            await anyio.sleep(_PAUSE)

    def _changes(self, transcript: Transcript, attempt: Attempt | None, is_running: bool) -> str:
        replies = transcript.replies
        for post in transcript.posts:
            self._pane.key_of(post)
        stage = self._stage(attempt.stage) if attempt and is_running else ""  # never ahead of the turn
        turns = [*self._turns(replies, attempt, is_running)]  # first, as they add the posts that they cite
        posts = [self._post(post) for post in self._pane.posts[self._posts :]]
        self._posts, self._replies = len(self._pane.posts), len(replies)
        state = {
            "id": self._reading.id if attempt else None,
            "title": self._reading.title,
            "running": is_running,
            "stage": stage,
        }
        events = [*(("post", post) for post in posts), *(("turn", turn) for turn in turns), ("state", state)]
        return "".join(f"event: {name}\ndata: {json.dumps(data)}\n\n" for name, data in events)

    def _turns(
        self, replies: list[Reply], attempt: Attempt | None, is_running: bool
    ) -> Iterator[dict[str, Any]]:
        for number, reply in [*enumerate(replies)][self._replies :]:
            html = self._turn(reply.said, reply.result)
            yield {
                "number": number,
                "html": html,
                "markdown": reply.result.markdown,
                "file": self._file(reply.result),
            }
        if attempt:
            html = self._turn(attempt.message.text, _draft(attempt), attempt, is_running)
            if html != self._drawn:
                self._drawn = html
                yield {"number": len(replies), "html": html}

    def _turn(
        self, said: str, result: Result | None, attempt: Attempt | None = None, is_running: bool = False
    ) -> str:
        for post in (
            [result.article] if isinstance(result, Summary | Report) else getattr(result, "articles", [])
        ):
            self._pane.key_of(post)
        error = attempt.error if attempt and not (is_running or attempt.is_stopped) else None
        return view(
            "turn.html",
            self._language,
            say=self._say if is_running else self._say | {"waiting": self._say["unfinished"]},
            said=said,
            result=result,
            kind=type(result).__name__,
            pane=self._pane,
            attempt=attempt,
            is_draft=bool(attempt),
            is_running=is_running,
            error=error and worded(error, self._language),
        )

    def _post(self, post: Article) -> dict[str, str]:
        html = view("post.html", self._language, post=post, pane=self._pane)
        return {"key": self._pane.key_of(post), "title": post.title, "html": html}

    def _file(self, result: Result) -> str:
        post = (
            result.article if isinstance(result, Summary) else Article(title=self._reading.title, blocks=[])
        )
        kind = "" if isinstance(result, Summary) else f" - {type(result).__name__.lower()}"
        return f"{next(names_for(post))}{kind}.md"

    def _stage(self, stage: StageEvent | None) -> str:
        """Its own message says more, and is in English."""
        if stage and (self._language == "en" or stage.name == "wait"):
            return stage.message
        return self._say[f"stage_{stage.name if stage else 'read'}"]


def _draft(attempt: Attempt) -> Summary | None:
    if (
        not (article := attempt.article)
        or attempt.message.summary
        or not (attempt.is_running or attempt.sections)
    ):
        return None
    sections = sorted(attempt.sections.items())
    body: list[Section] = [section for (number, _), section in sections if number and section.claims]
    gateway = attempt.services.gateway
    # Not validated, which would lay out sections that the run is still using.
    return Summary.model_construct(
        article=article,
        language=attempt.services.options.language or article.language,
        tldr=[claim for (number, _), section in sections if not number for claim in section.claims],
        sections=body,
        usage=Usage(models=list(gateway.names) if gateway else []),
    )
