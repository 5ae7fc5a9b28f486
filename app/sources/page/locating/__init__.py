"""Which part of a page is the article.

What trafilatura and readability return has lost listings, figures and structure, so it only counts as votes.
The article is the page's own element that best fits those votes, less the clutter inside it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from lxml.html import HtmlElement

from reread.graphs.text.addresses import site_of
from reread.sources.addresses import absolute
from reread.sources.markup.trees import CONTENT, drop
from reread.sources.page.locating import furniture
from reread.sources.page.locating.strays import strays
from reread.sources.page.locating.votes import Leaf, vote

# What a word adds to the elements around it, by (trafilatura's vote, readability's vote).
_WORTH = {(True, True): 1.0, (True, False): 0.3, (False, True): 0.1, (False, False): -0.3}
_POST = 200  # of support: fifty words that both extractors keep, or two hundred that one does


def locate(page: HtmlElement, body: HtmlElement, hint: HtmlElement | None, base: str) -> HtmlElement:
    """The element that holds the article. `hint` is where the page's platform usually has it."""
    leaves = vote(page, body)
    if not any(leaf.votes for leaf in leaves):
        return body if hint is None else hint
    for clutter in list(_clutter(body, leaves)):
        drop(clutter)
    leaves = _inside(body, leaves)
    worth = _totals(body, leaves, lambda leaf: leaf.words * _WORTH[leaf.by_trafilatura, leaf.by_readability])
    innermost = {leaf.element for leaf in leaves}
    article = max((each for each in worth if each not in innermost), key=worth.__getitem__, default=body)
    if hint is not None and worth.get(hint, 0) >= 0.8 * worth.get(article, 0) > 0:
        article = hint
    site = site_of(absolute(base, ""))
    for box in list(furniture.teasers(article, _inside(article, leaves), site)):
        drop(box)
    for stray in list(strays(article, _inside(article, leaves), site)):
        drop(stray.element)
    return article


def _totals(
    body: HtmlElement, leaves: list[Leaf], value: Callable[[Leaf], float]
) -> dict[HtmlElement, float]:
    """For the leaves and each element around them, the sum of the values inside. Inner ones come first."""
    totals = {leaf.element: value(leaf) for leaf in leaves}
    sums: dict[HtmlElement | None, float] = defaultdict(float)
    for element in reversed(list(body.iter())):
        if element in sums:
            totals[element] = sums[element]
        if element in totals:
            sums[element.getparent()] += totals[element]
    return totals


def _inside(root: HtmlElement, leaves: list[Leaf]) -> list[Leaf]:
    elements = set(root.iter())
    return [leaf for leaf in leaves if leaf.element in elements]


def _clutter(body: HtmlElement, leaves: list[Leaf]) -> Iterator[HtmlElement]:
    """Elements that are named like a site's furniture, unless the extractors find the article in them."""
    words = _totals(body, leaves, lambda leaf: leaf.words)
    agreed = _totals(body, leaves, lambda leaf: leaf.words * (leaf.votes == 2))
    support = _totals(body, leaves, lambda leaf: leaf.words * leaf.votes**2 * (not leaf.is_link))
    beside_text = {leaf.element.getparent() for leaf in leaves if leaf.votes == 2}
    marked = {one for kept in body.xpath(f".//*[@{CONTENT}]") for one in kept.iterancestors()}
    for element in words:
        # Both extractors can take a long discussion for the post, so it goes whenever a post is left.
        if support[body] - support[element] >= _POST and furniture.is_discussion(element):
            yield element
            continue
        is_beside_text = element.getparent() in beside_text
        if 2 * support[element] >= support[body] or (is_beside_text and element in marked):
            continue
        is_agreed = 2 * agreed[element] > words[element]
        is_named = not is_agreed and furniture.is_named_like_clutter(element, is_beside_text=is_beside_text)
        if is_named or (4 * support[element] < support[body] and furniture.is_surely_clutter(element)):
            yield element
