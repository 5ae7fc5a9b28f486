"""`--dry-run`"""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from reread.cli.console import say
from reread.cli.output import SHORTFALL, as_json, write
from reread.graphs.summarizer.estimate import Cost, estimate
from reread.graphs.text import printable
from reread.graphs.values import Article, Record, RereadError
from reread.models.prices import dollars
from reread.service.services import Services


class Estimate(Record):
    """Each pair is with clean drafts, then with every revision used."""

    format_version: Literal[1] = 1
    source: str
    model: str
    calls: list[int]
    input_tokens: list[int]
    output_tokens: list[int]
    dollars: list[float] | None


def show_estimates(
    services: Services, posts: Mapping[str, Callable[[], Article]], format: str | None
) -> None:
    gateway, found = services.gateway, []
    model = gateway.names[0] if gateway else "offline"
    for source, read in posts.items():
        try:
            article = read()
        except RereadError as error:
            say(f"Error: {source}: {error}", "red")
            continue
        costs = estimate(article, services.options, gateway.context_tokens) if gateway else (Cost(), Cost())
        prices = [dollars(model, c.input_tokens, c.output_tokens, services.environment.prices) for c in costs]
        one = Estimate(
            source=source,
            model=model,
            calls=[cost.calls for cost in costs],
            input_tokens=[cost.input_tokens for cost in costs],
            output_tokens=[cost.output_tokens for cost in costs],
            dollars=[round(price, 4) for price in prices if price is not None] or None,
        )
        found.append(one)
        write(
            as_json(one, indent=None) if format == "json" else f"{printable(source)}: {_cost([one])}\n", None
        )
    if len(found) > 1:
        say(f"In all: {_cost(found)}")
    if len(found) < len(posts):
        raise SystemExit(SHORTFALL if found else 1)


def _cost(estimates: list[Estimate]) -> str:
    if (model := estimates[0].model) == "offline":
        return "no model calls"
    calls = _span([one.calls for one in estimates])
    read, written = (
        _span([getattr(one, key) for one in estimates]) for key in ("input_tokens", "output_tokens")
    )
    prices = [one.dollars for one in estimates if one.dollars]
    price = f", {_span(prices, '${:.4f}')} at list price" if prices else ""
    return f"{calls} call{'s' * (calls != '1')} to {model}, about {read} tokens in and {written} out{price}"


def _span(pairs: Sequence[Sequence[float]], form: str = "{:,}") -> str:
    """From the sum of the low ends to that of the high ones."""
    return " to ".join(dict.fromkeys(form.format(sum(ends)) for ends in zip(*pairs, strict=True)))
