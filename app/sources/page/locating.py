"""Which part of a page is the article.

What trafilatura and readability return has lost listings, figures and structure, so it only counts as votes.
The article is the page's own element that best fits those votes, less the clutter inside it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import takewhile

from lxml.html import HtmlElement

from reread.sources.markup.trees import FORMULA, HEADINGS, drop, names, text_of
from reread.sources.page.votes import Leaf, vote

# What a word adds to the elements around it, by (trafilatura's vote, readability's vote).
_WORTH = {(True, True): 1.0, (True, False): 0.3, (False, True): 0.1, (False, False): -0.3}
_SENTENCE = 12
_MATERIALS = frozenset({"pre", "table", "figure", "figcaption", "img", FORMULA})
_CLUTTER = re.compile(
    r"(?<![a-z])(?:shar(?:e|ing)|social|related(?!.work)|recommend(?:ed)?|comments?|newsletter|subscri\w+|ads?"
    r"|signup|promo|advert\w*|sidebar|breadcrumbs?|tags|author|byline|meta|nav|navigation|pagination|cta"
    r"|cookie|popup|modal|toc|footer|banner)(?![a-z])"
)
_DISCUSSION = re.compile(r"(?<!\S)(?:comments(?:.?(?:area|section|wrap\w*))?|comment.?list)(?!\S)")
_POST = 200  # of support: fifty words that both extractors keep, or two hundred that one does
_TEASER = re.compile(
    r"(?i)\W*(?:related(?: posts| articles| stories)?|(?:read|see) (?:more|next)|also read|read also"
    r"|you (?:may|might) also like|관련 ?(?:글|기사))\s*(?:[:.…\]]|$)"
)
_DATELINE = re.compile(r"(?i)\bmin(?:ute)?s? read\b|^\W*(?:posted|published|(?:last )?updated)\b.*\d{4}")


def locate(page: HtmlElement, body: HtmlElement, hint: HtmlElement | None) -> HtmlElement:
    """The element that holds the article. `hint` is where the page's platform usually has it."""
    passages = vote(page, body)
    if not any(passage.votes for passage in passages):
        return body if hint is None else hint
    for clutter in list(_clutter(body, passages)):
        drop(clutter)
    passages = _inside(body, passages)
    worth = _totals(body, passages, lambda p: p.words * _WORTH[p.by_trafilatura, p.by_readability])
    leaves = {passage.element for passage in passages}
    article = max((each for each in worth if each not in leaves), key=worth.__getitem__, default=body)
    if hint is not None and worth.get(hint, 0) >= 0.8 * worth.get(article, 0) > 0:
        article = hint
    for stray in list(_strays(article, _inside(article, passages))):
        drop(stray.element)
    return article


def _totals(
    body: HtmlElement, passages: list[Leaf], value: Callable[[Leaf], float]
) -> dict[HtmlElement, float]:
    """For the passages and each element around them, the sum of the values inside. Inner ones come first."""
    totals = {passage.element: value(passage) for passage in passages}
    sums: dict[HtmlElement | None, float] = defaultdict(float)
    for element in reversed(list(body.iter())):
        if element in sums:
            totals[element] = sums[element]
        if element in totals:
            sums[element.getparent()] += totals[element]
    return totals


def _inside(root: HtmlElement, passages: list[Leaf]) -> list[Leaf]:
    elements = set(root.iter())
    return [passage for passage in passages if passage.element in elements]


def _clutter(body: HtmlElement, passages: list[Leaf]) -> Iterator[HtmlElement]:
    """Elements that are named like a site's furniture, unless the extractors find the article in them."""
    words = _totals(body, passages, lambda p: p.words)
    agreed = _totals(body, passages, lambda p: p.words * (p.votes == 2))
    support = _totals(body, passages, lambda p: p.words * p.votes**2 * (not p.is_link))
    beside_text = {passage.element.getparent() for passage in passages if passage.votes == 2}
    for element in words:
        # Both extractors can take a long discussion for the post, so it goes whenever a post is left.
        is_discussion = _DISCUSSION.search(names(element)) and element.find(".//h1") is None
        if is_discussion and support[body] - support[element] >= _POST:
            yield element
            continue
        if 2 * agreed[element] > words[element] or 2 * support[element] >= support[body]:
            continue
        tag = element.tag
        is_named = (
            tag in ("nav", "footer", "form")
            or (
                tag == "aside"
                and (element.getparent() not in beside_text or element.xpath(".//li//a|.//img"))
            )
            or (tag == "article" and element.xpath("parent::article"))
            or (tag not in HEADINGS and _CLUTTER.search(names(element)))
        )
        if is_named:
            yield element


def _strays(article: HtmlElement, passages: list[Leaf]) -> Iterator[Leaf]:
    """Bylines before the text, teasers after it, and the buttons and labels in between."""
    sentences = {at: p for at, p in enumerate(passages) if p.words >= _SENTENCE and not _is_furniture(p)}
    core = [at for at, p in sentences.items() if p.votes == 2] or [
        at for at, p in sentences.items() if p.votes
    ]
    if not core:
        return
    parents = {article, *(passages[at].element.getparent() for at in core)}
    labels = (at for at, p in enumerate(passages) if at > core[-1] and _TEASER.match(text_of(p.element)))
    end = next(labels, len(passages))
    yield from passages[end:]
    is_last = True
    for at, passage in reversed(list(enumerate(passages[:end]))):
        wrappers = [passage.element, *takewhile(lambda e: e not in parents, passage.element.iterancestors())]
        heads_nothing = is_last and any(wrapper.tag in HEADINGS for wrapper in wrappers)
        if heads_nothing or not _belongs(passage, wrappers, is_amid_text=core[0] < at < core[-1]):
            yield passage
        else:
            is_last = False


def _belongs(passage: Leaf, wrappers: list[HtmlElement], *, is_amid_text: bool) -> bool:
    """`wrappers` are the passage's element and those between it and the article's paragraphs."""
    tags = {wrapper.tag for wrapper in wrappers}
    if not tags.isdisjoint(_MATERIALS) or any("caption" in names(wrapper) for wrapper in wrappers):
        return True
    if _is_furniture(passage):
        return False
    if passage.votes == 2:
        return True
    is_heading = not tags.isdisjoint(HEADINGS)
    is_plain = len(wrappers) == 1 or not tags.isdisjoint(("li", "blockquote", "aside"))
    is_text = (is_heading or is_plain or passage.words >= _SENTENCE) and not passage.is_link
    if is_amid_text:
        return passage.votes > 0 or is_text
    return passage.votes > 0 and (is_text or (is_plain and not is_heading))


def _is_furniture(passage: Leaf) -> bool:
    if passage.words > 2 * _SENTENCE:
        return False
    text = text_of(passage.element)
    return bool(_DATELINE.search(text) or (passage.is_link and _TEASER.match(text)))
