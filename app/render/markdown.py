"""A model's own Markdown, parsed and written afresh: its layout stays, and all else in it is only text."""

import re
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from reread.graphs.text import TEX, fence_for, printable, shareable
from reread.render.text import escape

# Noncharacters stand for the stars of emphasis while the text between them is escaped.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_FORMULA = re.compile(
    rf"{TEX.pattern}|\\\((?P<inline>[^$\n]{{1,400}}?)\\\)|\\\[\s(?P<shown>[^$]{{1,2000}}?)\\\]"
)
_FIGURES = re.compile(r"\+ +[\d(]|\d+\.[\d. ]*$|\d{4}\. ")
# What `escape` leaves: a table's rule, and a formula that would run on into the lines below.
_OPENS_BLOCK = re.compile(r"^(?=:|\$\$(?![^$]+\$\$$))")
# Viewers draw or run some listings, such as `mermaid` and `dataviewjs`, so only these keep their name.
_LANGUAGES = re.compile(
    r"bash|c|cpp|csharp|css|diff|go|html|java|javascript|js|json|kotlin|php|py|python|r|ruby|rust|sh|shell|sql"
    r"|swift|text|toml|ts|typescript|xml|yaml"
)
_RULES = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}


def harmless(text: str) -> str:
    """`text` with its lists, tables, emphasis, code and formulas, and no link, image, tag or control code."""
    text = printable(re.sub(f"[{_OPEN}{_CLOSE}]", "", text)).strip()
    markdown = _blocks(SyntaxTreeNode([*map(_flattened, _reader().parse(text))]))
    # Viewers differ on where a formula ends, and so on whether what follows is code.
    viewers = [MarkdownIt().enable("table"), MarkdownIt().enable("table").use(dollarmath_plugin)]
    tokens = [token for viewer in viewers for token in viewer.parse(markdown)]
    kinds = {part.type for token in tokens for part in [token, *(token.children or [])]}
    return _fenced(text) if kinds & {"html_block", "html_inline", "link_open", "image"} else markdown


def listed(items: Sequence[str], start: int | None = None) -> str:
    """Pieces of Markdown as a list, which is numbered if it has a `start`."""
    lines = []
    for at, item in enumerate(items):
        mark = "- " if start is None else f"{start + at}. "
        lines.append(mark + re.sub(r"\n(?!\n)", "\n" + " " * len(mark), item))
    return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(lines)


def _blocks(parent: SyntaxTreeNode) -> str:
    markdown = ""
    for node in parent.children:
        # A tight item's text is hidden, and the list under it follows with no gap.
        above = node.previous_sibling
        is_tight = above and above.hidden and node.type.endswith("_list") and "start" not in node.attrs
        markdown += ("\n" if is_tight else "\n\n") + _block(node)
    return markdown.lstrip("\n")


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "paragraph":
            # A model means its line breaks, as in a poem or a grid.
            return "  \n".join(_OPENS_BLOCK.sub(r"\\", line) for line in _lines(node))
        case "heading":
            title = re.sub(r"(?<= )#+$", r"\\\g<0>", " ".join(_lines(node)))
            return f"{'#' * max(2, int(node.tag[1]))} {title}"
        case "bullet_list" | "ordered_list":
            start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
            return listed([_blocks(item) for item in node.children], start)
        case "blockquote":
            return "\n".join(f"> {line}" for line in _blocks(node).split("\n"))
        case "fence" | "code_block":
            return _fenced(node.content, node.info.strip().lower())
        case "table":
            head, *body = [row.children for part in node.children for row in part.children]
            rows = [[" ".join(_lines(cell)).replace("|", r"\|") for cell in row] for row in (head, *body)]
            rows.insert(1, [_RULES.get(str(cell.attrs.get("style")), "---") for cell in head])
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "***"


def _fenced(code: str, language: str = "") -> str:
    fence = fence_for(code)
    return f"{fence}{language if _LANGUAGES.fullmatch(language) else ''}\n{code.rstrip()}\n{fence}"


def _lines(block: SyntaxTreeNode) -> list[str]:
    # An address ends at a space, so one keeps it from taking in the end of its emphasis.
    marked = block.children[0].content.replace(_CLOSE, f" {_CLOSE}")
    lines = [escape(line).replace(f" {_CLOSE}", _CLOSE) for line in marked.split("\n")]
    return [_starred(line) for line in lines if line]


def _flattened(token: Token) -> Token:
    """With its inline tokens as one text, since emphasis may nest deeper than a tree could be built."""
    if not token.children:
        return token
    return token.copy(content="".join(map(_marked, token.children)), children=None)


def _marked(token: Token) -> str:
    match token.type:
        case "softbreak" | "hardbreak":
            return "\n"
        case "code_inline":
            return f"`{token.content}`"
        case "em_open" | "strong_open" | "em_close" | "strong_close":
            return (_OPEN if token.nesting > 0 else _CLOSE) * len(token.markup)
    return re.sub(r"(?i)<br ?/?>", "\n", token.content)


def _starred(line: str) -> str:
    """Emphasis cannot end between a sign and a letter, as before a Korean particle: it takes in the word."""
    line = re.sub(rf"(?<=[^\w{_CLOSE}])({_CLOSE}+)(\w+)", r"\2\1", line)
    line = re.sub(rf"\b(\w+)({_OPEN}+)(?=[^\w{_OPEN}])", r"\2\1", line)
    # A star between spaces starts no emphasis, so arithmetic can stay as it was written.
    return re.sub(f"[{_OPEN}{_CLOSE}]", "*", line.replace(r" \* ", " * "))


def _read_list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`+ 35`, `42.` and `2024. 3. 5.` start no list."""
    text = state.src[state.bMarks[line] : state.eMarks[line]].lstrip()
    return not _FIGURES.match(text) and list_block(state, line, end, silent)


def _read_formula(state: StateInline, silent: bool) -> bool:
    """TeX is kept whole, between dollar signs, where Markdown would take its signs for its own."""
    if not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        dollars = "$" if found["inline"] else "$$" if found["shown"] else ""
        state.pending += dollars + " ".join((found["inline"] or found["shown"] or found[0]).split()) + dollars
    state.pos = found.end()
    return True


def _read_emphasis(state: StateInline, silent: bool) -> bool:
    """As models mean it: `2*3*4` and `__init__` have none, and `**50%**입니다` has."""
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    text, end = state.src, state.pos
    before, run, after = text[start - 1 : start], text[start:end], text[end : end + 1]
    follows_operand = bool(re.match(r"[\w)\]]" if run == "*" else r"[A-Za-z0-9)\]]", before))
    is_product = follows_operand and bool(re.match("[A-Za-z0-9(]" if run == "*" else "[0-9]", after))
    for delimiter in state.delimiters[-len(run) :]:
        if run[0] == "_":
            delimiter.open &= run == "_"
        else:
            delimiter.open = bool(after.strip()) and not follows_operand
            delimiter.close = bool(before.strip()) and before not in "([" and not is_product
    return True


@cache
def _reader() -> MarkdownIt:
    reader = MarkdownIt("commonmark", {"html": False}).enable("table")
    reader.disable(["link", "image", "autolink", "reference", "lheading"])
    reader.block.ruler.at("list", _read_list, {"alt": ["paragraph", "blockquote"]})
    reader.inline.ruler.before("escape", "formula", _read_formula)
    reader.inline.ruler.at("emphasis", _read_emphasis)
    return shareable(reader)
