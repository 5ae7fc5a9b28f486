"""The writer that needs no model: it picks the post's own sentences."""

from collections import defaultdict
from functools import cached_property
from statistics import fmean

from reread.graphs.checking import Checker
from reread.graphs.summarizer.coverage import substantial
from reread.graphs.summarizer.division import TLDR, Part
from reread.graphs.summarizer.draft import Draft
from reread.graphs.summarizer.writers.focus import on_focus
from reread.graphs.summarizer.writers.picking import offered, pick, pick_tldr
from reread.graphs.summarizer.writers.quotes import Quote, rate_quotes
from reread.graphs.text import similarity, terms
from reread.graphs.values import Article, Block, Claim, Element, Section, Span, prose_words
from reread.graphs.values.outline import Outline

_WORDS_A_QUOTE = 25
_WORDS_A_MATERIAL = 120
_LONGEST_MATERIAL = 14  # lines


def room_for_quotes(article: Article, outline: Outline) -> int:
    """A quote cannot be condensed, so the length grows to hold one a section, up to a third of the post."""
    quotes = 1 + len(substantial(article, outline.passages(article)))
    return max(outline.words, min(_WORDS_A_QUOTE * quotes, prose_words(article.body) // 3))


class OfflineWriter:
    def __init__(self, article: Article, focus: str | None = None) -> None:
        self.article, self.focus = article, (focus or "").strip()
        self.checker = Checker(article, article.language)

    @property
    def misses_focus(self) -> bool:
        """Whether the post has nothing on the focus, so that the summary is the general one."""
        return bool(self.focus) and not self._focused

    @cached_property
    def _quotes(self) -> list[Quote]:
        return rate_quotes(self.article)

    @cached_property
    def _focused(self) -> list[Quote]:
        return on_focus(self.article, self._quotes, self.focus) if self.focus else []

    def write(self, part: Part) -> Draft:
        wanted = self._focused or self._quotes
        picked: list[list[Quote]] = [[] for _ in part.briefs]
        # The point may be anywhere in the post, not only in this part.
        tldr = picked[0] = pick_tldr(wanted, part.words) if part.briefs[0].number == TLDR else []
        homes = {block: at for at, brief in enumerate(part.briefs) for block in brief.blocks}
        covered: dict[str, list[Span]] = defaultdict(list)
        for brief in part.briefs:
            for span in brief.passages(self.article) if brief.number != TLDR else ():
                covered[span.block].append(span)
        own = {q.place: q for q in self._quotes if any(map(q.span.overlaps, covered[q.span.block]))}
        offers, owed = offered(wanted, own, tldr), self._owed(part)
        if owed:  # the sections show what the post does, so its opening need not announce it
            opening = part.briefs[min(owed)].blocks
            offers = [one for one in offers if not (one[0].is_signpost and one[0].span.block in opening)]
        for quote in pick(offers, tldr, part, homes, owed):
            picked[homes[quote.span.block]].append(quote)
        shown = self._materials(part, homes, picked) if part.outline.style != "brief" else []
        sections = []
        for at, (brief, quotes) in enumerate(zip(part.briefs, picked, strict=True)):
            claims = [self.checker.quote(q.text, q.span.block) for q in sorted(quotes, key=lambda q: q.place)]
            materials = [block for block in shown if homes[block] == at]
            layout = self._layout(claims, materials, runs_on=part.outline.style == "prose")
            sections.append(Section(heading=brief.heading, claims=claims, materials=materials, layout=layout))
        return Draft(sections=sections, misses_focus=self.misses_focus)

    def _owed(self, part: Part) -> set[int]:
        """The places of the substantial sections, if there are several, and room for a quote from each."""
        by_id = self.article.by_id
        sections = ([by_id[id_] for id_ in brief.blocks if brief.number != TLDR] for brief in part.briefs)
        owed = substantial(self.article, sections)
        if len(owed) < 3 or self._focused or not self._quotes:
            return set()
        return owed if (1 + len(owed)) * fmean(quote.words for quote in self._quotes) <= part.words else set()

    def _layout(self, claims: list[Claim], materials: list[str], runs_on: bool) -> list[Element]:
        """In the post's order. Neighbouring sentences stay together, since one may lean on the other."""
        places = {block: place for place, block in enumerate(self.article.by_id)}
        placed = [(places[block], Element(kind="material", ids=[block])) for block in materials]
        last = None
        for claim in claims:
            span = claim.spans[0]
            gap = (
                last
                and last.block == span.block
                and self.article.by_id[span.block].text[last.end : span.start]
            )
            if last and (runs_on or gap in ("", " ")):
                placed[-1][1].ids.append(claim.id)
            else:
                placed.append(
                    (places[span.block], Element(kind="paragraph" if runs_on else "item", ids=[claim.id]))
                )
            last = span
        return [element for _, element in sorted(placed, key=lambda each: each[0])]

    def _materials(self, part: Part, homes: dict[str, int], picked: list[list[Quote]]) -> list[str]:
        """The few short materials that have most to do with the quotes beside them, one a section."""
        best: dict[int, tuple[float, str]] = {}
        for block in (self.article.by_id[material] for material in part.materials):
            home = homes[block.id]
            if picked[home] and (fit := _fit(block, " ".join(quote.text for quote in picked[home]))):
                best[home] = max(best.get(home, (0.0, "")), (fit, block.id))
        ranked = [block for _, block in sorted(best.values(), reverse=True)]
        return ranked[: 1 + part.words // _WORDS_A_MATERIAL]


def _fit(block: Block, quotes: str) -> float:
    """0 for a material that would mean nothing beside these quotes."""
    if block.markdown.count("\n") >= _LONGEST_MATERIAL or len(block.text) > 900 or len(terms(block.text)) < 3:
        return 0.0
    fit = similarity(block.text, quotes) * {"figure": 1.0, "table": 1.2, "code": 0.5}.get(block.kind, 0.0)
    return fit if fit >= 0.2 else 0.0
