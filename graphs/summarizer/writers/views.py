"""A part and its draft, as the variables of the summarizer's prompts."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from reread.graphs.runtime import Window
from reread.graphs.summarizer.division import TLDR, Brief, Part
from reread.graphs.summarizer.draft import Draft, length
from reread.graphs.text import language_name
from reread.graphs.values import Claim

_UNITS = {"ko": (1, "어절"), "ja": (2, "characters"), "zh": (2, "characters")}


def keyed(part: Part) -> dict[str, Brief]:
    """The part's briefs, under the names that a model knows them by."""
    return {"tldr" if brief.number == TLDR else f"s{brief.number}": brief for brief in part.briefs}


def part_view(window: Window, part: Part, claims: Sequence[Claim] = ()) -> dict[str, Any]:
    """A small model cannot tell from ids alone where a section begins, so passages are grouped."""
    article, outline = window.article, part.outline
    own = {key: [] if brief.number == TLDR else brief.passages(article) for key, brief in keyed(part).items()}
    placed = {span for spans in own.values() for span in spans}
    # The checker may have found a sentence's evidence elsewhere, and the critic must see that too.
    needed = [*part.passages(article), *(span for claim in claims for span in window.evidence(claim))]
    per_word, unit = _UNITS.get(outline.language, (1, "words"))
    return {
        "title": article.title,
        "sections": [
            {
                "key": key,
                "blocks": brief.blocks,
                "passages": [*map(window.shown, own[key])],
                "size": f"{per_word * max(brief.words, 12)} {unit}",
            }
            for key, brief in keyed(part).items()
        ],
        "elsewhere": [window.shown(span) for span in dict.fromkeys(needed) if span not in placed],
        "language": language_name(outline.language),
        "translates": outline.language != article.language,
        "glossary": outline.glossary,
    }


def draft_view(part: Part, draft: Draft) -> list[dict[str, Any]]:
    numbers = count(1)
    return [
        {
            "key": key,
            "heading": section.heading,
            "length": length(section.claims),
            "words": brief.words,
            "claims": [(next(numbers), claim) for claim in section.claims],
        }
        for (key, brief), section in zip(keyed(part).items(), draft.sections, strict=True)
    ]
