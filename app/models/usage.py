"""Counts what one run asks of its models."""

import threading
import time
from collections import Counter

from reread.graphs.values import Usage
from reread.models.prices import dollars


class Meter:
    def __init__(self, prices: str | None) -> None:
        self._prices = prices
        self._began = time.monotonic()
        self._lock = threading.Lock()
        self._calls = self._cache_hits = 0
        self._input: Counter[str] = Counter()
        self._output: Counter[str] = Counter()
        self._answered: dict[str, None] = {}

    def sent(self) -> None:
        with self._lock:
            self._calls += 1

    def billed(self, model: str, input_tokens: int, output_tokens: int) -> None:
        """A reply costs its tokens, usable or not."""
        with self._lock:
            self._input[model] += input_tokens
            self._output[model] += output_tokens

    def answered(self, model: str, *, from_cache: bool) -> None:
        with self._lock:
            self._answered[model] = None
            self._cache_hits += from_cache

    def read(self) -> Usage:
        with self._lock:
            models = {*self._answered, *self._input}
            costs = [dollars(name, self._input[name], self._output[name], self._prices) for name in models]
            return Usage(
                models=list(self._answered),
                calls=self._calls,
                cache_hits=self._cache_hits,
                input_tokens=self._input.total(),
                output_tokens=self._output.total(),
                seconds=round(time.monotonic() - self._began, 2),
                dollars=round(sum(filter(None, costs)), 6) if costs and None not in costs else None,
            )
