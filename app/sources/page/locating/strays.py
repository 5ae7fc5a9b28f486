"""What is inside the article's element and yet no part of the post."""

from collections.abc import Iterator
from itertools import takewhile

from lxml.html import HtmlElement

from reread.sources.markup.trees import CONTENT, FORMULA, HEADINGS, names, text_of
from reread.sources.page.locating import furniture
from reread.sources.page.locating.furniture import SENTENCE
from reread.sources.page.locating.votes import Leaf

_VERBATIM = frozenset({"pre", "table", FORMULA})
_PLAIN_LISTS = (["li", "ul"], ["li", "ol"])
_EDGE = 2  # sentences at the end, among which a plea is the site's and not the author's
_SAMPLE = 40  # of the others


def strays(article: HtmlElement, leaves: list[Leaf], site: str) -> Iterator[Leaf]:
    """Bylines before the text, teasers and pleas after it, and the buttons and labels in between."""
    if not (core := _core(leaves)):
        return
    parents = {article, *(leaves[at].element.getparent() for at in core)}
    labels = (at for at, leaf in enumerate(leaves) if at > core[-1] and furniture.announces_teasers(leaf))
    end = next(labels, len(leaves))
    yield from leaves[end:]
    inner = [leaves[at] for at in core[1 : -_EDGE - 1][:_SAMPLE]]
    captions, next_kept, sentences_after = set(), None, 0
    for at, leaf in reversed(list(enumerate(leaves[:end]))):
        wrappers = [leaf.element, *takewhile(lambda e: e not in parents, leaf.element.iterancestors())]
        tags = {wrapper.tag for wrapper in wrappers}
        is_heading = not tags.isdisjoint(HEADINGS)
        if not tags.isdisjoint(_VERBATIM) or any(CONTENT in wrapper.attrib for wrapper in wrappers):
            belongs = True
        elif furniture.is_label(leaf) or (is_heading and not next_kept):
            belongs = False
        elif "figcaption" in tags or any("caption" in names(wrapper) for wrapper in wrappers):
            # A gallery has each caption twice, for its two sizes.
            belongs = leaf.words < SENTENCE or text_of(leaf.element) not in captions
            captions.add(text_of(leaf.element))
        elif (sentences_after < _EDGE or at <= core[0]) and _is_the_sites(leaf, inner):
            belongs = not tags.isdisjoint(("li", "blockquote"))
        else:
            leads_on = next_kept and next_kept is leaves[at + 1] and not next_kept.is_link
            introduces = leads_on and (is_heading or text_of(leaf.element).endswith((":", "?")))
            is_amid_text = core[0] < at and (at < core[-1] or bool(introduces) or "blockquote" in tags)
            is_listed = is_amid_text and [wrapper.tag for wrapper in wrappers] in _PLAIN_LISTS
            belongs = _belongs(leaf, wrappers, is_amid_text=is_amid_text) or (
                is_listed and furniture.leads_away(leaf, site)
            )
        if belongs:
            next_kept, sentences_after = leaf, sentences_after + (leaf.words >= SENTENCE)
        else:
            yield leaf


def _is_the_sites(leaf: Leaf, inner: list[Leaf]) -> bool:
    """A plea is, unless the post is about such things and speaks of them throughout."""
    return bool(inner) and furniture.is_plea(leaf) and sum(map(furniture.is_plea, inner)) <= len(inner) / 5


def _core(leaves: list[Leaf]) -> list[int]:
    """The places of the sentences that both extractors keep, or else that one does."""
    sentences = [
        at for at, leaf in enumerate(leaves) if leaf.words >= SENTENCE and not furniture.is_label(leaf)
    ]
    agreed = [at for at in sentences if leaves[at].votes == 2]
    return agreed or [at for at in sentences if leaves[at].votes]


def _belongs(leaf: Leaf, wrappers: list[HtmlElement], *, is_amid_text: bool) -> bool:
    """`wrappers` are the leaf's element and those between it and the article's paragraphs."""
    tags = {wrapper.tag for wrapper in wrappers}
    if leaf.votes == 2 or not tags.isdisjoint(("figure", "img")) or any(map(furniture.is_callout, wrappers)):
        return True
    is_heading = not tags.isdisjoint(HEADINGS)
    is_plain = len(wrappers) == 1 or not tags.isdisjoint(("li", "blockquote", "aside"))
    is_text = (is_heading or is_plain or leaf.words >= SENTENCE) and not leaf.is_link
    if is_amid_text:
        return leaf.votes > 0 or is_text
    return leaf.votes > 0 and (is_text or (is_plain and not is_heading))
