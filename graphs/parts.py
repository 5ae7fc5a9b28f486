"""A part is a run of consecutive sections that is written, and reflected on, in the same calls."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from reread.graphs.article import Article, Block, prose_words
from reread.graphs.language import estimate_tokens, split_sentences
from reread.graphs.options import Options
from reread.graphs.outline import Outline
from reread.graphs.records import Record
from reread.graphs.terms import Index

T = TypeVar("T")

TLDR = 0
_WORDS_A_PART = 10_000
_INSTRUCTION_TOKENS = 1200


class Brief(Record):
    """A section to write, or a piece of one that is too long for the model's context."""

    number: int
    """Its place in the outline, from 1; `TLDR` for the TL;DR."""
    heading: str
    point: str
    blocks: list[str]
    words: int


class Part(Record):
    outline: Outline
    briefs: list[Brief]
    materials: list[str]
    """Ids of the figures, tables, listings and formulas that it may show."""

    @property
    def words(self) -> int:
        return sum(brief.words for brief in self.briefs)

    @property
    def blocks(self) -> list[str]:
        """The sections' own, in order, and then any more that the TL;DR needs."""
        briefs = sorted(self.briefs, key=lambda brief: brief.number == TLDR)
        return list(dict.fromkeys(block for brief in briefs for block in brief.blocks))


def room_for_passages(context_tokens: int) -> int:
    """Tokens of the article that one prompt may hold. The rest is for instructions, the draft and a reply."""
    return max(300, int((context_tokens - _INSTRUCTION_TOKENS) * 0.6))


def excerpt(block: Block, room: int) -> str:
    """A block as a model sees it. Of a long listing or table it sees the start, and is told so."""
    text, most = block.text, min(6000, room // 2)
    if block.is_material and len(text) > most:
        text = f"{text[:most]}\n(the rest is not shown)"
    return f"[{block.id}] {text}" if block.kind == "paragraph" else f"[{block.id}] ({block.kind}) {text}"


def fitting(blocks: Sequence[Block], room: int) -> list[list[Block]]:
    """`blocks` in as few consecutive runs as fit a prompt each."""
    return pack(blocks, lambda block: _tokens([block], room), room)


def split_long_blocks(article: Article, room: int) -> Article:
    """The article with any prose block that no prompt could hold cut at its sentences: `b7`, `b7-2`, …"""

    def pieces(block: Block) -> Iterator[Block]:
        if not block.is_prose or estimate_tokens(block.text) <= room // 2:
            yield block
            return
        lines = [line for one in split_sentences(block.text) for line in textwrap.wrap(one, room // 2)]
        for number, group in enumerate(pack(lines, estimate_tokens, room // 2), 1):
            text = (" " if block.kind == "paragraph" else "\n").join(group)
            # The first piece keeps all the Markdown, so the article still prints as it was.
            rest = {"id": f"{block.id}-{number}", "markdown": ""} if number > 1 else {}
            yield block.but(text=text, **rest)

    return Article(**{**dict(article), "blocks": [p for block in article.blocks for p in pieces(block)]})


def make_parts(
    article: Article, outline: Outline, materials: list[str], options: Options, room: int | None
) -> list[Part]:
    """As many parts as asked for, or more if the article is long or `room` small. Offline, one."""
    briefs = list(_briefs(article, outline, room))
    if room is None:
        groups, key_blocks = [briefs], [block.id for block in article.body]
    else:
        for_length = 1 if options.depth == "quick" else math.ceil(prose_words(article.body) / _WORDS_A_PART)
        count = max(options.parallel, for_length)
        spare = room if _tokens(article.body, room) <= room else room * 3 // 4  # a quarter for the TL;DR

        def size(brief: Brief) -> int:
            return _tokens([article.by_id[block] for block in brief.blocks], room)

        groups = [_rejoined(run) for share in _balance(briefs, count) for run in pack(share, size, spare)]
        whole = len(groups) == 1
        key_blocks = [b.id for b in (article.body if whole else _key_blocks(article, outline, room))]
    tldr = Brief(number=TLDR, heading="", point="", blocks=key_blocks, words=outline.tldr_words)
    parts = []
    for position, group in enumerate(groups):
        own = {block for brief in group for block in brief.blocks}
        shown = [material for material in materials if material in own]
        parts.append(Part(outline=outline, briefs=group if position else [tldr, *group], materials=shown))
    return parts


def pack(items: Sequence[T], size: Callable[[T], int], limit: int) -> list[list[T]]:
    """Consecutive runs whose sizes add up to at most `limit`. A larger item stands alone."""
    runs: list[list[T]] = []
    used = 0
    for item in items:
        if not runs or used + size(item) > limit:
            runs.append([])
            used = 0
        runs[-1].append(item)
        used += size(item)
    return runs


def _briefs(article: Article, outline: Outline, room: int | None) -> Iterator[Brief]:
    sections = zip(outline.sections, outline.passages(article), outline.shares(article), strict=True)
    fits = room is None or _tokens(article.body, room) <= room
    for number, (section, blocks, words) in enumerate(sections, 1):
        pieces = [blocks] if room is None or fits else fitting(blocks, room * 3 // 4)
        for piece in filter(prose_words, pieces):
            yield Brief(
                number=number,
                heading=section.heading,
                point=section.point,
                blocks=[block.id for block in piece],
                words=words * prose_words(piece) // prose_words(blocks),
            )


def _rejoined(briefs: list[Brief]) -> list[Brief]:
    """Pieces of a section that fit one part after all, once the listings between them are left out."""
    sections = [list(pieces) for _, pieces in groupby(briefs, key=lambda brief: brief.number)]
    return [
        pieces[0].but(
            blocks=[b for one in pieces for b in one.blocks], words=sum(one.words for one in pieces)
        )
        for pieces in sections
    ]


def _balance(briefs: list[Brief], count: int) -> list[list[Brief]]:
    """At most `count` consecutive groups with about as much to write each."""
    groups = [[brief] for brief in briefs]
    while len(groups) > count:
        at = min(range(len(groups) - 1), key=lambda i: sum(b.words for b in groups[i] + groups[i + 1]))
        groups[at : at + 2] = [groups[at] + groups[at + 1]]
    return groups


def _key_blocks(article: Article, outline: Outline, room: int) -> list[Block]:
    """What a TL;DR can rest on when no part sees the whole post: both ends, and each section's heart."""
    prose = [block for block in article.body if block.is_prose]
    index = Index(block.text for block in prose)
    hearts = [hit for plan in outline.sections for hit in index.search(f"{plan.heading} {plan.point}", 1)]
    chosen: list[int] = []
    for position in dict.fromkeys([0, len(prose) - 1, *hearts]):
        if _tokens([prose[i] for i in [*chosen, position]], room) <= min(2000, room // 4):
            chosen.append(position)
    return [prose[position] for position in sorted(chosen)]


def _tokens(blocks: Sequence[Block], room: int) -> int:
    return sum(estimate_tokens(excerpt(block, room)) + 1 for block in blocks)
