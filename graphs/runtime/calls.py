"""Several model calls from one node."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from langchain_core.runnables.config import ContextThreadPoolExecutor

from reread.graphs.runtime.run import Run
from reread.graphs.values import BudgetSpent, CallFailed

T = TypeVar("T")


class Calls:
    """Makes the model calls of one node at once. A call that fails costs its own result and no other."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.budget_spent = False

    def all(self, calls: Sequence[Callable[[], T]]) -> list[T | None]:
        """The results in the order of `calls`, with None for each that failed."""
        if len(calls) < 2:
            return [self._attempt(call) for call in calls]
        pool = ContextThreadPoolExecutor(self._run.options.concurrency)
        try:
            return list(pool.map(self._attempt, calls))
        finally:
            pool.shutdown(cancel_futures=True)  # after a fatal error, the queued calls are not worth making

    def _attempt(self, call: Callable[[], T]) -> T | None:
        try:
            return call()
        except BudgetSpent:
            self.budget_spent = True  # the gateway reports it
        except CallFailed as error:
            self._run.warn(f"A model call was skipped: {error}")
        return None
