"""Footnotes, sidenotes and pop-ups as `[1]` in the sentence, with the note after the text."""

import re
from collections.abc import Iterator
from itertools import count, islice
from urllib.parse import unquote

from lxml.html import HtmlElement, fragment_fromstring, tostring

from reread.sources.markup.trees import (
    BLOCKS,
    CONTENT,
    drop,
    line_beside,
    make,
    names,
    replace,
    text_of,
    with_class,
)

_MARK = re.compile(
    r"(?i)[\[(]?(?:(?:(?:foot|side)?note |각주 ?|주)?(\d{1,5})(?::\d+)?|[*†‡⊕]{1,3}|[a-z])[\]).:]?"
)
_NOTE = r"(?:foot|side|margin|end|inline)[-_]?notes?"
_NOTE_NAME = re.compile(rf"{_NOTE}|noteref|(?<![a-z])fn(?:ref)?(?![a-z])")
_NOTE_CLASS = re.compile(
    rf"(?:^| )(?!has|with)(?:[\w-]{{0,30}}?{_NOTE}|fn(?=[-_])|aside)"
    r"(?:[-_]*(?:content|text|body|note|tooltip|popup|popover|inner|container|wrapper|inline|left|right))*"
    r"(?:__\w+)?(?: |$)"
)
_TOOLTIP_CLASS = re.compile(
    r"tool-?tip|popover|popup|hover-?card|group-hover\S{0,20}:(?:visible|block|opacity-100)"
)
_TRIGGER_CLASS = re.compile(r"trigger|toggle|target|anchor|label|link|term|wrap|container|has-")
_BACKLINK = re.compile(r"backref|reversefootnote|footnote-(?:back|return|to-top)|backlink")
_TEXT_ATTRIBUTES = ("data-footnote", "data-footnote-content", "data-note", "data-tooltip", "title")
_LIFTED = "Note"
"""A tag, and later an attribute, of our own. No page can have either, since parsing makes names lower case."""


def mark_notes(tree: HtmlElement) -> None:
    """Notes in a sentence stay there, no longer hidden, to be tidied with the rest until `stow_notes`."""
    ids = {str(name): name.getparent() for name in tree.xpath("//@id")}
    notes = [note for body, is_tooltip in _pop_ups(tree) if (note := _lift(body, is_tooltip)) is not None]
    taken = set()
    for mark, label in list(_marks(tree)):
        target = ids.get(unquote(mark.xpath("string(descendant-or-self::a/@href)").partition("#")[2]))
        if target is None and (text := _attribute_text(mark)):
            notes.append(note := make(_LIFTED, text, value=label))
            replace(mark, note)
            continue
        # In brackets, or the note in "in 2019¹" would become part of the number.
        replace(mark, f"[{label}]")
        taken.add(label)
        if target is not None:
            _keep(target)
    free = (label for label in map(str, count(1)) if label not in taken)
    for note in notes:
        if not note.get("value") or note.get("value") in taken:
            note.set("value", next(free))
        taken.add(note.get("value"))


def stow_notes(tree: HtmlElement) -> None:
    """Put each note into its mark, so that it is kept if its sentence is, wherever the article turns out to be."""
    for note in reversed(list(tree.iter(_LIFTED))):
        note.tag = "div"
        html = tostring(note, encoding="unicode", with_tail=False)
        replace(note, make("span", f"[{note.get('value')}]", **{_LIFTED: html}) if text_of(note) else "")


def stowed_notes(root: HtmlElement) -> list[HtmlElement]:
    """As the items of a list."""
    items = [fragment_fromstring(html) for html in root.xpath(f".//@{_LIFTED}")]
    for item in items:
        item.tag = "li"
    return items


def is_way_back(link: HtmlElement) -> bool:
    label = text_of(link)
    return label.startswith(("↩", "↑")) or label == "^" or bool(_BACKLINK.search(names(link)))


def _pop_ups(tree: HtmlElement) -> Iterator[tuple[HtmlElement, bool]]:
    """The notes and tooltips that stand in a sentence, in reading order, and whether each is a tooltip."""
    kinds = {each: True for each in tree.xpath("//*[@role='tooltip' or @popover]") if _is_tip(each)}
    for each in with_class(tree, "ote", "fn", "aside", "ip", "opover", "opup", "over"):
        classes = each.get("class").lower()
        if _NOTE_CLASS.search(classes) and each.tag != "a" and not _attribute_text(each):
            kinds[each] = False
        elif (
            _TOOLTIP_CLASS.search(classes) and not _TRIGGER_CLASS.search(classes) and _follows_its_term(each)
        ):
            kinds.setdefault(each, True)
    named = "//*[self::d-footnote or self::dt-fn or @role='doc-footnote' or (self::span and @role='note')]"
    kinds |= dict.fromkeys(tree.xpath(named), False)
    kinds = {each: kind for each, kind in kinds.items() if _has_words(each) and _is_in_sentence(each)}
    # Of nested ones the inner is the note. The outer may also hold the words that it is about.
    outer = {
        each
        for inner, is_tooltip in kinds.items()
        for each in inner.iterancestors()
        if kinds.get(each) == is_tooltip
    }
    for each in tree.iter() if kinds else ():
        if each in kinds and each not in outer:
            yield each, kinds[each]


def _is_tip(element: HtmlElement) -> bool:
    """Some libraries give the role to the term, and show the tip from one of its attributes."""
    return not (element.get("aria-label") or _attribute_text(element))


