"""What a model writes: Markdown in which labels cite the post. Only its structure and its words are read.

Nothing here is checked yet, and none of the model's own Markdown is ever shown.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from reread.graphs.text import CODE, TEX, count_words, shareable, split_sentences
from reread.graphs.values import Element, row_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_VERBATIM = f"{CODE.pattern}|{TEX.pattern}"
_LABELS = r"(?i:(?:blocks? )?b\d[\d.]*(?:(?:[,;] ?| ?[-–~] ?| )b?\d[\d.]*)*)"
_CITATION = rf" ?(?<!!)(?:\[{_LABELS}\]|\({_LABELS}\)(?=\W*$))(?:,?\s?\[{_LABELS}\])*"
_STOP = "[.!?。！？][\"'”’)*]*"
_CITED_END = re.compile(rf"{_CITATION}{_STOP}(?![.\w])|{_STOP}{_CITATION}\.?")
_MATERIAL = re.compile(r"(?im)!\[(b\d+)[^\]\n]*\](?:\([^)\n]*\))?|^\[(b\d+)\]$")
_MARKUP = re.compile(
    rf"(?P<kept>{_VERBATIM})|(?P<labels>{_CITATION})|\\(?P<escaped>[_*$#<>~])|<br ?/?>"
    r"|(?<![\w*])\*(?P<italic>[^\W_][^*]*)(?<! )\*(?![*A-Za-z0-9])"
)
_BOLD = re.compile(rf"{_VERBATIM}|(?<![A-Za-z0-9])\*\*(?! )(?P<term>(?:{_VERBATIM}|[^*])+)\*\*")
# Models turn to HTML where they doubt that Markdown will close, as before a Korean particle.
_TAG_MARKS = {"strong": "**", "b": "**", "code": "`", "em": "", "i": ""}
_TAGGED = re.compile(rf"{_VERBATIM}|<(?P<tag>{'|'.join(_TAG_MARKS)})>(?P<text>.+?)</(?P=tag)>")
_NO_FOCUS = re.compile(r"(?m)^\W*NOT COVERED\W*$")


@dataclass
class Wording:
    text: str
    labels: list[str]
    bold: list[str] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)


@dataclass
class Piece:
    """An element, whose ids are still to come unless it is a material."""

    element: Element
    sentences: list[Wording]
    copied: str = ""
    """The text of a code block, which counts only if a listing of the post has it."""


@dataclass
class Chapter:
    """What stands under one heading, or before the first."""

    heading: str
    level: int
    pieces: list[Piece] = field(default_factory=list)


def finished(reply: str) -> str:
    """As much of a reply that is still being written as ends with a whole line or a cited sentence."""
    before, _, line = reply.rpartition("\n")
    ends = [] if line.lstrip().startswith("|") else [end.end() for end in _CITED_END.finditer(line)]
    return f"{before}\n{line[: max(ends, default=0)]}"


def denies_focus(reply: str) -> bool:
    return bool(_NO_FOCUS.search(reply))


def chapters(reply: str) -> list[Chapter]:
    """Display formulas are passed over, since only the post's own are shown."""
    found, lists = [Chapter("", 0)], list[bool]()
    rows: list[list[str]] = []
    tokens = _parser().parse(_prepared(reply))
    for at, token in enumerate(tokens):
        pieces, opening = found[-1].pieces, tokens[at - 1]
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                lists.append(token.type == "ordered_list_open")
            case "bullet_list_close" | "ordered_list_close":
                lists.pop()
            case "fence":
                pieces.append(Piece(Element(kind="material", ids=[]), [], copied=token.content))
            case "tr_open":
                rows.append([])
            case "table_close":
                pieces.append(_table(rows))
                rows = []
            case "inline" if rows:
                rows[-1].append(token.content)
            case "inline" if opening.type == "heading_open":
                found.append(Chapter(words_of(token.content).text, len(opening.markup)))
            case "inline":
                element = Element(kind="paragraph", ids=[])
                if lists:
                    is_first = tokens[at - 2].type == "list_item_open"
                    depth, number = len(lists) - is_first, int(lists[-1] and is_first)
                    element = Element(kind="item", ids=[], depth=depth, number=number)
                pieces += _text(token.content, element)
    for chapter in found:
        _share_labels(chapter.pieces)
    return found


def words_of(markdown: str) -> Wording:
    """Its plain text, apart from the labels that it cites and the terms that it sets in bold."""
    labels, bold = [], []

    def plain(found: re.Match[str]) -> str:
        labels.append(found["labels"])
        return found["kept"] or found["escaped"] or found["italic"] or ("" if found["labels"] else " ")

    def unbold(found: re.Match[str]) -> str:
        bold.append(found["term"])
        return found["term"] or found[0]

    text = " ".join(_BOLD.sub(unbold, _MARKUP.sub(plain, _untagged(markdown))).split())
    return Wording(re.sub(r"(?<!\.)\.\.$", ".", text), [*filter(None, labels)], [*filter(None, bold)])


