"""List prices, in dollars for a million tokens in and a million out."""

import re
from datetime import date

from reread.graphs.values import SettingError

# As published in December 2026. Each price holds from its date until the next one.
_LISTED = {
    "gemini-3.8-flash": {date.min: (0.75, 3.75), date(2027, 1, 1): (1.50, 7.50)},
    "gemini-3.5-flash-lite": {date.min: (0.30, 2.50)},
    "gemini-4-carbon": {date.min: (4.0, 20.0)},
}
_ENTRY = re.compile(r"(?:gemini:)?(\S+?)\s*=\s*(\d*\.?\d+)\s*/\s*(\d*\.?\d+)")


def dollars(model: str, input_tokens: int, output_tokens: int, prices: str | None = None) -> float | None:
    """What the tokens cost today, if the model's price is known. `prices` is `Environment.prices`."""
    begun = [price for since, price in _LISTED.get(model, {}).items() if since <= date.today()]
    price = parse_prices(prices).get(model, begun[-1] if begun else None)
    return (input_tokens * price[0] + output_tokens * price[1]) / 1e6 if price else None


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
