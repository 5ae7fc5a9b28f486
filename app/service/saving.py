"""A result as a file, and a summary as a note."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from reread.files import create_file, replace_file
from reread.graphs.values import Article, RereadError, Result, SettingError, Summary
from reread.library.names import post_id
from reread.library.notes import Folder, Note, note_at
from reread.library.seal import Writer, sealed, writer_of
from reread.render.formats import render
from reread.render.note import NoteTemplate, render_note
from reread.render.summary import render_summary
from reread.service.services import Services
from reread.sources.charsets import decode_unicode

NOTE_FORMATS = ("md", "html", "json")
_ATTEMPTS = range(100)
"""Saving starts over if someone else writes the file meanwhile."""


class Saved(NamedTuple):
    path: Path
    warnings: list[str]
    """Of a backup, a note that was kept, or figures that could not be stored."""

    @property
    def kept(self) -> bool:
        """Whether the note at `path` was left as it was, so that the new summary is not saved."""
        return isinstance(self, _Kept)  # not a field, since callers may unpack the two


class _Kept(Saved):
    pass


class Template(NoteTemplate):
    """A Jinja file that lays out a Markdown note. A mistake in it raises `SettingError` at once."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        try:
            super().__init__(path, decode_unicode(Path(path).expanduser().read_bytes(), os.fspath(path)))
        except OSError as error:
            raise SettingError(f"Cannot read the template {os.fspath(path)}: {error.strerror}.") from None


TemplateLike = Template | str | os.PathLike[str]


class Saver:
    def __init__(
        self, services: Services, format: str, saves_images: bool, force: bool, template: TemplateLike | None
    ) -> None:
        if template and format != "md":
            raise SettingError(f"A template lays out a Markdown note, not {format}. Leave one of them out.")
        self.services, self.format, self.saves_images, self.force = services, format, saves_images, force
        self.template = template if isinstance(template, Template | None) else Template(template)

    def save(self, result: Result | Article, place: str | os.PathLike[str], source: str | None) -> Saved:
        """A summary gets properties, figures that load from where it is and, in a folder, a name."""
        path = Path(place)
        is_folder = os.fspath(place).endswith(("/", os.sep)) or os.path.isdir(path)
        if not isinstance(result, Summary):
            if is_folder:
                raise SettingError(
                    f"{place} is a folder, and only a summary has a name of its own. Name a file."
                )
            if self.template:
                raise SettingError("A template lays out a summary, and this result is none.")
            return _overwrite(path, None, lambda _: (render(result, self.format), []))
        source = source or result.article.url or result.article.file
        if is_folder:
            return self.into(Folder(path, self.format), result, source)
        post = post_id(result.article, source)
        return _overwrite(path, post, lambda old: self._note(result, source, path, old))

    def into(self, folder: Folder, summary: Summary, source: str) -> Saved:
        with _writing(folder.path):
            for attempt in _ATTEMPTS:
                path, old = folder.place(summary.article, source, is_retry=attempt > 0)
                if kept := self._kept(old, writer_of(summary)):
                    return kept
                text, warnings = self._note(summary, source, path, old)
                if old and old.reason_to_keep("model"):  # it may hold the user's own words
                    warnings.append(_backed_up(old))
                if _put(path, text, old):
                    return Saved(path, warnings)
        raise _contested(path)

    def spared(self, folder: Folder, article: Article, source: str) -> Saved | None:
        """The post's note, if it is already sure to be kept."""
        with _writing(folder.path):
            return self._kept(
                folder.place(article, source)[1], "model" if self.services.gateway else "offline"
            )

    def _kept(self, old: Note | None, writer: Writer) -> Saved | None:
        if self.force or not old or not (reason := old.reason_to_keep(writer)):
            return None
        return _Kept(old.path, [f"{old.path} {reason}, so it was kept as it is. --force replaces it."])

    def _note(self, summary: Summary, source: str, path: Path, old: Note | None) -> tuple[str, list[str]]:
        note = self._with_figures(summary, source, path)
        if self.format == "md":
            text = render_note(note, (old and old.saved) or date.today(), self.template)
        else:
            text = render(note, self.format)
        if self.format in NOTE_FORMATS:
            text = sealed(text, self.format, post_id(summary.article, source), writer_of(summary))
        return text, [warning for warning in note.warnings if warning not in summary.warnings]

    def _with_figures(self, summary: Summary, source: str, note: Path) -> Summary:
        article = summary.article
        if not (article.file or self.saves_images):
            return summary
        from reread.sources.images import rebase_images, save_images

        if article.file:
            article = rebase_images(article, Path(source).parent, note.parent)
        if self.saves_images:
            shown = [material for section in summary.sections for material in section.materials]
            folder = note.with_name(f"{note.stem}-images")
            article = save_images(article, shown, folder, self.services.environment)
        if article == summary.article:
            return summary
        summary = summary.but(
            article=article, warnings=list(dict.fromkeys(summary.warnings + article.warnings))
        )
        return summary.but(markdown=render_summary(summary, self.services.options.citations))


def check_note_format(format: str) -> None:
    if format not in NOTE_FORMATS:
        raise SettingError(f"A summary cannot be saved as {format!r}. Use md, html or json.")


def _overwrite(path: Path, post: str | None, make: Callable[[Note | None], tuple[str, list[str]]]) -> Saved:
    """A file that the user named is always written. What it held is backed up, unless that is replaceable."""
    with _writing(path):
        with suppress(FileNotFoundError):
            path.stat()  # names what `exists` would pass over, such as a loop of links
        if path.exists() and not path.is_file():  # /dev/null or a pipe
            text, warnings = make(None)
            path.write_text(text, encoding="utf-8")
            return Saved(path, warnings)
        for _ in _ATTEMPTS:
            old = note_at(path)
            is_ours = bool(old and old.seal and old.seal.is_intact and old.seal.post == post)
            text, warnings = make(old if is_ours else None)
            if old and not is_ours and old.data not in (b"", text.encode()):
                warnings.append(_backed_up(old))
            if _put(path, text, old):
                return Saved(path, warnings)
    raise _contested(path)


def _backed_up(old: Note) -> str:
    return f"What {old.path} held is now in {old.back_up()}."


def _contested(path: Path) -> RereadError:
    return RereadError(f"Cannot write {path}: another program keeps changing it.")


def _put(path: Path, text: str, old: Note | None) -> bool:
    """False if the file is no longer as it was found."""
    if old is None:
        return create_file(path.resolve(), text.encode())
    return text.encode() == old.data or replace_file(path, text.encode(), expected=old.data)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RereadError(f"Cannot write {path}: {error.strerror}.") from None
