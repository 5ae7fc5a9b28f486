"""Text that a reader does not see, unless it is only folded away."""

import re

from lxml.html import HtmlElement

from reread.sources.markup.styles import hiding, style_of
from reread.sources.markup.trees import drop, names, text_of

_HIDING_CLASSES = frozenset(
    {"hidden", "d-none", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "blind"}
    | {"screen_out", "mw-editsection"}
)
_SHOWING_CLASS = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_FOLDING = re.compile(r"accordion|collaps|spoiler|faq|answer|toggle-?content|moreless|tab-?(?:content|pane)")
_ENTERING = re.compile(r"animat|fade|reveal|elementor-invisible|\bwow\b")


def drop_hidden(tree: HtmlElement) -> None:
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
    means = hiding(style_of(element)) if element.get("style") else set()
    if element.get("hidden") is not None or "display" in means:
        return not _is_folded(element)
    if means == {"font-size"}:  # on a wrapper, this only closes the gaps between its children
        return not element.xpath(".//img|.//*[@style or @class]")
    if means and means <= {"opacity", "visibility"}:
        return not (element.get("data-w-id") or element.get("data-aos") or _ENTERING.search(names(element)))
    classes = element.get("class", "")
    if means or _HIDING_CLASSES.isdisjoint(classes.split()):
        return bool(means)
    return not _SHOWING_CLASS.search(classes) and not _is_folded(element)


def _is_folded(element: HtmlElement) -> bool:
    """Whether it is an accordion's panel, which opens on a click on what stands before it."""
    opener = element.getprevious()
    if opener is None or element.tag not in ("div", "section", "dd", "p"):
        return False
    if (name := element.get("id")) and opener.xpath("descendant-or-self::*[@aria-controls=$name]", name=name):
        return element.tag == "p" or element.get("role") == "region" or element.find(".//p") is not None
    return bool(
        _FOLDING.search(names(element)) or (opener.tag == "button" and _FOLDING.search(names(opener)))
    )
