"""How a model points at the post: `b7.2` is the second sentence of block 7. Labels become spans at once."""

import re
from collections.abc import Iterable

from reread.graphs.runtime.window import Window
from reread.graphs.text import line_bounds, sentence_bounds
from reread.graphs.values import Article, Block, Claim, Span

_LABEL = re.compile(
    r"(?i)((?:p|lib)\d+b|[bs]?)(\d+(?:-\d+(?![\d.]))?)"
    r"(?:\.(\d+)(?:[-–~](?:(?:\1|[bs])?\2\.)?(\d+)(?![\d.]))?)?"
)


def labelled(window: Window, span: Span) -> str:
    """A passage with a label before each sentence or row."""
    block = window.article.by_id[span.block]
    if not (sentences := _sentences(block))[1:]:
        return window.shown(span)
    visible = window.visible(span)
    text, end = "" if block.kind == "paragraph" else f"({block.kind}) ", visible.start
    for number, one in enumerate(sentences, 1):
        if one.overlaps(visible):
            start, stop = max(one.start, visible.start), min(one.end, visible.end)
            text, end = f"{text}{block.text[end:start]}[{block.id}.{number}] {block.text[start:stop]}", stop
    return text if visible == span else f"{text}\n(the rest is not shown)"


def cited(article: Article, labels: Iterable[str]) -> list[str | Span]:
    """However the model wrote them: `B7`, `7.2`, `b7.2-4`. Without a sound number, a label is its block."""
    found: list[str | Span] = []
    for letter, number, first, last in (label for text in labels for label in _LABEL.findall(text)):
        if block := article.by_id.get(letter.lower() + number) or article.by_id.get(f"b{number}"):
            sentences = _sentences(block)
            named = sentences[int(first) - 1 : int(last or first)] if first and sentences[1:] else sentences
            is_clear = first or len(sentences) == 1
            found += named if named and is_clear else [block.id]
    return found


def labels_of(article: Article, claim: Claim) -> list[str]:
    labels = []
    for span in claim.spans:
        sentences = _sentences(article.by_id[span.block])
        numbers = [number for number, one in enumerate(sentences, 1) if one.overlaps(span)]
        labels.append(f"{span.block}.{numbers[0]}" if numbers and sentences[1:] else span.block)
    return list(dict.fromkeys(labels)) or claim.evidence


def _sentences(block: Block) -> list[Span]:
    """A listing or formula is one: the checker finds its lines more cheaply than labels would."""
    if block.kind in ("code", "math"):
        return [block.span]
    bounds = line_bounds(block.text) if block.kind in ("table", "heading") else sentence_bounds(block.text)
    return [Span(block=block.id, start=start, end=end) for start, end in bounds]
