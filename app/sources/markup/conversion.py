"""Each piece of the flow as a block: its plain text, its links, and Markdown that is safe to print."""

import re

from lxml.html import HtmlElement

from reread.graphs.text import destination, fence_for
from reread.graphs.values import Block, BlockKind, Link
from reread.sources import limits
from reread.sources.line_breaks import continues, ends_sentence
from reread.sources.markup.flow import Flow
from reread.sources.markup.formulas import inline_formulas
from reread.sources.markup.notes import stowed_notes
from reread.sources.markup.trees import FORMULA, HEADINGS, line_beside, make, text_of
from reread.sources.markup.writing import Writer, inert

_KINDS: dict[object, BlockKind] = {
    "p": "paragraph",
    "ul": "list",
    "ol": "list",
    "blockquote": "quote",
    "table": "table",
    "figure": "figure",
    **dict.fromkeys(HEADINGS, "heading"),
}


def to_blocks(root: HtmlElement) -> list[Block]:
    """The blocks in a tidied element, which is used up. They have no ids yet."""
    limits.CHARACTERS.enforce(len(text_of(root)))
    writer, notes = Writer(), stowed_notes(root)
    blocks = _blocks(root, writer)
    # Plugins that show a note in a pop-up often list it at the end too.
    endings = {_ending(line) for block in blocks for line in block.text.split("\n")} if notes else set()
    (end := make("div")).append(listed := make("ol"))
    listed.extend(note for note in notes if _ending(text_of(note)) not in endings)
    return blocks + _blocks(end, writer)


def _blocks(root: HtmlElement, writer: Writer) -> list[Block]:
    return [block for piece in Flow(root) if (block := _block(piece, writer)).markdown]


def _ending(text: str) -> str:
    return re.sub(r"^\d+", "", re.sub(r"\W", "", text))[-60:]


def _block(piece: HtmlElement, writer: Writer) -> Block:
    if piece.tag == "pre":
        code = piece.text or ""
        fence = fence_for(code)
        return Block(id="", kind="code", text=code, markdown=f"{fence}{piece.get('lang')}\n{code}\n{fence}")
    if piece.tag == FORMULA:
        tex = " ".join(re.sub(r"(?m)(?<!\\)%.*\n", "\n", piece.text or "").split())
        # Empty braces keep a renderer without math from taking the line for a fence or a heading.
        line = re.sub(r"^(?=[~#>=])", "{}", inert(tex.replace("`", "'")))
        return Block(id="", kind="math", text=f"$${tex}$$", markdown=f"$$\n{line}\n$$")
    markdown = writer.markdown(piece)
    links = {(text_of(link), destination(link.get("href", ""))): None for link in piece.iter("a")}
    for struck in list(piece.iter("del")):
        # Plain text cannot show that its author took this back, and no claim may be checked against it.
        gap = "[…]" if _leaves_gap(struck) else None
        struck.clear(keep_tail=True)
        struck.text = gap
    return Block(
        id="",
        kind=_KINDS[piece.tag],
        text="\n".join(filter(None, _text_lines(piece))),
        markdown=markdown,
        level=HEADINGS.index(piece.tag) + 1 if piece.tag in HEADINGS else 0,
        links=[Link(text=text, url=url) for text, url in links],
    )


def _leaves_gap(struck: HtmlElement) -> bool:
    """Whether it is a sentence's figure, with no other beside it. Of words, a replacement cannot be told."""
    text = text_of(struck)
    if not re.search(r"\d", text) or ends_sentence(text):
        return False
    before, after = line_beside(struck).split(), line_beside(struck, after=True).split()
    is_replaced = re.search(r"(?<![\[\d])\d", " ".join(before[-1:] + after[:3]))
    return bool(re.search(r"\w", "".join(before + after))) and not is_replaced


def _text_lines(element: HtmlElement) -> list[str]:
    if element.tag == "tr":
        cells = [inline_formulas(text_of(cell)) for cell in element]
        return [" | ".join(cells).strip() if any(cells) else ""]
    if element.tag in ("ul", "ol", "li", "blockquote", "table", "figure"):
        return [line for child in element for line in _text_lines(child)]
    for line_break in element.iter("br"):
        line_break.text = "\ue000"
    lines: list[str] = []
    for line in map(str.strip, text_of(element).split("\ue000")):
        if lines and continues(lines[-1], line):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines
