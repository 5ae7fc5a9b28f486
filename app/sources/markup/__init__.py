"""From HTML to blocks: `parse`, `tidy`, then `to_blocks` on the element that holds the article."""

from reread.sources.markup.cleaning import parse, tidy
from reread.sources.markup.conversion import to_blocks

__all__ = ["parse", "tidy", "to_blocks"]
