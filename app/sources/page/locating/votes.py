"""Which of a page's innermost blocks trafilatura and readability would keep."""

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
from reread.sources.markup.trees import BLOCKS, holds, text_of

_WORD = re.compile(r"[^\W぀-ヿ㐀-鿿]+|[぀-ヿ㐀-鿿]")
_RUN = 4

logging.getLogger("readability").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Leaf:
    """A block that holds no other block."""

    element: HtmlElement
    words: int
    is_link: bool
    by_trafilatura: bool
    by_readability: bool

    @property
    def votes(self) -> int:
        return self.by_trafilatura + self.by_readability


def vote(page: HtmlElement, body: HtmlElement) -> list[Leaf]:
    """Every leaf of the body, in reading order."""
    kept = _kept_by_trafilatura(page), _kept_by_readability(page)
    holders = wrap_loose_text(body)
    elements = [
        each for each in body.iterdescendants() if each not in holders and each.getparent() in holders
    ]
    texts = [_words(element) for element in elements]
    runs = list(_runs([word for text in texts for word in text]))
    by_one, by_other = (_among(texts, runs, set(_runs(words))) for words in kept)
    return [
        Leaf(element, len(words), _is_link(element, len(words)), one, other)
        for element, words, one, other in zip(elements, texts, by_one, by_other, strict=True)
    ]


def _kept_by_trafilatura(page: HtmlElement) -> list[str]:
    copy = deepcopy(page)
    for crowded in copy.xpath("//*[*[200]]"):  # its time grows with the square of a paragraph's links
        if not holds(crowded, *BLOCKS):
            crowded.text, crowded[:] = crowded.text_content(), []
    # Its slower mode falls back on readability, which has its own vote here.
    found = bare_extraction(copy, fast=True, include_comments=False)
    return [] if found is None or isinstance(found, dict) else _words(found.body)


class _Readability(Document):  # type: ignore[misc]
    def _parse(self, page: HtmlElement) -> HtmlElement:
        """The page is tidy already, and cleaning it again is slow."""
        return deepcopy(page)

    def get_link_density(self, element: HtmlElement) -> float:
        """The same measure, without three regular expressions over the text of every candidate."""
        linked = sum(len(text_of(link)) for link in element.iterdescendants("a"))
        return linked and linked / len(text_of(element))


def _kept_by_readability(page: HtmlElement) -> list[str]:
    reader = _Readability(page)
    try:
        reader.summary()
    except Unparseable:
        return []
    return _words(reader.html)


def _words(element: _Element) -> list[str]:
    return _WORD.findall(" ".join(element.itertext()) if len(element) else element.text or "")


def _is_link(element: HtmlElement, words: int) -> bool:
    linked = sum(len(_words(link)) for link in element.iter("a") if link.get("href"))
    return linked > 0.7 * words or any(link.get("href") for link in element.iterancestors("a"))


def _among(texts: list[list[str]], runs: list[int], kept: set[int]) -> Iterator[bool]:
    """For each text, whether most of its words lie in runs that an extractor kept."""
    starts = bytes(map(kept.__contains__, runs)) + bytes(_RUN)
    # A run that starts at one word covers the next few too.
    covered = bytes(map(max, *(bytes(shift) + starts for shift in range(_RUN))))
    end = 0
    for text in texts:
        start, end = end, end + len(text)
        yield 2 * covered.count(1, start, end) > end - start


def _runs(words: list[str]) -> Iterator[int]:
    return map(hash, zip(*(words[at:] for at in range(_RUN)), strict=False))
