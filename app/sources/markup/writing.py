"""Markdown that is safe to print, written by markdownify from a piece of the flow."""

import re
from typing import Any

from bs4.element import NavigableString, Tag
from lxml.html import HtmlElement
from markdownify import MarkdownConverter

from reread.graphs.text import TEX, destination
from reread.sources.markup.formulas import inline_formulas
from reread.sources.markup.trees import text_of

_SYNTAX = re.compile(r"[\\`*\[\]~]|<(?![\s=])|&(?=#?\w+;)|_(?:(?<![^\W_]_)|(?![^\W_]))")
_SPACES = re.compile(r"\s\s+|[^\S ]")
_LINE_START = re.compile(r"(?m)^ *(?:(\d+)(?=[.)](?:\s|$))|(?=[#>|=]|[+-](?:[\s|:-]|$)|:-))")


class _Tag(Tag):
    def find_parent(self, *_: Any, **__: Any) -> None:
        """markdownify searches above every tag for a `pre`, and listings never get here."""


def _soup(element: HtmlElement) -> Tag:
    """markdownify walks Beautiful Soup's trees. Copying into one is much faster than parsing again."""
    tag = _Tag(name=str(element.tag), attrs=dict(element.items()))
    if element.text:
        tag.append(NavigableString(_SPACES.sub(" ", element.text)))
    for child in element:
        tag.append(_soup(child))
        if child.tail:
            tag.append(NavigableString(_SPACES.sub(" ", child.tail)))
    return tag


def inert(tex: str) -> str:
    """Spaces mean nothing to TeX, and keep a renderer without math from seeing a tag or a link."""
    return re.sub(r"<(?=\S)|\](?=[(\[:])|\[(?=\^)", r"\g<0> ", tex)


def _escaped(text: str) -> str:
    pieces, end = [], 0
    for formula in TEX.finditer(text) if "$" in text else ():
        if "`" not in formula[0]:
            pieces += [_SYNTAX.sub(r"\\\g<0>", text[end : formula.start()]), inert(formula[0])]
            end = formula.end()
    return "".join(pieces) + _SYNTAX.sub(r"\\\g<0>", text[end:])


class Writer(MarkdownConverter):
    """markdownify, with escaping that leaves TeX alone and lets nothing else become syntax."""

    def __init__(self) -> None:
        super().__init__(bullets="-", heading_style="atx", autolinks=False, table_infer_header=True)

    def markdown(self, piece: HtmlElement) -> str:
        if piece.tag == "p" and not len(piece):  # most are plain, and need no tree
            return self.convert_p(None, _escaped(text_of(piece)), None).strip()
        return str(self.process_tag(_soup(piece))).strip()  # type: ignore[attr-defined]

    def process_text(self, el: Any, parent_tags: Any = None) -> str:
        if "code" in parent_tags:
            return str(el)
        text = _escaped(inline_formulas(el) if parent_tags & {"td", "th"} else str(el))
        # Before a link, an exclamation mark would make it an image.
        return f"{text[:-1]}\\!" if text.endswith("!") and el.next_sibling else text

    def convert_p(self, el: Any, text: str, parent_tags: Any) -> str:
        text = "  \n".join(filter(None, map(str.strip, text.split("\n"))))
        text = _LINE_START.sub(r"\1\\", text)
        return f"\n\n{text}\n\n"

    def convert_a(self, el: Any, text: str, parent_tags: Any) -> str:
        return _around(" ".join(text.split("\n")), "[", f"]({destination(el['href'])})")

    def convert_strong(self, el: Any, text: str, parent_tags: Any) -> str:
        marker = {"strong": "**", "em": "*", "del": "~~"}[el.name]
        before, after = el.previous_sibling, el.next_sibling
        # CommonMark would show the markers in `**"word"**은`, and across a line break.
        cannot_open = isinstance(before, str) and before[-1].isalnum() and re.match(r"[^\w\s]", text)
        cannot_close = isinstance(after, str) and after[0].isalnum() and re.match(r"[^\w\s]", text[-1:])
        if not (cannot_open or cannot_close or "\n" in text):
            return _around(text, marker, marker)
        if el.name == "del":  # without its markers it would read as current
            lines = "\n".join(_around(line, marker, marker) for line in text.split("\n"))
            return " " * bool(cannot_open) + lines + " " * bool(cannot_close)
        # Code spans that touched would pair their backticks wrongly, and expose what is in them.
        opening = " " * (text.startswith("`") and not isinstance(before, str))
        return opening + text + " " * (text.endswith("`") and not isinstance(after, str))

    convert_em = convert_del = convert_strong

    def convert_img(self, el: Any, text: str, parent_tags: Any) -> str:
        alt = _SYNTAX.sub(r"\\\g<0>", " ".join(el.get("alt", "").split()))
        return f"![{alt}]({destination(el['src']) or el['src']})"

    def convert_figcaption(self, el: Any, text: str, parent_tags: Any) -> str:
        return f"\n\n*{text.strip()}*"

    def convert_list(self, el: Any, text: str, parent_tags: Any) -> str:
        # Only a list that starts at 1 may follow a line of text directly.
        return ("\n" if el.li["value"] == "1" or el.name == "ul" else "\n\n") + text.rstrip() + "\n\n"

    convert_ul = convert_ol = convert_list

    def convert_li(self, el: Any, text: str, parent_tags: Any) -> str:
        """markdownify would count the items before each one, which takes quadratic time."""
        marker = f"{el['value']}. " if el.parent.name == "ol" else "- "
        text = re.sub(r"\n\n(?=(?:-|1\.) )", "\n", text.strip(), count=1)
        return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text) + "\n"

    def convert_td(self, el: Any, text: str, parent_tags: Any) -> str:
        return " " + " ".join(text.split()).replace("|", "\\|") + " |"

    convert_th = convert_td


def _around(text: str, before: str, after: str) -> str:
    """Markers go inside the spaces at the ends of `text`."""
    inner = text.strip()
    return text.replace(inner, f"{before}{inner}{after}", 1) if inner else text
