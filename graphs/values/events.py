"""What a run tells whoever is watching. Go by `kind`, and pass over kinds that you do not know."""

from collections.abc import Callable
from typing import Literal

from reread.graphs.values.article import Article
from reread.graphs.values.claim import Layer, Verdict
from reread.graphs.values.records import Record, Usage
from reread.graphs.values.section import Section
from reread.graphs.values.summary import Summary

StageName = Literal[
    "read", "plan", "write", "check", "revise", "search", "think", "act", "observe", "merge", "wait"
]


class StageEvent(Record):
    """A step has begun."""

    kind: Literal["stage"] = "stage"
    name: StageName
    message: str
    """For a person. It may quote a page or a model."""


class ArticleEvent(Record):
    """The post was read. The sections that follow cite its blocks."""

    kind: Literal["article"] = "article"
    article: Article


class TextEvent(Record):
    """A sentence was written, and the rules did not refuse it. A later check still may."""

    kind: Literal["text"] = "text"
    claim_id: str
    text: str


class VerdictEvent(Record):
    """A sentence was judged, or judged again."""

    kind: Literal["verdict"] = "verdict"
    claim_id: str
    verdict: Verdict
    checked_by: list[Layer]


class RemovalEvent(Record):
    """A sentence that was shown has gone: it was refuted, reworded or cut, or its call is being retried."""

    kind: Literal["removal"] = "removal"
    claim_id: str


class SectionEvent(Record):
    """A section of a summary, with the sentences of it that are shown now. It replaces its earlier self."""

    kind: Literal["section"] = "section"
    number: int
    """Its place in the outline; 0 for the TL;DR."""
    piece: int = 0
    """A section that is too long for the model's context is written in pieces."""
    section: Section


class UsageEvent(Record):
    """One request was sent to a model, or answered from the cache."""

    kind: Literal["usage"] = "usage"
    usage: Usage
    failure: str = ""
    """Why it gave nothing usable."""


class WarningEvent(Record):
    """Something went wrong that the run can go on from."""

    kind: Literal["warning"] = "warning"
    message: str
    is_shortfall: bool = False


class ResultEvent(Record):
    """The last event of a stream, and only of one that succeeded."""

    kind: Literal["result"] = "result"
    result: Summary


Event = (
    StageEvent
    | ArticleEvent
    | TextEvent
    | VerdictEvent
    | RemovalEvent
    | SectionEvent
    | UsageEvent
    | WarningEvent
    | ResultEvent
)
Listener = Callable[[Event], object]
