"""Markdown as HTML, by markdown-it with footnotes and formulas."""

import re
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, strikethrough
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from reread.graphs.text import TEX, shareable
from reread.sources import limits
from reread.sources.markdown.mentions import escape_unclosed, mentions_plugin


def render(text: str, *, is_mdx: bool = False) -> str:
    """The HTML of Markdown that has no front matter."""
    limits.enforce_on_text(text)
    parser, footnotes = _parser(is_mdx), dict[str, Any]()
    tokens = parser.parse(text, footnotes)
    # The parser would silently skip what lies deeper.
    limits.MARKDOWN_DEPTH.enforce(max((token.level for token in tokens), default=0))
    return escape_unclosed(parser.renderer.render(tokens, parser.options, footnotes))


def indented_code(text: str) -> set[int]:
    """The numbers of its lines. Only the parser can tell it from what is indented under a list's item."""
    parser, tokens = _parser(False), list[Token]()
    if re.search(r"\{[{%:#]|:::|<[A-Z]", text) and ("    " in text or "\t" in text):
        parser.block.parse(text, parser, {}, tokens)
    return {line for each in tokens if each.type == "code_block" and each.map for line in range(*each.map)}


@cache
def _parser(is_mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.MARKDOWN_DEPTH.most + 2}).enable(
        ["table", "strikethrough"]
    )
    parser.use(footnote_plugin).use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False)
    parser.use(mentions_plugin)
    if is_mdx:  # it indents what a component holds
        parser.disable("code")
    parser.inline.ruler.at("math_inline", _tex)
    parser.inline.ruler.at("strikethrough", _tildes)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # `markup` drops unsafe ones
    parser.add_render_rule(
        "math_block", lambda _, tokens, at, *__: f"<p>$${escape(tokens[at].content)}$$</p>"
    )
    parser.add_render_rule("image", _image)
    return shareable(parser)


def _tex(state: StateInline, silent: bool) -> bool:
    """Keep a formula's underscores and backslashes from being read as Markdown."""
    if state.src[state.pos] != "$" or not (formula := TEX.match(state.src, state.pos, state.posMax)):
        return False
    if "`" in formula[0]:
        return False
    if not silent:
        state.pending += formula[0]
    state.pos = formula.end()
    return True


def _tildes(state: StateInline, silent: bool) -> bool:
    """Tildes that follow a word strike nothing out. Korean has them in 3~~5일 and in 좋아요~~."""
    before, known = state.src[state.pos - 1 : state.pos], len(state.delimiters)
    if not strikethrough.tokenize(state, silent):
        return False
    if re.match(r"[^\W_]|[%°!?^)]", before):
        for delimiter in state.delimiters[known:]:
            delimiter.open = False
    return True


def _image(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
    """Markdown has no captions, so the title or the description of an image on its own serves as one."""
    image: str = renderer.image(tokens, at, options, env)
    caption = tokens[at].attrGet("title") or tokens[at].attrGet("alt")
    if len(tokens) > 1 or not caption:
        return image
    return f"<figure>{image}<figcaption>{escape(caption)}</figcaption></figure>"
