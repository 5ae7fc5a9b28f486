"""Markdown parsers that threads may share."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def shareable(parser: "MarkdownIt") -> "MarkdownIt":
    """Call it last: a parser fills its tables on first use, and other threads would find them half full."""
    parser.parse("[a](b)")
    return parser
