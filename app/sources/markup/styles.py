"""How a page's CSS shows each element on a desktop screen, as far as that changes what the text says."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from lxml import etree
from lxml.html import HtmlElement

from reread.sources.markup.style_sheets import Rule, key_of, matcher, rules_of

Style = dict[str, str]

_PROPERTIES = (
    "display|visibility|opacity|clip|clip-path|left|top|text-indent|font-size|text-decoration|white-space"
    "|vertical-align|transition|transform|animation"
)
_DECLARATION = re.compile(rf"(?:^|;)\s*+({_PROPERTIES})(?:-line|-name|-property)?\s*+:([^;]*)")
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
_PLAIN_CLASS = re.compile(r"\.([\w-]++)(?![\\\"'])")


def style_of(element: HtmlElement) -> Style:
    return _style(_declared(element.get("style", "")).items())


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
    if not (rules := rules_of(tree)):
        return
    classes = set(" ".join(tree.xpath("//@class", smart_strings=False)).split())

    @cache
    def tests(key: str, pattern: re.Pattern[str]) -> list[etree.XPath]:
        """For the few rules that could change what is read. Only where one matches do the others count."""
        found = (rule for rule in rules[key] if rule.applies and _says(rule.declarations, pattern))
        usable = (rule for rule in found if classes.issuperset(_PLAIN_CLASS.findall(rule.selector)))
        return [compiled[0] for rule in usable if (compiled := matcher(rule.selector))]

    for element in tree.xpath("//body//*"):
        keys = [element.tag, f"#{element.get('id')}", *map(".".__add__, element.get("class", "").split())]
        keys = list(filter(rules.__contains__, [*keys, *map("[".__add__, element.keys())]))
        # Only `display` can tell whether spans that touch are lines.
        touches = element.tag == "span" and not element.tail and element.getnext() is not None
        pattern = _TELLING_OF_SPANS if touches else _TELLING
        if keys and any(test(element) for key in keys for test in tests(key, pattern)):
            _apply([rule for key in keys for rule in rules[key]], element)


def _apply(rules: list[Rule], element: HtmlElement) -> None:
    layers, states = [], []
    for rule in rules:
        if not (declared := _declared(rule.declarations)):
            continue
        if rule.applies and (selector := matcher(rule.selector)) and selector[0](element):
            layers.append((selector[1], rule.order, declared))
        elif rule.applies is not False:
            states.append((rule.selector, declared))
    cascade = [declared for *_, declared in sorted(layers)] + [_declared(element.get("style", ""))]
    # The sort is stable, so this only lifts what is important above the rest.
    items = (item for declared in cascade for item in declared.items())
    style = _style(sorted(items, key=lambda item: "!" in item[1]))
    for name in hiding(style) - hiding(style_of(element)):
        showing = [
            each
            for each, declared in states
            if name in declared and not _says(f"{name}:{declared[name]}", _HIDING)
        ]
        # A rule that names only the tag is about other elements, unless pointing is what sets it off.
        showing = [each for each in showing if key_of(each) != element.tag or ":hover" in each]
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


def _style(declared: Iterable[tuple[str, str]]) -> Style:
    """Without `!important`."""
    return {name: value.partition("!")[0].strip() for name, value in declared}


def _says(declarations: str, pattern: re.Pattern[str]) -> bool:
    style = _style(_declared(declarations).items())
    return any(pattern.fullmatch(f"{name}:{value}") for name, value in style.items())
