from datetime import date

import pytest

from reread.models import prices


@pytest.mark.parametrize(("today", "cost"), [(date(2026, 12, 31), 4.5), (date(2027, 1, 1), 9.0)])
def test_a_price_holds_from_its_date(monkeypatch, today, cost):
    monkeypatch.setattr(prices, "date", type("Date", (), {"today": lambda: today}))
    assert prices.dollars("gemini-3.8-flash", 10**6, 10**6) == cost


def test_a_price_can_be_overridden_or_unknown():
    assert prices.dollars("gemini-3.8-flash", 5, 5, "ollama:a:1b=1/2, gemini:gemini-3.8-flash=0/0") == 0
    assert prices.dollars("ollama:a:1b", 10**6, 10**6, "ollama:a:1b=1/2") == 3
    assert prices.dollars("ollama:a:1b", 5, 5) is None
