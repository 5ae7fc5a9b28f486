"""Pagers made of buttons, menus and script links, which tell of other pages but give no address to follow.

Galleries, slides, tables and lists of posts have the same controls, so where one stands matters most.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from reread.sources.markup.trees import holds, names, text_of

PAGE_OF = re.compile(
    r"(?i)(?:\bpage|페이지):? (\d\d?) ?(?:of|/) ?(\d\d?)\b|\b(\d\d?) ?(?:of|/) ?(\d\d?) ?(?:페이지|pages\b)"
)
SAYS_PAGE = re.compile(r"(?i)\bpag[ei]|\bpg|seite|페이지|ページ|页")
_NO_ADDRESS = re.compile(r"(?i)#?$|#none$|javascript:")
_TURNS = re.compile(r"(?i)\W*+(?:$|(?:page )?\d|next|prev|back|continue|다음|이전)")
_NUMBER = re.compile(r"(?i)\W{0,3}(?:(?:page|페이지) (\d\d?)\b.*|(\d\d?) ?(?:(?:페이지|쪽).*|\W{0,3}))")
_CURRENT = re.compile(r"\b(?:active|current|selected|on)\b")
_WIDGET = re.compile(r"galler|carousel|slide|swiper|slick|photo|pdf|embed|table|related")
_PROSE = etree.XPath(
    "descendant::text()[string-length(normalize-space()) > 40]"
    "[not(parent::a or parent::script or parent::style)]",
    smart_strings=False,
)
_PICTURES = "descendant::*[self::iframe or self::canvas or self::img[not(parent::a)]]"
_MOST_CONTROLS = 300
_MOST_PAGERS = 8


class Pager(NamedTuple):
    box: HtmlElement
    number: int
    """Of the page in hand."""
    last: int


def scripted_pagers(page: HtmlElement) -> list[Pager]:
    """Those that stand with the page's main text."""
    return [pager for pager in islice(_pagers(page), _MOST_PAGERS) if _turns_the_text(pager.box, page)]


def _pagers(page: HtmlElement) -> Iterator[Pager]:
    seen = set()
    controls = filter(_is_scripted, page.iter("a", "button", "input", "select"))
    for control in islice(controls, _MOST_CONTROLS):
        if control.tag != "select" and not _TURNS.match("".join(_texts(control)[:1])):
            continue
        for box in [control, *islice(control.iterancestors(), 3)]:
            if box in seen or len(texts := _texts(box)) > 60:
                break
            seen.add(box)
            if box.tag != "select" and len("".join(texts)) > 80:
                break
            if numbers := _stated(texts) or _listed(box, control, texts):
                yield Pager(box, *numbers)
                break


def _is_scripted(control: HtmlElement) -> bool:
    if control.tag == "input":
        return control.get("type") in ("button", "submit")
    return bool(control.get("onclick") or _NO_ADDRESS.match(control.get("href", "")))


def _stated(texts: list[str]) -> tuple[int, int] | None:
    if not (said := PAGE_OF.search(" ".join(texts))):
        return None
    here, last = map(int, filter(None, said.groups()))
    return (here, last) if 0 < here <= last else None


def _listed(box: HtmlElement, control: HtmlElement, texts: list[str]) -> tuple[int, int] | None:
    """From a row of numbers. Ratings and quantities count from 1 too, so something must speak of pages."""
    numbers = [number for text in texts if (number := _number(text))]
    attributes = " ".join(f"{key} {value[:200]}" for each in (box, control) for key, value in each.items())
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", " ".join([attributes, *texts]))
    if numbers[:2] != [1, 2] or not SAYS_PAGE.search(
        re.sub(r"(?i)(?:this|per|이).(?:page|페이지)", "", words)
    ):
        return None
    marked = [
        _number(text_of(each))
        for each in islice(box.iterdescendants("*"), 200)
        if {"selected", "aria-current", "disabled"} & {*each.keys()}
        or each.tag in ("b", "strong", "em")
        or _CURRENT.search(names(each))
    ]
    return next(filter(None, marked), 1), max(numbers)


def _turns_the_text(pager: HtmlElement, page: HtmlElement) -> bool:
    """Whether it opens or closes the box that has the main text, and follows no widget."""
    if pager.xpath("ancestor-or-self::*[self::aside or self::figure or self::pre or @hidden]"):
        return False
    size = len(text_of(pager))
    for holder in islice(pager.iterancestors(), 6):
        if len(text_of(holder)) > size + 40 or holder.xpath(_PICTURES):
            break
        pager = holder
    else:
        return False
    if _WIDGET.search(names(pager)) or any(map(_is_widget, pager.xpath("preceding-sibling::*[1]"))):
        return False
    before, after = (sum(map(_prose, pager.itersiblings("*", preceding=back))) for back in (True, False))
    held = _prose(holder)
    is_main = holds(holder, "h1") or 3 * held > _prose(page)
    return is_main and 4 * min(before, after) < held


def _is_widget(element: HtmlElement) -> bool:
    is_links = len(element.xpath("descendant::a[ancestor::li or ancestor::td]")) > 2 and not _prose(element)
    return is_links or element.tag in ("iframe", "canvas", "object") or bool(_WIDGET.search(names(element)))


def _prose(element: HtmlElement) -> int:
    return sum(map(len, _PROSE(element)))


def _number(text: str) -> int:
    return int(found[1] or found[2]) if (found := _NUMBER.fullmatch(text)) else 0


def _texts(element: HtmlElement) -> list[str]:
    return [words for text in islice(element.itertext(), 200) if (words := " ".join(text[:400].split()))]
