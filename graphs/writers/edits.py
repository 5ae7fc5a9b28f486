"""A reviser returns only what changes. Code applies it, and refuses each edit that makes things worse."""

from reread.graphs.drafts import Draft
from reread.graphs.parts import TLDR, Part
from reread.graphs.summary import Change, Claim
from reread.graphs.terms import similarity


def apply_edits(
    part: Part, draft: Draft, replaced: dict[int, list[Claim]], removed: set[int], added: list[Claim]
) -> Draft:
    """`replaced` and `removed` go by sentence number. An added sentence joins the section that it cites."""
    changes = list(draft.changes)
    numbers = iter(range(1, len(draft.claims) + 1))
    sections: list[list[Claim]] = []
    for section in draft.sections:
        sections.append([])
        for claim in section.claims:
            number = next(numbers)
            new = replaced.get(number, [] if number in removed else [claim])
            after = " ".join(one.text for one in new)
            if after == claim.text or any(one.verdict == "unsupported" for one in new):
                new = [claim]
            else:
                reason = claim.reason if claim.verdict != "supported" else ""
                changes.append(Change(before=claim.text, after=after, reason=reason))
            sections[-1] += new

    for claim in added:
        if claim.verdict == "unsupported" or not claim.evidence:
            continue
        for brief, claims in zip(part.briefs, sections, strict=True):
            is_home = brief.number != TLDR and claim.evidence[0] in brief.blocks
            if is_home and all(similarity(claim.text, other.text) < 0.8 for other in claims):
                before = set(brief.blocks[: brief.blocks.index(claim.evidence[0]) + 1])
                earlier = [n for n, other in enumerate(claims, 1) if before.intersection(other.evidence)]
                claims.insert(max(earlier, default=0), claim)
                changes.append(Change(after=claim.text))

    rewritten = [old.but(claims=new) for old, new in zip(draft.sections, sections, strict=True)]
    return Draft(sections=rewritten, changes=changes)
