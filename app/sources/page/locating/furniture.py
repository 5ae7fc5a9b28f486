"""What a site puts around and into a post: menus, pleas to subscribe, and cards that lead to other posts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from lxml.html import HtmlElement

from reread.graphs.text.addresses import site_of
from reread.sources.markup.trees import HEADINGS, holds, names, text_of
from reread.sources.page.locating.votes import Leaf

SENTENCE = 12
"""Words."""
_MOST_LEAVES = 40  # of a box of teasers

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CLUTTER = re.compile(
    r"(?<![a-z])(?:shar(?:e|ing)|social(?!\S*embed)|related(?!.work)|recommend(?:ed)?|comments?|newsletter"
    r"|subscri\w+|ads?|signup|promo|advert\w*|sidebar|tags|author|byline|meta|nav|navigation|pagination|cta"
    r"|cookie|popup|modal|toc|footer|banner|latest|popular|trending|bio)(?![a-z])"
)
# These are never the post, though they read like it.
_SURE_CLUTTER = re.compile(
    r"(?<![a-z])(?:breadcrumbs?|recirc\w*|call.to.action|affiliate.dis\w+|print.header"
    r"|related.(?:posts|articles|stories)|author.(?:bio|box|details?|info))(?![a-z])"
)
_DISCUSSION = re.compile(r"(?<!\S)(?:comments(?:.?(?:area|section|wrap\w*))?|comment.?list)(?!\S)")
_CALLOUT = re.compile(
    r"(?<![a-z])(?:callout|admonition|alert|note|tip|warning|caution|hint|important)(?![a-z])"
)
_TEASER = re.compile(
    r"(?i)\W*(?:related|(?:related|recommended|recent|popular|similar|latest|trending|more)"
    r" (?:posts?|articles?|stor(?:y|ies)|content|coverage)|(?:read|see) (?:more|next)|also read|read also"
    r"|don.t miss|more from [^.:]{1,40}|you (?:may|might) also (?:like|enjoy)"
    r"|(?:관련|추천|인기) ?(?:글|기사|포스트)|함께 (?:보면|읽으면) 좋은 글)\s*(?:[:.…\]]|$)"
)
_LABEL = re.compile(
    r"(?i)\bmin(?:ute)?s? read\b|(?:^\W*|\| )(?:posted|published|(?:last )?updated)\b.*\d{4}"
    r"|^(?:image|photo) \d+ of \d+$"
)
_NOTICE = re.compile(
    r"(?i)^(?:copyright )?©|all rights reserved\.?$|^(?:tags?|filed under) ?:"
    r"|^\(?(?:additional )?reporting by\b"
    r"|\bcontributed to this (?:report|story|article)\.|\bmay (?:earn|receive) an? (?:\w+ )?commission"
    r"|\bcontains? (?:\w+ )?affiliate links|\bsubscribe to (?:our|my) |\bshare (?:it|this) with a friend"
    r"|무단 ?(?:전재|복제).{0,12}금지|공감.{0,12}(?:눌러|부탁)"
)
# A post may say these too, so they need a link beside them, or an extractor's doubt.
_PLEA = re.compile(
    r"(?i)\bsign up (?:for (?:our|my|free)|now|here|today)|\bsubscribe (?:now|here|today)"
    r"|\b(?:in|to|meet) your inbox\b|\bfollow (?:us|me|him|her|@)|\bbe reached at\b|\bjoin (?:me|us) on\b"
    r"|(?:^|[.?!,] |please )(?:contact us|(?:book|request|schedule) an? (?:free )?(?:demo|consultation))"
    r"|\bclick(?:ing)? here\b"
)


def _name(element: HtmlElement) -> str:
    return _CAMEL.sub("-", f"{element.get('class', '')} {element.get('id', '')}").lower()


def is_discussion(element: HtmlElement) -> bool:
    return bool(_DISCUSSION.search(names(element))) and not holds(element, "h1")


def is_surely_clutter(element: HtmlElement) -> bool:
    return bool(_SURE_CLUTTER.search(_name(element)))


def is_named_like_clutter(element: HtmlElement, *, is_beside_text: bool) -> bool:
    if element.tag == "aside":
        return not (is_beside_text and (is_callout(element) or not element.xpath(".//li//a|.//img")))
    if element.tag == "article" and element.xpath("parent::article"):
        return True
    return element.tag in ("nav", "footer", "form") or (
        element.tag not in HEADINGS and bool(_CLUTTER.search(_name(element)))
    )


def is_callout(element: HtmlElement) -> bool:
    is_named = element.get("role") in ("note", "doc-tip", "doc-notice") or _CALLOUT.search(_name(element))
    return bool(is_named) and not _CLUTTER.search(_name(element))


def is_label(leaf: Leaf) -> bool:
    """A dateline, or a link to another story that says "Related:" or shouts."""
    if leaf.words > 2 * SENTENCE:
        return False
    text = text_of(leaf.element)
    is_shouted = leaf.words > 4 and text.isupper() and text.isascii()
    return bool(_LABEL.search(text) or (leaf.is_link and (_TEASER.match(text) or is_shouted)))


def announces_teasers(leaf: Leaf) -> bool:
    return leaf.words <= 2 * SENTENCE and bool(_TEASER.match(text_of(leaf.element)))


def is_plea(leaf: Leaf) -> bool:
    """Whether it speaks for the site, if it stands at the edge of a post."""
    text = text_of(leaf.element) if leaf.words <= 3 * SENTENCE else ""
    is_suspect = leaf.votes < 2 or holds(leaf.element, "a")
    return bool(_NOTICE.search(text) or (is_suspect and _PLEA.search(text)))


def leads_away(leaf: Leaf, site: str) -> bool:
    """Whether it links to another site, as a reading list does and a menu does not."""
    return any(site_of(url) not in ("", site) for url in leaf.element.xpath(".//a/@href"))


def teasers(article: HtmlElement, leaves: Sequence[Leaf], site: str) -> Iterator[HtmlElement]:
    """Boxes of links under a label such as "Related stories", and cards that lead to other posts."""
    inside: dict[HtmlElement, list[Leaf]] = defaultdict(list)
    for leaf in (leaf for leaf in leaves if leaf.words):
        for box in takewhile(lambda one: one is not article, leaf.element.iterancestors()):
            inside[box].append(leaf)
    for box, own in inside.items():
        if len(own) <= _MOST_LEAVES and 2 * len(own) < len(leaves) and not holds(box, "td"):
            links = [
                leaf for leaf in own if leaf.is_link or (leaf.words < SENTENCE and leaf.element.xpath("a"))
            ]
            is_labelled = announces_teasers(own[0]) and 3 * len(links) >= len(own) - 1
            if links and (is_labelled or _is_card(box, own, links, site)):
                yield box


def _is_card(box: HtmlElement, own: list[Leaf], links: list[Leaf], site: str) -> bool:
    """Its picture and its title lead to one page of the same site. A product's would lead to a shop."""
    if any(leaf.votes == 2 and leaf.words >= SENTENCE and not leaf.is_link for leaf in own):
        return False
    pictured = {url for url in box.xpath(".//a[.//img]/@href") if site_of(url) == site} - {"#"}
    titled = (url for leaf in links for url in leaf.element.xpath(".//a/@href | ancestor-or-self::a/@href"))
    return not pictured.isdisjoint(titled) and sum(leaf.words for leaf in own) <= 5 * SENTENCE * len(pictured)
