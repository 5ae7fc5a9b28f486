"""Fitting a post into a model's context."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from reread.graphs.text import estimate_tokens, split_sentences
from reread.graphs.values import Article, Block

T = TypeVar("T")
_INSTRUCTION_TOKENS = 1200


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
    return pack(blocks, lambda block: tokens_in([block], room), room)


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


def tokens_in(blocks: Sequence[Block], room: int) -> int:
    return sum(estimate_tokens(excerpt(block, room)) + 1 for block in blocks)
