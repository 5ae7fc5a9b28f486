"""The last word on the parts' drafts: nothing unsupported, nothing twice, nothing over the budget."""

from itertools import groupby

from reread.graphs.checking import Checker, settle
from reread.graphs.summarizer.coverage import gaps
from reread.graphs.summarizer.division import TLDR, Brief, Part
from reread.graphs.summarizer.draft import Critique, Written, length
from reread.graphs.summarizer.writers.offline import OfflineWriter
from reread.graphs.summarizer.writers.standalone import opens_with_pronoun, stands_alone
from reread.graphs.text import detect_language, language_name, similarity, terms
from reread.graphs.values import Article, Change, Claim, RereadError, Section, Summary, Usage
from reread.graphs.values.outline import Outline

NONE_PASSED = "The model gave no sentence that passed the check."
_SHORTEST_SENTENCE = 12  # words; a section with a smaller share may go unwritten
_LEEWAY = 2  # a cut spoils more than length does, so one that nobody asked for only stops a model running on


class Assembly:
    def __init__(self, article: Article, outline: Outline, by_model: bool) -> None:
        self.article, self.outline, self.by_model = article, outline, by_model
        self.checker = Checker(article, outline.language)
        self.translates = outline.language != article.language
        self.changes: list[Change] = []
        self.unwritten: dict[str, list[str]] = {}
        self.said: list[set[str]] = []
        self.altered: list[tuple[Brief, Section]] = []
        """The pieces that end otherwise than they were drafted."""

    def summary(self, written: list[Written]) -> Summary:
        pieces, drafted = [], [section for one in written for section in one.draft.sections]
        for one in written:
            self.changes += one.draft.changes
            for brief, section in zip(one.part.briefs, one.draft.sections, strict=True):
                pieces.append((brief, self._sound(brief, section, one)))
        pieces = self._trimmed(pieces)
        self.altered = [piece for piece, draft in zip(pieces, drafted, strict=True) if piece[1] != draft]
        tldr, *sections = [
            self._joined([*group]) for _, group in groupby(pieces, key=lambda piece: piece[0].number)
        ]
        language, notes = self.outline.language, [one.notes for one in written]
        shortfalls = [shortfall for note in notes for shortfall in note.shortfalls]
        for cause, names in self.unwritten.items():
            outcome = "A gap stands for" if self.translates else "Quotes stand in for"
            shortfalls.append(f"{outcome} {', '.join(dict.fromkeys(names))}. {cause}")
        said = [claim.text for section in (tldr, *sections) for claim in section.claims]
        if self.translates and said and (actual := detect_language(" ".join(said), language)) != language:
            shortfalls.append(
                f"The model wrote in {language_name(actual)}, not in {language_name(language)}."
            )
        misses_focus = self.outline.misses_focus or all(one.draft.misses_focus for one in written)
        if misses_focus:
            shortfalls.append(
                f"Nothing about “{self.outline.focus}” was found, so the summary is a general one."
            )
        summary = Summary(
            article=self.article,
            language=language,
            tldr=tldr.claims,
            sections=[one for one in sections if one.claims or (one.fell_back and self.translates)],
            # A quote that was to stand in may have gone as a repeat, or for length.
            changes=[c.but(after="") if c.by == "check" and c.after not in said else c for c in self.changes],
            background=[*{found.url: found for one in written for found in one.background}.values()],
            warnings=[*self.article.warnings, *(warning for note in notes for warning in note.warnings)],
            usage=Usage(models=[model for note in notes for model in note.usage.models]),
            shortfalls=shortfalls,
            focus=self.outline.focus,
            misses_focus=misses_focus,
        )
        if not summary.claims:
            cause = next(iter(self.unwritten), "No whole sentence fits the length; raise --words.")
            raise RereadError(f"Nothing of the summary is left. {cause}")
        return summary.but(left_out=gaps(self.article, summary.claims))

    def _sound(self, brief: Brief, section: Section, written: Written) -> Section:
        """The section without unsupported or repeated sentences, or quotes if the model gave no others."""
        if not section.is_laid_out:  # as a stored thread's is not
            section = section.but(layout=section.plain_layout(self.by_model))
        section = section.edited(self._mended(section))
        # With a focus, a writer is right to pass over a section that has nothing on it.
        is_due = brief.words >= _SHORTEST_SENTENCE and (brief.number == TLDR or not self.outline.focus)
        falls_back = not section.claims and self.by_model and (written.failure or is_due)
        if falls_back:
            section = section.but(claims=self._quotes(brief), materials=[], fell_back=True)
            section = section.but(layout=section.plain_layout(is_written=False))
        section = section.edited({claim.id: [] for claim in section.claims if not self._is_new(claim)})
        heading = self._heading(brief, section, written.critiques)
        if falls_back:
            cause = written.failure or NONE_PASSED
            name = f"“{heading}”" if heading else f"section {brief.number}"
            self.unwritten.setdefault(cause, []).append("the TL;DR" if brief.number == TLDR else name)
        return section.but(heading=heading)

    def _mended(self, section: Section) -> dict[str, list[Claim]]:
        mended, follows_a_cut = dict[str, list[Claim]](), False
        for claim in section.claims:
            sound = self._supported(claim, section)
            # After a cut, "he" or "this" would point at the wrong sentence.
            if sound and follows_a_cut and opens_with_pronoun(sound.text):
                self.changes.append(Change(before=sound.text, reason="What it refers to was removed."))
                sound = None
            mended[claim.id], follows_a_cut = [sound] if sound else [], not sound
        return mended

    def _supported(self, claim: Claim, section: Section) -> Claim | None:
        if claim.verdict != "unsupported":
            return claim
        is_same_point = claim.evidence and similarity(claim.text, claim.passage) >= 0.5
        quote = None
        is_said = any(other.text == claim.passage for other in section.claims)
        if is_same_point and not (self.translates or claim.cells or is_said) and stands_alone(claim.passage):
            quote = self.checker.quote(claim.passage, claim.evidence[0])
        after = quote.text if quote else ""
        self.changes.append(Change(before=claim.text, after=after, reason=claim.reason, by="check"))
        return quote

    def _quotes(self, brief: Brief) -> list[Claim]:
        if self.translates:
            return []
        part = Part(outline=self.outline, briefs=[brief.but(words=max(brief.words, 30))], materials=[])
        return OfflineWriter(self.article, self.outline.focus).write(part).claims

    def _heading(self, brief: Brief, section: Section, critiques: list[Critique]) -> str:
        """A heading is a claim too. One that fails gives way to the post's own, over the first sentence."""
        heading = section.heading
        if not self.by_model or brief.number == TLDR or self.outline.style == "brief":
            return heading
        cited = [claim.evidence[0] for claim in section.claims if set(claim.evidence[:1]) & set(brief.blocks)]
        above = brief.blocks[: brief.blocks.index(cited[0]) if cited else 1]
        own = [block.text for block in map(self.article.by_id.__getitem__, above) if block.kind == "heading"]
        fallback = own[-1] if own and not self.translates else ""
        if not heading or heading in own or self.outline.is_edited:
            return heading or fallback
        checked = self.checker.check_heading(heading, brief.blocks)
        if any(heading in critique.misleading_headings for critique in critiques):
            checked = settle(checked, False, language=self.outline.language)
        if checked.verdict != "unsupported":
            return heading
        self.changes.append(Change(before=heading, after=fallback, reason=checked.reason, by="heading"))
        return fallback

    def _is_new(self, claim: Claim) -> bool:
        bag = set(terms(claim.text))
        if claim.cells or len(bag) < 3:  # rows share their columns' names, and labels recur
            return True
        if any(bag == other or len(bag & other) > 0.85 * len(bag | other) for other in self.said):
            return False
        self.said.append(bag)
        return True

    def _trimmed(self, pieces: list[tuple[Brief, Section]]) -> list[tuple[Brief, Section]]:
        """Drop the last sentence of the section most over its share, until the whole is within the budget."""

        def excess(at: int) -> tuple[bool, bool, int]:
            brief, section = pieces[at]
            return len(section.claims) > 1, brief.number != TLDR, length(section.claims) - brief.words

        most = self.outline.words * (1 if self.outline.is_strict else _LEEWAY)
        while sum(length(section.claims) for _, section in pieces) > most:
            at = max((at for at, (_, section) in enumerate(pieces) if section.claims), key=excess)
            brief, section = pieces[at]
            self.changes.append(Change(before=section.claims[-1].text, by="length"))
            pieces[at] = brief, section.edited({section.claims[-1].id: []})
        return pieces

    def _joined(self, pieces: list[tuple[Brief, Section]]) -> Section:
        """One section from the pieces that a small context cut it into."""
        sections = [own for _, own in pieces]
        return sections[0].but(
            claims=[claim for own in sections for claim in own.claims],
            materials=[material for own in sections for material in own.materials],
            layout=[element for own in sections for element in own.layout],
            fell_back=any(own.fell_back for own in sections),
        )
