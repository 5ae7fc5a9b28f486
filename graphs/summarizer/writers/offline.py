"""The writer that needs no model: it picks the post's own sentences."""

from collections import Counter, defaultdict

from reread.graphs.checking import Checker
from reread.graphs.summarizer.division import TLDR, Part
from reread.graphs.summarizer.draft import Draft
from reread.graphs.summarizer.writers.quotes import Quote, rate_quotes
from reread.graphs.text import similarity, terms
from reread.graphs.values import Article, Block, Section, Span
from reread.graphs.values.outline import Outline, own_sections

_WORDS_A_MATERIAL = 120
_LONGEST_MATERIAL = 14  # lines


class OfflineWriter:
    def __init__(self, article: Article) -> None:
        self.article = article
        self.checker = Checker(article, article.language)

    def plan(self, words: int) -> Outline:
        return Outline(sections=own_sections(self.article.body), words=words, language=self.article.language)

    def write(self, part: Part) -> Draft:
        homes = {block: at for at, brief in enumerate(part.briefs) for block in brief.blocks}
        covered: dict[str, list[Span]] = defaultdict(list)
        for span in part.passages(self.article):
            covered[span.block].append(span)
        quotes = [q for q in rate_quotes(self.article) if any(map(q.span.overlaps, covered[q.span.block]))]
        picked: list[list[Quote]] = [[] for _ in part.briefs]
        for rank, quote in enumerate(_pick(quotes, part, homes)):
            is_tldr = rank == 0 and part.briefs[0].number == TLDR
            picked[0 if is_tldr else homes[quote.span.block]].append(quote)
        shown = self._materials(part, homes, picked)
        sections = []
        for at, (brief, own) in enumerate(zip(part.briefs, picked, strict=True)):
            claims = [self.checker.quote(q.text, q.span.block) for q in sorted(own, key=lambda q: q.place)]
            materials = [block for block in shown if homes[block] == at]
            sections.append(Section(heading=brief.heading, claims=claims, materials=materials))
        return Draft(sections=sections)

    def _materials(self, part: Part, homes: dict[str, int], picked: list[list[Quote]]) -> list[str]:
        """The few short materials that have most to do with the quotes beside them, one a section."""
        best: dict[int, tuple[float, str]] = {}
        for block in (self.article.by_id[material] for material in part.materials):
            home = homes[block.id]
            if picked[home] and (fit := _fit(block, " ".join(quote.text for quote in picked[home]))):
                best[home] = max(best.get(home, (0.0, "")), (fit, block.id))
        ranked = [block for _, block in sorted(best.values(), reverse=True)]
        return ranked[: 1 + part.words // _WORDS_A_MATERIAL]


def _pick(quotes: list[Quote], part: Part, homes: dict[str, int]) -> list[Quote]:
    """Greedily, the quotes that add most: central, new, and from a section still short of its share."""
    chosen: list[Quote] = []
    said: set[str] = set()
    spent: Counter[int] = Counter()

    def gain(quote: Quote) -> float:
        home = homes[quote.span.block]
        novelty = 1 - len(quote.terms & said) / len(quote.terms)
        hunger = 1 / (1 + spent[home] / (part.briefs[home].words + 10))
        return quote.worth * (0.4 + 0.6 * novelty) * (0.4 + 0.6 * hunger)

    left = part.words
    # Sentences that lean on their neighbours are a last resort, not a filler.
    candidates = [quote for quote in quotes if quote.stands_alone and quote.words <= left] or quotes
    candidates = sorted(candidates, key=lambda quote: -quote.worth)[: 40 + part.words]
    while candidates := [quote for quote in candidates if quote.words <= left]:
        best = max(candidates, key=gain)
        if chosen and gain(best) < 0.12 * chosen[0].worth:
            break
        spent[homes[best.span.block]] += best.words if chosen else 0
        chosen.append(best)
        said |= best.terms
        left -= best.words
        candidates = [
            q for q in candidates if len(q.terms & best.terms) < 0.65 * min(map(len, (q.terms, best.terms)))
        ]
    return chosen


def _fit(block: Block, quotes: str) -> float:
    """0 for a material that would mean nothing beside these quotes."""
    if block.markdown.count("\n") >= _LONGEST_MATERIAL or len(block.text) > 900 or len(terms(block.text)) < 3:
        return 0.0
    fit = similarity(block.text, quotes) * {"figure": 1.0, "table": 1.2, "code": 0.5}.get(block.kind, 0.0)
    return fit if fit >= 0.2 else 0.0
