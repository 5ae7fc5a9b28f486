"""A part is a run of consecutive sections that is written, and reflected on, in the same calls."""

from collections.abc import Iterator
from itertools import groupby

from reread.graphs.runtime import Options, Window, pack
from reread.graphs.text import Index
from reread.graphs.values import Article, Record, Span
from reread.graphs.values.outline import Outline, Planned

TLDR = 0


class Brief(Record):
    """A section to write, or a piece of one that is too long for the model's context."""

    number: int
    """Its place in the outline, from 1; `TLDR` for the TL;DR."""
    heading: str
    point: str
    blocks: list[str]
    words: int
    spans: list[Span] = []
    """How much of the blocks it covers. Empty stands for all of each."""
    piece: int = 0

    @property
    def key(self) -> str:
        """What a model calls it."""
        return "tldr" if self.number == TLDR else f"s{self.number}"

    def passages(self, article: Article) -> list[Span]:
        return self.spans or [article.by_id[block].span for block in self.blocks]


class Part(Record):
    outline: Outline
    briefs: list[Brief]
    materials: list[str]
    """Ids of the figures, tables, listings and formulas that it may show."""

    @property
    def words(self) -> int:
        return sum(brief.words for brief in self.briefs)

    @property
    def writes_tldr(self) -> bool:
        return self.briefs[0].number == TLDR and not self.outline.tldr

    def wants_heading(self, brief: Brief) -> bool:
        return not brief.heading and brief.number != TLDR and len(self.outline.sections) > 1

    def passages(self, article: Article) -> list[Span]:
        """The sections' own, in order, and then any more that the TL;DR needs."""
        briefs = sorted(self.briefs, key=lambda brief: brief.number == TLDR)
        return list(dict.fromkeys(span for brief in briefs for span in brief.passages(article)))


def make_parts(window: Window, outline: Outline, materials: list[str], options: Options) -> list[Part]:
    """As many parts as asked for, or more if the post does not fit the window."""
    spare = 1 if window.whole else 3 / 4  # a quarter is for the TL;DR
    shares = _balance(list(_briefs(window, outline, spare)), options.parallel)
    most = int(window.room * spare)
    groups = [
        _rejoined(run) for share in shares for run in pack(share, lambda b: window.tokens(b.spans), most)
    ]
    key = window.whole or _key_spans(window, outline)
    groups[0].insert(0, _brief(TLDR, Planned(heading="", start=""), key, outline.tldr_words))
    parts = []
    for place, group in enumerate(groups):
        own = {block for brief in group if brief.number != TLDR for block in brief.blocks}
        briefs = [brief if window.whole else brief.but(piece=place) for brief in group]
        showable = [id_ for id_ in materials if id_ in own or len(groups) == 1]
        parts.append(Part(outline=outline, briefs=briefs, materials=showable))
    return parts


def _brief(number: int, section: Planned | Brief, spans: list[Span], words: int) -> Brief:
    blocks = list(dict.fromkeys(span.block for span in spans))
    return Brief(
        number=number, heading=section.heading, point=section.point, blocks=blocks, spans=spans, words=words
    )


def _briefs(window: Window, outline: Outline, spare: float) -> Iterator[Brief]:
    article = window.article
    sections = zip(outline.sections, outline.passages(article), outline.shares(article), strict=True)
    for number, (section, blocks, words) in enumerate(sections, 1):
        spans = window.spans(blocks)
        whole = window.words(spans)
        for piece in window.fitting(spans, spare) if not outline.leaves_out(section) else []:
            if own := window.words(piece):
                yield _brief(number, section, piece, words * own // whole)


def _rejoined(briefs: list[Brief]) -> list[Brief]:
    """Pieces of a section that fit one part after all, once the listings between them are left out."""
    joined = []
    for number, (*pieces,) in groupby(briefs, key=lambda brief: brief.number):
        spans = [span for piece in pieces for span in piece.spans]
        joined.append(_brief(number, pieces[0], spans, sum(piece.words for piece in pieces)))
    return joined


def _balance(briefs: list[Brief], count: int) -> list[list[Brief]]:
    """At most `count` consecutive groups with about as much to write each."""
    groups = [[brief] for brief in briefs]
    while len(groups) > count:
        at = min(range(len(groups) - 1), key=lambda i: sum(b.words for b in groups[i] + groups[i + 1]))
        groups[at : at + 2] = [groups[at] + groups[at + 1]]
    return groups


def _key_spans(window: Window, outline: Outline) -> list[Span]:
    """What a TL;DR can rest on when no part sees the whole post: both ends, and each section's heart."""
    prose = window.spans(block for block in window.article.body if block.is_prose)
    index = Index(map(window.article.text_of, prose))
    hearts = [hit for plan in outline.sections for hit in index.search(f"{plan.heading} {plan.point}", 1)]
    chosen: list[int] = []
    for position in dict.fromkeys([0, len(prose) - 1, *hearts]):
        if window.tokens(prose[at] for at in [*chosen, position]) <= min(2000, window.room // 4):
            chosen.append(position)
    return [prose[position] for position in sorted(chosen)]
