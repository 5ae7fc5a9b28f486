"""A result as a file, and a summary as a note."""

import hashlib
import os
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from reread.graphs.values import Article, RereadError, Result, SettingError, Summary
from reread.render.formats import render
from reread.render.summary import front_matter, render_summary
from reread.service.services import Services


class Saved(NamedTuple):
    path: Path
    warnings: list[str]
    """Of figures that could not be stored."""


def save_result(
    result: Result | Article,
    place: str | os.PathLike[str],
    format: str,
    source: str | None,
    saves_images: bool,
    services: Services,
) -> Saved:
    """A summary gets front matter, figures that load from where it is and, in a folder, a name."""
    path = Path(place)
    is_folder = os.fspath(place).endswith(("/", os.sep)) or os.path.isdir(path)
    if not isinstance(result, Summary):
        if is_folder:
            raise SettingError(f"{place} is a folder, and only a summary has a name of its own. Name a file.")
        _write(render(result, format), path)
        return Saved(path, [])
    source = source or result.article.url or result.article.file
    if is_folder:
        path /= note_name(result.article, source, format)
    note = _with_figures(result, source, path, saves_images, services)
    _write((front_matter(note) if format == "md" else "") + render(note, format), path)
    return Saved(path, [warning for warning in note.warnings if warning not in result.warnings])


def note_name(article: Article, source: str, format: str) -> str:
    """Safe on any system. The source's digest keeps equal titles apart, from one run to the next too."""
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", article.title).casefold())
    identity = str(Path(source).resolve()) if article.file else source
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:8]
    return f"{'-'.join(words)[:50].strip('-') or 'post'}-{digest}.{format}"


def _with_figures(
    summary: Summary, source: str, note: Path, saves_images: bool, services: Services
) -> Summary:
    article = summary.article
    if not (article.file or saves_images):
        return summary
    from reread.sources.images import rebase_images, save_images

    if article.file:
        article = rebase_images(article, Path(source).parent, note.parent)
    if saves_images:
        shown = [material for section in summary.sections for material in section.materials]
        article = save_images(article, shown, note.with_name(f"{note.stem}-images"), services.environment)
    if article == summary.article:
        return summary
    summary = summary.but(article=article, warnings=list(dict.fromkeys(summary.warnings + article.warnings)))
    return summary.but(markdown=render_summary(summary, services.options.citations))


def _write(text: str, path: Path) -> None:
    """The file is replaced whole or not at all."""
    try:
        if path.exists() and not path.is_file():  # /dev/null or a pipe
            path.write_text(text, encoding="utf-8")
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = target.with_name(f".reread-{os.urandom(6).hex()}.tmp")
        try:
            unfinished.write_text(text, encoding="utf-8", newline="\n")
            if target.exists():
                unfinished.chmod(target.stat().st_mode)
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise RereadError(f"Cannot write {path}: {error.strerror}.") from None
