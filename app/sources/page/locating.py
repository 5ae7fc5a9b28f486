"""Which part of a page is the article.

What trafilatura and readability return has lost listings, figures and structure, so it only counts as votes.
The article is the page's own element that best fits those votes, less the clutter inside it.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile

from lxml import etree
from lxml.html import HtmlElement

from reread.sources.markup.trees import FORMULA, HEADINGS, drop, names
from reread.sources.page.votes import Passage, vote

# What a word adds to the elements around it, by (trafilatura's vote, readability's vote).
_WORTH = {(True, True): 1.0, (True, False): 0.3, (False, True): 0.1, (False, False): -0.3}
_SENTENCE = 12
_CLUTTER = re.compile(
    r"(?<![a-z])(?:shar(?:e|ing)|social|related|recommend\w*|comments?|newsletter|subscri\w+|signup|promo\w*"
    r"|ads?|advert\w*|sidebar|breadcrumbs?|tags|author|byline|meta|nav|navigation|pagination|cta|cookie|popup"
    r"|modal|toc|footer|banner)(?![a-z])"
)
_MATERIALS = frozenset({"pre", "table", "figure", "figcaption", "img", FORMULA})
W = dict(hint=0.8, big=0.5, plain=1)


def locate(page: HtmlElement, body: HtmlElement, hint: HtmlElement | None) -> HtmlElement:
    """The element that holds the article. `hint` is where the page's platform usually has it."""
    passages = vote(page, body)
    if not any(passage.votes for passage in passages):
        return body if hint is None else hint
    worth = _totals(body, {p.element: p.words * _WORTH[p.by_trafilatura, p.by_readability] for p in passages})
    for clutter in _clutter(body, passages, worth):
        drop(clutter)
    passages = _inside(body, passages)
    worth = _totals(body, {p.element: p.words * _WORTH[p.by_trafilatura, p.by_readability] for p in passages})
    article = max(worth, key=worth.__getitem__, default=body)
    if hint is not None and worth.get(hint, 0) >= W["hint"] * worth[article] > 0:
        article = hint
    for stray in _strays(article, _inside(article, passages)):
        drop(stray.element)
    return article


def _totals(body: HtmlElement, values: Mapping[HtmlElement, float]) -> dict[HtmlElement, float]:
    """For each element around these ones, the sum of the values inside it. Inner elements come first."""
    totals: dict[HtmlElement, float] = {}
    for _, element in etree.iterwalk(body, events=("end",)):
        inner = [totals.get(child, values.get(child)) for child in element]
        if any(value is not None for value in inner):
            totals[element] = sum(filter(None, inner))
    return totals


def _inside(root: HtmlElement, passages: list[Passage]) -> list[Passage]:
    elements = set(root.iter())
    return [passage for passage in passages if passage.element in elements]


def _clutter(body: HtmlElement, passages: list[Passage], worth) -> Iterator[HtmlElement]:
    """Elements named like page furniture, unless the extractors find the article in them."""
    words = {p.element: p.words for p in passages}
    agreed = {p.element: p.words * (p.votes == 2) for p in passages}
    voted = {p.element: p.words * p.votes**2 * (not p.is_link) for p in passages}
    words, agreed, voted = ({**values, **_totals(body, values)} for values in (words, agreed, voted))
    for element in words:
        is_named = element.tag in ("nav", "aside", "footer", "form") or _CLUTTER.search(names(element))
        is_minor = 2 * agreed[element] <= words[element] and voted[element] < W["big"] * voted[body]
        if is_named and is_minor and element.tag not in HEADINGS:
            yield element


def _strays(article: HtmlElement, passages: list[Passage]) -> Iterator[Passage]:
    """Bylines before the text, teasers after it, and the buttons and labels in between."""
    core = [at for at, p in enumerate(passages) if p.votes == 2 and p.words >= _SENTENCE] or [
        at for at, p in enumerate(passages) if p.votes and p.words >= _SENTENCE
    ]
    if not core:
        return
    parents = {passages[at].element.getparent() for at in core}
    is_last = True
    for at, passage in reversed(list(enumerate(passages))):
        around = [
            passage.element,
            *takewhile(lambda e: e not in parents and e is not article, passage.element.iterancestors()),
        ]
        tags = {element.tag for element in around}
        is_between = core[0] < at < core[-1]
        is_beside_text = around[-1].getparent() in parents
        is_heading = not tags.isdisjoint(HEADINGS)
        if not tags.isdisjoint(_MATERIALS) or any("caption" in names(element) for element in around):
            belongs = is_between or passage.votes > 0 or is_beside_text or "pre" in tags
        elif is_heading and is_last:
            belongs = False
        elif passage.votes == 2:
            belongs = True
        elif is_between:
            is_plain = is_beside_text and (len(around) == 1 or "li" in tags or "blockquote" in tags)
            belongs = passage.votes > 0 or (
                (is_heading or is_plain or passage.words >= _SENTENCE) and not passage.is_link
            )
        else:
            is_text = passage.words >= _SENTENCE or is_heading or "li" in tags
            is_plain = is_beside_text and (len(around) == 1 or "li" in tags or "blockquote" in tags)
            belongs = passage.votes > 0 and (
                (is_text and not passage.is_link) or (W["plain"] and is_plain and not is_heading)
            )
        is_last = is_last and not belongs
        if not belongs:
            yield passage
