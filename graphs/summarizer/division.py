"""A part is a run of consecutive sections that is written, and reflected on, in the same calls."""

import math
from collections.abc import Iterator
from itertools import groupby

from reread.graphs.runtime import Options, fitting, pack, tokens_in
from reread.graphs.text import Index
from reread.graphs.values import Article, Block, Outline, Record, prose_words

TLDR = 0
_WORDS_A_PART = 10_000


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
        spare = room if tokens_in(article.body, room) <= room else room * 3 // 4  # a quarter for the TL;DR

        def size(brief: Brief) -> int:
            return tokens_in([article.by_id[block] for block in brief.blocks], room)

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


def _briefs(article: Article, outline: Outline, room: int | None) -> Iterator[Brief]:
    sections = zip(outline.sections, outline.passages(article), outline.shares(article), strict=True)
    fits = room is None or tokens_in(article.body, room) <= room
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
        if tokens_in([prose[i] for i in [*chosen, position]], room) <= min(2000, room // 4):
            chosen.append(position)
    return [prose[position] for position in sorted(chosen)]
