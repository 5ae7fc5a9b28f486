import pytest

from reread.models import gateway, open_gateway
from reread.service.settings import load_settings


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(gateway, "FIRST_BACKOFF", 0.001)


@pytest.fixture
def connect():
    """A gateway to a loopback double, or to an in-process chat model."""

    def connect(double, **settings):
        if hasattr(double, "invoke"):
            return open_gateway(*load_settings(**settings), double)
        return open_gateway(*load_settings(**{**double.settings, **settings}))

    return connect
