"""Code applies the critic's fixes, and refuses each that makes things worse."""

import math
from collections.abc import Callable, Sequence
from typing import get_args

from reread.graphs.summarizer.division import TLDR, Brief, Part
from reread.graphs.summarizer.draft import Draft, Fix, length
from reread.graphs.summarizer.writers.notation import row, sentences
from reread.graphs.summarizer.writers.replies import Reader
from reread.graphs.text import detect_language, terms
from reread.graphs.values import Change, Claim, Record, Verdict

_RANK = get_args(Verdict).index


class Revision(Record):
    replaced: dict[int, list[Claim]] = {}
    """What takes a sentence's place, by its number. An addition comes after the sentence itself."""

    def judged(self, judge: Callable[[Claim], Claim]) -> "Revision":
        return self.but(replaced={number: [*map(judge, claims)] for number, claims in self.replaced.items()})

    def applied(self, draft: Draft, *, is_final: bool) -> Draft:
        """The draft with the edits that do no harm. Until the critic has seen it, a doubt is no harm."""

        def is_no_worse(new: Claim, old: Claim) -> bool:
            return new.verdict != "unsupported" and (not is_final or _RANK(new.verdict) <= _RANK(old.verdict))

        old = dict(enumerate(draft.claims, 1))
        accepted = {
            old[number].id: claims
            for number, claims in self.replaced.items()
            if number in old and all(new == old[number] or is_no_worse(new, old[number]) for new in claims)
        }
        changes = list(draft.changes)
        for claim in (claim for claim in draft.claims if claim.id in accepted):
            texts = [new.text for new in accepted[claim.id]]
            if claim.text in texts:
                changes += [Change(after=text) for text in texts if text != claim.text]
            else:
                reason = claim.reason if claim.verdict != "supported" else ""
                changes.append(Change(before=claim.text, after=" ".join(texts), reason=reason))
        return draft.but(sections=[section.edited(accepted) for section in draft.sections], changes=changes)


def revision_of(fixes: Sequence[Fix], part: Part, draft: Draft, reader: Reader) -> Revision:
    """The fixes as claims, checked by the rules."""
    replaced: dict[int, list[Claim]] = {}
    numbers = {claim.id: number for number, claim in enumerate(draft.claims, 1)}
    said = [claim.text for claim in draft.claims]
    spare = length(draft.claims) // 4  # a critic may cut repeats, but not gut the draft
    # Past a ceiling, longer wording would only push the draft's last points out.
    room = part.words - length(draft.claims) if part.outline.is_strict else math.inf
    for brief, section in zip(part.briefs, draft.sections, strict=True):
        headers = {id_: element.header for element in section.layout for id_ in element.ids}
        for old, fix in ((old, fix) for old in section.claims for fix in fixes if fix.sentence == old.text):
            number = numbers[old.id]
            if not fix.markdown.strip():
                if (brief.number != TLDR or section.claims[1:]) and (spare := spare - length([old])) >= 0:
                    replaced[number] = []
                    room += length([old])
                continue
            new = reader.claims(row(headers[old.id], fix.markdown) if old.cells else sentences(fix.markdown))
            if fix.adds:
                new = [claim for claim in new if claim.evidence and not _is_said(claim, said)]
            elif not all(_mends(claim, old, brief, said) for claim in new):
                continue
            growth = length(new) - (0 if fix.adds else length([old]))
            is_needed = not fix.adds and _is_faulty(old, part.outline.language)
            if new and (is_needed or growth <= max(room, 0)):
                room -= growth
                replaced[number] = [*replaced.get(number, [old]), *new] if fix.adds else new
                said += [claim.text for claim in new]
    return Revision(replaced=replaced)


def _is_faulty(claim: Claim, language: str) -> bool:
    return claim.verdict != "supported" or detect_language(claim.text, language) != language


def _is_said(claim: Claim, said: list[str]) -> bool:
    return any(set(terms(text)).issuperset(terms(claim.text)) for text in said)


def _mends(new: Claim, old: Claim, brief: Brief, said: list[str]) -> bool:
    """A true sentence is no mending if it belongs to another section, or is in the draft already."""
    if new.text == old.text:  # only its citation changes, which answers no objection to its meaning
        return not (old.has("objection") or old.has("rejected"))
    is_at_home = not new.evidence or not set(new.evidence).isdisjoint(brief.blocks + old.evidence)
    return is_at_home and new.text not in said
