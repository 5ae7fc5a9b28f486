"""What the tools give back. It lands in an assistant's context, so a field at its default is left out.

Many clients show a model only a result's text, so `str()` of each says all that its fields do.
"""

from collections import Counter
from typing import Literal

from pydantic import BaseModel

from reread.graphs.text import one_line

Mark = Literal["supported", "rules_only", "not_judged", "doubtful", "unsupported"]
"""`rules_only` is a verdict of its own, since a model takes `supported` for proof whatever stands by it."""


class PostFacts(BaseModel):
    title: str
    url: str = ""
    author: str = ""
    date: str = ""
    saved: int | None = None

    def __str__(self) -> str:
        return _line(self.title, self.url, self.author, self.date, self.saved and f"saved: {self.saved}")


class CitedPassage(BaseModel):
    text: str
    link: str = ""
    page: int | None = None
    post: PostFacts | None = None

    @property
    def place(self) -> str:
        return _line(self.post, self.page and f"p. {self.page}", self.link)


class CheckedSentence(BaseModel):
    text: str
    verdict: Mark
    reason: str
    passages: list[CitedPassage] = []

    def __str__(self) -> str:
        label = "Passage" if self.verdict == "supported" else "Closest passage"
        lines = [f"- [{self.verdict}] {self.text}", self.reason]
        for passage in self.passages:
            is_repeated = passage.text == self.text
            lines.append(_line(not is_repeated and f"{label}: “{passage.text}”", passage.place))
        return "\n  ".join(map(one_line, filter(None, lines)))


class CheckedSection(BaseModel):
    heading: str = ""
    sentences: list[CheckedSentence]

    def __str__(self) -> str:
        return _lines(self.heading and f"## {one_line(self.heading)}", *self.sentences)


class _Checked(BaseModel):
    post: PostFacts | None = None
    shortfalls: list[str] = []
    warnings: list[str] = []
    note: str = ""

    @property
    def head(self) -> str:
        """Before the first verdict, which would otherwise promise too much."""
        shortfalls, warnings = _each("Shortfall", self.shortfalls), _each("Warning", self.warnings)
        return _lines(self.post and f"Post: {self.post}", shortfalls, warnings, one_line(self.note))


class CheckedSummary(_Checked):
    sections: list[CheckedSection]

    def __str__(self) -> str:
        return "\n\n".join([self.head, *map(str, self.sections)])


class CheckedText(_Checked):
    sentences: list[CheckedSentence]

    def __str__(self) -> str:
        counts = Counter(sentence.verdict for sentence in self.sentences)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        return f"{self.head}\nSentences: {tally}.\n\n{_lines(*self.sentences)}"


class CheckedAnswer(_Checked):
    basis: Literal["sources", "passages", "memory", "none"]
    sentences: list[CheckedSentence]

    def __str__(self) -> str:
        return f"{self.head}\n\n{_lines(*self.sentences)}".strip()


class PostPage(BaseModel):
    post: PostFacts
    warnings: list[str] = []
    page: int
    pages: int
    markdown: str

    def __str__(self) -> str:
        more = f" For more, call `read` again with page={self.page + 1}." * (self.page < self.pages)
        place = self.pages > 1 and f"Page {self.page} of {self.pages}.{more}"
        return f"{_lines(f'Post: {self.post}', _each('Warning', self.warnings), place)}\n\n{self.markdown}"


class LibraryMatch(BaseModel):
    saved: int
    title: str
    url: str = ""
    saved_on: str
    passage: str = ""

    def __str__(self) -> str:
        passage = self.passage and f"  “{one_line(self.passage)}”"
        facts = _line(f"saved: {self.saved}", self.title, self.url, f"added {self.saved_on}")
        return _lines(f"- {facts}", passage)


class LibraryMatches(BaseModel):
    posts: list[LibraryMatch]
    note: str = ""

    def __str__(self) -> str:
        return _lines(*self.posts, self.note)


def _line(*parts: object) -> str:
    """One line, so that a post's text cannot pass for a verdict or a warning."""
    return one_line(" · ".join(str(part) for part in parts if part))


def _lines(*parts: object) -> str:
    return "\n".join(str(part) for part in parts if part)


def _each(label: str, messages: list[str]) -> str:
    return _lines(*(f"{label}: {one_line(message)}" for message in messages))
