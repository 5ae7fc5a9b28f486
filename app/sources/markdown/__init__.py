"""Markdown and its front matter. It is rendered and read as HTML, so any HTML in it is cleaned too."""

import re
import threading
from functools import cache, partial
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, strikethrough
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from reread.graphs.text import TEX
from reread.sources import limits, markup
from reread.sources.extraction import Extraction
from reread.sources.markdown import templates
from reread.sources.markdown.mentions import escape_unclosed, mentions_plugin

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_parsing = threading.Lock()


def read_markdown(text: str, url: str = "", *, is_mdx: bool = False) -> Extraction:
    _check_size(text)
    fields, text = _front_matter(text)
    values = partial(_field, fields) if fields else None
    is_mdx = is_mdx or templates.uses_components(text)
    text = templates.without_mdx(text, values) if is_mdx else text
    text = templates.without_tags(text, values, set() if is_mdx else _indented_code(text))
    tree = markup.parse(render(text, is_mdx=is_mdx))
    markup.tidy(tree, url)
    return Extraction(
        markup.to_blocks(tree),
        title=_field(fields, "title"),
        author=_field(fields, "author", "authors"),
        date=_field(fields, "date", "published", "pubdate", "created"),
        language=_field(fields, "lang", "language"),
        tags=[_field(fields, "tags")],
    )


def render(text: str, *, is_mdx: bool = False) -> str:
    """The HTML of Markdown that has no front matter."""
    _check_size(text)
    parser, footnotes = _parser(is_mdx), dict[str, Any]()
    with _parsing:  # it builds its tables on first use, and a second thread would find them half full
        tokens = parser.parse(text, footnotes)
    # The parser would silently skip what lies deeper.
    limits.MARKDOWN_DEPTH.enforce(max((token.level for token in tokens), default=0))
    return escape_unclosed(parser.renderer.render(tokens, parser.options, footnotes))


def _check_size(text: str) -> None:
    limits.CHARACTERS.enforce(len(text))
    limits.LINES.enforce(text.count("\n"))


def _indented_code(text: str) -> set[int]:
    """The numbers of its lines. Only the parser can tell it from what is indented under a list's item."""
    parser, tokens = _parser(False), list[Token]()
    if re.search(r"\{[{%:#]|:::|<[A-Z]", text) and ("    " in text or "\t" in text):
        with _parsing:
            parser.block.parse(text, parser, {}, tokens)
    return {line for each in tokens if each.type == "code_block" and each.map for line in range(*each.map)}


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    found = _FRONT_MATTER.match(text[:20_000])
    # A rule may open a post too, and then no `name: value` follows it.
    if not found or not (pairs := re.findall(r"(?m)^([\w-]+) *[:=][ \t]*(.*)", found[2])):
        return {}, text
    if not (re.match(r"[\w#\"']", found[2]) or "title" in dict(pairs)):
        return {}, text
    import tomllib

    import yaml

    try:
        fields = dict(tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, TypeError, RecursionError):
        # Most often an unquoted title with a colon in it.
        fields = {name: value.strip("\"' ") for name, value in pairs}
    return {str(name).lower(): value for name, value in fields.items()}, text[found.end() :]


def _field(fields: dict[str, Any], *names: str) -> str:
    value = next((fields[name] for name in names if fields.get(name)), "")
    values = value if isinstance(value, list) else [value]
    values = [each.get("name", "") if isinstance(each, dict) else each for each in values]
    return ", ".join(str(each) for each in values if not isinstance(each, list | dict))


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
    return parser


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
