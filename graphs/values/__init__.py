"""The values that graphs pass around and return. `outline` is the summarizer's, and is imported by name."""

from reread.graphs.values.answer import AgentStep, Answer, Exchange, Source, post_of
from reread.graphs.values.article import Article, Block, BlockKind, Image, Link, Span, image_of, prose_words
from reread.graphs.values.claim import Claim, Verdict, closest_span, distinct, row_text
from reread.graphs.values.digest import Digest, DigestClaim, Point, SourcedClaim, Theme
from reread.graphs.values.errors import BudgetSpent, CallFailed, ContextOverflow, RereadError, SettingError
from reread.graphs.values.events import (
    ArticleEvent,
    Event,
    Listener,
    RemovalEvent,
    ResultEvent,
    SectionEvent,
    StageEvent,
    StageName,
    TextEvent,
    UsageEvent,
    VerdictEvent,
    WarningEvent,
)
from reread.graphs.values.findings import Finding, FindingKind, found, worded
from reread.graphs.values.records import Record, Result, Usage
from reread.graphs.values.section import Element, Section
from reread.graphs.values.solution import Solution
from reread.graphs.values.summary import Change, Gap, Report, Summary, WebResult
from reread.graphs.values.thoughts import Thought, lineage, ranked, updated

__all__ = [
    "AgentStep", "Answer", "Article", "ArticleEvent", "Block", "BlockKind", "BudgetSpent", "CallFailed",
    "Change", "Claim", "ContextOverflow", "Digest", "DigestClaim", "Element", "Event", "Exchange", "Finding",
    "FindingKind", "Gap", "Image", "Link", "Listener", "Point", "Record", "RemovalEvent", "Report",
    "RereadError", "Result", "ResultEvent", "Section", "SectionEvent", "SettingError", "Solution", "Source",
    "SourcedClaim", "Span", "StageEvent", "StageName", "Summary", "TextEvent", "Theme", "Thought", "Usage",
    "UsageEvent", "Verdict", "VerdictEvent", "WarningEvent", "WebResult", "closest_span", "distinct", "found",
    "image_of", "lineage", "post_of", "prose_words", "ranked", "row_text", "updated", "worded",
]  # fmt: skip
