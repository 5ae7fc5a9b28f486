"""A thread of the parent graph that needs no checkpointer: `reread.Conversation`."""

import os
from collections.abc import Sequence
from typing import Any, Self
from uuid import uuid4

from pydantic import ValidationError

from reread.graphs.parent import parent
from reread.graphs.parent.conversation import result_of, thread_of
from reread.graphs.parent.state import ParentState
from reread.graphs.parent.thread import Thread, Turn
from reread.graphs.runtime import plain, typed
from reread.graphs.values import Answer, Article, Listener, RereadError, Result, SettingError
from reread.library.names import keys_of, page_id
from reread.service.execution import execute
from reread.service.services import Services
from reread.sources import SourceLike


class Conversation:
    """Requests that build on each other. It takes settings as the functions do, and they hold for each."""

    def __init__(self, **settings: Any) -> None:
        self._settings = {**settings, "review_plan": False}
        self._store = Services(**self._settings).library  # a wrong setting is named at once
        self._id, self._thread = uuid4().hex, Thread()
        self._is_new = True
        self._drawn_on: set[str] = set()
        """The library's keys for every post that a turn may quote. The thread forgets its oldest posts."""

    @classmethod
    def latest(cls, **settings: Any) -> Self:
        """The one that was last saved in the library, to go on with."""
        conversation = cls(**settings)
        if not (stored := conversation._store.latest_conversation()):
            raise RereadError("There is no saved conversation to continue. Start one with `reread chat`.")
        try:
            conversation._id, conversation._thread = stored[0], Thread.model_validate_json(stored[1])
        except ValidationError:
            raise RereadError("The last conversation is of a newer release. Upgrade reread.") from None
        conversation._is_new = False
        return conversation

    @property
    def posts(self) -> list[Article]:
        """In the order in which a message counts them."""
        return [self._thread.posts[source] for source in self._thread.sources]

    @property
    def turns(self) -> list[Turn]:
        """What was `said`, the `request` that it was taken for, and the reply's `markdown`."""
        return list(self._thread.turns)

    def send(
        self, text: str = "", sources: Sequence[SourceLike] = (), *, on_event: Listener | None = None
    ) -> Result:
        """The reply to a message, which may name posts itself. A failure leaves all else as it was."""
        if isinstance(sources, str | os.PathLike | Article):
            raise SettingError("`sources` is a list. Put the post in one.")
        # A name stands for its post for as long as the conversation lasts.
        posts = {str(one) if isinstance(one, str | os.PathLike) else uuid4().hex: one for one in sources}
        memory = plain({"posts": self._thread.posts, "turns": self._thread.turns})
        services = Services(**self._settings)  # so that limits and Ctrl-C apply to one message
        with services.stopping():
            output = execute(
                parent, {**memory, "text": text, "sources": [*posts]}, services.run(posts), on_event
            )
        state = typed(ParentState, output)
        if not (result := result_of(state)):
            return Result(markdown=state["final_doc"])
        before, self._thread = self._thread, thread_of(state)
        for source, post in self._thread.posts.items():
            if post != before.posts.get(source):
                self._drawn_on |= keys_of(post, source)
        if isinstance(result, Answer):
            self._drawn_on |= {source.post for source in result.sources if source.post.startswith("lib")}
            self._drawn_on |= {page_id(source.url) for source in result.sources if source.url}
        if services.environment.save:
            try:
                document = self._thread.model_dump_json()
                self._store.store_conversation(self._id, document, self._drawn_on, is_new=self._is_new)
                self._is_new = False
            except RereadError as error:
                return result.but(warnings=[*result.warnings, f"The conversation was not saved. {error}"])
        return result
