"""Telling whoever watches a run what has changed in a draft. Nothing that the rules refuse is shown."""

from collections.abc import Sequence

from reread.graphs.checking import Checker
from reread.graphs.runtime import Run, report, report_claims
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Draft
from reread.graphs.values import Section, SectionEvent

_EMPTY = Section(heading="", claims=[])


class Showing:
    def __init__(self, run: Run, rules: Checker) -> None:
        self._run, self._rules = run, rules
        self._shown: dict[tuple[int, int], Section] = {}

    def after(self, part: Part, draft: Draft) -> "Showing":
        """Go on from what an earlier node showed."""
        self._shown = {(b.number, b.piece): one for b, one in zip(part.briefs, draft.sections, strict=True)}
        return self

    def show_draft(self, part: Part, draft: Draft) -> None:
        for brief, section in zip(part.briefs, draft.sections, strict=True):
            self.show(brief.number, section, brief.piece, brief.blocks)

    def show(self, number: int, section: Section, piece: int = 0, blocks: Sequence[str] = ()) -> None:
        before = self._shown.get((number, piece), _EMPTY)
        self._shown[number, piece] = section
        if (section.claims, section.materials) == (before.claims, before.materials):
            return
        report_claims(section.claims, before=before.claims)
        self.draw(number, section, piece, blocks)

    def draw(self, number: int, section: Section, piece: int, blocks: Sequence[str]) -> None:
        # The summaries that go into a digest are not the result, and their numbers would collide.
        if not self._run.subject:
            report(SectionEvent(number=number, piece=piece, section=self._visible(section, blocks)))

    def _visible(self, section: Section, blocks: Sequence[str]) -> Section:
        sound = section.edited({claim.id: [] for claim in section.claims if claim.verdict == "unsupported"})
        if sound.heading and self._rules.check_heading(sound.heading, blocks).verdict == "unsupported":
            sound = sound.but(heading="")
        return sound if sound.claims else _EMPTY
