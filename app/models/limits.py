"""When a call may start, how long it may take, and how many there may be."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

from reread.graphs.values import BudgetSpent, Usage
from reread.models.faults import Cause, Fault, ModelUnavailable

T = TypeVar("T")


class Limiter:
    """Paces the calls of every graph in a run. All waiting happens here, so that `stop` can end it."""

    def __init__(self, concurrency: int, rpm: float | None) -> None:
        self._concurrency = self._allowed = concurrency
        self._gap = 60 / rpm if rpm else 0.0
        self._in_flight = 0
        self._next_start = 0.0
        self._stopped = False
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, room: Callable[[], float], patience: float) -> Iterator[int]:
        """Wait until a call may start. Gives the number of calls in flight, this one included.

        `room` is a further bound on that number, which is waited for no longer than `patience`.
        """
        with self._changed:
            while True:
                self._wait(lambda: self._in_flight < room(), patience)
                self._wait(lambda: self._in_flight < self._allowed)
                if (early := self._next_start - time.monotonic()) <= 0:
                    break
                self.sleep(early)
            self._next_start = time.monotonic() + self._gap
            self._in_flight = in_flight = self._in_flight + 1
        try:
            yield in_flight
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def slow_down(self, seconds: float) -> None:
        """Hold every call for `seconds`, then let half as many run at once."""
        with self._changed:
            self._next_start = max(self._next_start, time.monotonic() + seconds)
            self._allowed = max(1, self._allowed // 2)

    def speed_up(self) -> None:
        with self._changed:
            self._allowed = min(self._concurrency, self._allowed + 1)
            self._changed.notify_all()

    def within(
        self, seconds: float, call: Callable[[Callable[[str], None]], T], hear: Callable[[str], None]
    ) -> T:
        """The result of `call`, or a `Fault` when the time is up.

        A client's own timeout misses a reply that trickles in and cannot be interrupted, so the call runs
        on a thread that can be left behind. What it passes to its argument reaches `hear` on this thread:
        never after the call was left, and without holding the call up or failing inside it.
        """
        outcome: Future[T] = Future()
        pieces, is_left = deque[str](), False

        def pass_on(piece: str) -> None:
            if is_left:
                raise Fault(Cause.TIMEOUT)  # hangs up, so that the server stops writing
            with self._changed:
                pieces.append(piece)
                self._changed.notify_all()

        def work() -> None:
            try:
                outcome.set_result(call(pass_on))
            except BaseException as error:
                outcome.set_exception(error)
            with self._changed:
                self._changed.notify_all()

        deadline = time.monotonic() + seconds
        threading.Thread(target=copy_context().run, args=[work], name="reread-call", daemon=True).start()
        try:
            # A reply that came in with the stop is still worth keeping.
            while not outcome.done():
                self.check()
                if (left := deadline - time.monotonic()) <= 0:
                    raise Fault(Cause.TIMEOUT)
                if pieces:
                    hear(pieces.popleft())
                    continue
                with self._changed:
                    self._changed.wait_for(lambda: pieces or outcome.done() or self._stopped, left)
        finally:
            is_left = True
        for piece in pieces:
            hear(piece)
        return outcome.result()

    def sleep(self, seconds: float) -> None:
        self._wait(lambda: False, seconds)

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def check(self) -> None:
        if self._stopped:
            raise ModelUnavailable("The run was stopped. Run it again to continue.")

    def _wait(self, ready: Callable[[], bool], seconds: float | None = None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or ready(), seconds)
        self.check()


class Budget:
    """A call is charged before it is sent, so that concurrent calls cannot overshoot."""

    def __init__(self, max_calls: int | None, max_tokens: int | None) -> None:
        self._max_calls, self._max_tokens = max_calls, max_tokens
        self._calls = self._tokens = 0
        self._reached = ""
        self._counted: set[str] = set()
        self._lock = threading.Lock()

    def charge(self, tokens: int) -> None:
        """Take one call, with a prompt of about `tokens`, or raise `BudgetSpent`."""
        with self._lock:
            if self._max_calls and self._calls >= self._max_calls:
                self._reached = f"--max-calls {self._max_calls}"
            elif self._max_tokens and self._tokens + tokens > self._max_tokens:
                self._reached = f"--max-tokens {self._max_tokens}"
            if self._reached:
                raise BudgetSpent(f"Stopped early at {self._reached}. Raise it and run again to go on.")
            self._calls += 1
            self._tokens += tokens

    def count(self, earlier: Mapping[str, Usage]) -> None:
        with self._lock:
            for usage in (earlier[id_] for id_ in earlier.keys() - self._counted):
                self._calls += usage.calls
                self._tokens += usage.input_tokens + usage.output_tokens
            self._counted.update(earlier)

    def correct(self, charged: int, used: int) -> None:
        with self._lock:
            self._tokens += used - charged
