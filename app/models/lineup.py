"""Which of a run's models a call goes to. A model in trouble makes way for the next, and stays out of it."""

import math
import threading
from collections import Counter
from collections.abc import Sequence

from reread.models.endpoint import Endpoint
from reread.models.faults import Cause, Fault
from reread.models.policy import ACCOUNT_WIDE, OUTAGES, STRIKES

TRIAL_SECONDS = 15
"""How long further calls wait to learn whether a model is up."""


class Lineup:
    """What is known of each model, by name. The writer and the critic share one."""

    def __init__(self) -> None:
        self._strikes = Counter[str]()
        self._troubles: dict[str, tuple[Endpoint, Fault]] = {}
        self._out: set[str] = set()
        self._up: set[str] = set()
        self._pardoned: set[str] = set()
        self._lock = threading.Lock()

    def pick(self, endpoints: Sequence[Endpoint]) -> Endpoint | None:
        """The first without trouble, or else the last that may yet answer."""
        left = self._left(endpoints)
        return next((each for each in left if self._strikes[each.name] < STRIKES), left[-1] if left else None)

    def room(self, endpoints: Sequence[Endpoint]) -> float:
        """How many calls may be in flight. A model that may be down gets no more than it has strikes left."""
        endpoint = self.pick(endpoints)
        if endpoint is None or endpoint.name in self._up or [endpoint] == self._left(endpoints)[-1:]:
            return math.inf
        return STRIKES - self._strikes[endpoint.name]

    def heard(self, endpoint: Endpoint) -> None:
        self._up.add(endpoint.name)

    def strike(self, endpoint: Endpoint, fault: Fault, strikes: int) -> None:
        with self._lock:
            self._up.discard(endpoint.name)
            if self._strikes[endpoint.name] < STRIKES <= self._strikes[endpoint.name] + strikes:
                self._troubles.setdefault(endpoint.name, (endpoint, fault))
            self._strikes[endpoint.name] += strikes

    def pardon(self, endpoints: Sequence[Endpoint]) -> None:
        """Their successor is down. Those that were up, and made way over one text, get one more chance."""
        with self._lock:
            for name in {each.name for each in self._left(endpoints)} - self._pardoned:
                if name in self._troubles and self._troubles[name][1].cause not in OUTAGES:
                    self._pardoned.add(name)
                    del self._troubles[name], self._strikes[name]

    def drop(self, endpoint: Endpoint, fault: Fault, endpoints: Sequence[Endpoint]) -> None:
        """No later call would fare better on this model, or on the others of its account."""
        # A service such as OpenRouter goes on serving its free models when the credit is gone.
        is_wide = fault.cause in ACCOUNT_WIDE and not (fault.cause is Cause.CREDIT and endpoint.is_compatible)
        with self._lock:
            for each in endpoints:
                if each is endpoint or (is_wide and each.provider == endpoint.provider):
                    self._troubles[each.name] = (endpoint, fault)
                    self._out.add(each.name)

    def troubles(self, endpoints: Sequence[Endpoint]) -> list[tuple[Endpoint, Fault]]:
        """Why these models made way, in their order. One fault may stand for several."""
        found = (self._troubles.get(each.name) for each in endpoints)
        return list({trouble[0].name: trouble for trouble in found if trouble}.values())

    def _left(self, endpoints: Sequence[Endpoint]) -> list[Endpoint]:
        return [each for each in endpoints if each.name not in self._out]
