"""A claim is one sentence, with the spans it rests on and what checking it found."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from reread.graphs.text import sentence_bounds, similarity
from reread.graphs.values.article import Span
from reread.graphs.values.findings import Finding, FindingKind, found, worded
from reread.graphs.values.records import Record

Verdict = Literal["supported", "doubtful", "unsupported"]
Layer = Literal["rules", "nli", "model"]

_WEAK: set[FindingKind] = {"loose", "stitched", "unjudged"}
# A claim that was stored without findings has only its reason. These are the ones that decide anything.
_STORED_REASONS: dict[FindingKind, str] = {
    "verbatim": "The post has this very sentence.",
    "not_entailed": "The entailment model does not find that it follows from the passage.",
    "unjudged": "It is a translation, and nothing compared its meaning with the post's.",
}


class Claim(Record):
    """One sentence, the passages it rests on, and what checking it found."""

    text: str
    id: str = Field(default="", validate_default=True)
    """Derived from the text, so it is the same from the first event that shows it to the result."""
    evidence: list[str]
    """Ids of the blocks it cites, the best one first."""
    spans: list[Span] = []
    """The sentences of those blocks that it rests on, the best one first. Each block has at least one."""
    verdict: Verdict
    checked_by: list[Layer]
    """What judged this very wording."""
    findings: list[Finding] = []
    reason: str = Field(default="", validate_default=True)
    """The findings, in words."""
    passage: str = ""
    """The text of the first span."""
    quoted: bool = False
    """Whether it is the post's own sentence."""
    bold: list[str] = []
    """Its key terms, as they stand in the text."""
    cells: list[str] = []
    """What a table shows of it, if it is a row. Its text names each cell's column."""

    def has(self, kind: FindingKind) -> bool:
        return any(finding.kind == kind for finding in self.findings)

    @property
    def is_copy(self) -> bool:
        """Whether the post has this very sentence, so that there is nothing to judge."""
        return self.quoted or self.has("verbatim")

    @property
    def is_unjudged(self) -> bool:
        """Whether it is in doubt only as most true paraphrases and translations are, until one is judged."""
        kinds = {finding.kind for finding in self.findings}
        return self.verdict == "doubtful" and bool(kinds) and kinds <= _WEAK

    def ruled(self, verdict: Verdict, finding: Finding, language: str = "en") -> Self:
        return self.but(verdict=verdict, findings=[finding], reason=worded([finding], language))

    @field_validator("id")
    @classmethod
    def _from_text(cls, given: str, info: ValidationInfo) -> str:
        own = f"c{hashlib.sha256(ascii(info.data.get('text')).encode()).hexdigest()[:10]}"
        return given if given.startswith(own) else own

    @field_validator("reason")
    @classmethod
    def _from_findings(cls, given: str, info: ValidationInfo) -> str:
        return given or worded(info.data.get("findings", []))

    @model_validator(mode="before")
    @classmethod
    def _with_stored_findings(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "findings" in data:
            return data
        reason = str(data.get("reason"))
        return data | {"findings": [found(kind) for kind, said in _STORED_REASONS.items() if said in reason]}


def row_text(header: Sequence[str], cells: Sequence[str]) -> str:
    """A row as a statement that can be read, and checked, without its table."""
    return "; ".join(
        f"{name}: {cell or '–'}" if name else cell for name, cell in zip(header, cells, strict=True)
    )


def distinct(claims: list[Claim]) -> list[Claim]:
    """The claims, with a number after the id of each that repeats an earlier one."""
    seen: Counter[str] = Counter()
    numbered = []
    for claim in claims:
        seen[claim.id] += 1
        numbered.append(claim.but(id=f"{claim.id}-{seen[claim.id]}") if seen[claim.id] > 1 else claim)
    return numbered


def closest_span(block: str, text: str, sentence: str) -> Span:
    """The sentence of a block's `text` that has most in common with `sentence`."""
    start, end = max(
        sentence_bounds(text), key=lambda at: similarity(sentence, text[slice(*at)]), default=(0, 0)
    )
    return Span(block=block, start=start, end=end)


def restore_spans(claims: Iterable[Claim], texts: Mapping[str, str]) -> None:
    """While a result is being opened, give spans to the claims that were stored with only a `passage`."""
    for claim in (claim for claim in claims if not claim.spans):
        for block in filter(texts.__contains__, claim.evidence):
            start = texts[block].find(claim.passage) if claim.passage and not claim.spans else -1
            known = Span(block=block, start=start, end=start + len(claim.passage))
            claim.spans.append(known if start >= 0 else closest_span(block, texts[block], claim.text))
