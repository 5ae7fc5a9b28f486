"""Small readings and edits of an lxml tree, in which text hangs off the element before it."""

import re

from lxml.html import HtmlElement, html_parser

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
FORMULA = "formula"
"""A tag of our own, for display math. Its text is TeX."""
BLOCKS = frozenset(
    {*HEADINGS, FORMULA, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd"}
    | {"details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"}
    | {"img", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot"}
    | {"th", "thead", "tr", "ul"}
)


def make(tag: str, text: str | None = None, **attributes: str) -> HtmlElement:
    element = html_parser.makeelement(tag, attributes)
    element.text = text
    return element


def names(element: HtmlElement) -> str:
    """Its classes and id, in lower case."""
    return f"{element.get('class', '')} {element.get('id', '')}".strip().lower()


def text_of(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def number(value: str | None, default: int = 0) -> int:
    """The whole number that an attribute starts with."""
    found = re.match(r"\s*(\d{1,9})(?![\d.]*%)", value or "")
    return int(found[1]) if found else default


def drop(element: HtmlElement) -> None:
    """Remove it, but not the text that follows it."""
    if element.tail:
        replace(element, "")
    elif (parent := element.getparent()) is not None:
        parent.remove(element)


def replace(element: HtmlElement, new: HtmlElement | str) -> None:
    if (parent := element.getparent()) is not None:
        # A span, because joining many strings to one tail takes quadratic time.
        new = make("span", new) if isinstance(new, str) else new
        new.tail = element.tail
        parent.replace(element, new)
