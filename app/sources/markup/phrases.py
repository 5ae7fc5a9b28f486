"""The inside of a paragraph, reduced to the few inline elements that Markdown has."""

import re

from lxml import etree
from lxml.html import HtmlElement

from reread.sources.markup.trees import BLOCKS, FORMULA, text_of

_TAGS = {
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("i", "em"), "em"),
    **dict.fromkeys(("s", "strike", "del"), "del"),
    **dict.fromkeys(("code", "kbd", "samp", "tt", "pre", "d-code"), "code"),
    **{tag: tag for tag in ("a", "br", "img")},
}
_BRACKETS = {"q": ("“", "”"), "d-footnote": (" (", ")"), FORMULA: ("$", "$")}
_INVISIBLE = re.compile("[\u200b\u00ad\ufeff\u2060]")


def as_phrase(parent: HtmlElement, *, one_line: bool = False) -> None:
    """Leave only `a`, `strong`, `em`, `del`, `code`, `br` and `img` inside it."""
    for element in list(parent.iterdescendants()):
        tag = str(element.tag)
        if tag in _BRACKETS:
            _enclose(element, *_BRACKETS[tag])
        elif tag == "sup" and re.fullmatch(r"[-−+]?\d+|[a-z]", text_of(element)):
            _enclose(element, "^", "")  # or 10⁶ would read as 106
        if tag in BLOCKS or (one_line and tag == "br"):
            element.tail = f" {element.tail or ''}"
        element.tag = _tag(element, parent, one_line)
    etree.strip_tags(parent, "span")
    for element in list(parent.iterdescendants("strong", "em", "del", "code")):
        # Editors split a run of bold at will, and in Markdown the markers would run together.
        before = element.getprevious()
        if before is not None and before.tag == element.tag and not before.tail:
            element.tag = "span"
            before.tail, element.tail = element.tail, None
            before.append(element)
    etree.strip_tags(parent, "span")
    for element in parent.iter():
        element.text = element.text and _INVISIBLE.sub("", element.text)
        element.tail = element.tail and _INVISIBLE.sub("", element.tail)


def _tag(element: HtmlElement, parent: HtmlElement, one_line: bool) -> str:
    """What it becomes. A `span` is about to be replaced by its content."""
    tag = _TAGS.get(str(element.tag), "span")
    if tag == "br" and not one_line and next(element.iterancestors("code"), None) is not None:
        element.tail = f" {element.tail or ''}"
    if tag == "span" or next(element.iterancestors("code", tag), parent) is not parent:
        return "span"
    if tag in ("br", "img"):
        return "span" if one_line and tag == "br" else tag
    is_dead_link = tag == "a" and not element.get("href", "").startswith("http")
    return "span" if is_dead_link or not _INVISIBLE.sub("", element.text_content()).strip() else tag


def _enclose(element: HtmlElement, before: str, after: str) -> None:
    element.text = before + (element.text or "").lstrip()
    element.tail = after + (element.tail or "")
