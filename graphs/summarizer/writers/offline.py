"""The writer that needs no model: it picks the post's own sentences."""

from collections import Counter, defaultdict
from functools import cached_property
from statistics import fmean

from reread.graphs.checking import Checker
from reread.graphs.summarizer.division import TLDR, Part
from reread.graphs.summarizer.draft import Draft
from reread.graphs.summarizer.writers.focus import on_focus
from reread.graphs.summarizer.writers.quotes import Quote, rate_quotes
from reread.graphs.text import similarity, terms
from reread.graphs.values import Article, Block, Claim, Element, Section, Span

_WORDS_A_MATERIAL = 120
_LONGEST_MATERIAL = 14  # lines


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
        tldr = picked[0] = _tldr(wanted, part.words) if part.briefs[0].number == TLDR else []
        homes = {block: at for at, brief in enumerate(part.briefs) for block in brief.blocks}
        covered: dict[str, list[Span]] = defaultdict(list)
        for brief in part.briefs:
            for span in brief.passages(self.article) if brief.number != TLDR else ():
                covered[span.block].append(span)
        own = {q.place: q for q in self._quotes if any(map(q.span.overlaps, covered[q.span.block]))}
        for quote in _pick(_offers(wanted, own, tldr), tldr, part, homes):
            picked[homes[quote.span.block]].append(quote)
        shown = self._materials(part, homes, picked) if part.outline.style != "brief" else []
        sections = []
        for at, (brief, quotes) in enumerate(zip(part.briefs, picked, strict=True)):
            claims = [self.checker.quote(q.text, q.span.block) for q in sorted(quotes, key=lambda q: q.place)]
            materials = [block for block in shown if homes[block] == at]
            layout = self._layout(claims, materials, runs_on=part.outline.style == "prose")
            sections.append(Section(heading=brief.heading, claims=claims, materials=materials, layout=layout))
        return Draft(sections=sections, misses_focus=self.misses_focus)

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


def _tldr(quotes: list[Quote], words: int) -> list[Quote]:
    """The one that best states the point, if any fits."""
    fitting = [quote for quote in quotes if quote.words <= words]
    return sorted(fitting, key=lambda quote: (not quote.stands_alone, -quote.thesis))[:1]


def _offers(wanted: list[Quote], own: dict[int, Quote], tldr: list[Quote]) -> list[list[Quote]]:
    """The part's wanted quotes, each followed by those that it cannot be read without."""
    quotes = [quote for quote in wanted if quote.place in own]
    # Fragments are the last resort of a post that has nothing else, not a filler.
    if all(quote.needs is None for quote in wanted):
        return [[quote] for quote in quotes]
    on_top = {quote.place for quote in tldr}
    return [
        [quote, *(own[place] for place in quote.needs)]
        for quote in quotes
        if quote.needs is not None and own.keys() >= set(quote.needs)
        # The TL;DR is too far away to lean on.
        if quote.stands_alone or quote.place - 1 not in on_top
    ]


def _pick(offers: list[list[Quote]], tldr: list[Quote], part: Part, homes: dict[str, int]) -> list[Quote]:
    """Greedily, the quotes that add most: central, new, and from a section still short of its share."""
    chosen: list[Quote] = []
    said: set[str] = set()
    spent: Counter[int] = Counter()

    def novelty(quote: Quote) -> float:
        # Results that are to be compared use the same words, and their figures are the news.
        return 1 if quote.is_result else 1 - len(quote.terms & said) / len(quote.terms)

    def gain(offer: list[Quote]) -> float:
        home = homes[offer[0].span.block]
        hunger = 1 / (1 + spent[home] / (part.briefs[home].words + 10))
        return fmean(quote.worth * (0.7 + 0.3 * novelty(quote)) for quote in offer) * (0.4 + 0.6 * hunger)

    offers = sorted(offers, key=lambda offer: -offer[0].worth)[: 40 + part.words]
    least = 0.12 * offers[0][0].worth if offers else 0
    left, new = part.words, tldr
    while True:
        said.update(*(quote.terms for quote in new))
        left -= sum(quote.words for quote in new)
        taken = {quote.place for quote in new}
        offers = [
            [q for q in offer if q.place not in taken] for offer in offers if not _repeats(offer[0], new)
        ]
        fitting = [offer for offer in offers if sum(quote.words for quote in offer) <= left]
        new = max(fitting, key=gain, default=[])
        if not new or gain(new) < least:
            return chosen
        spent[homes[new[0].span.block]] += sum(quote.words for quote in new)
        chosen += new


def _repeats(quote: Quote, others: list[Quote]) -> bool:
    return any(len(quote.terms & q.terms) >= 0.65 * min(len(quote.terms), len(q.terms)) for q in others)


def _fit(block: Block, quotes: str) -> float:
    """0 for a material that would mean nothing beside these quotes."""
    if block.markdown.count("\n") >= _LONGEST_MATERIAL or len(block.text) > 900 or len(terms(block.text)) < 3:
        return 0.0
    fit = similarity(block.text, quotes) * {"figure": 1.0, "table": 1.2, "code": 0.5}.get(block.kind, 0.0)
    return fit if fit >= 0.2 else 0.0
