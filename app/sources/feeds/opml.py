"""The feeds in an OPML list, as feed readers export it."""

import html
import re

from reread.graphs.text import printable
from reread.graphs.values import RereadError
from reread.sources import limits

_ROOT = re.compile(r"(?i)<([a-z][\w:.-]*)")
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
# Exports often have a bare &, < or quote, which an XML parser refuses, so only the attributes are read.
# Each is taken whole, so that no words of a feed's title pass for another.
_ATTRIBUTE = re.compile(
    rf"""{_COMMENT.pattern}|<!\[CDATA\[.*?(?:]]>|\Z)|(?<![\w:.-])([\w:.-]++)\s*+=\s*+("[^"]*+"|'[^']*+')"""
)
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")


def is_opml(text: str) -> bool:
    root = _ROOT.search(_COMMENT.sub("", text))
    return bool(root and root[1].lower() == "opml")


def feeds_in(text: str) -> list[str]:
    """Their addresses as they are written, from outlines at any depth."""
    if re.search("<!(?:ENTITY|ATTLIST)", text):
        raise RereadError("The OPML list declares XML entities, which reread never expands. Export it again.")
    written = (value[1:-1] for name, value in _ATTRIBUTE.findall(text) if name.lower() == "xmlurl")
    feeds = list(dict.fromkeys(filter(None, map(_as_web_address, written))))
    limits.FEEDS.enforce(len(feeds))
    if not feeds:
        raise RereadError("The OPML list names no feeds: none of its outlines has an xmlUrl.")
    if not re.search(r"(?i)</opml\s*>", text):
        raise RereadError("The OPML list is damaged: its end is missing. Export it again.")
    return feeds


def _as_web_address(feed: str) -> str:
    """Some readers write feed://host/path, or feed:https://host/path."""
    feed = printable(_ESCAPE.sub(lambda escape: html.unescape(escape[0]), feed)).strip()
    return re.sub(r"(?i)^feed:(?=https?:)", "", re.sub(r"(?i)^feed://", "http://", feed))
