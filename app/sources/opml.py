"""The feeds in an OPML list, as feed readers export it."""

import re

from reread.graphs.text import printable
from reread.graphs.values import RereadError
from reread.sources import limits

_ROOT = re.compile(r"(?i)<([a-z][\w:.-]*)")
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
# Exports often have a bare & or an &nbsp;. Taken as text, neither is an error and no entity is expanded.
_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")


def is_opml(text: str) -> bool:
    root = _ROOT.search(_COMMENT.sub("", text))
    return bool(root and root[1].lower() == "opml")


def feeds_in(text: str) -> list[str]:
    """Their addresses as they are written, from outlines at any depth."""
    from xml.etree import ElementTree

    if re.search("<!(?:ENTITY|ATTLIST)", text):
        raise RereadError("The OPML list declares XML entities, which reread never expands. Export it again.")
    limits.ELEMENTS.enforce(text.count("<"))
    try:
        root = ElementTree.fromstring(_AMPERSAND.sub("&amp;", printable(text).strip()))
    except ElementTree.ParseError as error:
        raise RereadError(f"The OPML list is damaged ({error}). Export it again.") from None
    written = (value for each in root.iter() for name, value in each.items() if name.lower() == "xmlurl")
    feeds = list(dict.fromkeys(_as_web_address(feed.strip()) for feed in written if feed.strip()))
    limits.FEEDS.enforce(len(feeds))
    if not feeds:
        raise RereadError("The OPML list names no feeds: none of its outlines has an xmlUrl.")
    return feeds


def _as_web_address(feed: str) -> str:
    """Some readers write feed://host/path, or feed:https://host/path."""
    return re.sub(r"(?i)^feed:(?=https?:)", "", re.sub(r"(?i)^feed://", "http://", feed))
