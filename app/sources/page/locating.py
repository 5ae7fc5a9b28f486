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


def locate(page: HtmlElement, body: HtmlElement, hint: HtmlElement | None) -> HtmlElement:
    """The element that holds the article, cleared of what does not belong to it."""
    kept = _kept_by_trafilatura(page), _kept_by_readability(page)
    holders = wrap_loose_text(body)
    passages = [_passage(e) for e in body.iterdescendants() if e not in holders and e.getparent() in holders]
    for passage, one, other in zip(passages, *(_votes(passages, text) for text in kept), strict=True):
        passage.by_trafilatura, passage.by_readability = one, other
    inside: dict[HtmlElement, list[_Passage]] = defaultdict(list)
    for passage in passages:
        for ancestor in passage.element.iterancestors():
            inside[ancestor].append(passage)
    if not passages:
        return body
    worth = {p.element: _worth(p) for p in passages}
    scores = {e: sum(worth[p.element] for p in ps) for e, ps in inside.items()}
    container = max(reversed(scores), key=scores.__getitem__)
    if hint is not None and scores.get(hint, 0) >= W["hint"] * scores[container]:
        container = hint
    _prune(container, inside, {p.element: p for p in passages})
    return container


W = dict(t=0.3, r=0.1, n=-0.3, hint=0.8, link=0.5, end=1, big=0.4)
_CLUTTER = re.compile(
    r"(?<![a-z])(?:share|sharing|social|related|recommend\w*|comments?|newsletter|subscri\w+|signup|promo\w*|ads?|advert\w*"
    r"|sidebar|breadcrumbs?|tags|author|byline|meta|nav|navigation|pagination|cta|cookie|popup|modal|toc|footer|banner)(?![a-z])"
)


def _worth(p):
    votes = p.by_trafilatura, p.by_readability
    return len(p.words) * {(1, 1): 1, (1, 0): W["t"], (0, 1): W["r"], (0, 0): W["n"]}[votes]


def _prune(container, inside, leaves):
    total = sum(len(p.words) for p in inside[container])

    def visit(element):
        ps = inside.get(element) or [leaves[element]]
        words = sum(len(p.words) for p in ps)
        t = sum(len(p.words) for p in ps if p.by_trafilatura) / (words or 1)
        r = sum(len(p.words) for p in ps if p.by_readability) / (words or 1)
        both = sum(len(p.words) for p in ps if p.by_readability and p.by_trafilatura) / (words or 1)
        linked = sum(len(p.words) * p.linked for p in ps) / (words or 1)
        named = element.tag not in HEADINGS and (
            _CLUTTER.search(names(element)) or element.tag in ("nav", "aside", "footer", "form")
        )
        material = element.xpath(
            "descendant-or-self::*[self::pre or self::table or self::formula or self::figure or self::img]"
        )
        if RULE(element, words, total, t, r, both, linked, named, material):
            return drop(element)
        if element in inside and element.tag not in ("table", "ul", "ol", "blockquote", "figure"):
            for child in list(element):
                if child in inside or child in leaves:
                    visit(child)

    for child in list(container):
        if child in inside or child in leaves:
            visit(child)


def RULE(element, words, total, t, r, both, linked, named, material):
    if words > W["big"] * total:
        return False
    if named and both < 0.5:
        return True
    if words and max(t, r) < 0.1 and not material and element.tag not in HEADINGS:
        return linked > W["link"] or (element.tag not in ("p", "ul", "ol", "blockquote", "li") and W["end"])
    return False


def _passage(element: HtmlElement) -> _Passage:
    words = _words(element)
    if next(element.iterancestors("a"), None) is not None:
        return _Passage(element, words, 1)
    linked = sum(len(_words(link)) for link in element.iter("a") if link.get("href"))
    return _Passage(element, words, linked / max(len(words), 1))


def _words(element: HtmlElement) -> list[str]:
    return _WORD.findall(" ".join(element.itertext()))


def _kept_by_trafilatura(page: HtmlElement) -> list[str]:
    found = bare_extraction(deepcopy(page), fast=True, include_comments=False)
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
