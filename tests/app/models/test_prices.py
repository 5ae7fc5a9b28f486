import pytest

from reread.models import prices


@pytest.mark.parametrize("model", ["gemini-3.8-flash", "gemini-3.5-flash-lite", "openai:gpt-4o"])
def test_listed_models_have_a_price_and_writing_costs_more_than_reading(model):
    assert 0 < prices.dollars(model, 1000, 0) < prices.dollars(model, 0, 1000) < 0.1


def test_a_model_on_the_users_own_server_has_none():
    assert prices.dollars("openai:my-own-model", 1000, 1000) is None


def test_a_price_can_be_overridden_or_unknown():
    assert prices.dollars("gemini-3.8-flash", 5, 5, "ollama:a:1b=1/2, gemini:gemini-3.8-flash=0/0") == 0
    assert prices.dollars("ollama:a:1b", 10**6, 10**6, "ollama:a:1b=1/2") == 3
    assert prices.dollars("ollama:a:1b", 5, 5) is None
