"""From HTML to blocks: `parse`, `tidy`, then `to_blocks` on the element that holds the article."""

from reread.graphs.values import Block
from reread.sources.markup.cleaning import tidy
from reread.sources.markup.conversion import to_blocks
from reread.sources.markup.parsing import parse

__all__ = ["all_blocks", "parse", "tidy", "to_blocks"]


def all_blocks(html: str, url: str) -> list[Block]:
    """Of HTML that is all article, with no site around it."""
    tidy(tree := parse(html), url)
    return to_blocks(tree)
