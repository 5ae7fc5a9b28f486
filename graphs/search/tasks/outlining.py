"""Planning a summary: several outlines, then improvements of the winner. Code and a vote score them."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from pydantic import BaseModel, Field

from reread.graphs.runtime import Run
from reread.graphs.search.tasks.task import Preset, Step, Task
from reread.graphs.text import estimate_tokens, language_name, similarity, terms
from reread.graphs.values import Article, Record, prose_words
from reread.graphs.values.outline import (
    Outline,
    Planned,
    align,
    cut,
    most_sections,
    own_sections,
    section_count,
    word_budget,
)
from reread.prompts import prompt

_KEY_TERMS = 8
_TERMS_COUNTED = 16  # of a section's heading and point, so that padding them gains nothing
_MERIT = 2  # against the vote's 1: the model chooses among sound outlines, but cannot rescue a poor one


class ProposedSection(BaseModel):
    start: str = Field(json_schema_extra={"maxLength": 12})
    heading: str = Field(json_schema_extra={"maxLength": 80})
    point: str = Field(json_schema_extra={"maxLength": 160})
    words: int | None = None


class Proposal(BaseModel):
    sections: list[ProposedSection] = Field(json_schema_extra={"minItems": 1, "maxItems": 12})


class Quality(NamedTuple):
    """Each from 0 to 1."""

    coverage: float
    """How many of each section's key terms its heading and point name."""
    overlap: float
    """How much the sections' headings and points repeat each other."""
    balance: float
    """How evenly the post is cut, into enough sections."""


class Assignment(Record):
    article: Article
    plain: Outline
    """The outline to beat."""
    context_tokens: int


class Outlining(Task):
    """The problem is a source, unless the task is made with the article and the outline to beat."""

    name = "outline"
    frugal = Preset(evaluate="vote", breadth=1, max_depth=2, proposals=2)
    shape = Proposal

    def __init__(self, planned: tuple[Article, Outline] | None = None, opening: str = "") -> None:
        """`opening` shows the post as the summarizer's other requests do, which a provider has cached."""
        self.planned, self.opening = planned, opening

    def prepare(self, problem: str, run: Run) -> str:
        assert run.model
        article, plain = self.planned or _own_plan(run.read(problem), run)
        return Assignment(
            article=article, plain=plain, context_tokens=run.model.context_tokens
        ).model_dump_json()

    def goal(self, problem: str) -> str:
        assignment = _assignment(problem)
        article, plain = assignment.article, assignment.plain
        return self.opening + prompt(
            "search/outline",
            "goal",
            title=article.title,
            passages="" if self.opening else _skim(article, int(0.45 * assignment.context_tokens)),
            words=plain.words - plain.tldr_words,
            count=section_count(plain.words),
            language=language_name(plain.language),
        )

    def ask(self, problem: str, path: Sequence[Step]) -> str:
        if not path:
            return prompt("search/outline", "ask", outline="")
        assignment = _assignment(problem)
        measured = quality(assignment.plain.but(sections=read_sections(path[-1].state)), assignment.article)
        shares = {name: f"{value:.0%}" for name, value in measured._asdict().items()}
        return prompt("search/outline", "ask", outline=path[-1].state, **shares)

    def given(self, problem: str, path: Sequence[Step]) -> list[Proposal]:
        """First the plain outline competes, and then the winner so far."""
        sections = read_sections(path[-1].state) if path else _assignment(problem).plain.sections
        return [Proposal(sections=[ProposedSection(**section.model_dump()) for section in sections])]

    def step(self, problem: str, path: Sequence[Step], proposal: Proposal) -> Step:
        article, plain = _assignment(problem).article, _assignment(problem).plain
        sections = align(
            [
                Planned(**{**entry.model_dump(), "start": entry.start.strip(" []").partition(".")[0]})
                for entry in proposal.sections
            ],
            article.body,
        )
        if len(sections) < max(1, len(proposal.sections) / 2):
            raise ValueError("does not point at the post's blocks")
        if len(sections) > max(most_sections(plain.words), len(plain.sections)):
            raise ValueError("has too many sections for the summary's length")
        if len(sections) < min(2, len(plain.sections)):  # one section would have no overlap to lose by
            raise ValueError("does not divide the post")
        coverage, overlap, balance = quality(plain.but(sections=sections), article)
        state = "\n".join(map(_line, sections))
        return Step(
            text=" / ".join(one.heading or one.start for one in read_sections(state)),
            state=state,
            answer=state if path else None,
            merit=_MERIT * (coverage + (1 - overlap) + balance),
        )


def read_sections(state: str) -> list[Planned]:
    lines = [[field.strip() for field in line.split("|")] for line in state.splitlines()]
    keys = ("start", "heading", "point", "words")
    return [Planned.model_validate(dict(zip(keys, line, strict=False))) for line in lines]


def _line(section: Planned) -> str:
    fields = (section.start, section.heading, section.point, section.words)
    return " | ".join(" ".join(str(one).replace("|", "/").split()) for one in fields if one is not None)


def quality(outline: Outline, article: Article) -> Quality:
    passages = cut(article.body, outline.sections)
    labels = [f"{section.heading} {section.point}" for section in outline.sections]
    sizes = [prose_words(blocks) for blocks in passages]
    shares = [size / (sum(sizes) or 1) for size in sizes]
    coverage = 0.0
    for label, blocks, share in zip(labels, passages, shares, strict=True):
        counts = Counter(term for block in blocks if not block.is_material for term in terms(block.text))
        key = {term for term, _ in counts.most_common(_KEY_TERMS)}
        coverage += share * len(key.intersection(terms(label)[:_TERMS_COUNTED])) / (len(key) or 1)
    overlap = fmean(
        max((similarity(label, other) for other in labels[:at] + labels[at + 1 :]), default=0)
        for at, label in enumerate(labels)
    )
    # The exponential of the entropy is how many equal sections the cut is worth.
    worth = math.exp(-sum(share * math.log(share) for share in shares if share))
    return Quality(coverage, overlap, worth / max(len(shares), section_count(outline.words)))


def _own_plan(article: Article, run: Run) -> tuple[Article, Outline]:
    words, language = word_budget(article, run.options.words), run.options.language or article.language
    return article, Outline(sections=own_sections(article.body), words=words, language=language)


@lru_cache(maxsize=8)
def _assignment(problem: str) -> Assignment:
    return Assignment.model_validate_json(problem)


def _skim(article: Article, room: int) -> str:
    """The post within `room` tokens: the openings of its blocks and, if need be, of only some of them."""
    blocks = [block for block in article.body if not block.is_material]
    length, stride = 4096, 1
    while True:
        shown = [
            b for at, b in enumerate(blocks) if at % stride == 0 or (b.kind == "heading" and stride < 16)
        ]
        text = "\n".join(f"[{block.id}] {' '.join(block.text[:length].split())}" for block in shown)
        if estimate_tokens(text) <= room:
            return text
        length, stride = (length // 2, stride) if length > 64 else (length, stride + 1)
