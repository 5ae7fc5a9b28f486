"""`--dry-run`"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import click

import reread
from reread.cli.console import say, shown
from reread.cli.output import SHORTFALL


def show_estimates(posts: Sequence[Any], format: str | None, settings: dict[str, Any]) -> None:
    estimates = []
    for post in posts:
        try:
            estimates.append(one := reread.estimate(post, **settings))
        except (reread.SettingError, reread.ModelUnavailable):
            raise
        except reread.RereadError as error:
            say(f"Error: {post}: {error}", "red")
            continue
        click.echo(
            reread.dumps(one, "jsonl") if format == "json" else f"{shown(one.source)}: {_cost([one])}\n",
            nl=False,
        )
    if len(estimates) > 1:
        say(f"In all: {_cost(estimates)}")
    if len(estimates) < len(posts):
        raise SystemExit(SHORTFALL if estimates else 1)


def _cost(estimates: list[reread.Estimate]) -> str:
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
