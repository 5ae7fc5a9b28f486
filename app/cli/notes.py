"""One post's summary as a note on disk."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reread.graphs.runtime import Run
from reread.graphs.summarizer import summarizer
from reread.graphs.values import Article, Summary
from reread.render.summary import render_summary
from reread.service.execution import execute
from reread.service.services import Services


def summarize_one(
    run: Run,
    source: str,
    on_progress: Callable[[str], None] | None = None,
    on_review: Callable[[Any], Any] | None = None,
) -> Summary:
    return Summary.model_validate(
        execute(summarizer, {"url": source}, run, on_progress, on_review)["summary"]
    )


def note_name(article: Article, source: str, format: str) -> str:
    """Safe on any system. The source's digest keeps equal titles apart, from one run to the next too."""
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", article.title).casefold())
    identity = str(Path(source).resolve()) if article.file else source
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:8]
    return f"{'-'.join(words)[:50].strip('-') or 'post'}-{digest}.{format}"


def as_note(summary: Summary, source: str, note: Path, services: Services, saves_images: bool) -> Summary:
    """With figures that load from where the note is."""
    article = summary.article
    if not (article.file or saves_images):
        return summary
    from reread.sources.images import rebase_images, save_images

    if article.file:
        article = rebase_images(article, Path(source).parent, note.parent)
    if saves_images:
        shown = [material for section in summary.sections for material in section.materials]
        article = save_images(article, shown, note.with_name(f"{note.stem}-images"), services.environment)
    summary = summary.but(article=article, warnings=list(dict.fromkeys(summary.warnings + article.warnings)))
    return summary.but(markdown=render_summary(summary, services.options.citations))
