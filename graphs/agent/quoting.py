"""A block's own words on a question, for an answer without a model."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from reread.graphs.text import Index, count_words, sentence_bounds
from reread.graphs.values import Article, Block, Claim, Source, Span, found

_SENTENCES, _LINES_OF_CODE = 5, 12

Bounds = tuple[int, int]


def quotations(blocks: Sequence[Block], question: str, words: int | None) -> list[Claim]:
    """From each block in turn, as long as there is room within `words`."""
    claims: list[Claim] = []
    for block in blocks:
        room = (words or math.inf) - sum(count_words(claim.text) for claim in claims)
        pieces = _around_best(block, question, room)
        if block.kind == "code":
            pieces = [(pieces[0][0], pieces[-1][1])]
        own = [_quotation(block, *piece) for piece in pieces]
        if sum(count_words(claim.text) for claim in own) <= room:
            claims += own
        elif not claims:
            return [own[0].but(text=_opening(own[0].text, room))]
    return claims


def field_quotations(posts: Mapping[str, Article], field: str) -> tuple[list[Source], list[Claim]]:
    """The author, date or title of each post that has one. No block holds it, so it is a source itself."""
    sources: list[Source] = []
    for key, post in posts.items():
        if value := getattr(post, field):
            text = f"{post.title}: {value}" if key and field != "title" else value
            sources.append(Source(id=f"s{len(sources) + 1}", title=post.title, url=post.url, text=text))
    return sources, [_quotation(source, 0, len(source.text)) for source in sources]


def _around_best(block: Block, question: str, room: float) -> list[Bounds]:
    """The piece that matches best, with the neighbours that fit: the answer is often the next one."""
    pieces, most = _pieces(block), _LINES_OF_CODE if block.kind == "code" else _SENTENCES
    best = next(iter(Index(block.text[start:end] for start, end in pieces).search(question, 1)), 0)
    first = max(0, min(best - 1, len(pieces) - most))
    kept = pieces[first : first + most]
    while kept[1:] and count_words(block.text[kept[0][0] : kept[-1][1]]) > room:
        kept.pop(-1 if kept[0] == pieces[best] else 0)
    return kept


def _pieces(block: Block) -> list[Bounds]:
    """The lines of a listing or a table, a formula whole, and the sentences of anything else."""
    pieces: list[Bounds] = []
    if block.kind in ("code", "table"):
        pieces = [line.span() for line in re.finditer(r".*\S", block.text)]
    elif block.kind != "math":
        pieces = [*sentence_bounds(block.text)]
    return pieces or [(0, len(block.text))]


def _quotation(block: Block | Source, start: int, end: int) -> Claim:
    return Claim(
        text=block.text[start:end],
        evidence=[block.id],
        spans=[Span(block=block.id, start=start, end=end)],
        verdict="supported",
        checked_by=["rules"],
        findings=[found("verbatim")],
        passage=block.text[start:end],
        quoted=True,
    )


def _opening(text: str, words: float) -> str:
    ends = (word.end() for word in re.finditer(r"[぀-ヿ㐀-鿿]|[^\s぀-ヿ㐀-鿿]+", text))
    return text[: max(takewhile(lambda end: count_words(text[:end]) <= words, ends), default=0)] + " …"