def _follows_its_term(element: HtmlElement) -> bool:
    """The class `tooltip` is given to terms as often as to tips. A tip shares a wrapper with its term."""
    parent = element.getparent()
    if parent is None or parent.tag in BLOCKS or len(parent) > 4 or (element.tail or "").strip():
        return False
    is_wrapper = parent.tag not in ("span", "b", "strong", "em", "i", "font") or parent.get("class")
    has_term = (parent.text or "").strip() or any(map(text_of, element.itersiblings(preceding=True)))
    return bool(is_wrapper and has_term) and element.tag != "a" and _is_tip(element)


def _has_words(element: HtmlElement) -> bool:
    text = text_of(element)
    is_link = text == " ".join(map(text_of, element.xpath(".//a[starts-with(@href, '#')]")))
    return bool(re.search(r"[^\W\d]", text)) and not is_link and not _MARK.fullmatch(text)


def _is_in_sentence(element: HtmlElement) -> bool:
    before = line_beside(element).strip()
    if element.tag in BLOCKS and not line_beside(element, after=True).strip():
        return bool(before) and element.xpath("boolean(parent::p or parent::span)")
    is_first = not re.search(r"\w", before) or _MARK.fullmatch(before)
    is_listed = is_first and not re.search(r"\w", line_beside(element, after=True))
    return not is_listed and next(element.iterancestors("pre"), None) is None


def _lift(body: HtmlElement, is_tooltip: bool) -> HtmlElement | None:
    """Replace a note, with its mark and its wrappers, by one plain element. A tooltip with no mark is dropped."""
    body, marks = _innermost(body), []
    whole = body
    while (parent := whole.getparent()) is not None and parent.tag not in BLOCKS and len(parent) <= 5:
        rest = [parent.text, *(part for c in parent for part in (c is not whole and text_of(c), c.tail))]
        if (text := "".join(filter(None, rest)).strip()) and not _MARK.fullmatch(text):
            break
        whole = parent
        marks += [text] if text else []
    if is_tooltip and not (marks and whole.xpath("boolean(descendant-or-self::sup or ancestor::sup)")):
        drop(body)
        return None
    for before in [] if marks else list(islice(whole.itersiblings(preceding=True), 3)):
        text = text_of(before)
        is_mark = before.tag in ("sup", "a", "label", "button") or _NOTE_NAME.search(names(before))
        if (before.tail or "").strip() or (text and not (is_mark and _MARK.fullmatch(text))):
            break
        if text or before.tag == "label":
            marks.append(text)
            drop(before)
            break
    if len(body) and not (body.text or "").strip() and body[0].tag in ("sup", "span", "a"):
        if _MARK.fullmatch(text_of(body[0])):  # the note repeats its number
            marks.append(text_of(body[0]))
            drop(body[0])
    note = make(_LIFTED, body.text, value=next(filter(None, map(_label, marks)), ""))
    note.extend(list(body))
    replace(whole, note)
    return note


def _innermost(body: HtmlElement) -> HtmlElement:
    """The part that holds the words, where the rest is only the mark."""
    loose = "".join(filter(None, [body.text, *(child.tail for child in body)])).strip()
    parts = list(filter(_has_words, body))
    is_wrapper = len(parts) == 1 and parts[0].tag in ("span", "div", "small", "aside")
    return _innermost(parts[0]) if is_wrapper and (not loose or _MARK.fullmatch(loose)) else body


def _marks(tree: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    """What points at a note that is somewhere else, with the note's number."""
    for element in tree.xpath(
        "//*[self::a or self::sup or self::button or self::span][string-length() < 40]"
    ):
        if (
            not (label := _label(text_of(element)))
            or next(element.iterancestors("pre", "code"), None) is not None
        ):
            continue
        href, is_named = element.get("href", ""), _NOTE_NAME.search(f"{names(element)} {element.get('role')}")
        if element.tag == "a" and "#" in href:
            is_raised = element.xpath("boolean(ancestor::sup or .//sup)")
            is_mark = not is_way_back(element) and (
                is_raised or is_named or re.search(r"(?i)#.*(?:fn|footnote|ftn)", href)
            )
        elif element.find(".//a[@href]") is not None and "#" in element.find(".//a[@href]").get("href"):
            continue
        else:
            is_mark = is_named or (element.tag == "sup" and _attribute_text(element))
        if is_mark:
            yield element, label


def _label(mark: str) -> str:
    return (found[1] or "") if (found := _MARK.fullmatch(mark)) else ""


def _attribute_text(element: HtmlElement) -> str:
    """The note that a script would show, from an attribute. "Jump to footnote 1" is not one."""
    for text in filter(None, map(element.get, _TEXT_ATTRIBUTES)):
        if " " in text.strip() and not re.search(rf"(?i){_NOTE}|각주", text):
            return re.sub(r"</?[a-z][^<>]*+>", "", text)
    return ""


def _keep(target: HtmlElement) -> None:
    """The extractors take a list of short notes for clutter."""
    block = next((each for each in (target, *target.iterancestors()) if each.tag in BLOCKS), target)
    item = next((each for each in (block, *islice(block.iterancestors(), 1)) if each.tag == "li"), block)
    if item.tag in ("li", "p", "aside", "dd") or _NOTE_NAME.search(names(item)):
        item.set(CONTENT, "")
