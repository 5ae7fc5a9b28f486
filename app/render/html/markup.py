"""Blocks and sentences as HTML. Every tag is written here; none is taken from a page or a model."""

import html
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from reread.graphs.text import CODE, TEX, destination, shareable
from reread.graphs.values import Block
from reread.render.emphasis import with_bold

_VERBATIM = re.compile(rf"(?P<code>{CODE.pattern})|{TEX.pattern}")
# The web, an embedded picture, or a path without a host: `//host/…` in a local file would open a share.
_IMAGE = re.compile(r"(?i)https?://|data:image/|(?![/\\]|%5C)[^:]+$")
_MACRO = re.compile(r"\\(?:(?:re)?newcommand|newenvironment|def|DeclareMathOperator)")
_MATH_ATTRIBUTES = {"accent", "columnalign", "display", "linethickness", "mathvariant", "stretchy", "width"}
_UNCONVERTED = {r"\arg": "arg", r"\{": "{", r"\}": "}", "&": ""}


def sentence_html(text: str, bold: Sequence[str] = ()) -> Markup:
    """Plain text in which code, TeX and key terms are set as such."""
    runs = with_bold(text, bold)
    return Markup().join(
        Markup("<strong>{}</strong>").format(_set(run)) if at % 2 else _set(run)
        for at, run in enumerate(runs)
    )


def _set(text: str) -> Markup:
    pieces, end = [], 0
    for span in _VERBATIM.finditer(text):
        inside = span[0].strip("`" if span["code"] else "$")
        pieces += [text[end : span.start()], _code(inside) if span["code"] else _formula(inside)]
        end = span.end()
    return Markup().join([*pieces, text[end:]])


def block_html(block: Block, defers_pictures: bool = False) -> Markup:
    """A picture that is deferred is a button, and nothing is fetched until that is pressed."""
    return markdown_html(block.markdown, defers_pictures)


@lru_cache(4096)  # the page draws a post again for each message
def markdown_html(markdown: str, defers_pictures: bool = False) -> Markup:
    return Markup(
        _markdown().render(markdown, {"defers_pictures": defers_pictures, "markdown": markdown}).strip()
    )


def _code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(text)


def _formula(tex: str, display: str = "inline") -> Markup:
    """MathML, which browsers set without a script; or the TeX itself where it cannot be converted."""
    # Macros can expand without end, and the converter knows `aligned` only by its other name.
    source = re.sub(r"\{(?:aligned|align|eqnarray\*?)\}", "{align*}", tex)
    source = re.sub(r"\\(?:begin|end)\{equation\*?\}|\\label\{[^}]*\}|\\nonumber", "", source)
    try:
        shown = _code(tex) if _MACRO.search(tex) else _mathml(convert_to_element(source, display=display))
    except Exception:  # the converter's errors share no base class
        shown = _code(tex)
    kind = "formula display" if display == "block" else "formula"
    return Markup('<span class="{}" data-tex="{}">{}</span>').format(kind, tex, shown)


def _mathml(element: Element) -> Markup:
    """The converter's own serializer would let `\\text{<script>}` and `\\href` through."""
    attributes = Markup().join(
        Markup(' {}="{}"').format(*item) for item in element.items() if item[0] in _MATH_ATTRIBUTES
    )
    text = html.unescape(_UNCONVERTED.get(element.text or "", element.text or ""))
    content = Markup().join([text, *map(_mathml, element)])
    return Markup("<{0}{1}>{2}</{0}>").format(element.tag, attributes, content)


class _Renderer(RendererHTML):
    """A method renders the tokens it is named after."""

    def link_open(self, tokens: Sequence[Token], at: int, *_: Any) -> str:
        target = destination(str(tokens[at].attrs["href"]))
        return f'<a href="{html.escape(target)}">' if target else "<a>"

    def image(self, tokens: Sequence[Token], at: int, _: Any, env: Any) -> str:
        source, description = str(tokens[at].attrs["src"]), tokens[at].content
        if not _IMAGE.match(source):
            return html.escape(description)
        if not env["defers_pictures"] or source.lower().startswith("data:"):
            tag = '<img src="{0}" alt="{1}" loading="lazy">'
        elif destination(source):
            tag = '<button type="button" class="picture" data-src="{0}" data-alt="{1}">{2}</button>'
        else:  # a file beside the post's own, which the browser did not send
            tag = '<span class="picture">{2}</span>'
        is_captioned = env["markdown"].count(description) > 1
        return str(Markup(tag).format(source, description, "" if is_captioned else description))

    def th_open(self, tokens: Sequence[Token], at: int, *_: Any) -> str:
        # The page's policy forbids the `style` attribute that would align a column.
        side = str(tokens[at].attrs.get("style", "left")).removeprefix("text-align:")
        return f'<{tokens[at].tag} class="{side}">'

    td_open = th_open


@cache
def _markdown() -> MarkdownIt:
    """Shared, since building one takes longer than rendering a block."""
    parser = MarkdownIt("js-default", renderer_cls=_Renderer)
    parser.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
    for kind, display in {"inline": "inline", "inline_double": "block", "block": "block"}.items():
        parser.add_render_rule(
            f"math_{kind}",
            lambda _, tokens, at, *__, display=display: str(_formula(tokens[at].content.strip(), display)),
        )
    return shareable(parser)
