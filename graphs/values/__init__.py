"""The values that graphs pass around and return."""

from reread.graphs.values.answer import AgentStep, Answer, Source
from reread.graphs.values.article import Article, Block, BlockKind, Image, Link, image_of, prose_words
from reread.graphs.values.digest import Digest, DigestClaim, Point, SourcedClaim, Theme
from reread.graphs.values.errors import BudgetSpent, CallFailed, ContextOverflow, RereadError, SettingError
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
from reread.graphs.values.summary import Change, Claim, Gap, Report, Section, Summary, Verdict, WebResult
from reread.graphs.values.thoughts import Thought, lineage, ranked, updated

__all__ = [
    "AgentStep", "Answer", "Article", "Block", "BlockKind", "BudgetSpent", "CallFailed", "Change", "Claim",
    "ContextOverflow", "Digest", "DigestClaim", "Gap", "Image", "Link", "Outline", "Planned", "Point",
    "Record", "Report", "RereadError", "Result", "Section", "SettingError", "Solution", "Source",
    "SourcedClaim", "Summary", "Term", "Theme", "Thought", "Usage", "Verdict", "WebResult", "align", "cut",
    "even_sections", "image_of", "lineage", "merge_down", "most_sections", "own_sections", "prose_words",
    "ranked", "section_count", "updated", "word_budget",
]  # fmt: skip
