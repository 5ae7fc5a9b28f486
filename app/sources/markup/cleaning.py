"""Leave of a tree what a reader would see, in plain elements with absolute addresses."""

import re

from lxml import etree
from lxml.html import HtmlElement

from reread.sources.addresses import absolute
from reread.sources.markup.figures import tidy_images
from reread.sources.markup.formulas import tidy_formulas
from reread.sources.markup.hidden import drop_hidden
from reread.sources.markup.listings import tidy_listings
from reread.sources.markup.notes import is_way_back, mark_notes, stow_notes
from reread.sources.markup.parsing import check_depth
from reread.sources.markup.roles import retag, tidy_buttons
from reread.sources.markup.styles import inline_style_sheets
from reread.sources.markup.tables import check_size
from reread.sources.markup.tabs import label_panels
from reread.sources.markup.trees import CONTENT, HEADINGS, drop, names, replace, text_of, with_class

_UNSEEN = (
    *("script", "style", "template", "noscript", "svg", "canvas", "iframe", "object", "embed", "audio"),
    *("video", "select", "textarea", "input", "dialog", "title", "meta", "link", "noframes", "rt", "rp"),
)
# One that was never closed holds the rest of the page.
_MENUS = (
    "(//nav | //footer[not(ancestor::blockquote or ancestor::article)])"
    "[not(.//h1 or .//article or (.//p)[5])]"
)
# Ghost's cards come in feeds and mail too, where no platform is recognized.
_CARD_CLUTTER = re.compile(
    r"kg-(?:bookmark-(?:description|metadata|thumbnail)|(?:signup|cta|button)-card|callout-emoji"
    r"|(?:audio|video)-player-container|file-card-metadata)\b"
)
_CARD = re.compile(r"kg-(?:callout|toggle)-card")


def tidy(tree: HtmlElement, url: str) -> None:
    """Formulas and images come first, because pages keep their sources in scripts and hidden elements."""
    base = next((absolute(href, url) for href in tree.xpath("//base/@href")), "") or url
    _place_streamed(tree)
    for element in tree.xpath(f"//*[@{CONTENT}]"):  # a page's own may hold a note
        element.set("data-note", element.attrib.pop(CONTENT))
    label_panels(tree)
    for menu in tree.xpath(_MENUS):
        drop(menu)
    tidy_formulas(tree)
    tidy_images(tree, base)
    for box in tree.xpath("//input[@type='checkbox'][ancestor::li][not(contains(@class, 'toggle'))]"):
        replace(box, "☐ " if box.get("checked") is None else "☑ ")
    inline_style_sheets(tree)
    etree.strip_elements(tree, *_UNSEEN, with_tail=False)
    mark_notes(tree)
    drop_hidden(tree)
    _tidy_cards(tree)
    retag(tree)
    tidy_listings(tree)
    check_size(tree)
    tidy_buttons(tree)
    for link in list(tree.iter("a")):
        _tidy_link(link, base)
    stow_notes(tree)


def _place_streamed(tree: HtmlElement) -> None:
    """React sends late parts of a page hidden, at its end, and a script moves them to their places."""
    places = {place.get("id")[2:]: place for place in tree.xpath("//template[contains(@id, ':')]")}
    parts = tree.xpath("//div[@hidden][starts-with(@id, 'S:')]")
    for part in parts:
        place = places.pop(part.get("id")[2:], None)
        if place is not None and part not in place.iterancestors():
            del part.attrib["hidden"]
            drop(part)
            replace(place, part)
    if parts:
        check_depth(tree)


def _tidy_cards(tree: HtmlElement) -> None:
    for element in with_class(tree, "kg-"):
        if _CARD_CLUTTER.search(names(element)):
            drop(element)
        elif _CARD.search(names(element)):
            element.set(CONTENT, "")


def _tidy_link(link: HtmlElement, base: str) -> None:
    href = link.get("href", "")
    if "#" in href and (parent := link.getparent()) is not None:
        label = text_of(link)
        is_permalink = label in ("#", "¶", "§", "🔗") or (parent.tag in HEADINGS and label == "Permalink")
        if is_permalink or is_way_back(link):
            return drop(link)
    if href.startswith("#"):
        link.set("href", "#")  # still a link to the extractors, but not in the output
    elif href:
        link.set("href", absolute(href, base) or "#")
    return None
