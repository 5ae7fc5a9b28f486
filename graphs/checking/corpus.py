"""The text that sentences are checked against, as the rules look things up in it.

Each table is built when it is first needed.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from reread.graphs.checking.lexicon.figures import Figure, figures
from reread.graphs.checking.lexicon.words import content, words
from reread.graphs.text import Index, line_bounds, sentence_bounds
from reread.graphs.values import Article, Block, Span

_GAP_IN_NUMBER = re.compile(r"(?<=\d,) (?=\d{3}\b)|(?<=\d\.) (?=\d)")


@dataclass(frozen=True, eq=False)
class Passage:
    """A sentence of the post, or a line of a table or listing."""

    text: str
    block: Block
    position: int
    start: int

    @property
    def span(self) -> Span:
        return Span(block=self.block.id, start=self.start, end=self.start + len(self.text))


class Corpus:
    def __init__(self, article: Article) -> None:
        self.blocks, self.by_id, self.language = article.blocks, article.by_id, article.language
        self.byline = "\n".join(filter(None, [article.title, article.author, article.date]))

    @cached_property
    def passages(self) -> list[Passage]:
        pieces = [(block, *bounds) for block in self.blocks for bounds in _pieces(block)]
        return [
            Passage(block.text[start:end], block, at, start) for at, (block, start, end) in enumerate(pieces)
        ]

    @cached_property
    def by_block(self) -> dict[str, list[Passage]]:
        grouped: dict[str, list[Passage]] = {block.id: [] for block in self.blocks}
        for passage in self.passages:
            grouped[passage.block.id].append(passage)
        return grouped

    @cached_property
    def lead_ins(self) -> dict[str, list[Block]]:
        """For each block, the headings over it and the paragraph that introduces it."""
        found: dict[str, list[Block]] = {}
        headings: list[Block] = []
        before: Block | None = None
        for block in self.blocks:
            if block.kind == "heading":
                headings = [heading for heading in headings if heading.level < block.level]
            found[block.id] = list(headings)
            if block.kind == "heading":
                headings.append(block)
            elif (
                before
                and before.kind == "paragraph"
                and (block.kind != "paragraph" or before.text[-1:] == ":")
            ):
                found[block.id].append(before)
            before = block
        return found

    def context(self, ids: Iterable[str]) -> list[str]:
        """What a reader of those blocks knows besides: the byline, their headings and their lead-ins."""
        blocks = {block.id: block.text for cited in ids for block in self.lead_ins[cited]}
        return [self.byline, *blocks.values()]

    def search(self, text: str, limit: int) -> list[Passage]:
        return [self.passages[position] for position in self._index.search(text, limit)]

    def own_sentence(self, text: str, cited: Sequence[str]) -> Passage | None:
        """The whole sentence of the post that `text` repeats. A part of one can say the opposite."""
        same = self._sentences.get(bare(text), [])
        return max(same, key=lambda passage: passage.block.id in cited, default=None)

    @cached_property
    def text(self) -> str:
        return "\n".join(self._texts)

    @cached_property
    def folded(self) -> str:
        """Every word in order, with a space on either side."""
        return f" {' '.join(word.folded for text in self._texts for word in words(text))} "

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Every word, and every two or three in a row written as one: SHA-256 is also SHA256."""
        single = self.folded.split()
        double = [first + second for first, second in pairwise(single)]
        return frozenset([*single, *double, *map(str.__add__, double, single[2:])])

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for text in self._texts for term in content(text))

    @cached_property
    def figures(self) -> list[tuple[Figure, Passage]]:
        return [(figure, passage) for passage in self.passages for figure in self.figures_in(passage.text)]

    def figures_in(self, line: str) -> tuple[Figure, ...]:
        """Text from a PDF or a tokenizer may have "3, 000" for 3,000, so both readings count."""
        closed = _GAP_IN_NUMBER.sub("", line)
        return figures(line, self.language) + (figures(closed, self.language) if closed != line else ())

    @cached_property
    def _texts(self) -> list[str]:
        return [self.byline, *(passage.text for passage in self.passages)]

    @cached_property
    def _index(self) -> Index:
        return Index(passage.text for passage in self.passages)

    @cached_property
    def _sentences(self) -> dict[str, list[Passage]]:
        found: dict[str, list[Passage]] = {}
        for passage in self.passages:
            found.setdefault(bare(passage.text), []).append(passage)
        return found


def bare(sentence: str) -> str:
    """Without what copying may change: a list marker, backticks, extra spaces and the last full stop."""
    return " ".join(re.sub(r"^\s*(?:[-*•]|\d{1,2}[.)])\s|`|[.。]$", "", sentence).split())


def _pieces(block: Block) -> list[tuple[int, int]]:
    if block.kind in ("code", "table", "math"):
        return line_bounds(block.text)
    pieces: list[tuple[int, int]] = []
    for start, end in sentence_bounds(block.text):
        is_mid_number = pieces and pieces[-1][1] == start - 1 and _GAP_IN_NUMBER.match(block.text, start - 1)
        pieces.append((pieces.pop()[0] if is_mid_number else start, end))
    return pieces
