"""A reviser returns only what changes. Code applies it, and refuses each edit that makes things worse."""

from collections.abc import Callable
from typing import get_args

from reread.graphs.summarizer.division import TLDR, Part
from reread.graphs.summarizer.draft import Draft, length
from reread.graphs.text import similarity, terms
from reread.graphs.values import Change, Claim, Record, Verdict


class Revision(Record):
    replaced: dict[int, list[Claim]] = {}
    """By the number of the sentence."""
    removed: list[int] = []
    added: list[Claim] = []
    superfluous: list[str] = []
    """The sentences that the critic asked to have removed, from the draft or from this revision."""

    def judged(self, judge: Callable[[Claim], Claim]) -> "Revision":
        replaced = {number: [*map(judge, claims)] for number, claims in self.replaced.items()}
        return self.but(replaced=replaced, added=[*map(judge, self.added)])

    def applied(self, part: Part, draft: Draft, *, is_final: bool) -> Draft:
        """The draft with the edits that do no harm. Until the critic has seen it, a doubt is no harm."""

        def is_no_worse(new: Claim, old: Verdict) -> bool:
            order = get_args(Verdict).index
            return new.verdict != "unsupported" and (not is_final or order(new.verdict) <= order(old))

        old = dict(enumerate(draft.claims, 1))
        homes = [brief for brief, s in zip(part.briefs, draft.sections, strict=True) for _ in s.claims]

        def can_replace(number: int, new: Claim) -> bool:
            """A true sentence is no mending if it belongs to another section, or is in the draft already."""
            is_at_home = not new.evidence or not set(new.evidence).isdisjoint(
                homes[number - 1].blocks + old[number].evidence
            )
            is_repeat = any(new.text == claim.text for other, claim in old.items() if other != number)
            return is_at_home and not is_repeat and is_no_worse(new, old[number].verdict)

        accepted = {
            number: claims
            for number, claims in self.replaced.items()
            if number in old and all(can_replace(number, claim) for claim in claims)
        }
        wanted = [claim for claim in self.added if claim.evidence and claim.text not in self.superfluous]
        added = [claim for claim in wanted if is_no_worse(claim, "supported")]
        gone = [number for number in self.removed if number in old and number not in self.replaced]
        rest = [
            claim
            for number, one in old.items()
            if number not in gone
            for claim in accepted.get(number, [one])
        ]
        # Cuts that nobody asked for may belong to a merge that was refused, or leave too little.
        is_intact = len(accepted) == len(self.replaced) and len(added) == len(self.added)
        if not is_intact or length(rest + added) < 0.75 * min(part.words, length(draft.claims)):
            gone = [n for n in gone if old[n].verdict != "supported" or old[n].text in self.superfluous]
        return _with_additions(part, _with_replacements(draft, accepted | {n: [] for n in gone}), added)


def _with_replacements(draft: Draft, replaced: dict[int, list[Claim]]) -> Draft:
    changes, sections, start = list(draft.changes), [], 1
    for section in draft.sections:
        pairs = [(old, replaced.get(number, [old])) for number, old in enumerate(section.claims, start)]
        start += len(pairs)
        if not any(new for _, new in pairs):  # a planned section keeps what is sound of it
            pairs = [(old, [] if old.verdict == "unsupported" else [old]) for old, _ in pairs]
        for old, new in pairs:
            if (after := " ".join(claim.text for claim in new)) != old.text:
                reason = old.reason if old.verdict != "supported" else ""
                changes.append(Change(before=old.text, after=after, reason=reason))
        sections.append(section.but(claims=[claim for _, new in pairs for claim in new]))
    return Draft(sections=sections, changes=changes)


def _with_additions(part: Part, draft: Draft, added: list[Claim]) -> Draft:
    """An added sentence joins the section that it cites, in the post's order."""
    changes, sections = list(draft.changes), []
    added = [new for new in added if not any(_says_all(old.text, new.text) for old in draft.claims)]
    for brief, section in zip(part.briefs, draft.sections, strict=True):
        claims = list(section.claims)
        for claim in added:
            is_home = brief.number != TLDR and claim.evidence[0] in brief.blocks
            if is_home and all(similarity(claim.text, other.text) < 0.8 for other in claims):
                before = set(brief.blocks[: brief.blocks.index(claim.evidence[0]) + 1])
                earlier = [n for n, other in enumerate(claims, 1) if before.intersection(other.evidence)]
                claims.insert(max(earlier, default=0), claim)
                changes.append(Change(after=claim.text))
        sections.append(section.but(claims=claims))
    return Draft(sections=sections, changes=changes)


def _says_all(old: str, new: str) -> bool:
    return set(terms(old)).issuperset(terms(new))