def _untagged(markdown: str) -> str:
    def marked(found: re.Match[str]) -> str:
        if not (tag := found["tag"]):
            return found[0]
        return (
            _TAG_MARKS[tag] + (found["text"] if tag == "code" else _untagged(found["text"])) + _TAG_MARKS[tag]
        )

    return _TAGGED.sub(marked, markdown)


def _sentences(markdown: str) -> list[Wording]:
    """Each with the labels that end it. A model may cite once for two, or open with a bold label."""
    markdown = " ".join(markdown.split())
    ends = [end.end() for end in _CITED_END.finditer(markdown)]
    found = []
    for start, end in zip([0, *ends], [*ends, len(markdown)], strict=True):
        whole, texts = words_of(markdown[start:end]), list[str]()
        for text in split_sentences(whole.text):
            is_label = texts and (count_words(texts[-1]) < 5 or texts[-1] in whole.bold)
            texts.append(f"{texts.pop()} {text}" if is_label else text)
        found += [
            Wording(text, whole.labels, [term for term in whole.bold if term in text]) for text in texts
        ]
    return [sentence for sentence in found if count_words(sentence.text)]


def sentences(markdown: str) -> list[Wording]:
    """Those of a fix, which may come with its bullet or its number."""
    return _sentences(re.sub(r"^\s*(?:[-*] |\d+\. )?(?:\(\d+\) )?", "", markdown))


def row(header: list[str], markdown: str) -> list[Wording]:
    """The one row that `markdown` holds, if it has that table's columns."""
    lines = [
        "|" + " x |" * len(header),
        "|" + " - |" * len(header),
        re.sub(r"^\(\d+\) ", "", markdown.strip()),
    ]
    found = [one for piece in chapters("\n".join(lines))[0].pieces for one in piece.sentences][:1]
    fits = found and len(found[0].cells) == len(header) and all(found[0].cells)
    return [Wording(row_text(header, one.cells), one.labels, one.bold, one.cells) for one in found if fits]


def _text(markdown: str, element: Element) -> Iterator[Piece]:
    """A paragraph or item, cut where it shows a material."""
    markdown, start = re.sub(r"(?m)^\|.*", "", markdown), 0
    for shown in [*_MATERIAL.finditer(markdown), None]:
        if own := _sentences(markdown[start : shown.start() if shown else None]):
            yield Piece(element, [one for one in own if element.kind == "item" or _asserts(one)])
        if shown:
            yield Piece(Element(kind="material", ids=[(shown[1] or shown[2]).lower()]), [])
            start = shown.end()


def _asserts(sentence: Wording) -> bool:
    """A label or an echo of the prompt states nothing that could be wrong, so no check would stop it."""
    is_finished = re.search(r"[.!?。！？다:]\W*$", sentence.text)
    return count_words(sentence.text) >= (1 if sentence.text.endswith(":") else 2 if is_finished else 8)


def _table(rows: list[list[str]]) -> Piece:
    header, *body = [[words_of(cell) for cell in cells] for cells in rows]
    # A column of nothing but labels is no column.
    columns = [at for at in range(len(header)) if any(cells[at].text for cells in body)]
    names, found = [header[at].text for at in columns], []
    for cells in body:
        texts = [cells[at].text for at in columns]
        labels, bold = [x for cell in cells for x in cell.labels], [x for cell in cells for x in cell.bold]
        found += [Wording(row_text(names, texts), labels, bold, texts)] if any(texts) else []
    return Piece(Element(kind="table", ids=[], header=names), found)


def _share_labels(pieces: list[Piece]) -> None:
    """What introduces a list or a table, and cites nothing, rests on what it introduces."""
    for piece, after in zip(pieces[-2::-1], pieces[::-1], strict=False):
        introduces = after.element.kind != "paragraph" and after.element != piece.element
        if introduces and piece.sentences and after.sentences and not piece.sentences[-1].labels:
            piece.sentences[-1].labels = after.sentences[0].labels


def _prepared(reply: str) -> str:
    def in_row(line: re.Match[str]) -> str:
        """A parser would drop labels after the last bar, and cut a cell at a bar in code or TeX."""
        text = re.sub(rf"\|({_CITATION})\s*$", r"\1 |", line[0])
        return re.sub(CODE.pattern + r"|\$[^$ ]+\$", lambda span: re.sub(r"(?<!\\)\|", r"\\|", span[0]), text)

    reply = re.sub(r"(?s)\A\s*```(?:markdown|md)?\n(.*?)(?:\n```\s*)?\Z", r"\1", reply)
    reply = re.sub(r"(?m)^ *\$\$[^$]*(?:\$\$.*|\Z)", "", _NO_FOCUS.sub("", reply))
    return re.sub(r"(?m)^ *\|.*", in_row, reply)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return shareable(parser.disable(["code", "lheading", "reference", "inline", "text_join"]))
