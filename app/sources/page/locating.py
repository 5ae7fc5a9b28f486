"""Which part of a page is the article.

trafilatura and readability each say which text they would keep. Their output loses listings, figures and
structure, so it only counts as votes: the article is the page's own element that best fits those votes.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

from lxml import etree
from lxml.html import HtmlElement
from readability import Document
from readability.readability import Unparseable
from trafilatura import bare_extraction

from reread.sources.markup.flow import wrap_loose_text
from reread.sources.markup.trees import BLOCKS, FORMULA, HEADINGS, drop, names, text_of

_WORD = re.compile(r"[぀-ヿ㐀-鿿]|[^\W぀-ヿ㐀-鿿]+")
_RUN = 4

logging.getLogger("readability").addHandler(logging.NullHandler())


@dataclass
class _Passage:
    """A block that holds no other block."""

    element: HtmlElement
    words: list[str]
    linked: float
    by_trafilatura: bool = False
    by_readability: bool = False


def passages(page: HtmlElement) -> list[_Passage]:
    kept = _kept_by_trafilatura(page), _kept_by_readability(page)
    body = page.find("body")
    holders = wrap_loose_text(body)
    found = [_passage(e) for e in body.iterdescendants() if e not in holders and e.getparent() in holders]
    for passage, one, other in zip(found, *(_votes(found, text) for text in kept), strict=True):
        passage.by_trafilatura, passage.by_readability = one, other
    return found


def _passage(element: HtmlElement) -> _Passage:
    words = _words(element)
    if next(element.iterancestors("a"), None) is not None:
        return _Passage(element, words, 1)
    linked = sum(len(_words(link)) for link in element.iter("a") if link.get("href"))
    return _Passage(element, words, linked / max(len(words), 1))


def _words(element: HtmlElement) -> list[str]:
    return _WORD.findall(" ".join(element.itertext()))


def _kept_by_trafilatura(page: HtmlElement) -> list[str]:
    found = bare_extraction(deepcopy(page), include_comments=False, include_formatting=True, include_links=True)
    return _words(found.body) if found is not None else []


def _kept_by_readability(page: HtmlElement) -> list[str]:
    reader = Document(deepcopy(page))
    try:
        reader.summary()
    except Unparseable:
        return []
    return _words(reader.html)


def _votes(passages: list[_Passage], kept: list[str]) -> Iterator[bool]:
    """For each passage, whether most of its words lie in runs that the extractor kept."""
    runs = set(zip(*(kept[at:] for at in range(_RUN)), strict=False))
    words = [word for passage in passages for word in passage.words]
    covered = bytearray(len(words))
    for start, run in enumerate(zip(*(words[at:] for at in range(_RUN)), strict=False)):
        if run in runs:
            covered[start : start + _RUN] = b"\1" * _RUN
    end = 0
    for passage in passages:
        start, end = end, end + len(passage.words)
        yield 2 * covered.count(1, start, end) > end - start
