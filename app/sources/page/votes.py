"""Which of a page's passages trafilatura and readability would keep."""

import logging
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

from lxml.etree import _Element
from lxml.html import HtmlElement
from readability import Document
from readability.readability import Unparseable
from trafilatura import bare_extraction

from reread.sources.markup.flow import wrap_loose_text

_WORD = re.compile(r"[぀-ヿ㐀-鿿]|[^\W぀-ヿ㐀-鿿]+")
_RUN = 4

logging.getLogger("readability").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Passage:
    """A block that holds no other block."""

    element: HtmlElement
    words: int
    is_link: bool
    by_trafilatura: bool
    by_readability: bool

    @property
    def votes(self) -> int:
        return self.by_trafilatura + self.by_readability


def vote(page: HtmlElement, body: HtmlElement) -> list[Passage]:
    """Every passage of the body, in reading order."""
    kept = _kept_by_trafilatura(page), _kept_by_readability(page)
    holders = wrap_loose_text(body)
    elements = [
        each for each in body.iterdescendants() if each not in holders and each.getparent() in holders
    ]
    texts = [_words(element) for element in elements]
    return [
        Passage(element, len(words), _is_link(element, len(words)), one, other)
        for element, words, one, other in zip(elements, texts, *(_among(texts, k) for k in kept), strict=True)
    ]


def _kept_by_trafilatura(page: HtmlElement) -> list[str]:
    # Its slower mode falls back on readability, which has its own vote here.
    found = bare_extraction(deepcopy(page), fast=True, include_comments=False)
    return [] if found is None or isinstance(found, dict) else _words(found.body)


class _Readability(Document):  # type: ignore[misc]
    def _parse(self, page: HtmlElement) -> HtmlElement:
        """The page is tidy already, and cleaning it again is slow."""
        return deepcopy(page)


def _kept_by_readability(page: HtmlElement) -> list[str]:
    reader = _Readability(page)
    try:
        reader.summary()
    except Unparseable:
        return []
    return _words(reader.html)


def _words(element: _Element) -> list[str]:
    return _WORD.findall(" ".join(element.itertext()))


def _is_link(element: HtmlElement, words: int) -> bool:
    linked = sum(len(_words(link)) for link in element.iter("a") if link.get("href"))
    return linked > 0.7 * words or any(link.get("href") for link in element.iterancestors("a"))


def _among(texts: list[list[str]], kept: list[str]) -> Iterator[bool]:
    """For each text, whether most of its words lie in runs that an extractor kept."""
    runs = set(_runs(kept))
    words = [word for text in texts for word in text]
    covered = bytearray(len(words))
    for start, run in enumerate(_runs(words)):
        if run in runs:
            covered[start : start + _RUN] = b"\1" * _RUN
    end = 0
    for text in texts:
        start, end = end, end + len(text)
        yield 2 * covered.count(1, start, end) > end - start


def _runs(words: list[str]) -> Iterator[int]:
    return map(hash, zip(*(words[at:] for at in range(_RUN)), strict=False))
