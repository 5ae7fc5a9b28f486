"""The rules in a page's `style` elements, and the elements that each selects on a desktop screen."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect
from cssselect.parser import CombinedSelector
from lxml import etree
from lxml.html import HtmlElement

from reread.sources.markup.trees import is_inside

_RELEVANT = re.compile(r"displ|visib|opac|clip|deco|white-|vertical-|trans|anim|-\d{3}|size: ?0")
_COMMENT = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?")
_QUOTED_BRACE = re.compile(r"""content: ?["'][^"'{}]{0,9}[{}][^"']{0,9}["']""")
_BLOCK = re.compile(r"([^{}]*+)(?:\{([^{}]*+)\}|([{}])|\Z)")
_SELECTOR = re.compile(r"(?:[^,(]++|\([^)]*+\)?)+")
_ARGUMENTS = re.compile(r"\([^()]*+\)|[~|^$*]?=[^\]=]*+")
_COMBINATOR = re.compile(r"[\s>+~]")
_CLASS_OR_ID = re.compile(r"[.#](?:[\w-]|\\.)+")
_TAG_OR_ATTRIBUTE = re.compile(r"\[?[\w-]+")
# A pseudo-class, or a class that a script takes away once it has started.
_STATE = re.compile(r"(?<!\\):|cloak|no-?js|loading")
_WIDTH = re.compile(r"\((?:(min|max)-(?:device-)?width:|width([<>])=?)([\d.]{1,9})(px|r?em)\)")
_SCREEN_PIXELS = 1280
_AXES = {" ": "ancestor::*", ">": "parent::*", "+": "preceding-sibling::*[1]"}
_MOST_RULES = 100
"""With more for one class or tag, trying them all on each element would take quadratic time."""


class Rule(NamedTuple):
    order: int
    selector: str
    declarations: str
    applies: bool | None
    """Whether its media are the screen's; None where that is not known."""


def rules_of(tree: HtmlElement) -> dict[str, list[Rule]]:
    """By a class, id or tag that an element must have for them to match."""
    rules = defaultdict(list)
    sheets = [sheet for sheet in tree.iter("style") if not is_inside(sheet, "template")]
    for order, (selectors, declarations, applies) in enumerate(
        each for one in sheets for each in _blocks(one)
    ):
        for selector in map(str.strip, _SELECTOR.findall(selectors)):
            rules[key_of(selector)].append(Rule(order, selector, declarations, applies))
    return {key: found for key, found in rules.items() if len(found) <= _MOST_RULES}


def _blocks(sheet: HtmlElement) -> Iterator[tuple[str, str, bool | None]]:
    """Themes inline megabytes of CSS, so it is only split here, and parsed where an element needs it."""
    css = _QUOTED_BRACE.sub("", _COMMENT.sub("", sheet.text or ""))
    is_fallback = is_inside(sheet, "noscript")
    conditions = [None if is_fallback else _is_screen(sheet.get("media", ""))]
    for before, declarations, brace in _BLOCK.findall(css):
        prelude = before.rpartition(";")[2].strip()
        if brace == "{":
            is_media = prelude.lower().startswith("@media")
            inner = _is_screen(prelude[6:]) if is_media else prelude.startswith("@layer") or None
            conditions.append(False if inner is False else conditions[-1] and inner)
        elif brace and len(conditions) > 1:
            conditions.pop()
        elif _RELEVANT.search(declarations.lower()) and conditions[-1] is not False:
            yield prelude, declarations, conditions[-1]


def _is_screen(media: str) -> bool | None:
    answers = set[bool | None]()
    for query in re.sub(r"\s", "", media.lower()).split(","):
        if query.startswith("not"):
            answers.add(query == "notprint" or None)
        elif "print" in query or "speech" in query or not all(_fits(*each) for each in _WIDTH.findall(query)):
            answers.add(False)
        else:
            answers.add(None if "(" in _WIDTH.sub("", query) else True)
    return True in answers or (None if None in answers else False)


def _fits(bound: str, sign: str, size: str, unit: str) -> bool:
    pixels = int(size.partition(".")[0] or 0) * (1 if unit == "px" else 16)
    return pixels <= _SCREEN_PIXELS if bound == "min" or sign == ">" else pixels >= _SCREEN_PIXELS


def key_of(selector: str) -> str:
    """A class, id, tag or attribute of the element that it selects. Empty for a pseudo-element."""
    subject = _COMBINATOR.split(_ARGUMENTS.sub("", selector))[-1]
    if "::" in subject or subject.endswith((":before", ":after")):
        return ""
    name = _CLASS_OR_ID.search(subject) or _TAG_OR_ATTRIBUTE.match(subject)
    return name[0].replace("\\", "") if name else ""


@lru_cache(maxsize=4096)
def matcher(selector: str) -> tuple[etree.XPath, tuple[int, int, int]] | None:
    """A test of one element, and its specificity. None if it depends on a state or a position."""
    selector = re.sub(r":not\(:(?:focus|focus-within|active)\)", "", selector).replace(":root", "html")
    if _STATE.search(selector) or len(selector) > 300:
        return None
    try:
        (parsed,) = cssselect.parse(selector)
        return etree.XPath(f"boolean({_path(parsed.parsed_tree)})"), parsed.specificity()
    except (cssselect.SelectorError, etree.XPathError, KeyError, ValueError):
        return None


def _path(selector: Any) -> str:
    """From the element outwards, as browsers match. cssselect's own would search the page for each rule."""
    if isinstance(selector, CombinedSelector):
        return f"{_path(selector.subselector)}/{_AXES[selector.combinator]}/{_path(selector.selector)}"
    return f"self::{cssselect.HTMLTranslator().xpath(selector)}"
