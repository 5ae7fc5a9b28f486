"""Parse HTML, and leave of it what a reader would see, in plain elements with absolute addresses."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from reread.graphs.text import printable
from reread.sources import limits
from reread.sources.addresses import absolute
from reread.sources.markup.figures import tidy_images
from reread.sources.markup.formulas import tidy_formulas
from reread.sources.markup.listings import tidy_listings
from reread.sources.markup.tables import check_size
from reread.sources.markup.trees import HEADINGS, drop, make, names, replace, text_of

_UNSEEN = (
    *("script", "style", "template", "noscript", "svg", "canvas", "iframe", "object", "embed", "audio"),
    *("video", "select", "textarea", "input", "dialog", "title", "meta", "link", "noframes", "rt", "rp"),
)
# One that was never closed holds the rest of the page.
_MENUS = (
    "(//nav | //footer[not(ancestor::blockquote or ancestor::article)])"
    "[not(.//h1 or .//article or (.//p)[5])]"
)
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top|text-indent)\s*:\s*-\d{4})",
    re.IGNORECASE,
)
_TRANSPARENT = re.compile(r"(?<![\w-])opacity\s*:\s*0(?:\.0+)?\s*(?:[;!]|$)", re.IGNORECASE)
_NO_FONT = re.compile(r"font-size\s*:\s*0(?:px|pt|r?em|%)?\s*(?:[;!]|$)", re.IGNORECASE)
_HIDING_CLASSES = frozenset(
    {"hidden", "d-none", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "blind"}
    | {"screen_out", "mw-editsection"}
)
_SHOWING_CLASS = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_BACKLINK = re.compile(r"backref|reversefootnote|footnote-(?:back|return)|backlink")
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
    for menu in tree.xpath(_MENUS):
        drop(menu)
    tidy_formulas(tree)
    tidy_images(tree, base)
    for box in tree.xpath("//li//input[@type='checkbox']"):
        replace(box, "☐ " if box.get("checked") is None else "☑ ")
    etree.strip_elements(tree, *_UNSEEN, with_tail=False)
    _drop_hidden(tree)
    tidy_listings(tree)
    check_size(tree)
    for button in list(tree.iter("button")):
        # Buttons also wrap images that zoom and questions that unfold.
        if button.find(".//img") is None and not button.get("aria-expanded") and len(text_of(button)) < 40:
            drop(button)
    for link in list(tree.iter("a")):
        _tidy_link(link, base)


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


def _drop_hidden(tree: HtmlElement) -> None:
    hidden = [
        element for element in tree.xpath("//body//*[@class or @style or @hidden]") if _is_hidden(element)
    ]
    size = len(text_of(tree)) if hidden else 0
    for element in hidden:
        # Some sites hide the whole page until a script has run.
        if len(element.findall(".//p")) < 3 or len(text_of(element)) < 0.8 * size:
            drop(element)


def _is_hidden(element: HtmlElement) -> bool:
    if element.get("role") == "tabpanel" or element.get("hidden") == "until-found":
        return False
    style, classes = element.get("style", ""), element.get("class", "")
    if element.get("hidden") is not None or _HIDING_STYLE.search(style):
        return True
    if _TRANSPARENT.search(style):  # animated text starts out transparent too
        return not re.search("transform|transition|animation", style) and not element.get("data-w-id")
    if _NO_FONT.search(style):  # on a wrapper, this only closes the gaps between its children
        return not element.xpath(".//img|.//*[@style or @class]")
    return not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWING_CLASS.search(classes)


def _tidy_link(link: HtmlElement, base: str) -> None:
    href = link.get("href", "")
    if "#" in href and (parent := link.getparent()) is not None:
        label = text_of(link)
        is_permalink = label in ("#", "¶", "§", "🔗") or (parent.tag in HEADINGS and label == "Permalink")
        if is_permalink or label.startswith(("↩", "↑")) or label == "^" or _BACKLINK.search(names(link)):
            return drop(link)
        mark = re.fullmatch(r"\[?(\d{1,3})(?::\d+)?\]?", label)
        is_raised = parent.tag == "sup" or link.find("sup") is not None
        if mark and (is_raised or re.search(r"(?i)#.*(?:fn|footnote)", href)):
            # In brackets, or the note in "in 2019¹" would become part of the number.
            return replace(link, f"[{mark[1]}]")
    if href.startswith("#"):
        link.set("href", "#")  # still a link to the extractors, but not in the output
    elif href:
        link.set("href", absolute(href, base) or "#")
    return None
