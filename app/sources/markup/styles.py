"""How a page's CSS shows each element on a desktop screen, as far as that changes what the text says."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import cssselect
from cssselect.parser import CombinedSelector
from lxml import etree
from lxml.html import HtmlElement

Style = dict[str, str]

_PROPERTIES = (
    "display|visibility|opacity|clip|clip-path|left|top|text-indent|font-size|text-decoration|white-space"
    "|vertical-align|transition|transform|animation"
)
_DECLARATION = re.compile(rf"(?:^|;)\s*+({_PROPERTIES})(?:-line|-name|-property)?\s*+:([^;]*)")
_RELEVANT = re.compile(r"displ|visib|opac|clip|deco|white-|vertical-|trans|anim|-\d{3}|size: ?0")
_HIDING = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|opacity:0(?:\.0+)?|font-size:0(?:px|pt|r?em|%)?"
    r"|(?:left|top|text-indent):-(?:\d{4}|\d{3}r?em).*|clip:rect\((?:[01](?:px)?[ ,]*){4}\)"
    r"|clip-path:inset\((?:50|100)%\)"
)
_TELLING = re.compile(
    rf"{_HIDING.pattern}|text-decoration:.*line-through.*|white-space:pre.*|vertical-align:su(?:per|b)"
    "|visibility:visible"
)
_TELLING_OF_SPANS = re.compile(rf"{_TELLING.pattern}|display:block")
_COMMENT = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?")
_QUOTED_BRACE = re.compile(r"""content: ?["'][^"'{}]{0,9}[{}][^"']{0,9}["']""")
_BLOCK = re.compile(r"([^{}]*+)(?:\{([^{}]*+)\}|([{}])|\Z)")
_SELECTOR = re.compile(r"(?:[^,(]++|\([^)]*+\)?)+")
_ARGUMENTS = re.compile(r"\([^()]*+\)|[~|^$*]?=[^\]=]*+")
_COMBINATOR = re.compile(r"[\s>+~]")
_CLASS_OR_ID = re.compile(r"[.#](?:[\w-]|\\.)+")
_PLAIN_CLASS = re.compile(r"\.([\w-]++)(?![\\\"'])")
_TAG_OR_ATTRIBUTE = re.compile(r"\[?[\w-]+")
# A pseudo-class, or a class that a script takes away once it has started.
_STATE = re.compile(r"(?<!\\):|cloak|no-?js|loading")
_WIDTH = re.compile(r"\((?:(min|max)-(?:device-)?width:|width([<>])=?)([\d.]{1,9})(px|r?em)\)")
_SCREEN_PIXELS = 1280
_AXES = {" ": "ancestor::*", ">": "parent::*", "+": "preceding-sibling::*[1]"}
_MOST_RULES = 100
"""With more for one class or tag, trying them all on each element would take quadratic time."""


class _Rule(NamedTuple):
    order: int
    selector: str
    declarations: str
    applies: bool | None
    """Whether its media are the screen's; None where that is not known."""


def style_of(element: HtmlElement) -> Style:
    return {
        name: value.partition("!")[0].strip() for name, value in _declared(element.get("style", "")).items()
    }


def hiding(style: Style) -> set[str]:
    """The properties by which it hides an element."""
    found = {name for name, value in style.items() if _HIDING.fullmatch(f"{name}:{value}")}
    if style.keys() & {"transition", "transform", "animation"}:  # animated text starts out transparent too
        found.discard("opacity")
    return found


