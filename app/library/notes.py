"""The files that results are saved in. Nothing that a person wrote in one is ever lost."""

import datetime
import os
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from pathlib import Path

from reread.files import create_file
from reread.graphs.values import Article
from reread.library.names import names_for, page_id, post_id, unsealed_names
from reread.library.seal import WRITERS, Seal, Writer, seal_of
from reread.sources.charsets import decode

_HEAD_BYTES = 32_768


@dataclass(frozen=True)
class Note:
    """A file as it was found."""

    path: Path
    data: bytes

    @cached_property
    def text(self) -> str:
        return decode(self.data)

    @cached_property
    def seal(self) -> Seal | None:
        return seal_of(self.text)

    @property
    def post(self) -> str | None:
        """None unless reread wrote it: a web clipper's notes have a `source` too."""
        if self.seal:
            return self.seal.post
        with suppress(ValueError):
            if self._property("reread_format") and (source := self._property("source")).startswith("http"):
                return page_id(source)
        return None

    @property
    def saved(self) -> datetime.date | None:
        with suppress(ValueError):
            return datetime.date.fromisoformat(self._property("saved"))
        return None

    def reason_to_keep(self, writer: Writer) -> str:
        """Why a new summary of its post, by this writer, should not replace it. Empty if it may."""
        if not self.seal:
            return "may have been edited"
        if not self.seal.is_intact:
            return "was edited"
        if self.seal.writer in WRITERS[WRITERS.index(writer) + 1 :]:
            share = "partly" if writer == "partial" else "only"
            return f"was written by a model, and the new summary would be {share} quotes"
        return ""

    def is_renamed(self, article: Article, source: str) -> bool:
        return _stem(self.path.name) not in {*islice(names_for(article), 9), *unsealed_names(article, source)}

    def back_up(self) -> Path:
        """An earlier backup is never replaced. The name hides it from a notes app, and from `Folder`."""
        stem, mode = self.path.name.encode()[:240].decode(errors="ignore"), self.path.stat().st_mode
        for number in count(1):
            backup = self.path.with_name(f"{stem}{f'.{number}' * (number > 1)}.bak")
            if backup.is_file() and backup.read_bytes() == self.data:
                break
            if not os.path.lexists(backup) and create_file(backup, self.data, mode):
                break
        return backup

    def _property(self, name: str) -> str:
        front = self.text.partition("\n---\n")[0] if self.text.startswith("---\n") else ""
        return found[1].strip("'\" ") if (found := re.search(rf"(?m)^{name}: (.*)", front)) else ""


def note_at(path: Path, most_bytes: int = -1) -> Note | None:
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return Note(path, stream.read(most_bytes))


class _Listing:
    """What one look at a folder found."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.notes: dict[str | None, list[str]] = {}
        """File names, by their post's id and by their stem."""

    def take(self, name: str, *keys: str | None) -> None:
        self.taken.add(_composed(name).casefold())  # a synced copy's disk may ignore case
        for key in keys:
            self.notes.setdefault(key, []).append(name)


class Folder:
    """Finds a post's note by what it holds, so that it may be renamed. It serves any number of threads."""

    def __init__(self, path: Path, format: str, *, looks_once: bool = False) -> None:
        """`looks_once` is for one thread that writes many notes, too fast for a person to rename one."""
        self.path, self._suffix, self._looks_once = path, f".{format}", looks_once
        self._listing: _Listing | None = None
        self._posts: dict[str, str | None] = {}
        """By file name. A batch reads each file once."""

    def place(self, article: Article, source: str, *, is_retry: bool = False) -> tuple[Path, Note | None]:
        """Where the post's note goes, and the one that is there.

        Both come from one look at the folder, so two who save one post at once choose the same name.
        """
        listing = self._listing if self._listing and self._looks_once and not is_retry else self._look()
        self._listing = listing
        if note := self._find(article, source, listing):
            return note.path, note
        wanted = (name + self._suffix for name in names_for(article))
        name = next(name for name in wanted if name.casefold() not in listing.taken)
        listing.take(name, post_id(article, source))
        return self.path / name, None

    def _look(self) -> _Listing:
        listing = _Listing()
        for name in [each.name for each in self.path.iterdir()] if self.path.exists() else []:
            keys = [self._post_of(name), _stem(name)] if name.endswith(self._suffix) else []
            listing.take(name, *keys)
        return listing

    def _find(self, article: Article, source: str, listing: _Listing) -> Note | None:
        post, old = post_id(article, source), unsealed_names(article, source)
        paths = [self.path / name for key in (post, *old) for name in listing.notes.get(key, [])]
        notes = [note for note in map(note_at, paths) if note and (not note.seal or note.seal.post == post)]

        def rank(note: Note) -> tuple[bool, bool, bool, str]:
            """The others are copies, which the user may have made into something of their own."""
            is_intact = bool(note.seal and note.seal.is_intact)
            return not note.seal, note.is_renamed(article, source), not is_intact, note.path.name

        return min(notes, key=rank, default=None)

    def _post_of(self, name: str) -> str | None:
        if name not in self._posts:
            with suppress(OSError):  # a file that cannot be read is only a name that is taken
                note = note_at(self.path / name, _HEAD_BYTES)
                self._posts[name] = note.post if note else None
        return self._posts.get(name)


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _stem(name: str) -> str:
    return _composed(name).rpartition(".")[0]
