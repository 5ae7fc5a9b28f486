"""A tree of any shape as a flat run of headings, paragraphs, lists, quotes and materials."""

import re
from collections.abc import Iterator
from itertools import groupby

from lxml.html import HtmlElement

from reread.sources.markup import tables
from reread.sources.markup.formulas import split_raw_formulas
from reread.sources.markup.phrases import as_phrase
from reread.sources.markup.trees import (
    BLOCKS,
    FORMULA,
    HEADINGS,
    make,
    names,
    number,
    text_of,
    unwrap,
    wrap_inside,
)

_PROSE = ("p", "ul", "ol", "blockquote")
_CAPTION_LABEL = re.compile(
    r"[\[<(▲]?\s*(?:fig(?:ure|\.)?|그림|사진|図|图)\s*\d+\s*[.:\]>)–—-]", re.IGNORECASE
)


def wrap_loose_text(root: HtmlElement) -> set[HtmlElement]:
    """Put text that lies between blocks into paragraphs. Returns the elements that hold blocks."""
    holders = {root}
    for block in root.iterdescendants(*BLOCKS):
        for ancestor in block.iterancestors():
            if ancestor in holders:
                break
            holders.add(ancestor)
    for holder in holders:
        run = None
        if holder.text and not holder.text.isspace():
            holder.insert(0, run := make("p", holder.text))
            holder.text = None
        for child in list(holder)[run is not None :]:
            if child.tag in BLOCKS or child in holders:
                run = None
                if child.tail and not child.tail.isspace():
                    run, child.tail = make("p", child.tail), None
                    child.addnext(run)
                continue
            if run is None:
                child.addprevious(run := make("p"))
            run.append(child)
    return holders


class Flow:
    """Iterating takes the tree apart."""

    def __init__(self, root: HtmlElement) -> None:
        self._root = root
        self._holders = wrap_loose_text(root)

    def __iter__(self) -> Iterator[HtmlElement]:
        return iter(_with_captions(self._inside(self._root)))

    def _inside(self, element: HtmlElement) -> list[HtmlElement]:
        if element not in self._holders:
            return [piece for part in _paragraphs(element) for piece in _finished(part)]
        pieces: list[HtmlElement] = []
        for child in list(element):
            pieces += self._pieces(child)
        if element.tag == "a" and (first := next((p for p in pieces if p.tag == "p"), None)) is not None:
            _link(first, element.get("href", ""))
        return pieces

    def _pieces(self, element: HtmlElement) -> list[HtmlElement]:
        tag = element.tag
        if tag == "pre":
            return [make("pre", element.text, lang=element.get("lang", ""))] if text_of(element) else []
        if tag == FORMULA:
            return [make(FORMULA, element.text)] if text_of(element) else []
        if tag == "img":
            figure = make("figure")
            figure.append(make("img", src=element.get("src", ""), alt=element.get("alt", "")))
            return [figure]
        if tag == "table" and tables.holds_data(element):
            return self._table(element)
        if tag in ("ul", "ol"):
            return self._list(element)
        pieces = self._inside(element)
        if tag in HEADINGS:
            return _heading(str(tag), pieces)
        if tag == "blockquote":
            return _quote(pieces)
        if tag == "figcaption" or re.search(r"caption(?![\w-]*(?:container|wrap))", names(element)):
            for piece in pieces:
                piece.set("class", "caption")
        return pieces

    def _table(self, table: HtmlElement) -> list[HtmlElement]:
        grid = tables.as_grid(table)
        for cell in list(grid.iter("td", "th")):
            as_phrase(cell, one_line=True)
        return [*(piece for caption in table.findall("caption") for piece in self._inside(caption)), grid]

    def _list(self, source: HtmlElement) -> list[HtmlElement]:
        """A listing or figure inside an item is a block of its own, and the list resumes after it."""
        if source not in self._holders:
            return self._inside(source)
        pieces: list[HtmlElement] = []
        current = None
        position = number(source.get("start"), 1)
        for child in list(source):
            position = number(child.get("value"), position)
            inner = self._inside(child) if child.tag == "li" else self._pieces(child)
            prose = next((at for at, piece in enumerate(inner) if piece.tag not in _PROSE), len(inner))
            if prose and current is not None and child.tag in ("ul", "ol"):
                current[-1].extend(inner[:prose])  # editors nest a list beside its item, not in it
            elif prose:
                if current is None:
                    pieces.append(current := make(str(source.tag)))
                current.append(item := make("li", value=str(position)))
                item.extend(inner[:prose])
            position += child.tag == "li"
            if inner[prose:]:
                pieces += inner[prose:]
                current = None
        return pieces


def _paragraphs(element: HtmlElement) -> list[HtmlElement]:
    """Its text, split where two line breaks stand for a new paragraph."""
    paragraphs = [make("p", element.text)]
    paragraphs[0].extend(list(element))
    as_phrase(paragraphs[0])
    for child in list(paragraphs[0]):
        following = child.getnext()
        if child.tag == "br" and not (child.tail or "").strip() and getattr(following, "tag", "") == "br":
            paragraphs.append(make("p"))
        if len(paragraphs) > 1:
            paragraphs[-1].append(child)
    return paragraphs


def _finished(paragraph: HtmlElement) -> Iterator[HtmlElement]:
    return (piece for piece in split_raw_formulas(paragraph) if text_of(piece))


def _link(paragraph: HtmlElement, href: str) -> None:
    """A link around whole blocks, as in a preview card, goes on the first of them."""
    if href.startswith("http"):
        unwrap(paragraph, "a")
        wrap_inside(paragraph, make("a", href=href))


def _heading(tag: str, pieces: list[HtmlElement]) -> list[HtmlElement]:
    # A heading that was never closed swallows the paragraphs after it.
    if (first := next((piece for piece in pieces if piece.tag == "p"), None)) is not None:
        unwrap(first, "strong")
        as_phrase(first, one_line=True)
        first.tag = tag
    return pieces


def _quote(pieces: list[HtmlElement]) -> list[HtmlElement]:
    result = []
    for is_prose, run in groupby(pieces, lambda piece: piece.tag in _PROSE):
        if is_prose:
            result.append(quote := make("blockquote"))
            quote.extend(run)
        else:
            result += run
    return result


def _with_captions(pieces: list[HtmlElement]) -> list[HtmlElement]:
    result: list[HtmlElement] = []
    for piece in pieces:
        is_after_image = result and result[-1].tag == "figure" and len(result[-1]) == 1
        if is_after_image and piece.tag == "p" and _is_caption(piece):
            unwrap(piece, "em")
            as_phrase(piece, one_line=True)
            piece.tag = "figcaption"
            result[-1].append(piece)
        else:
            result.append(piece)
    return result


def _is_caption(paragraph: HtmlElement) -> bool:
    text = text_of(paragraph)
    is_italic = len(text) < 300 and text == " ".join(map(text_of, paragraph.findall("em")))
    return paragraph.get("class") == "caption" or is_italic or bool(_CAPTION_LABEL.match(text))
