"""A summary is sections of claims. Markdown, HTML and JSON are renderings of this one value."""

from typing import Literal

from reread.graphs.values.article import Article
from reread.graphs.values.records import Record, Result

Verdict = Literal["supported", "doubtful", "unsupported"]
Layer = Literal["rules", "nli", "model"]


class Claim(Record):
    """One sentence, the blocks it rests on, and what checking it found."""

    text: str
    evidence: list[str]
    """Ids of the blocks it cites, the best one first."""
    verdict: Verdict
    checked_by: list[Layer]
    """What judged this very wording."""
    reason: str = ""
    passage: str = ""
    """The sentence of the first evidence block that comes closest to it, verbatim."""
    quoted: bool = False
    """Whether it is the post's own sentence."""


class Section(Record):
    heading: str
    claims: list[Claim]
    materials: list[str] = []
    """Ids of the figures, tables, listings and formulas shown after the claims."""
    fell_back: bool = False
    """Whether the model failed to write it. It then holds quotes, or nothing in a translation."""


class Change(Record):
    """What reflection or the final check did to one sentence."""

    before: str = ""
    """Empty for a sentence that was added."""
    after: str = ""
    """Empty for a sentence that was removed."""
    reason: str = ""
    by: Literal["revision", "check", "heading"] = "revision"
    """`check` took out a sentence that was still unsupported after the last revision, and `heading`
    a heading."""


class Gap(Record):
    """A part of the post that no sentence cites."""

    heading: str
    blocks: list[str]


class WebResult(Record):
    """Something a web search found. It is background, never a claim of the post."""

    title: str
    url: str
    text: str


class Summary(Result):
    """A checked summary of one post."""

    article: Article
    language: str
    tldr: list[Claim]
    sections: list[Section]
    changes: list[Change] = []
    left_out: list[Gap] = []
    background: list[WebResult] = []

    @property
    def claims(self) -> list[Claim]:
        return [*self.tldr, *(claim for section in self.sections for claim in section.claims)]


class Report(Result):
    """Someone else's summary, checked sentence by sentence."""

    article: Article
    language: str
    claims: list[Claim]
