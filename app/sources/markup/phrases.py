"""The inside of a paragraph, reduced to the few inline elements that Markdown has."""

import re

from lxml.html import HtmlElement

from reread.sources.markup.trees import (
    BLOCKS,
    FORMULA,
    INVISIBLE,
    holds,
    is_inside,
    line_beside,
    text_of,
    unwrap,
)

_TAGS = {
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("i", "em"), "em"),
    **dict.fromkeys(("s", "strike", "del"), "del"),
    **dict.fromkeys(("code", "kbd", "samp", "tt", "pre", "d-code"), "code"),
    **{tag: tag for tag in ("a", "br", "img")},
}
_BRACKETS = {"q": ("“", "”"), "d-footnote": (" (", ")"), FORMULA: ("$", "$")}
# Ordinals, signs, and what has brackets of its own.
_ATTACHED = re.compile(r"(?i)st|nd|rd|th|er|re|ème|[ºª]|tm|sm|[\W_]+(?<![+−-])|[\[(].*[\])]|:.*")
_NOTE_NUMBERS = re.compile(r"\d{1,3}(?: ?[,–-] ?\d{1,3})*")
_WORDS = re.compile(r"[^\W\d_]{3}|[가-힣぀-ヿ㐀-鿿]")
_BASE = re.compile(r"(?:\d|(?<!\w)[A-Za-zα-ω])$")
_ONE_TERM = re.compile(r"[-−–+]?(?:\d+(?:\.\d+)?|[^\W\d]+)?|\d[+−-]")


def as_phrase(parent: HtmlElement, *, one_line: bool = False) -> None:
    """Leave only `a`, `strong`, `em`, `del`, `code`, `br` and `img` inside it."""
    # Before any is rewritten, since each goes by the text beside it.
    for element, brackets in [
        (each, _brackets(each)) for each in parent.iter("sup", "sub", "d-cite", "dt-cite")
    ]:
        _enclose(element, *brackets)
    for element in list(parent.iterdescendants()):
        tag = str(element.tag)
        if tag in _BRACKETS:
            _enclose(element, *_BRACKETS[tag])
        if tag in BLOCKS or (one_line and tag == "br"):
            element.tail = f" {element.tail or ''}"
        element.tag = _tag(element, parent, one_line)
    unwrap(parent, "span")
    for element in list(parent.iterdescendants("strong", "em", "del", "code")):
        # Editors split a run of bold at will, and in Markdown the markers would run together.
        before = element.getprevious()
        if before is not None and before.tag == element.tag and not before.tail:
            element.tag = "span"
            before.tail, element.tail = element.tail, None
            before.append(element)
    unwrap(parent, "span")
    for element in parent.iter():
        element.text = element.text and INVISIBLE.sub("", element.text)
        element.tail = element.tail and INVISIBLE.sub("", element.tail)


def _tag(element: HtmlElement, parent: HtmlElement, one_line: bool) -> str:
    """What it becomes. A `span` is about to be replaced by its content."""
    tag = _TAGS.get(str(element.tag), "span")
    if tag == "br" and not one_line and is_inside(element, "code"):
        element.tail = f" {element.tail or ''}"
    if tag == "span" or next(element.iterancestors("code", tag), parent) is not parent:
        return "span"
    if tag in ("br", "img"):
        return "span" if one_line and tag == "br" else tag
    if tag == "code" and holds(element, "s", "strike", "del"):
        return "span"  # Markdown cannot strike out a part of a code span
    is_dead_link = tag == "a" and not element.get("href", "").startswith("http")
    return "span" if is_dead_link or not INVISIBLE.sub("", element.text_content()).strip() else tag


def _brackets(element: HtmlElement) -> tuple[str, str]:
    """What keeps raised or lowered text apart from its neighbours, or 10⁶ would read as 106."""
    text, line = text_of(element), line_beside(element)
    before, after = line[-1:], line_beside(element, after=True)[:1]
    gap = " " * after.isdigit()
    if element.tag not in ("sup", "sub"):  # a script puts a citation's number here
        return "", " " * (after.isalnum() and after.isascii() and not before.isspace())
    if not text or _ATTACHED.fullmatch(text):
        return "", ""
    if element.tag == "sup" and text.isdigit() and after in ("/", "⁄"):
        return " " * before.isdigit(), ""
    is_no_power = before in tuple('.,;:!?”’"') or holds(element, "a")
    if element.tag == "sup" and is_no_power and _NOTE_NUMBERS.fullmatch(text):
        return "[", "]"
    # After a number or a variable, one word is an exponent or an index.
    if _WORDS.search(text) and not (_BASE.search(line[-2:]) and text.isascii() and " " not in text):
        return (" (" if before.isascii() else "(", ")") if before.strip() else ("", "")
    if element.tag == "sub" and text.isalnum() and not (before.isdigit() or gap):
        return "", ""  # as people type CO2 and Vmax
    sign = "^" if element.tag == "sup" else "_"
    return (sign, gap) if _ONE_TERM.fullmatch(text) else (f"{sign}(", ")")


def _enclose(element: HtmlElement, before: str, after: str) -> None:
    if before:
        element.text = before + (element.text or "").lstrip()
    element.tail = after + (element.tail or "")
