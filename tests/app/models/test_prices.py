import pytest

from reread.models import open_gateway
from reread.models.prices import dollars
from reread.service.settings import load_settings


def price(model, tokens_in, tokens_out, prices=None, url="https://api.openai.com/v1"):
    """No call is made."""
    settings = load_settings(model=model, google_api_key="key", openai_api_key="key", openai_base_url=url)
    return dollars(open_gateway(*settings).endpoints[0], tokens_in, tokens_out, prices)


@pytest.mark.parametrize("model", ["gemini-3.8-flash", "gemini-3.5-flash-lite", "openai:gpt-4o"])
def test_listed_models_have_a_price_and_writing_costs_more_than_reading(model):
    assert 0 < price(model, 1000, 0) < price(model, 0, 1000) < 0.1


def test_an_unknown_model_has_none_nor_has_one_on_the_users_own_server(closed_port):
    assert price("openai:my-own-model", 1000, 1000) is None
    assert price("openai:gpt-4o", 1000, 1000, url=closed_port) is None
    assert price("ollama:a:1b", 5, 5) is None


def test_a_price_can_be_given():
    assert price("gemini-3.8-flash", 5, 5, "ollama:a:1b=1/2, gemini:gemini-3.8-flash=0/0") == 0
    assert price("ollama:a:1b", 10**6, 10**6, "ollama:a:1b=1/2") == 3
