"""A part, its draft and its critique, as the model sees them."""

from reread.graphs.checking import is_unjudged
from reread.graphs.runtime import excerpt
from reread.graphs.summarizer.division import TLDR, Part
from reread.graphs.summarizer.draft import Critique, Draft, gaps, length
from reread.graphs.text import NAMES
from reread.graphs.values import Article
from reread.prompts import prompt


class PartView:
    def __init__(self, article: Article, part: Part, room: int) -> None:
        self.article, self.part, self.room = article, part, room
        self.briefs = {"tldr" if b.number == TLDR else f"s{b.number}": b for b in part.briefs}
        self.language = NAMES.get(part.outline.language, part.outline.language)
        self.own = {block for brief in part.briefs if brief.number != TLDR for block in brief.blocks}

    def post(self, draft: Draft | None = None) -> dict[str, str]:
        """What every prompt for this part opens with, so that a provider can reuse its cached prefix."""
        # The checker may have found a sentence's evidence elsewhere, and the critic must see that too.
        cited = [block for claim in (draft.claims if draft else []) for block in claim.evidence]
        shown = [self.article.by_id[block] for block in dict.fromkeys([*self.part.blocks, *cited])]
        # A small model cannot tell from ids alone where a section's blocks begin.
        labels = {
            b.blocks[0]: f"\n(Blocks for {key})\n" for key, b in self.briefs.items() if b.number != TLDR
        }
        labels |= {
            block.id: "\n(Elsewhere in the post)\n"
            for block in [b for b in shown if b.id not in self.own][:1]
        }
        passages = "\n".join(labels.get(block.id, "") + excerpt(block, self.room) for block in shown)
        title, style = self.article.title, self._style()
        return {"title": title, "passages": passages, "language": self.language, "style": style}

    def outline(self) -> str:
        numbered = enumerate(self.part.outline.sections, 1)
        lines = [f"s{n}: {plan.heading or '(unnamed)'}. {plan.point}".strip() for n, plan in numbered]
        return "\n".join(lines)

    def assignment(self, unnamed: list[str]) -> str:
        lines = []
        for key, brief in self.briefs.items():
            size = self._size(brief.words)
            if brief.number == TLDR:
                lines.append(prompt("write_tldr", size=size))
                continue
            if key in unnamed:
                lines.append(prompt("write_heading", key=key, language=self.language))
            span = {"first": brief.blocks[0], "last": brief.blocks[-1]}
            lines.append(prompt("write_section", key=key, size=size, **span))
        return "\n".join(lines)

    def draft(self, draft: Draft) -> str:
        lines, number = [], 0
        for (key, brief), section in zip(self.briefs.items(), draft.sections, strict=True):
            lines.append(f"{key}: {section.heading} ({length(section.claims)} of {brief.words} words)")
            for claim in section.claims:
                number += 1
                is_flagged = claim.verdict != "supported" and not is_unjudged(claim)
                flag = f"\n   {claim.verdict.upper()}: {claim.reason}" if is_flagged else ""
                lines.append(f"{number}. {claim.text} [{', '.join(claim.evidence)}]{flag}")
        return "\n".join(lines)

    def uncited(self, draft: Draft) -> str:
        ours = [gap for gap in gaps(self.article, draft.claims) if self.own.issuperset(gap.blocks)]
        return ", ".join(f"{gap.blocks[0]} to {gap.blocks[-1]}" for gap in ours) or "none"

    def notes(self, draft: Draft, critique: Critique) -> str:
        lines = [
            *(f"Missing: {remark}" for remark in critique.missing),
            *(
                f"Superfluous: sentence {number}"
                for number, claim in enumerate(draft.claims, 1)
                if claim.text in critique.superfluous
            ),
            *(f"Advisable: {remark}" for remark in critique.advisable),
        ]
        return "\n".join(lines) or "None."

    def _size(self, words: int) -> str:
        words = max(words, 12)
        unit = {"ko": f"{words} 어절", "ja": f"{2 * words} characters", "zh": f"{2 * words} characters"}
        return unit.get(self.part.outline.language, f"{words} words")

    def _style(self) -> str:
        outline = self.part.outline
        rules = [prompt("style", language=self.language)]
        if outline.language == "ko":
            rules.append(prompt("style_korean"))
        if outline.language != self.article.language:
            glossary = "\n".join(f"{term.source} = {term.translation}" for term in outline.glossary)
            rules.append(prompt("style_translation", glossary=glossary or "(none)", language=self.language))
        return "\n".join(rules)
