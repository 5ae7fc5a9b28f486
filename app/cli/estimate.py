"""`--dry-run`"""

from collections.abc import Callable, Mapping
from typing import Literal

from reread.cli.console import say
from reread.cli.output import SHORTFALL, as_json, write
from reread.graphs.article import Article
from reread.graphs.errors import RereadError
from reread.graphs.estimate import Cost, estimate
from reread.graphs.records import Record
from reread.models.prices import dollars
from reread.render.text import printable
from reread.runs import Services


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
            say(f"Error: {error}", "red")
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
        write(as_json(one, indent=None) if format == "json" else _line(one), None)
    if len(found) > 1:
        say(f"In all: {_span([sum(one.calls[end] for one in found) for end in (0, 1)])} calls.")
    if len(found) < len(posts):
        raise SystemExit(SHORTFALL if found else 1)


def _line(one: Estimate) -> str:
    if one.model == "offline":
        return f"{printable(one.source)}: no model calls\n"
    price = f", ${one.dollars[0]:.4f} to ${one.dollars[1]:.4f} at list price" if one.dollars else ""
    tokens = f"about {_span(one.input_tokens)} tokens in and {_span(one.output_tokens)} out"
    return f"{printable(one.source)}: {_span(one.calls)} calls to {one.model}, {tokens}{price}\n"


def _span(pair: list[int]) -> str:
    return " to ".join(f"{end:,}" for end in dict.fromkeys(pair))
