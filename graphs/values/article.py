"""An article is a list of blocks with stable ids. Plans, citations and reports all speak in those ids."""

import re
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import Literal, NamedTuple

from reread.graphs.text import count_words
from reread.graphs.values.records import Record

BlockKind = Literal["heading", "paragraph", "list", "quote", "code", "table", "figure", "math"]

# The warnings that an article is only part of its post. Results pass warnings on, and are rendered with
# these in their own language. Stored articles hold them, so they cannot be reworded.
PREVIEW = "Only a preview of the post seems to have been read: the rest is behind a paywall or a login."
MISSING_PAGES = "Only part of the post was read. Pages known to be missing: "

_APPARATUS = re.compile(
    r"\W*(?:[\dIVX]+\W+)?(?:references?|bibliography|citations?|works cited|(?:foot|end)notes|further reading"
    r"|(?:table of )?contents|acknowledge?ments?|how to cite|cited? as|see also|related (?:posts|articles)"
    r"|참고\s?(?:문헌|자료|링크|사이트)?|참조|출처|목차|차례|각주|레퍼런스|参考(?:文献|资料|資料)?|目次|目录)\W*",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"\[?\d+[\].]|https?://")
_IMAGE = re.compile(r"!\[(?:\\.|[^\\\]])*\]\((?P<address>[^\s()]+)\)")


class Link(Record):
    text: str
    url: str


class Span(Record):
    """A stretch of a block: `block.text[start:end]`."""

    block: str
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.block == other.block and self.start < other.end and other.start < self.end


class Block(Record):
    """One heading, paragraph, whole list, quotation, listing, table, figure or display formula."""

    id: str
    """`b1`, `b2`, … in reading order."""
    kind: BlockKind
    text: str
    """What a reader sees, without Markdown or addresses. Math stays TeX between dollar signs. A list has
    an item a line, a table a row a line, and a figure has its caption."""
    markdown: str
    level: int = 0
    """1 to 6 for a heading."""
    page: int | None = None
    """The page of a PDF."""
    url: str = ""
    """The address of the further page that it is on, if the post has several."""
    links: list[Link] = []
    """The absolute HTTP(S) links in the text."""

    @property
    def span(self) -> Span:
        return Span(block=self.id, start=0, end=len(self.text))

    @property
    def is_prose(self) -> bool:
        return self.kind in ("paragraph", "list", "quote")

    @property
    def is_material(self) -> bool:
        """Whether a summary shows it unchanged rather than retelling it."""
        return self.kind in ("figure", "table", "code", "math")


class Image(NamedTuple):
    """A figure's Markdown, cut around its picture's address."""

    before: str
    address: str
    after: str


def image_of(block: Block) -> Image | None:
    if block.kind != "figure" or not (image := _IMAGE.match(block.markdown)):
        return None
    start, end = image.span("address")
    return Image(block.markdown[:start], image["address"], block.markdown[end:])


class Article(Record):
    """A post as it was read."""

    format_version: Literal[1] = 1
    title: str
    url: str = ""
    """Where it is on the web. Empty for a file or standard input."""
    file: str = ""
    """The name, without folders, of the file it came from."""
    author: str = ""
    date: str = ""
    """As YYYY-MM-DD."""
    language: str = "en"
    """An ISO 639-1 code."""
    tags: list[str] = []
    """Those that its author gave it."""
    blocks: list[Block]
    """The title is not among them."""
    warnings: list[str] = []
    """What a reader should know about how it was read."""
    repeats: list[str] = []
    """Its phrases that the rest of the page also has, without case, accents or punctuation. A link that
    starts with one may open the page at a menu or a teaser."""
    seams: list[str] = []
    """Its pairs of words that the page divides otherwise, as with a line break, an icon or a footnote's
    number. A browser finds no text that runs across one."""

    @property
    def markdown(self) -> str:
        title = re.sub(r"[\\`*_\[\]<>]", r"\\\g<0>", self.title)
        return "\n\n".join([f"# {title}", *(block.markdown for block in self.blocks)]) + "\n"

    def text_of(self, span: Span) -> str:
        return self.by_id[span.block].text[span.start : span.end]

    @cached_property
    def by_id(self) -> dict[str, Block]:
        return {block.id: block for block in self.blocks}

    @property
    def texts(self) -> dict[str, str]:
        return {block.id: block.text for block in self.blocks}

    @cached_property
    def body(self) -> list[Block]:
        """The blocks that make the argument: no references, acknowledgements or table of contents."""
        headings = {_bare(block.text) for block in self.blocks if block.kind == "heading"}
        dropped = {block.id for block in self.blocks if _lists_headings(block, headings)}
        for at, label in enumerate(self.blocks):
            if label.kind in ("heading", "paragraph") and _APPARATUS.fullmatch(label.text):
                under = list(takewhile(partial(_is_under, label), islice(self.blocks, at + 1, None)))
                # In a post on Rust, "References" is a topic like any other.
                text = prose_words(block for block in under if not _is_entry(block))
                if text <= max(40, 0.3 * prose_words(under)) or "acknowledg" in label.text.lower():
                    dropped.update(block.id for block in (label, *under))
        kept = [block for block in self.blocks if block.id not in dropped]
        return kept if any(block.is_prose for block in kept) else self.blocks


def prose_words(blocks: Iterable[Block]) -> int:
    return sum(count_words(block.text) for block in blocks if block.is_prose)


def _is_under(label: Block, block: Block) -> bool:
    """Whether `block` is still part of the references or contents that `label` opens."""
    if block.kind == "heading":
        return label.kind == "heading" and block.level > label.level
    # Contents are often followed by an introduction with no heading, and a bare label has no clear end.
    is_open_ended = label.kind != "heading" or re.search("(?i)contents|목차|차례|目次|目录", label.text)
    return (
        not is_open_ended
        or block.kind != "paragraph"
        or count_words(block.text) <= 15
        or bool(_NUMBERED.match(block.text))
    )


def _is_entry(block: Block) -> bool:
    is_cited = block.links or _NUMBERED.match(block.text) or re.search(r"\b(?:19|20)\d\d\b", block.text)
    return block.kind != "paragraph" or bool(is_cited)


def _lists_headings(block: Block, headings: set[str]) -> bool:
    items = block.text.splitlines()
    listed = sum(_bare(item) in headings for item in items)
    return block.kind == "list" and len(items) >= 3 and listed >= 0.7 * len(items)


def _bare(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text).casefold()
