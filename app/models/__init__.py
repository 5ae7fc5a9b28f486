"""Every model call passes one gateway: limits, retries, repair, budget, cache and usage live there once."""

from typing import TYPE_CHECKING

from reread.environment import Environment
from reread.graphs.runtime import Options
from reread.models.cache import Cache
from reread.models.faults import ModelUnavailable
from reread.models.gateway import Gateway
from reread.models.limits import Budget, Limiter
from reread.models.prices import parse_prices
from reread.models.providers import choose_endpoints, own_endpoint

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

__all__ = ["Gateway", "ModelUnavailable", "open_gateway"]


def open_gateway(
    options: Options, environment: Environment, chat_model: "BaseChatModel | None" = None
) -> Gateway | None:
    """The gateway to the chosen models, or None for the offline writer. It does no I/O until it is used."""
    if chat_model is not None:
        endpoints = [own_endpoint(chat_model, options, environment)]
    elif not (endpoints := choose_endpoints(options, environment)):
        return None
    parse_prices(environment.prices)  # a mistake in them should surface before anything is paid for
    # Nothing tells one caller's chat model from another for certain, so their replies are not kept.
    cache = Cache(environment.cache_dir) if options.cache and chat_model is None else None
    limiter, budget = Limiter(options.concurrency, options.rpm), Budget(options.max_calls, options.max_tokens)
    return Gateway(endpoints, limiter, budget, cache, environment.prices)
