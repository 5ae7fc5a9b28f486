"""A thread of the parent graph with every reply whole, as the library keeps it. It needs no checkpointer."""

from collections.abc import Mapping
from typing import Literal, Self
from uuid import uuid4

from pydantic import ValidationError

from reread.graphs.parent import parent
from reread.graphs.parent.conversation import result_of, thread_of, turn_of
from reread.graphs.parent.request import Request
from reread.graphs.parent.state import ParentState
from reread.graphs.parent.thread import Thread
from reread.graphs.runtime import Wishes, plain, typed
from reread.graphs.text import one_line
from reread.graphs.values import (
    Answer,
    Article,
    Digest,
    Listener,
    Record,
    Report,
    RereadError,
    Result,
    Solution,
    Summary,
)
from reread.library.entries import StoredConversation
from reread.library.names import keys_of, page_id, text_id
from reread.library.store import Store
from reread.service.delivery import holding_back
from reread.service.execution import execute
from reread.service.reports import report_on
from reread.service.services import Services
from reread.sources import SourceLike


class Reply(Record):
    format_version: Literal[1] = 1
    said: str = ""
    result: Summary | Report | Digest | Answer | Solution | Result


class Transcript:
    """A message that fails, or is stopped, leaves it and the library as they were. Copies share no change."""

    def __init__(self, store: Store) -> None:
        self.id, self.thread, self.replies = uuid4().hex, Thread(), list[Reply]()
        self._unsaved: list[Reply] = []
        self._store, self._is_new = store, True
        self._drawn_on = frozenset[str]()
        """The library's keys for every post that a turn may quote. The thread forgets its oldest posts."""

    @classmethod
    def opened(cls, store: Store, stored: StoredConversation) -> Self:
        transcript = cls(store)
        transcript.id, transcript._is_new = stored.id, False
        try:
            transcript.thread = Thread.model_validate_json(stored.thread)
            transcript.replies = [*map(Reply.model_validate_json, stored.replies)]
        except ValidationError:
            raise RereadError("The conversation is of a newer release. Upgrade reread.") from None
        return transcript

    @classmethod
    def about(cls, store: Store, post: int) -> Self:
        """The latest conversation about a saved post, or a new one. Either has the post's best summary."""
        best = store.summaries(post)[0]
        stored = store.conversations.about(post)
        transcript = cls.opened(store, stored) if stored else cls(store)
        if all(reply.result.markdown != best.markdown for reply in transcript.replies):
            posts, article = transcript.thread.posts, best.article
            name = next((name for name in posts if posts[name] == article), saved_name(article, post))
            turn = turn_of("", Request(mode="summarize", sources=[name]), best)
            transcript._add(
                Reply(result=best), transcript.thread.but(posts={**posts, name: article}).after(turn)
            )
        return transcript

    @property
    def is_stored(self) -> bool:
        """Whether the library has all of it."""
        return not (self._is_new or self._unsaved)

    @property
    def posts(self) -> list[Article]:
        """In the order in which a message counts them."""
        return [self.thread.posts[source] for source in self.thread.sources]

    @property
    def title(self) -> str:
        return " + ".join(post.title for post in self.posts) or "".join(r.said for r in self.replies[:1])

    def send(
        self,
        services: Services,
        text: str,
        sources: Mapping[str, SourceLike],
        on_event: Listener | None,
        wishes: Wishes | None = None,
    ) -> Result:
        """`wishes` are among the options of `services`. Follow-ups keep them, as if they had been said."""
        run, memory = services.run(sources), plain({"posts": self.thread.posts, "turns": self.thread.turns})
        held, waiting = holding_back(run)
        with services.stopping():
            output = execute(parent, {**memory, "text": text, "sources": [*sources]}, held, on_event)
        services.commit()
        state = typed(ParentState, output)
        if not (result := result_of(state)):
            self._add(Reply(said=text, result=(hint := Result(markdown=state["final_doc"]))), self.thread)
            return self._saved(services) if self.thread.posts or self.thread.turns else hint
        thread = thread_of(state)
        if wishes:
            *earlier, last = thread.turns
            request = last.request.but(**wishes.made | last.request.wishes.made)
            thread = thread.but(turns=[*earlier, last.but(request=request)])
        self._add(Reply(said=text, result=result), thread)
        return self._saved(services, run.keep_all(waiting))

    def check(
        self, services: Services, text: str, name: str, post: Article, on_event: Listener | None
    ) -> Result:
        """Someone else's summary of a post, which later messages may ask about."""
        with services.stopping():
            report = report_on(text, post, services, on_event)
        services.commit()
        self._add(Reply(result=report), self.thread.but(posts={**self.thread.posts, name: post}))
        return self._saved(services)

    def _add(self, reply: Reply, thread: Thread) -> None:
        for source, post in thread.posts.items():
            if post != self.thread.posts.get(source):
                self._drawn_on |= keys_of(post, source)
        if isinstance(answer := reply.result, Answer):
            self._drawn_on |= {source.post for source in answer.sources if source.post.startswith("lib")}
            self._drawn_on |= {page_id(source.url) for source in answer.sources if source.url}
        self.thread, self.replies, self._unsaved = thread, [*self.replies, reply], [*self._unsaved, reply]

    def _caption(self) -> str:
        """Its title and, on a second line, enough of its last reply to tell it from others of that title."""
        last = self.replies[-1]
        words = last.said or " ".join(claim.text for claim in getattr(last.result, "claims", [])[:2])
        return f"{one_line(self.title)}\n{one_line(words)[:200]}"

    def _saved(self, services: Services, warning: str = "") -> Result:
        """The last result, with a warning of whatever the library did not take."""
        warnings, reply = [warning] if warning else [], self.replies[-1]
        if services.environment.save:
            replies = [each.model_dump_json() for each in self._unsaved]
            stored = StoredConversation(self.id, self.thread.model_dump_json(), replies)
            first = next(each.result for each in self.replies if type(each.result) is not Result)
            about = text_id(first.article) if isinstance(first, Summary) else ""
            try:
                self._store.conversations.save(
                    stored, self._caption(), about, self._drawn_on, is_new=self._is_new
                )
                self._is_new, self._unsaved = False, []
            except RereadError as error:
                warnings.append(f"The conversation was not saved. {error}")
        if warnings:
            self.replies[-1] = reply.but(result=reply.result.but(warnings=reply.result.warnings + warnings))
        return self.replies[-1].result


def saved_name(article: Article, post: int) -> str:
    """What a thread calls a post that came from the library."""
    return article.url or f"saved post {post}"
