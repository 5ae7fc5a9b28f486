"""Elements get the tags that their looks stand for, where a page says it with styles and classes."""

import re

from lxml.html import HtmlElement

from reread.sources.line_breaks import ends_sentence
from reread.sources.markup.styles import Style, style_of
from reread.sources.markup.trees import (
    BLOCKS,
    HEADINGS,
    drop,
    holds,
    is_inside,
    line_beside,
    make,
    names,
    text_of,
    with_class,
    wrap_inside,
)

_STRUCK_CLASSES = ("line-through", "text-decoration-line-through", "strike", "strikethrough")
_UTILITY_CLASSES: dict[str, Style] = {
    **{name: {"text-decoration": "line-through"} for name in _STRUCK_CLASSES},
    **{f"whitespace-{value}": {"white-space": value} for value in ("pre", "pre-wrap", "pre-line")},
    "block": {"display": "block"},
    "d-block": {"display": "block"},
    "superscript": {"vertical-align": "super"},
    "subscript": {"vertical-align": "sub"},
}
_CONTROL = re.compile(
    r"(?i)copy|share|subscribe|sign (?:up|in)|(?:read|show|see) (?:more|less)|복사|공유|구독|더 ?보기"
)
_LONG_SPAN = 40


def retag(tree: HtmlElement) -> None:
    for span in tree.xpath("//span[@data-as='p' or @role='paragraph']"):
        span.tag = "p"
    for span in tree.xpath("//div/span[following-sibling::node()[1][self::span]]"):
        following = span.getnext()
        if _are_paragraphs(span.text_content(), following.text_content()):
            span.tag = following.tag = "div"
    dressed = with_class(tree, "through", "strike", "whitespace-", "block", "script")
    for element in dict.fromkeys([*tree.xpath("//body//*[@style]"), *dressed]):
        classes = element.get("class", "").split()
        implied = {name: value for each in classes for name, value in _UTILITY_CLASSES.get(each, {}).items()}
        _follow_style(element, implied | style_of(element))
    for struck in list(tree.iter("s", "strike", "del")):
        if holds(struck, *BLOCKS):
            struck.tag = "div"
            _strike(struck)


def tidy_buttons(tree: HtmlElement) -> None:
    for control in tree.xpath("//div[@role='button'][not(@aria-expanded)]"):
        control.tag = "button"
    for button in list(tree.iter("button")):
        if _is_term(button):
            button.tag = "span"
        elif len(text_of(button)) < 40 and not _holds_content(button):
            drop(button)


def _holds_content(button: HtmlElement) -> bool:
    """Buttons also wrap images that zoom and questions that unfold."""
    unfolds = button.get("aria-expanded") or re.search("accordion|collapsible", names(button))
    return bool(unfolds) or holds(button, "img")


def _is_term(button: HtmlElement) -> bool:
    """Whether it is a part of its sentence, which opens a gloss."""
    text = text_of(button)
    if not text or _CONTROL.fullmatch(text):
        return False
    before, after = line_beside(button).strip(), line_beside(button, after=True).strip()
    opens_gloss = button.get("popovertarget") or button.get("aria-describedby")
    is_in_prose = opens_gloss or is_inside(button, "p", "li")
    if (button.tail or "").strip():
        return True
    is_in_a_row = any(
        each is not None and each.tag == "button" for each in (button.getprevious(), button.getnext())
    )
    return bool(is_in_prose and not is_in_a_row and (after or (before and not ends_sentence(before))))


def _are_paragraphs(text: str, following: str) -> bool:
    """No writer runs one sentence into the next, so a style sheet that we lack must part the two."""
    is_ended = bool(re.search(r"[.!?][\"”’)]?\Z", text[-2:]))
    return (
        is_ended
        and min(len(text), len(following)) >= _LONG_SPAN
        and following[0].isalnum()
        and not following[0].islower()
    )


def _follow_style(element: HtmlElement, style: Style) -> None:
    # Link checkers strike out a dead link, whose words still stand.
    if "line-through" in style.get("text-decoration", "") and element.tag != "a":
        _strike(element)
    if element.tag == "span" and style.get("vertical-align") in ("super", "sub"):
        element.tag = style["vertical-align"][:3]
    elif element.tag == "span" and style.get("display") == "block":
        _set_apart(element)
    if style.get("white-space", "").startswith("pre") and element.tag in ("div", "p", "span", "code"):
        _keep_lines(element, is_exact=style["white-space"] == "pre")


def _set_apart(span: HtmlElement) -> None:
    """On a line of its own, which does not end a heading or a code span."""
    if not is_inside(span, *HEADINGS, "code") or is_inside(span, "pre"):
        span.tag = "div"
    else:
        span.text, span.tail = f" {span.text or ''}", f" {span.tail or ''}"


def _strike(element: HtmlElement) -> None:
    """Markdown strikes out only phrases, so each of them gets a `del`."""
    if not holds(element, *BLOCKS):
        return wrap_inside(element, make("del"))
    for child in list(element):
        if (child.tail or "").strip():
            struck, child.tail = make("del", child.tail), None
            child.addnext(struck)
        _strike(child)
    if (element.text or "").strip():
        element.insert(0, make("del", element.text))
        element.text = None
    return None


def _keep_lines(element: HtmlElement, *, is_exact: bool) -> None:
    """Lines that may not wrap are a listing. Editors keep the breaks of prose too, but let it wrap."""
    if element.xpath(
        "boolean(ancestor::pre or .//pre or .//p or .//img or .//table or .//li or .//h1 or .//h2)"
    ):
        return
    has_rows = element.find("div") is not None
    if "\n" not in element.text_content().strip() and not (
        is_exact and (has_rows or element.find("br") is not None)
    ):
        return
    is_code = any(
        re.search("code|mono", names(each)) for each in element.xpath("ancestor-or-self::*[position() <= 2]")
    )
    if (is_exact or is_code) and not (line_beside(element) + line_beside(element, after=True)).strip():
        element.tag = "pre"
    elif not has_rows:
        for text in element.xpath(".//text()[contains(., '\n')]"):
            first, *lines = text.split("\n")
            breaks = [make("br") for _ in lines]
            for line_break, line in zip(breaks, lines, strict=True):
                line_break.tail = line
            owner = text.getparent()
            if text.is_tail:
                owner.tail = first
                for line_break in reversed(breaks):
                    owner.addnext(line_break)
            else:
                owner.text = first
                owner[:0] = breaks
