"""An outline cuts an article's body into consecutive sections, and shares the word budget among them."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pydantic import Field

from reread.graphs.values.article import Article, Block, prose_words
from reread.graphs.values.claim import Claim
from reread.graphs.values.records import Record

_WORDS_A_SECTION = 65
_WORDS_OF_A_BRIEF = 150
_MOST_SECTIONS = 12


class Planned(Record):
    """One section to write. It runs from its first block to the next section's."""

    heading: str
    """Empty where the writer is to name it."""
    point: str = ""
    """What it should get across."""
    start: str
    """The id of its first block."""
    words: int | None = Field(default=None, ge=0)
    """The length that its importance earns it; 0 leaves it out. Unset: by the length of its blocks."""


class Term(Record):
    source: str
    translation: str


class Outline(Record):
    sections: list[Planned]
    """In the article's order; `align` makes them so."""
    words: int
    """The summary's length, TL;DR included."""
    is_strict: bool = True
    """Whether that length was asked for, and so is a ceiling and not just an aim."""
    language: str
    style: str = "notes"
    focus: str = ""
    misses_focus: bool = False
    tldr: list[Claim] = []
    """Written with the plan, so that a reader has something at once."""
    glossary: list[Term] = []
    is_edited: bool = False
    """By a person, whose headings stand."""

    @property
    def tldr_words(self) -> int:
        return min(self.words, max(25, min(60, self.words // 5)))

    @property
    def is_weighed(self) -> bool:
        planned = [section.words for section in self.sections]
        return any(planned) and None not in planned

    def leaves_out(self, section: Planned) -> bool:
        return section.words == 0 and any(other.words != 0 for other in self.sections)

    def passages(self, article: Article) -> list[list[Block]]:
        """The blocks of each section."""
        return cut(article.body, self.sections)

    def shares(self, article: Article) -> list[int]:
        """The words of each section: as planned, or else more, but not twice as many, for twice the prose."""
        room, planned = self.words - self.tldr_words, [section.words or 0 for section in self.sections]
        if self.is_weighed:
            # A narrow focus is no reason to pad.
            return [words * room // max(sum(planned), room if self.focus else 0) for words in planned]
        own = zip(self.sections, self.passages(article), strict=True)
        weights = [0 if self.leaves_out(section) else prose_words(blocks) ** 0.7 for section, blocks in own]
        return [int(room * weight / (sum(weights) or 1)) for weight in weights]


def word_budget(article: Article, asked: int | None, style: str = "notes") -> int:
    """About a sixth of the article, unless asked otherwise; never more than the article itself."""
    length = prose_words(article.body)
    usual = min(1000, max(length // 6, min(130, length // 2), 40))
    return min(length, asked or (min(_WORDS_OF_A_BRIEF, 2 * usual // 3) if style == "brief" else usual))


def section_count(words: int, parallel: int = 1) -> int:
    """How many sections suit a summary of this length."""
    return min(most_sections(words, parallel), max(3, parallel, round(words / _WORDS_A_SECTION)))


def most_sections(words: int, parallel: int = 1) -> int:
    """Any more would leave a section less than a sentence or two."""
    return max(1, min(max(_MOST_SECTIONS, parallel), (words - 20) // 24))


def cut(blocks: list[Block], sections: Sequence[Planned]) -> list[list[Block]]:
    positions = {block.id: position for position, block in enumerate(blocks)}
    starts = [positions[section.start] for section in sections]
    return [blocks[start:end] for start, end in pairwise([*starts, len(blocks)])]


def align(sections: Sequence[Planned], blocks: list[Block]) -> list[Planned]:
    """Make proposed sections cover `blocks` once, in order, each with some prose. Empty if none is usable."""
    positions = {block.id: position for position, block in enumerate(blocks)}
    by_position: dict[int, Planned] = {}
    for section in sections:
        if (position := positions.get(section.start)) is not None:
            while position and blocks[position - 1].kind == "heading":
                position -= 1
            by_position.setdefault(position, section.but(start=blocks[position].id))
    ordered = [by_position[position] for position in sorted(by_position)]
    kept = [section for section, own in zip(ordered, cut(blocks, ordered), strict=True) if prose_words(own)]
    return [kept[0].but(start=blocks[0].id), *kept[1:]] if kept else []


def own_sections(blocks: list[Block]) -> list[Planned]:
    """The article's main sections, under its own headings. The text before the first has none."""
    levels = Counter(block.level for block in blocks if block.kind == "heading")
    sections = [Planned(heading="", start=blocks[0].id)]
    for level in sorted(levels):
        headings = [block for block in blocks if block.kind == "heading" and block.level <= level]
        # Last first: of a heading and the subheading right below it, the subheading names the section.
        proposed = [Planned(heading=block.text, start=block.id) for block in reversed(headings)]
        found = align([*proposed, sections[0]], blocks) or sections
        if len(found) > 2 * _MOST_SECTIONS and len(sections) > 2:
            break
        sections = found
        # Go a level deeper while one section is most of the article, or as long as a post itself.
        longest = max(map(prose_words, cut(blocks, sections)))
        if len(sections) > 2 and longest <= min(2000, prose_words(blocks) / 2):
            break
    return sections


def even_sections(blocks: list[Block], count: int) -> list[Planned]:
    """Unnamed sections of about equal length, for an article without headings."""
    total, seen = prose_words(blocks), 0
    starts: dict[int, str] = {}
    for block in blocks:
        starts.setdefault(min(count - 1, seen * count // max(1, total)), block.id)
        seen += prose_words([block])
    return align([Planned(heading="", start=start) for start in starts.values()], blocks)


def merge_down(sections: list[Planned], blocks: list[Block], most: int) -> list[Planned]:
    """Join the shortest neighbours until there are at most `most`. A joined section needs a new heading."""
    sections, sizes = list(sections), [prose_words(own) for own in cut(blocks, sections)]
    while len(sections) > most:
        at = min(range(len(sizes) - 1), key=lambda i: sizes[i] + sizes[i + 1])
        point = " ".join(section.point for section in sections[at : at + 2]).strip()
        words = [section.words for section in sections[at : at + 2] if section.words is not None]
        sections[at : at + 2] = [
            sections[at].but(heading="", point=point, words=sum(words) if words else None)
        ]
        sizes[at : at + 2] = [sizes[at] + sizes[at + 1]]
    return sections
