"""What summarizing a post would cost, in calls, tokens and dollars."""

from typing import Literal

from reread.graphs.summarizer.estimate import Cost, estimate
from reread.graphs.values import Record
from reread.models.prices import dollars
from reread.service.services import Services
from reread.sources import SourceLike


class Estimate(Record):
    """Each pair is with clean drafts, then with every revision used."""

    format_version: Literal[1] = 1
    source: str
    model: str
    calls: list[int]
    input_tokens: list[int]
    output_tokens: list[int]
    dollars: list[float] | None


def estimate_for(name: str, source: SourceLike, services: Services) -> Estimate:
    article, gateway = services.read(source), services.gateway
    model = gateway.names[0] if gateway else "offline"
    costs = estimate(article, services.options, gateway.context_tokens) if gateway else (Cost(), Cost())
    prices = [
        dollars(first, cost.input_tokens, cost.output_tokens, services.environment.prices, cost.calls)
        for first in (gateway.endpoints[:1] if gateway else [])
        for cost in costs
    ]
    return Estimate(
        source=name,
        model=model,
        calls=[cost.calls for cost in costs],
        input_tokens=[cost.input_tokens for cost in costs],
        output_tokens=[cost.output_tokens for cost in costs],
        dollars=[round(price, 4) for price in prices if price is not None] or None,
    )
