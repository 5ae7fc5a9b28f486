import pytest

from reread.graphs.runtime import Journal
from reread.models import gateway, open_gateway
from reread.service.settings import load_settings
from tests.runs import Events


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(gateway, "FIRST_BACKOFF", 0.001)


class Recorded:
    """A gateway whose calls go into one ledger, as those of a run do."""

    def __init__(self, gateway):
        self.gateway, self.journal, self.ledger = gateway, Journal(Events()), {}

    def __getattr__(self, name):
        found = getattr(self.gateway, name)

        def recorded(*arguments, **keywords):
            with self.journal.recording() as ledger:
                try:
                    return found(*arguments, **keywords)
                finally:
                    self.ledger.update(ledger)

        return recorded if callable(found) else found

    @property
    def account(self):
        with self.journal.recording(self.ledger):
            return self.journal.account()

    def sibling(self):
        """The same gateway, as the next post of a batch has it."""
        return Recorded(self.gateway)


@pytest.fixture
def connect():
    """A gateway to a loopback double, or to an in-process chat model."""

    def connect(double, **settings):
        if hasattr(double, "invoke"):
            return Recorded(open_gateway(*load_settings(**settings), double))
        return Recorded(open_gateway(*load_settings(**{**double.settings, **settings})))

    return connect
