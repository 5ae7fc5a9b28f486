"""Fitting a post into a model's context."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeVar

from reread.graphs.text import count_words, estimate_tokens, sentence_bounds
from reread.graphs.values import Article, Block, Claim, Span

T = TypeVar("T")

_INSTRUCTION_TOKENS = 1600


class Window:
    """A post as a model is shown it: in spans, each a whole block unless no prompt could hold that."""

    def __init__(self, article: Article, context_tokens: int) -> None:
        self.article = article
        self.room = max(300, int((context_tokens - _INSTRUCTION_TOKENS) * 0.6))
        """Tokens of the post that one prompt may hold. The rest is for instructions, a draft and a reply."""

    @cached_property
    def whole(self) -> list[Span]:
        """All of the post's body, if one prompt can hold it."""
        spans = self.spans(self.article.body)
        return spans if self.tokens(spans) <= self.room else []

    def spans(self, blocks: Iterable[Block]) -> list[Span]:
        return [span for block in blocks for span in self._cut(block)]

    def evidence(self, claim: Claim) -> list[Span]:
        """The blocks that a claim cites or, of one that is cut, the pieces that it rests on."""
        cuts = (self._cut(self.article.by_id[block]) for block in claim.evidence)
        rested_on = (
            [span for span in cut if any(map(span.overlaps, claim.spans))] or cut[:1] for cut in cuts
        )
        return list(chain(*rested_on))

    def visible(self, span: Span) -> Span:
        """Of a long listing or table a model sees only the start."""
        end = span.start + min(6000, self.room // 2)
        return span.but(end=end) if end < span.end and self.article.by_id[span.block].is_material else span

    def shown(self, span: Span) -> str:
        block, text = self.article.by_id[span.block], self.article.text_of(visible := self.visible(span))
        text += "" if visible == span else "\n(the rest is not shown)"
        return f"[{block.id}] {text}" if block.kind == "paragraph" else f"[{block.id}] ({block.kind}) {text}"

    def tokens(self, spans: Iterable[Span]) -> int:
        """With room for a label before each sentence."""
        return sum(estimate_tokens(self.shown(span)) * 11 // 10 + 1 for span in spans)

    def words(self, spans: Iterable[Span]) -> int:
        """Of prose."""
        return sum(
            count_words(self.article.text_of(s)) for s in spans if self.article.by_id[s.block].is_prose
        )

    def fitting(self, spans: Sequence[Span], share: float = 1) -> list[list[Span]]:
        """`spans` in as few consecutive runs as take at most that share of the room each."""
        return pack(spans, lambda span: self.tokens([span]), int(self.room * share))

    def _cut(self, block: Block) -> list[Span]:
        text, most = block.text, self.room // 2
        if not block.is_prose or estimate_tokens(text) <= most:
            return [block.span]
        # Between sentences; in one that is itself too long, between words if it has any.
        line = re.compile(rf"\S(?:.{{0,{most - 1}}}(?!\S)|.{{{most - 1}}})")
        lines = [found for bounds in sentence_bounds(text) for found in line.finditer(text, *bounds)]
        runs = pack(lines, lambda found: estimate_tokens(found[0]), most)
        return [Span(block=block.id, start=run[0].start(), end=run[-1].end()) for run in runs] or [block.span]


def pack(items: Sequence[T], size: Callable[[T], int], limit: int, most: int | None = None) -> list[list[T]]:
    """Consecutive runs within `limit` in size and `most` in number. A larger item stands alone."""
    runs: list[list[T]] = []
    used = 0
    for item, takes in zip(items, map(size, items), strict=True):
        if not runs or used + takes > limit or len(runs[-1]) == most:
            runs.append([])
            used = 0
        runs[-1].append(item)
        used += takes
    return runs
