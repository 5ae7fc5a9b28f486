"""Parse HTML, and leave of it what a reader would see, in plain elements with absolute addresses."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from reread.graphs.text import printable
from reread.sources import limits
from reread.sources.addresses import absolute
from reread.sources.markup.figures import tidy_images
from reread.sources.markup.formulas import tidy_formulas
from reread.sources.markup.hidden import drop_hidden
from reread.sources.markup.listings import tidy_listings
from reread.sources.markup.notes import is_way_back, mark_notes, stow_notes
from reread.sources.markup.roles import retag, tidy_buttons
from reread.sources.markup.styles import inline_style_sheets
from reread.sources.markup.tables import check_size
from reread.sources.markup.tabs import label_panels
from reread.sources.markup.trees import CONTENT, HEADINGS, drop, make, names, replace, text_of, with_class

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
_TEXT = "//text()[not(parent::script or parent::style or parent::textarea)]"
_CARD = re.compile(r"kg-(?:callout|toggle)-card")
_CHARACTER_REFERENCE = re.compile(r"&#(?:x0*([\da-f]{1,6})|0*(\d{1,7}));?", re.IGNORECASE)


def parse(html: str) -> HtmlElement:
    limits.ELEMENTS.enforce(html.count("<") - html.count("</"))
    # Browsers read on after a stray end tag, where libxml2 may stop.
    html = re.sub(r"(?i)</(?:body|html)\s*>", "", html)
    # Last, so that no removal can join the halves of a reference to a control character.
    html = _CHARACTER_REFERENCE.sub(_printable_reference, _writable(html))
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml would pick each element's class in Python, for form helpers that nothing here uses.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    tree = etree.fromstring(html.encode(), parser) if html.strip() else None
    if tree is None:
        return make("html")
    _check_depth(tree)
    if tree.xpath(f"boolean(//@*[{limits.ATTRIBUTES.most + 1}])"):
        raise limits.ATTRIBUTES.error
    if len(html) > limits.CHARACTERS.most:  # refused before any work is done on it
        limits.CHARACTERS.enforce(sum(len(" ".join(text.split())) for text in tree.xpath(_TEXT)))
    # A page may leave out <body>, and libxml2 does not know that the newer sectioning tags open it.
    if content := tree.xpath("head/*[self::article or self::main or self::section or self::header]"):
        if (body := tree.find("body")) is None:
            tree.append(body := make("body"))
        body[:0] = content
    return tree


def _check_depth(tree: HtmlElement) -> None:
    if tree.xpath(f"boolean({'/*' * (limits.DEPTH.most + 1)})"):
        raise limits.DEPTH.error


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


def _writable(text: str) -> str:
    """Without control characters, and the two others that lxml parses but refuses to have written back."""
    return printable(text).replace("\ufffe", "").replace("\uffff", "")


def _printable_reference(reference: re.Match[str]) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    if 0x80 <= code < 0xA0:  # browsers take these for Windows-1252
        return bytes([code]).decode("cp1252", "replace")
    is_printable = code > 0x10FFFF or _writable(chr(code))
    return reference[0] if is_printable else "\u200b"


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
        _check_depth(tree)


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
