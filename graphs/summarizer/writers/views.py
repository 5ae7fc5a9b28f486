"""The post and a draft, as the summarizer's prompts show them."""

from collections.abc import Iterator, Sequence
from itertools import count

from reread.graphs.runtime import Run, Window
from reread.graphs.runtime.labels import labelled, labels_of
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Draft
from reread.graphs.text import language_name
from reread.graphs.values import Article, Claim, Element, Section, Span
from reread.graphs.values.outline import Outline
from reread.prompts import prompt

_UNITS = {"ko": (1, "어절"), "ja": (2, "characters"), "zh": (2, "characters")}


def window_of(run: Run, article: Article) -> Window:
    """What both the writer and the critic can hold."""
    return Window(article, min(model.context_tokens for model in (run.model, run.critic) if model))


def opening(window: Window, outline: Outline, spans: Sequence[Span] = ()) -> str:
    """How every request of a run begins, byte for byte, so that a provider reads it once and caches it.

    It holds the whole post, or `spans` of one that does not fit.
    """
    article = window.article
    text = prompt(
        "summarizer/opening",
        title=article.title,
        author=article.author,
        passages=[labelled(window, span) for span in window.whole or spans],
        is_whole=bool(window.whole),
        language=language_name(outline.language),
        translates=outline.language != article.language,
        style=outline.style,
        focus=outline.focus,
    )
    return f"{text}\n\n"


def size(words: int, language: str) -> str:
    per_word, unit = _UNITS.get(language, (1, "words"))
    return f"{per_word * max(words, 12)} {unit}"


def draft_lines(article: Article, part: Part, draft: Draft, asked: Sequence[Claim]) -> Iterator[str]:
    """The sections that have any of `asked`, a sentence a line. Only those sentences are numbered, from 1."""
    numbers = count(1)
    for brief, section in zip(part.briefs, draft.sections, strict=True):
        if any(claim in asked for claim in section.claims):
            yield f"## {brief.key} {section.heading}".strip()
            for element in section.edited({}).layout:
                yield from _element_lines(article, section, element, asked, numbers)


def _element_lines(
    article: Article, section: Section, element: Element, asked: Sequence[Claim], numbers: Iterator[int]
) -> Iterator[str]:
    if element.kind == "material":
        yield f"![{element.ids[0]}]"
        return
    if element.header:
        yield f"| {' | '.join(element.header)} |"
    marker = "  " * element.depth + (
        f"{element.number}. " if element.number else "- " * (element.kind == "item")
    )
    for claim in section.claims_in(element):
        text = " | ".join(claim.cells) or claim.text
        for term in claim.bold:
            text = text.replace(term, f"**{term}**", 1)
        text = f"{text} [{', '.join(labels_of(article, claim))}]"
        yield (
            marker
            + (f"({next(numbers)}) " if claim in asked else "")
            + (f"| {text} |" if claim.cells else text)
        )
        marker = " " * len(marker)
        if claim in asked and claim.verdict != "supported" and not claim.is_unjudged:
            yield f"{marker}^ {claim.verdict.upper()}: {claim.reason}"
