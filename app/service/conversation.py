"""`reread.Conversation`"""

import os
from collections.abc import Sequence
from typing import Any, Self
from uuid import uuid4

from reread.graphs.parent.thread import Turn
from reread.graphs.values import Article, Listener, RereadError, Result, SettingError
from reread.service.services import Services
from reread.service.transcript import Transcript
from reread.sources import SourceLike


class Conversation:
    """Requests that build on each other. It takes settings as the functions do, and they hold for each."""

    def __init__(self, **settings: Any) -> None:
        self._settings = {**settings, "review_plan": False}
        self._store = Services(**self._settings).library  # a wrong setting is named at once
        self._transcript = Transcript(self._store)

    @classmethod
    def latest(cls, **settings: Any) -> Self:
        """The one that was last saved in the library, to go on with."""
        conversation = cls(**settings)
        if not (stored := conversation._store.conversations.latest()):
            raise RereadError("There is no saved conversation to continue. Start one with `reread chat`.")
        conversation._transcript = Transcript.opened(conversation._store, stored)
        return conversation

    @property
    def posts(self) -> list[Article]:
        """In the order in which a message counts them."""
        return self._transcript.posts

    @property
    def turns(self) -> list[Turn]:
        """What was `said`, the `request` that it was taken for, and the reply's `markdown`."""
        return list(self._transcript.thread.turns)

    def send(
        self, text: str = "", sources: Sequence[SourceLike] = (), *, on_event: Listener | None = None
    ) -> Result:
        """The reply to a message, which may name posts itself. A failure leaves all else as it was."""
        if isinstance(sources, str | os.PathLike | Article):
            raise SettingError("`sources` is a list. Put the post in one.")
        # A name stands for its post for as long as the conversation lasts.
        posts = {str(one) if isinstance(one, str | os.PathLike) else uuid4().hex: one for one in sources}
        # Services of its own, so that limits and Ctrl-C apply to one message.
        return self._transcript.send(Services(**self._settings), text, posts, on_event)
