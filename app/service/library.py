"""The library as its owner uses it: `reread.Library`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reread.graphs.values import Article, SettingError, Summary
from reread.library.entries import Hit, Removed, SavedPost
from reread.library.notes import Folder
from reread.library.store import Reference
from reread.service.saving import Saved, Saver, TemplateLike, check_note_format
from reread.service.services import Services


class Library:
    """The saved posts and their summaries. A post is named by its number, its address or its file's path.

    It takes settings as the functions do, such as `data_dir`. To add to it, pass them `save=True`.
    """

    def __init__(self, **settings: Any) -> None:
        self._services = Services.without_model(settings)
        self._store = self._services.library
        self.path = self._store.path

    def posts(self, limit: int | None = None) -> list[SavedPost]:
        """The newest first."""
        return self._store.posts(None if limit is None else _checked(limit))

    def search(self, query: str, limit: int = 10) -> list[Hit]:
        """The posts that best match any of the query's words, each with its best passage."""
        return self._store.search(query, _checked(limit))

    def post(self, post: Reference) -> SavedPost:
        return self._store.post(post)

    def article(self, post: Reference) -> Article:
        """As it was last read."""
        return self._store.article(post)

    def summaries(self, post: Reference) -> list[Summary]:
        """The best first: of the whole post, by a model, asked for rather than a digest's, the newest."""
        return self._store.summaries(post)

    def export(
        self,
        folder: str | os.PathLike[str],
        posts: Sequence[Reference] | None = None,
        *,
        format: str = "md",
        force: bool = False,
        template: TemplateLike | None = None,
    ) -> list[Saved]:
        """Write a note of each post, or of all. One that was edited is `kept`, unless `force`."""
        check_note_format(format)
        if os.path.lexists(folder := Path(folder)) and not folder.is_dir():
            raise SettingError(f"Notes need a folder, not the file {folder}.")
        saver = Saver(self._services, format, False, force, template)
        notes = Folder(folder, format, looks_once=True)
        chosen = self.posts()[::-1] if posts is None else [*map(self.post, posts)]
        return [saver.into(notes, self._store.summaries(post.number)[0], post.file) for post in chosen]

    def remove(self, *posts: Reference) -> Removed:
        """With their summaries and the conversations that drew on them. If one is unknown, none goes."""
        return self._store.remove(posts)


def _checked(limit: int) -> int:
    if limit < 1:
        raise SettingError("The limit must be at least 1.")
    return min(limit, 2**31)  # SQLite's numbers have an end
