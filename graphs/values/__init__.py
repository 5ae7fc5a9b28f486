"""The values that graphs pass around and return."""

from reread.graphs.values.answer import AgentStep, Answer, Exchange, Source
from reread.graphs.values.article import Article, Block, BlockKind, Image, Link, Span, image_of, prose_words
from reread.graphs.values.claim import Claim, Verdict, closest_span, distinct
from reread.graphs.values.digest import Digest, DigestClaim, Point, SourcedClaim, Theme
from reread.graphs.values.errors import BudgetSpent, CallFailed, ContextOverflow, RereadError, SettingError
from reread.graphs.values.events import (
    Event,
    Listener,
    StageEvent,
    StageName,
    TextEvent,
    UsageEvent,
    VerdictEvent,
    WarningEvent,
)
from reread.graphs.values.findings import Finding, FindingKind, found, worded
from reread.graphs.values.outline import (
    Outline,
    Planned,
    Term,
    align,
    cut,
    even_sections,
    merge_down,
    most_sections,
    own_sections,
    section_count,
    word_budget,
)
from reread.graphs.values.records import Record, Result, Usage
from reread.graphs.values.solution import Solution
from reread.graphs.values.summary import Change, Element, Gap, Report, Section, Summary, WebResult
from reread.graphs.values.thoughts import Thought, lineage, ranked, updated

__all__ = [
    "AgentStep", "Answer", "Article", "Block", "BlockKind", "BudgetSpent", "CallFailed", "Change", "Claim",
    "ContextOverflow", "Digest", "DigestClaim", "Element", "Event", "Exchange", "Finding", "FindingKind",
    "Gap", "Image", "Link", "Listener", "Outline", "Planned", "Point", "Record", "Report", "RereadError",
    "Result", "Section", "SettingError", "Solution", "Source", "SourcedClaim", "Span", "StageEvent",
    "StageName", "Summary", "Term", "TextEvent", "Theme", "Thought", "Usage", "UsageEvent", "Verdict",
    "VerdictEvent", "WarningEvent", "WebResult", "align", "closest_span", "cut", "distinct", "even_sections",
    "found", "image_of", "lineage", "merge_down", "most_sections", "own_sections", "prose_words", "ranked",
    "section_count", "updated", "word_budget", "worded",
]  # fmt: skip
