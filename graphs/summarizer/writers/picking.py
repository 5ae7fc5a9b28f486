"""Choosing among a post's quotes, within a length."""

from collections import Counter
from statistics import fmean, median

from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.writers.quotes import Quote

Offer = list[Quote]
"""A quote, followed by those that it cannot be read without."""


def pick_tldr(quotes: list[Quote], words: int) -> list[Quote]:
    """The one that best states the point, if any fits."""
    fitting = [quote for quote in quotes if quote.words <= words]
    return sorted(fitting, key=lambda quote: (not quote.stands_alone, -quote.thesis))[:1]


def offered(wanted: list[Quote], own: dict[int, Quote], tldr: list[Quote]) -> list[Offer]:
    """An offer for each of the `wanted` quotes that are among the part's `own`."""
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


def pick(
    offers: list[Offer], tldr: list[Quote], part: Part, homes: dict[str, int], owed: set[int]
) -> list[Quote]:
    """Greedily, the quotes that add most: central, new, and from a section still short of its share.

    The sections that are `owed` a quote have their turns first.
    """
    chosen: list[Quote] = []
    said: set[str] = set()
    spent: Counter[int] = Counter()

    def novelty(quote: Quote) -> float:
        # Results that are to be compared use the same words, and their figures are the news.
        return 1 if quote.is_result else 1 - len(quote.terms & said) / len(quote.terms)

    def home(offer: Offer) -> int:
        return homes[offer[0].span.block]

    def gain(offer: Offer) -> float:
        hunger = 1 / (1 + spent[home(offer)] / (part.briefs[home(offer)].words + 10))
        return fmean(quote.worth * (0.7 + 0.3 * novelty(quote)) for quote in offer) * (0.4 + 0.6 * hunger)

    if not offers:
        return []
    offers = sorted(offers, key=lambda offer: -offer[0].worth)[: 40 + part.words]
    least = 0.12 * offers[0][0].worth
    # What the sections leave of a length that nobody asked for is not filled with scraps.
    fair = median(offer[0].worth for offer in offers) if owed and not part.outline.is_strict else 0
    left, new = part.words, tldr
    while True:
        said.update(*(quote.terms for quote in new))
        left -= sum(quote.words for quote in new)
        taken = {quote.place for quote in new}
        offers = [
            [q for q in offer if q.place not in taken] for offer in offers if not _repeats(offer[0], new)
        ]
        fitting = [(gain(one), one) for one in offers if sum(quote.words for quote in one) <= left]
        ranked = [one for gained, one in sorted(fitting, key=lambda pair: -pair[0]) if gained >= least]
        waiting = [one for one in ranked if home(one) in owed and not spent[home(one)]]
        new = next(iter(waiting or (one for one in ranked if one[0].worth >= fair)), [])
        if not new:
            return chosen
        spent[home(new)] += sum(quote.words for quote in new)
        chosen += new


def _repeats(quote: Quote, others: list[Quote]) -> bool:
    return any(len(quote.terms & q.terms) >= 0.65 * min(len(quote.terms), len(q.terms)) for q in others)
