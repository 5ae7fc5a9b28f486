"""The hosted services that speak OpenAI's protocol, such as OpenRouter, from the list in genai-prices."""

import re
from functools import cache

_UNLISTED_CONTEXT = 32_768


@cache
def hosted_context(url: str, model: str) -> int | None:
    """The size of a model's context at such a service. None if the server is not one of them."""
    if not url.startswith("https://"):
        return None
    from genai_prices.data_snapshot import get_snapshot

    services = get_snapshot().providers
    if not (service := next((each for each in services if re.match(each.api_pattern, url)), None)):
        return None
    listed = service.find_model(model.lower(), all_providers=services)
    return (listed and listed.context_window) or _UNLISTED_CONTEXT
