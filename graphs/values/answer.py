"""An answer, what it rests on, and the steps that led to it."""

import re
from typing import Literal, Self

from pydantic import model_validator

from reread.graphs.values.claim import Claim, restore_spans
from reread.graphs.values.records import Record, Result

Basis = Literal["sources", "memory", "passages", "none"]


def post_of(block: str) -> str:
    """The `p2` of the id `p2b7`. Empty for `b7`, which is in the only post."""
    return re.sub(r"b\d+$", "", block)


class Source(Record):
    """Something that was read on the way: a block of a post, a page, or a tool's result."""

    id: str = ""
    """A block's own id, or `s1`, `s2`, … for anything else. Among several posts, `p2b7` is a block of the
    second that was named, and `lib31b7` one of the library's post 31."""
    title: str
    url: str = ""
    page: int | None = None
    """The page of a PDF."""
    text: str
    """The block, or as much of the page or result as was read."""
    is_code: bool = False

    @property
    def is_block(self) -> bool:
        return self.id.startswith(("b", "p", "lib"))

    @property
    def post(self) -> str:
        """Which of several posts it is from, as `p2` or `lib31`."""
        return post_of(self.id) if self.is_block else ""


class AgentStep(Record):
    """One action and what came of it. A turn has several when the model calls several tools at once."""

    turn: int
    thought: str = ""
    tool: str = ""
    """Empty when the model's reply held no action."""
    input: str = ""
    """As a JSON object when there are several arguments."""
    observation: str = ""
    sources: list[str] = []
    """Ids of the sources that the observation showed."""
    failed: bool = False
    repeated: bool = False
    """Whether an earlier step had the same action and the same observation."""

    @property
    def action(self) -> str:
        return f"{self.tool}[{self.input}]" if self.tool else ""


class Answer(Result):
    """The answer to one question."""

    question: str
    text: str
    """Empty when no answer was found."""
    language: str
    basis: Basis
    """`sources`: the model read them first. `memory`: it read nothing. `passages`: there was no model, and
    the text quotes the post. `none`: no answer was found."""
    claims: list[Claim] = []
    """The sentences of the text, checked. Their evidence is ids of `sources`."""
    sources: list[Source] = []
    steps: list[AgentStep] = []
    votes: dict[str, int] = {}
    """How many samples gave each answer, under self-consistency."""

    @model_validator(mode="after")
    def _restored(self) -> Self:
        restore_spans(self.claims, {source.id: source.text for source in self.sources})
        return self


class Exchange(Record):
    question: str
    answer: str
