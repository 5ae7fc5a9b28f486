"""Tabs as one panel after another, each under its label."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from reread.sources.markup.trees import CONTENT, by_id, drop, holds, make, names, text_of, with_class

_STRIP = re.compile(r"(?<![a-z])tab(?:s|bed|list|bar)?(?![a-z])")
_PANEL = re.compile(r"(?<![a-z])tab|pane|block")
_LONGEST_LABEL = 60
_MOST_TABS = 30


def label_panels(tree: HtmlElement) -> None:
    named = [
        *with_class(tree, "tab"),
        *(name.getparent() for name in tree.xpath("//@id[contains(., 'tabs')]")),
    ]
    strips = dict.fromkeys([*tree.xpath("//*[@role='tablist']"), *named])
    ids: dict[str, HtmlElement] = {}
    labelled: set[HtmlElement] = set()
    for strip in strips:
        if not (tabs := _tabs(strip)):
            continue
        ids = ids or by_id(tree)
        panels = [ids[name] for tab in tabs if (name := _target(tab)) in ids]
        are_panels = strip.get("role") or all(
            _is_panel(each) or each in strip.iterfind("div") for each in panels
        )
        if len(panels) != len(tabs) or not are_panels:
            panels = next((each for each in _following(strip) if len(each) == len(tabs)), [])
        if panels and labelled.isdisjoint(panels):
            labelled.update(panels)
            for tab, panel in zip(tabs, panels, strict=True):
                _label(panel, text_of(tab))
            for tab in tabs:
                drop(tab)


def _tabs(strip: HtmlElement) -> list[HtmlElement]:
    """Its tabs, if it holds nothing else, or starts with a list of links to its other parts."""
    if strip.get("role") != "tablist" and not _STRIP.search(names(strip)):
        return []
    if len(strip) == 1 or strip.xpath("*[1][self::ul]/li[1]/a[starts-with(@href, '#')]"):
        strip = strip[0]
    tabs = [child for child in strip if child.tag != "input" and text_of(child)]
    are_controls = all(tab.get("role") == "tab" or tab.tag in ("label", "button", "li", "a") for tab in tabs)
    are_short = all(len(text_of(tab)) <= _LONGEST_LABEL for tab in tabs)
    return tabs if are_controls and are_short and 2 <= len(tabs) <= _MOST_TABS else []


def _target(tab: HtmlElement) -> str:
    pointers = (
        "@*[name()='aria-controls' or name()='href' or name()='data-target' or name()='data-bs-target']"
    )
    return str(tab.xpath(f"string(descendant-or-self::*/{pointers})")).removeprefix("#")


def _following(strip: HtmlElement) -> Iterator[list[HtmlElement]]:
    """Where panels may be that nothing points at: after the strip or its wrapper, or in what comes next."""
    for each in (strip, *islice(strip.iterancestors(), 2)):
        if siblings := list(islice(each.itersiblings(), _MOST_TABS)):
            yield list(filter(_is_panel, siblings))
            yield list(filter(_is_panel, siblings[0]))
            if _is_panel(siblings[0]):
                yield list(siblings[0].iterchildren("div", "section", "li"))
            return


def _is_panel(element: HtmlElement) -> bool:
    is_named = element.tag in ("div", "section", "li") and _PANEL.search(names(element))
    return element.get("role") == "tabpanel" or bool(is_named)


def _label(panel: HtmlElement, text: str) -> None:
    panel.set("role", "tabpanel")  # which is never taken for hidden
    panel.set(CONTENT, "")
    if text_of(panel) or holds(panel, "img"):
        label = make("p", None, **{CONTENT: ""})
        label.append(make("strong", text))
        label.tail, panel.text = panel.text, None
        panel.insert(0, label)
