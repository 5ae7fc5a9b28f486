"""Text that a reader does not see, unless it is only folded away."""

import re

from lxml.html import HtmlElement

from reread.sources.markup.styles import hiding, style_of
from reread.sources.markup.trees import (
    BLOCKS,
    CONTENT,
    HEADINGS,
    drop,
    has_few_children,
    holds,
    names,
    text_of,
)

_HIDING_CLASSES = frozenset(
    {"hidden", "d-none", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "blind"}
    | {"screen_out", "mw-editsection"}
)
_SHOWING_CLASS = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_FOLDING = re.compile(r"accordion|collaps|spoiler|faq|answer|toggle-?content|moreless|tab-?(?:content|pane)")
_MORE = re.compile(
    r"(?i)\W*(?:(?:show|read|see|view) (?:more|all|the rest|(?:the )?(?:full|answer|solution|detail)\w*)"
    r"(?: \w+)?|more|expand|continue reading|(?:\w+ )?(?:(?:더|전체|자세히|정답) ?보기|펼치기))\W*"
)
# A link to another page unfolds nothing on this one.
_CONTROL = (
    "descendant-or-self::*[self::button or self::label or @role='button' or @onclick"
    " or self::a[not(@href) or starts-with(@href, '#') or starts-with(@href, 'javascript:')]]"
)
_ENTERING = re.compile(r"animat|fade|reveal|elementor-invisible|\bwow\b")


def drop_hidden(tree: HtmlElement) -> None:
    hidden = [
        element for element in tree.xpath("//body//*[@class or @style or @hidden]") if _is_hidden(element)
    ]
    # Some sites hide the whole page until a script has run.
    long = {element for element in hidden if len(element.findall(".//p")) >= 3}
    size = len(text_of(tree)) if long else 0
    for element in hidden:
        if element not in long or len(text_of(element)) < 0.8 * size:
            _drop_unseen(element)


def _drop_unseen(element: HtmlElement) -> None:
    """`visibility` is the one way of hiding that a part can undo for itself."""
    style = style_of(element)
    if not (hiding(style) == {"visibility"} and element.get("hidden") is None):
        return drop(element)
    shown = {each for each in element.iterdescendants() if style_of(each).get("visibility") == "visible"}
    holders = {holder for each in shown for holder in each.iterancestors()}

    def empty(part: HtmlElement) -> None:
        if part not in holders:
            return drop(part)
        part.text = None
        for child in list(part):
            child.tail = " "
            if child not in shown:
                empty(child)
        return None

    return empty(element)


def _is_hidden(element: HtmlElement) -> bool:
    if element.get("role") == "tabpanel" or element.get("hidden") == "until-found":
        return False
    means = hiding(style_of(element)) if element.get("style") else set()
    if element.get("hidden") is not None or "display" in means:
        return not _unfold(element)
    if means == {"font-size"}:  # on a wrapper, this only closes the gaps between its children
        return not element.xpath(".//img|.//*[@style or @class]")
    if means and means <= {"opacity", "visibility"}:
        return not (element.get("data-w-id") or element.get("data-aos") or _ENTERING.search(names(element)))
    classes = element.get("class", "")
    if means or _HIDING_CLASSES.isdisjoint(classes.split()):
        return bool(means)
    return not _SHOWING_CLASS.search(classes) and not _unfold(element)


def _unfold(element: HtmlElement) -> bool:
    """Keep it if a reader can open it, and say whether that is so."""
    if _answers_question(element):
        element.set(CONTENT, "")  # the extractors take a short answer for clutter
        return True
    return _is_accordion_panel(element) or _has_more_button(element)


def _is_accordion_panel(element: HtmlElement) -> bool:
    """Whether it opens on a click on what stands before it."""
    opener = element.getprevious()
    if opener is None or element.tag not in ("div", "section", "dd", "p"):
        return False
    if (name := element.get("id")) and opener.xpath("descendant-or-self::*[@aria-controls=$name]", name=name):
        return element.tag == "p" or element.get("role") == "region" or holds(element, "p")
    return bool(
        _FOLDING.search(names(element)) or (opener.tag == "button" and _FOLDING.search(names(opener)))
    )


def _answers_question(element: HtmlElement) -> bool:
    """Whether it is all that stands under a question, which would otherwise go unanswered."""
    question, following = element.getprevious(), element.getnext()
    if question is None or question.tag not in (*HEADINGS, "dt", "button") or (element.tail or "").strip():
        return False
    is_alone = following is None or following.tag in (*HEADINGS, question.tag)
    return is_alone and element.tag in BLOCKS and text_of(question).endswith(("?", "？"))


def _has_more_button(element: HtmlElement) -> bool:
    """Whether a control such as "Show more" stands beside it, or after the paragraph that it ends."""
    neighbours = [element.getprevious(), element.getnext()]
    parent = element.getparent()
    if neighbours[1] is None and parent is not None and parent.tag == "p":
        neighbours[1] = parent.getnext()
    return any(each is not None and _is_more_button(each) for each in neighbours) and (
        len(text_of(element).split()) > 2  # and so it is not the control's other label, such as "Show less"
    )


def _is_more_button(element: HtmlElement) -> bool:
    label = text_of(element) if has_few_children(element, 3) else ""
    return len(label) < 40 and bool(_MORE.fullmatch(label) and element.xpath(_CONTROL))
