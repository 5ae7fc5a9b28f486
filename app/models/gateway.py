"""The life of a call: cache, budget, turn, request, check, and then retry, next model or result."""

import json
import random
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from reread.graphs.text import estimate_tokens
from reread.graphs.values import BudgetSpent, CallFailed, ContextOverflow, Usage
from reread.models.cache import Cache, CacheError
from reread.models.endpoint import Endpoint
from reread.models.faults import POLICY, Cause, Fault, ModelUnavailable
from reread.models.limits import Budget, Limiter
from reread.models.replies import ReplyT, answer, check_finish, parse
from reread.models.request import ModelRequest
from reread.models.usage import Meter
from reread.prompts import prompt as fill

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

T = TypeVar("T")

FIRST_BACKOFF = 0.5
"""Seconds before the first retry. Each further one waits twice as long."""
_OUTAGES = (Cause.UNREACHABLE, Cause.RATE, Cause.SERVICE, Cause.TIMEOUT)


@dataclass
class Shared:
    """What the gateways of one batch have in common."""

    endpoints: list[Endpoint]
    limiter: Limiter
    budget: Budget
    cache: Cache | None
    prices: str | None
    spent: dict[str, str] = field(default_factory=dict)
    """The models whose quota has run out, and what to say if no other is left."""
    ended: str = ""
    """Why no further call can succeed."""
    replies: int = 0
    outages: int = 0
    """Calls that the service failed for good since it last replied."""


