"""Small readings and edits of an lxml tree, in which text hangs off the element before it."""

import re
from itertools import islice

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
CONTENT = "data-content"
"""An attribute of our own, on what belongs to the text around it though the extractors may drop it."""
INVISIBLE = re.compile("[\u200b\u00ad\ufeff\u2060]")
_NEIGHBOURS = 8


def make(tag: str, text: str | None = None, **attributes: str) -> HtmlElement:
    element = html_parser.makeelement(tag, attributes)
    element.text = text
    return element


def names(element: HtmlElement) -> str:
    """Its classes and id, in lower case."""
    return f"{element.get('class', '')} {element.get('id', '')}".strip().lower()


def with_class(tree: HtmlElement, *parts: str) -> list[HtmlElement]:
    """The elements whose class has one of these in it: a quick way to narrow down what a pattern must try."""
    test = " or ".join(f"contains(., '{part}')" for part in parts)
    return [value.getparent() for value in tree.xpath(f"//@class[{test}]")]


def by_id(tree: HtmlElement) -> dict[str, HtmlElement]:
    return {str(name): name.getparent() for name in tree.xpath("//@id")}


def is_inside(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def holds(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterdescendants(*tags), None) is not None


def text_of(element: HtmlElement) -> str:
    return " ".join((element.text_content() if len(element) else element.text or "").split())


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


def has_few_children(element: HtmlElement, most: int) -> bool:
    """`len` would count them all, which takes quadratic time if each of them asks."""
    return next(islice(element, most, None), None) is None


def wrap_inside(element: HtmlElement, wrapper: HtmlElement) -> None:
    """Move all that it holds into `wrapper`, which becomes its only child."""
    wrapper.text, element.text = element.text, None
    wrapper.extend(list(element))
    element.append(wrapper)


def unwrap(parent: HtmlElement, tag: str) -> None:
    """Replace each such element by its content. lxml's `strip_tags` leaves text that is quadratic to read."""
    if not holds(parent, tag):
        return
    texts: list[list[str]] = [[]]
    kept = []

    def gather(element: HtmlElement) -> None:
        texts[-1].append(element.text or "")
        for child in element:
            if child.tag == tag:
                gather(child)
            else:
                kept.append(child)
                texts.append([])
            texts[-1].append(child.tail or "")

    gather(parent)
    parent.text = "".join(texts[0]) or None
    parent[:] = kept
    for child, tail in zip(kept, texts[1:], strict=True):
        child.tail = "".join(tail) or None
        unwrap(child, tag)


def line_beside(element: HtmlElement, *, after: bool = False) -> str:
    """Some of the text that runs up to it within its block, or that runs on after it."""
    pieces = []
    for _ in range(_NEIGHBOURS):
        if (parent := element.getparent()) is None:
            break
        neighbour = element.getnext() if after else element.getprevious()
        pieces.append((element.tail if after else parent.text if neighbour is None else neighbour.tail) or "")
        element = parent if neighbour is None else neighbour
        if element.tag in BLOCKS:
            break
        pieces.append("" if neighbour is None else neighbour.text_content())
    return "".join(pieces if after else reversed(pieces))
