"""Footnotes, sidenotes and pop-ups as `[1]` in the sentence, with the note after the text."""

import re
from collections.abc import Iterator
from itertools import count, islice
from urllib.parse import unquote

from lxml.html import HtmlElement, fragment_fromstring, tostring

from reread.sources.line_breaks import ends_sentence
from reread.sources.markup.trees import (
    BLOCKS,
    CONTENT,
    by_id,
    drop,
    has_few_children,
    is_inside,
    line_beside,
    make,
    names,
    replace,
    text_of,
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
_NOTE_ADDRESS = re.compile(r"(?i)#.*(?:fn|ftn|footnote)")
_MAYBE_POP_UPS = (
    "//*[@role or @popover or parent::sup or @class[contains(., 'ote') or contains(., 'fn')"
    " or contains(., 'aside') or contains(., 'ip') or contains(., 'opup') or contains(., 'over')]]"
)
_MAYBE_MARKS = (
    "//*[self::a or self::sup or self::button or self::span][not(*[4])][string-length() < 40]"
    "[translate(., '0123456789', '') != .][not(ancestor::pre or ancestor::code)]"
)
_LIFTED = "Note"
"""A tag, and later an attribute, of our own. No page has either, since parsing makes names lower case."""


def mark_notes(tree: HtmlElement) -> None:
    """Notes in a sentence stay there, no longer hidden, to be tidied with the rest until `stow_notes`."""
    ids = by_id(tree)
    notes = [note for body, kind in _pop_ups(tree) if (note := _lift(body, kind)) is not None]
    taken = set()
    for mark, label in list(_marks(tree)):
        target = ids.get(unquote(mark.get("href", "").partition("#")[2]))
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
        taken.add(note.get("value", ""))


def stow_notes(tree: HtmlElement) -> None:
    """Put each note into its mark, so that it is kept just if its sentence is a part of the article."""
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


def _pop_ups(tree: HtmlElement) -> list[tuple[HtmlElement, str]]:
    """The notes and tooltips that stand in a sentence, in reading order, each with its kind."""
    kinds = {each: kind for each in tree.xpath(_MAYBE_POP_UPS) if (kind := _kind(each))}
    kinds = {each: kind for each, kind in kinds.items() if _has_words(each) and _is_in_sentence(each)}
    # Of nested ones the inner is the note. The outer may also hold the words that it is about.
    outer = {each for inner in kinds for each in inner.iterancestors() if kinds.get(each) == kinds[inner]}
    return [(each, kind) for each, kind in kinds.items() if each not in outer]


def _kind(element: HtmlElement) -> str:
    role, classes = element.get("role"), element.get("class", "").lower()
    if role == "doc-footnote" or (role == "note" and element.tag == "span"):
        return "note"
    if _NOTE_CLASS.search(classes) and element.tag != "a" and not _attribute_text(element):
        return "note"
    if element.xpath("self::span[contains(normalize-space(), ' ')]/parent::sup[text()[1] > 0]"):
        return "note"
    is_named = _TOOLTIP_CLASS.search(classes) and not _TRIGGER_CLASS.search(classes)
    if role == "tooltip" or element.get("popover") is not None or (is_named and _follows_its_term(element)):
        # Some libraries give the role to the term, and show the tip from one of its attributes.
        return "" if element.get("aria-label") or _attribute_text(element) else "tooltip"
    return ""


def _follows_its_term(element: HtmlElement) -> bool:
    """The class `tooltip` is given to terms as often as to tips. A tip shares a wrapper with its term."""
    parent = element.getparent()
    if (
        parent is None
        or parent.tag in BLOCKS
        or not has_few_children(parent, 4)
        or (element.tail or "").strip()
    ):
        return False
    is_wrapper = parent.tag not in ("span", "b", "strong", "em", "i", "font") or parent.get("class")
    has_term = (parent.text or "").strip() or any(map(text_of, element.itersiblings(preceding=True)))
    return bool(is_wrapper and has_term) and element.tag != "a"


def _has_words(element: HtmlElement) -> bool:
    text = text_of(element)
    is_link = text == " ".join(map(text_of, element.xpath(".//a[starts-with(@href, '#')]")))
    return bool(re.search(r"[^\W\d]", text)) and not is_link and not _MARK.fullmatch(text)


def _is_in_sentence(element: HtmlElement) -> bool:
    before = line_beside(element).strip()
    if element.tag in BLOCKS:
        if _lists_notes(element) or not (before or _cuts_paragraph_short(element)):
            return False
        if not line_beside(element, after=True).strip():
            return bool(before) and element.xpath("boolean(parent::p or parent::span)")
    is_first = not re.search(r"\w", before) or _MARK.fullmatch(before)
    is_listed = is_first and not re.search(r"\w", line_beside(element, after=True))
    return not is_listed and not is_inside(element, "pre")


def _lists_notes(block: HtmlElement) -> bool:
    return bool(re.search(r"notes(?: |$)", names(block))) or block.find(".//li[@id]") is not None


def _cuts_paragraph_short(block: HtmlElement) -> bool:
    """Parsers end a paragraph at a block, even in the middle of a sentence."""
    before = block.getprevious()
    return before is not None and before.tag == "p" and not ends_sentence(text_of(before))


def _lift(body: HtmlElement, kind: str) -> HtmlElement | None:
    """Replace a note, its mark and its wrappers by one plain element. A tooltip with no mark is dropped."""
    whole = body = _innermost(body)
    mark = ""
    while (parent := whole.getparent()) is not None and (rest := _mark_beside(whole, parent)) is not None:
        whole, mark = parent, mark or rest
    if kind == "tooltip" and not (mark and whole.xpath("descendant-or-self::sup or ancestor::sup")):
        drop(body)
        return None
    mark = mark or _take_mark_before(whole)
    starts_with_mark = len(body) and not (body.text or "").strip() and _MARK.fullmatch(text_of(body[0]))
    if starts_with_mark and body[0].tag in ("sup", "span", "a"):
        mark = mark or text_of(body[0])
        drop(body[0])
    note = make(_LIFTED, body.text, value=_label(mark))
    note.extend(list(body))
    replace(whole, note)
    return note


def _mark_beside(element: HtmlElement, parent: HtmlElement) -> str | None:
    """The other text in an inline parent, unless that is more than a mark."""
    if parent.tag in BLOCKS or not has_few_children(parent, 5):
        return None
    parts = (part for child in parent for part in ("" if child is element else text_of(child), child.tail))
    text = "".join(filter(None, (parent.text, *parts))).strip()
    return text if not text or _MARK.fullmatch(text) else None


def _take_mark_before(note: HtmlElement) -> str:
    for before in islice(note.itersiblings(preceding=True), 3):
        if (before.tail or "").strip():
            break
        if text := text_of(before):
            is_mark = before.tag in ("sup", "a", "label", "button") or _NOTE_NAME.search(names(before))
            if not (is_mark and _MARK.fullmatch(text)):
                break
            drop(before)
            return text
    return ""


def _innermost(body: HtmlElement) -> HtmlElement:
    """The part that holds the words, where the rest is only the mark."""
    loose = "".join(filter(None, [body.text, *(child.tail for child in body)])).strip()
    parts = list(filter(_has_words, body))
    is_wrapper = len(parts) == 1 and parts[0].tag in ("span", "div", "small", "aside")
    return _innermost(parts[0]) if is_wrapper and (not loose or _MARK.fullmatch(loose)) else body


def _marks(tree: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    """What points at a note that is somewhere else, with the note's number."""
    for element in tree.xpath(_MAYBE_MARKS):
        if not (label := _label(text_of(element))):
            continue
        is_named = _NOTE_NAME.search(f"{names(element)} {element.get('role')}")
        if element.tag == "a" and "#" in (href := element.get("href", "")):
            is_raised = element.xpath("ancestor::sup or .//sup")
            if (is_raised or is_named or _NOTE_ADDRESS.search(href)) and not is_way_back(element):
                yield element, label
        elif is_named or (element.tag == "sup" and _attribute_text(element)):
            has_link = element.xpath("(ancestor::a | .//a)[contains(@href, '#')]")
            if not has_link:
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