class Gateway:
    """The `Model` of one run. Its methods may be called from many threads."""

    def __init__(self, shared: Shared) -> None:
        self.warnings: list[str] = []
        self.shortfalls: list[str] = []
        self._shared = shared
        self._meter = Meter(shared.prices)
        self._noting = threading.Lock()
        self._last_failure: str | None = None

    @property
    def names(self) -> list[str]:
        """The models, in the order they are tried."""
        return [endpoint.name for endpoint in self._shared.endpoints]

    @property
    def context_tokens(self) -> int:
        return min(endpoint.context_tokens for endpoint in self._shared.endpoints)

    @property
    def calls_tools(self) -> bool:
        return all(endpoint.calls_tools for endpoint in self._shared.endpoints)

    def text(
        self, prompt: str, *, stop: Sequence[str] = (), limit: int | None = None, sample: int = 0
    ) -> str:
        def read(message: AIMessage) -> str:
            text = answer(message)
            for marker in stop:  # not every model honours them
                text = text.partition(marker)[0].rstrip()
            if not text:
                raise Fault(Cause.EMPTY)
            return text

        return self._call(ModelRequest([HumanMessage(prompt)], stop=stop, limit=limit, sample=sample), read)

    def structured(
        self,
        prompt: str,
        schema: type[ReplyT],
        *,
        choices: dict[str, Sequence[str | int]] | None = None,
        limit: int | None = None,
        sample: int = 0,
    ) -> ReplyT:
        request = ModelRequest([HumanMessage(prompt)], schema, choices or {}, limit=limit, sample=sample)
        return self._call(request, lambda message: parse(answer(message), schema))

    def with_tools(self, messages: Sequence[BaseMessage], tools: Sequence["BaseTool"]) -> AIMessage:
        return self._call(ModelRequest(messages, tools=tools), lambda message: message)

    def usage(self) -> Usage:
        return self._meter.read()

    def failure(self) -> str | None:
        """The cause, when calls were tried and none was answered."""
        return None if self.usage().models else self._last_failure

    def stop(self) -> None:
        """Start no further call, here or in a sibling, and end every wait."""
        self._shared.limiter.stop()

    def sibling(self) -> "Gateway":
        """A gateway for the next post of a batch, with its own usage and messages."""
        return Gateway(self._shared)

    def _call(self, request: ModelRequest, read: Callable[[AIMessage], T]) -> T:
        self._shared.limiter.check()
        # Any of the models will do: yesterday's replies from the second are as paid for as the first's.
        for endpoint in self._shared.endpoints:
            if message := self._recall(endpoint, request):
                with suppress(Fault):
                    value = read(message)
                    self._meter.answered(endpoint.name, from_cache=True)
                    return value
        try:
            return self._insist(request, read)
        except BudgetSpent as spent:
            self._note(self.shortfalls, str(spent))
            raise

    def _insist(self, request: ModelRequest, read: Callable[[AIMessage], T]) -> T:
        """Send `request` until a reply can be read, or some cause has been met too often."""
        shared, attempt = self._shared, request
        met: Counter[Cause] = Counter()
        while True:
            self._endpoint().client()  # a slow import must not hold a turn
            shared.budget.charge(attempt.tokens)
            replies, message = shared.replies, None
            with shared.limiter.turn() as in_flight:
                endpoint = self._endpoint()
                try:
                    message = self._send(endpoint, attempt, in_flight)
                    check_finish(message)
                    value = read(message)
                except Fault as caught:
                    fault = caught
                else:
                    # Still within the turn, so that a kill loses only the calls that are in flight.
                    self._keep(endpoint, request, message)
                    self._meter.answered(endpoint.name, from_cache=False)
                    return value
                if fault.cause is Cause.RATE and shared.replies > replies:
                    met[Cause.RATE] = 0  # others got through, so this is a queue and not an outage
                met[fault.cause] += 1
                wait = self._react(endpoint, fault, met[fault.cause])  # before another call gets the turn
            shared.limiter.sleep(wait)
            attempt = _amended(request, fault, message) or attempt

    def _react(self, endpoint: Endpoint, fault: Fault, times: int) -> float:
        """The seconds to wait before the next attempt. Raises if this call is to have none."""
        shared, cause = self._shared, fault.cause
        self._last_failure = explanation = endpoint.explain(fault)
        wait = fault.wait or FIRST_BACKOFF * 2 ** (times - 1) * random.uniform(0.75, 1.25)
        if cause is Cause.QUOTA:
            shared.spent[endpoint.name] = explanation + " It continues from the cache." * bool(shared.cache)
            return 0
        if cause is Cause.RATE:
            shared.limiter.slow_down(wait)
            _announce(f"{endpoint.name} is at its rate limit. Waiting {wait:.0f} s")
        if cause is Cause.SCHEMA:
            endpoint.takes_schemas = False
        # While the service is down, each call tries once: a search must not wait out every backoff.
        is_down = cause in _OUTAGES and shared.outages >= 2
        if times < POLICY[cause][0] and not is_down:
            return wait if cause in (Cause.UNREACHABLE, Cause.SERVICE) else 0
        if cause in (Cause.KEY, Cause.MODEL) or (cause is Cause.UNREACHABLE and not shared.replies):
            shared.ended = explanation
            return 0
        shared.outages += cause in _OUTAGES
        raise ContextOverflow(explanation) if cause is Cause.OVERFLOW else CallFailed(explanation)

    def _endpoint(self) -> Endpoint:
        """The first model that has quota left."""
        shared = self._shared
        left = [endpoint for endpoint in shared.endpoints if endpoint.name not in shared.spent]
        if shared.ended or not left:
            self._last_failure = shared.ended or shared.spent[self.names[-1]]
            raise ModelUnavailable(self._last_failure)
        if gone := self.names[: self.names.index(left[0].name)]:
            self._note(
                self.warnings, f"The quota of {', '.join(gone)} is spent, so {left[0].name} took over."
            )
        return left[0]

    def _send(self, endpoint: Endpoint, request: ModelRequest, in_flight: int) -> AIMessage:
        shared, seconds = self._shared, endpoint.seconds_for(request, in_flight)
        self._meter.sent()
        try:
            message = shared.limiter.within(seconds, lambda: endpoint.send(request, seconds))
        except Fault:
            shared.budget.correct(request.tokens, 0)
            raise
        reported = message.usage_metadata
        read = reported["input_tokens"] if reported else request.tokens
        written = reported["output_tokens"] if reported else estimate_tokens(message.text)
        shared.budget.correct(request.tokens, read + written)
        shared.limiter.speed_up()
        shared.replies, shared.outages = shared.replies + 1, 0
        self._meter.billed(endpoint.name, read, written)
        return message

    def _recall(self, endpoint: Endpoint, request: ModelRequest) -> AIMessage | None:
        try:
            stored = self._shared.cache and self._shared.cache.get(_key(endpoint, request))
            return AIMessage(**json.loads(stored)) if stored else None
        except CacheError as error:
            self._note(self.warnings, str(error))
        except (ValueError, TypeError):
            pass  # a damaged entry is replaced by the next reply
        return None

    def _keep(self, endpoint: Endpoint, request: ModelRequest, message: AIMessage) -> None:
        if self._shared.cache:
            fields = message.model_dump(
                include={"content", "tool_calls", "additional_kwargs", "response_metadata"}
            )
            try:
                self._shared.cache.put(
                    _key(endpoint, request), endpoint.name, json.dumps(fields, default=str)
                )
            except CacheError as error:
                self._note(self.warnings, str(error))

    def _note(self, notes: list[str], note: str) -> None:
        with self._noting:
            if note not in notes:
                notes.append(note)


def _announce(message: str) -> None:
    """A minute's silence would look like a hang."""
    from reread.graphs.runtime import progress

    with suppress(RuntimeError, KeyError):  # outside a graph, nobody listens
        progress(message)


def _key(endpoint: Endpoint, request: ModelRequest) -> str:
    return request.key(endpoint.name, endpoint.url, endpoint.context, fill("json", schema=""))


def _amended(request: ModelRequest, fault: Fault, reply: AIMessage | None) -> ModelRequest | None:
    """A request that is likelier to succeed, if the fault suggests one."""
    if fault.cause is Cause.CUT_OFF and reply and not answer(reply) and request.limit:
        return replace(request, limit=4 * request.limit)  # it was still thinking
    if request.schema and fault.cause in (Cause.MALFORMED, Cause.CUT_OFF):
        note = fill("repair", problem=fault.detail if fault.cause is Cause.MALFORMED else "too long")
        return replace(request, messages=[HumanMessage(f"{request.messages[0].text}\n\n{note}")])
    return None
