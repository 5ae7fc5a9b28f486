"""The model as critic. It reports only exceptions, each with its fix, so revising costs no call."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from reread.graphs.runtime import Model, Run
from reread.graphs.runtime.labels import labelled
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Critique, Draft, Fix
from reread.graphs.summarizer.writers.views import draft_lines, opening, window_of
from reread.graphs.text import detect_language
from reread.graphs.values import Article, Claim
from reread.prompts import prompt


class Objection(BaseModel):
    sentence: int
    kind: Literal["unsupported", "miscited", "unclear", "repeats", "omits"]
    reason: str = ""
    fix: str = ""


class Review(BaseModel):
    # Bounds steer local servers only. Silence confirms a sentence, so objections have none.
    faults: list[Objection]
    misleading_headings: list[str] = Field([], json_schema_extra={"maxItems": 2})
    queries: list[str] = Field([], json_schema_extra={"maxItems": 3})


def review(
    run: Run, critic: Model, article: Article, part: Part, draft: Draft, asked: Sequence[Claim]
) -> Critique:
    """The critic's opinion of the sentences `asked`: at first all, and then those that a fix brought in."""
    window, outline, own = window_of(run, article), part.outline, part.passages(article)
    texts = {number: claim.text for number, claim in enumerate(asked, 1)}
    headings = {brief.key: one.heading for brief, one in zip(part.briefs, draft.sections, strict=True)}
    # The checker may have found a sentence's evidence outside the part, and the critic must see that too.
    evidence = dict.fromkeys(span for claim in asked for span in window.evidence(claim))
    task = prompt(
        "summarizer/critique",
        elsewhere=[labelled(window, span) for span in evidence if span not in (window.whole or own)],
        draft=list(draft_lines(article, part, draft, asked)),
        is_first=len(asked) == len(draft.claims),
        # A critic that looks for falsehoods passes a sentence left in the post's language.
        untranslated=[
            number
            for number, claim in enumerate(asked, 1)
            if not claim.cells
            and outline.language != article.language == detect_language(claim.text, outline.language)
        ],
        may_search=run.options.on_search,
    )
    reply = critic.structured(
        opening(window, outline, own) + task,
        Review,
        choices={"misleading_headings": list(headings), "sentence": list(texts)},
        limit=400 + 100 * len(texts),
    )
    faults = [(texts[fault.sentence], fault) for fault in reply.faults if fault.sentence in texts]
    return Critique(
        unsupported={text: fault.reason for text, fault in faults if fault.kind == "unsupported"},
        misleading_headings=[headings[key] for key in reply.misleading_headings if headings.get(key)],
        missing=[fault.reason or fault.fix for _, fault in faults if fault.kind == "omits"],
        superfluous=[text for text, fault in faults if fault.kind == "repeats"],
        advisable=[fault.reason or fault.fix for _, fault in faults if fault.kind in ("unclear", "miscited")],
        fixes=[
            Fix(sentence=text, markdown=fault.fix, adds=fault.kind == "omits")
            for text, fault in faults
            if fault.fix.strip() or fault.kind == "repeats"
        ],
        queries=[query.strip() for query in reply.queries if query.strip()][:3],
        confirms_the_rest=len(faults) == len(reply.faults),
    )
