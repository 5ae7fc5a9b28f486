"""What tokens cost: the list price from genai-prices, unless the user gives another."""

import re

from reread.graphs.values import SettingError
from reread.models.endpoint import Endpoint

_ENTRY = re.compile(r"(?:gemini:)?(\S+?)\s*=\s*(\d*\.?\d+)\s*/\s*(\d*\.?\d+)")


def dollars(
    endpoint: Endpoint, tokens_in: int, tokens_out: int, prices: str | None, calls: int = 1
) -> float | None:
    """What the tokens cost today, if the model's price is known. `prices` is `Environment.prices`."""
    if own := parse_prices(prices).get(model := endpoint.name):
        return (tokens_in * own[0] + tokens_out * own[1]) / 1e6
    provider, _, name = ("google", "", model) if model.startswith("gemini-") else model.partition(":")
    # Any server may speak OpenAI's protocol, and OpenAI's prices are not that server's.
    if provider not in ("google", "openai", "anthropic") or (provider == "openai" and endpoint.url):
        return None
    from genai_prices import Usage, calc_price

    calls = max(calls, 1)  # a long prompt may cost more a token, so each call is priced alone
    try:
        each = Usage(input_tokens=tokens_in // calls, output_tokens=tokens_out // calls)
        return calls * float(calc_price(each, name, provider_id=provider).total_price)
    except LookupError:
        return None


def parse_prices(prices: str | None) -> dict[str, tuple[float, float]]:
    """Read `MODEL=IN/OUT,MODEL=IN/OUT`."""
    parsed = {}
    for entry in filter(None, map(str.strip, (prices or "").split(","))):
        if not (match := _ENTRY.fullmatch(entry)):
            raise SettingError(
                f"Invalid REREAD_PRICES: {entry!r}. Write MODEL=IN/OUT, such as gemini-3.8-flash=0.75/3.75."
            )
        parsed[match[1]] = (float(match[2]), float(match[3]))
    return parsed