def inline_style_sheets(tree: HtmlElement) -> None:
    """Write what the page's `style` elements say of an element into its `style` attribute.

    What a click may bring back, such as a tab's panel, is not hidden. What pointing brings up is a tooltip.
    """
    if not (rules := _rules(tree)):
        return
    classes = set(" ".join(tree.xpath("//@class", smart_strings=False)).split())

    @cache
    def tests(key: str, pattern: re.Pattern[str]) -> list[etree.XPath]:
        """For the few rules that could change what is read. Only where one matches do the others count."""
        found = (rule for rule in rules[key] if rule.applies and _says(rule.declarations, pattern))
        usable = (rule for rule in found if classes.issuperset(_PLAIN_CLASS.findall(rule.selector)))
        return [compiled[0] for rule in usable if (compiled := _compiled(rule.selector))]

    for element in tree.xpath("//body//*"):
        keys = [element.tag, f"#{element.get('id')}", *map(".".__add__, element.get("class", "").split())]
        keys = list(filter(rules.__contains__, [*keys, *map("[".__add__, element.keys())]))
        # Only `display` can tell whether spans that touch are lines.
        touches = element.tag == "span" and not element.tail and element.getnext() is not None
        pattern = _TELLING_OF_SPANS if touches else _TELLING
        if keys and any(test(element) for key in keys for test in tests(key, pattern)):
            _apply([rule for key in keys for rule in rules[key]], element)


def _apply(rules: list[_Rule], element: HtmlElement) -> None:
    layers, states = [], []
    for rule in rules:
        if not (declared := _declared(rule.declarations)):
            continue
        if rule.applies and (selector := _compiled(rule.selector)) and selector[0](element):
            layers.append((selector[1], rule.order, declared))
        elif rule.applies is not False:
            states.append((rule.selector, declared))
    cascade = [declared for *_, declared in sorted(layers)] + [_declared(element.get("style", ""))]
    # The sort is stable, so this only lifts what is important above the rest.
    ranked = sorted(
        (item for declared in cascade for item in declared.items()), key=lambda item: "!" in item[1]
    )
    style = {name: value.partition("!")[0].strip() for name, value in ranked}
    for name in hiding(style) - hiding(style_of(element)):
        showing = [
            each
            for each, declared in states
            if name in declared and not _says(f"{name}:{declared[name]}", _HIDING)
        ]
        # A rule that names only the tag is about other elements, unless pointing is what sets it off.
        showing = [each for each in showing if _key(each) != element.tag or ":hover" in each]
        if showing:
            del style[name]
        if element.tag in ("span", "small") and any(
            re.search(":hover|:focus-within", each) for each in showing
        ):
            element.set("role", "tooltip")
    if style:
        element.set("style", ";".join(f"{name}:{value}" for name, value in style.items()))


@lru_cache(maxsize=4096)
def _declared(declarations: str) -> Style:
    return {name: value.strip() for name, value in _DECLARATION.findall(declarations.lower())}


def _says(declarations: str, pattern: re.Pattern[str]) -> bool:
    items = _declared(declarations).items()
    return any(pattern.fullmatch(f"{name}:{value.partition('!')[0].strip()}") for name, value in items)


def _rules(tree: HtmlElement) -> dict[str, list[_Rule]]:
    """By a class, id or tag that an element must have for them to match."""
    rules = defaultdict(list)
    sheets = [sheet for sheet in tree.iter("style") if next(sheet.iterancestors("template"), None) is None]
    for order, (selectors, declarations, applies) in enumerate(
        each for one in sheets for each in _blocks(one)
    ):
        for selector in map(str.strip, _SELECTOR.findall(selectors)):
            rules[_key(selector)].append(_Rule(order, selector, declarations, applies))
    return {key: found for key, found in rules.items() if len(found) <= _MOST_RULES}


def _blocks(sheet: HtmlElement) -> Iterator[tuple[str, str, bool | None]]:
    """Themes inline megabytes of CSS, so it is only split here, and parsed where an element needs it."""
    css = _QUOTED_BRACE.sub("", _COMMENT.sub("", sheet.text or ""))
    is_fallback = next(sheet.iterancestors("noscript"), None) is not None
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


def _key(selector: str) -> str:
    """A class, id, tag or attribute of the element that it selects. Empty for a pseudo-element."""
    subject = _COMBINATOR.split(_ARGUMENTS.sub("", selector))[-1]
    if "::" in subject or subject.endswith((":before", ":after")):
        return ""
    name = _CLASS_OR_ID.search(subject) or _TAG_OR_ATTRIBUTE.match(subject)
    return name[0].replace("\\", "") if name else ""


@lru_cache(maxsize=4096)
def _compiled(selector: str) -> tuple[etree.XPath, tuple[int, int, int]] | None:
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
