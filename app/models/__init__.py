"""Every model call passes one gateway: limits, retries, repair, budget, cache and usage live there once."""

from typing import TYPE_CHECKING

from reread.environment import Environment
from reread.graphs.runtime import Options
from reread.models.cache import Cache
from reread.models.endpoint import Endpoint
from reread.models.faults import ModelUnavailable
from reread.models.gateway import Gateway
from reread.models.limits import Budget, Limiter
from reread.models.prices import parse_prices
from reread.models.providers import choose_endpoints, critic_endpoints, own_endpoint

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

__all__ = ["Gateway", "ModelUnavailable", "open_critic", "open_gateway"]


def open_gateway(
    options: Options, environment: Environment, chat_model: "BaseChatModel | None" = None
) -> Gateway | None:
    """The gateway to the chosen models, or None for the offline writer. It does no I/O until it is used."""
    if chat_model is not None:
        return _open([own_endpoint(chat_model, options, environment)], options, environment, is_own=True)
    return _open(choose_endpoints(options, environment), options, environment)


def open_critic(
    options: Options,
    environment: Environment,
    writer: Gateway | None,
    chat_model: "BaseChatModel | None" = None,
) -> Gateway | None:
    """The gateway that judges, within the writer's limits and budget. If none is named, it is `writer`."""
    if chat_model is not None:
        endpoints = [own_endpoint(chat_model, options, environment, "--critic")]
    elif (options.critic or "").strip():
        providers = {endpoint.provider for endpoint in writer.endpoints} if writer else set()
        endpoints = critic_endpoints(options, environment, providers)
    else:
        return writer
    critic = _open(endpoints, options, environment, is_own=chat_model is not None)
    if critic and writer:
        critic.limiter, critic.budget, critic.lineup = writer.limiter, writer.budget, writer.lineup
    return critic


def _open(
    endpoints: list[Endpoint], options: Options, environment: Environment, *, is_own: bool = False
) -> Gateway | None:
    if not endpoints:
        return None
    parse_prices(environment.prices)  # a mistake in them should surface before anything is paid for
    # Nothing tells one caller's chat model from another for certain, so their replies are not kept.
    cache = Cache(environment.cache_dir) if options.cache and not is_own else None
    limiter, budget = Limiter(options.concurrency, options.rpm), Budget(options.max_calls, options.max_tokens)
    return Gateway(endpoints, limiter, budget, cache, environment.prices)
