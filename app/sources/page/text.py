"""All the text of a page, in the lines within which a browser searches."""

import re

from lxml import etree
from lxml.html import HtmlElement

from reread.sources.markup.trees import BLOCKS, INVISIBLE

# Not `rt`: Chromium matches a fragment against ruby with its readings in line.
_UNSEARCHED = frozenset({"title", "script", "style", "template", "rp"})
_BREAKS = BLOCKS | {"br", "button", "input", "select", "textarea", "svg", "math", "iframe", "video", "audio"}
_BREAKS |= {"d-cite", "d-footnote", "dt-cite", "dt-fn"}
_COLLAPSED = re.compile(r"[ \t\r\n]+")
_SPACES = re.compile(r"[^\S\n\t ]")


def page_text(page: HtmlElement) -> str:
    pieces, listings = [], 0
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        # The checkbox that opens a sidenote is hidden, so it divides nothing.
        if element.tag in _BREAKS and element.get("type") not in ("checkbox", "radio"):
            pieces.append("\n")
        if element.tag == "pre":
            listings += 1 if event == "start" else -1
        if event == "start" and _is_unsearched(element):
            walk.skip_subtree()
        elif text := element.text if event == "start" else element.tail:
            # Spaces also collapse across tags, so they are marked until the pieces are joined.
            pieces.append(text if listings else _COLLAPSED.sub("\0", text))
    return INVISIBLE.sub("", _SPACES.sub(" ", re.sub("\0+", " ", "".join(pieces))))


def _is_unsearched(element: HtmlElement) -> bool:
    """A hidden block counts, since a script may show it. A hidden link is a heading's permalink."""
    return element.tag in _UNSEARCHED or (element.tag == "a" and element.get("hidden") is not None)
