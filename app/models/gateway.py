"""The life of a call: cache, budget, turn, request, check, and then retry, next model or result."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar, Unpack

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.tools import BaseTool

from reread.graphs.runtime import Call, ReplyT, Watcher, report, report_stage, report_warning
from reread.graphs.text import estimate_tokens
from reread.graphs.values import BudgetSpent, CallFailed, ContextOverflow, Usage, UsageEvent
from reread.models.cache import Cache
from reread.models.endpoint import TOOL_FAULTS, Endpoint
from reread.models.faults import Cause, Fault, ModelUnavailable
from reread.models.limits import Budget, Limiter
from reread.models.lineup import TRIAL_SECONDS, Lineup
from reread.models.policy import (
    CROWDED,
    FINAL,
    MAKES_WAY,
    NO_ROUTE,
    OUTAGES,
    POLICY,
    RESUMED,
    STRIKES,
    STRIKES_FOR,
    explain,
    trouble,
)
from reread.models.prices import dollars
from reread.models.replies import answer, answer_so_far, check_finish, parse
from reread.models.request import ModelRequest
from reread.prompts import prompt as fill

T = TypeVar("T")

FIRST_BACKOFF = 0.5
"""Seconds before the first retry. Each further one waits twice as long."""


@dataclass
class _Attempt:
    """What has come of one request so far. It is paid for however the request ends."""

    watch: Watcher | None
    message: AIMessage | None = None
    text: str = ""

    def hear(self, piece: str) -> None:
        self.text += piece
        if piece and self.watch and (shown := answer_so_far(self.text)):
            self.watch(shown)

    def tokens(self, request: ModelRequest) -> tuple[int, int]:
        """Those read and those written. A broken stream's are estimated."""
        if not (reported := self.message and self.message.usage_metadata):
            return request.tokens, estimate_tokens(self.message.text if self.message else self.text)
        # LangChain misses the prompt's tokens if only a stream's start has them.
        return reported["input_tokens"] or (request.tokens if self.text else 0), reported["output_tokens"]


@dataclass
class Gateway:
    """The `Model` of a run, or of all the runs of a batch. Its methods may be called from many threads."""

    endpoints: list[Endpoint]
    limiter: Limiter
    budget: Budget
    cache: Cache | None
    prices: str | None
    lineup: Lineup = field(default_factory=Lineup)
    _ended: str = ""
    """Why no further call can succeed."""
    _replies: int = 0
    _outages: int = 0
    """Calls that the service failed for good since it last replied."""

    @property
    def names(self) -> list[str]:
        return [endpoint.name for endpoint in self.endpoints]

    @property
    def context_tokens(self) -> int:
        return min(endpoint.context_tokens for endpoint in self.endpoints)

    @property
    def calls_tools(self) -> bool:
        return all(endpoint.calls_tools for endpoint in self.endpoints)

    def text(self, prompt: str, **call: Unpack[Call]) -> str:
        def read(message: AIMessage) -> str:
            text = answer(message)
            for marker in call.get("stop", ()):  # not every model honours them
                text = text.partition(marker)[0].rstrip()
            if not text:
                raise Fault(Cause.EMPTY)
            if not request.is_usable(text):
                raise Fault(Cause.MALFORMED, text if len(text) < 100 else "not what was asked for")
            return text

        request = ModelRequest([HumanMessage(prompt)], **call)
        return self._call(request, read)

    def structured(self, prompt: str, schema: type[ReplyT], **call: Unpack[Call]) -> ReplyT:
        request = ModelRequest([HumanMessage(prompt)], schema, **call)
        return self._call(request, lambda message: parse(answer(message), schema))

    def with_tools(self, messages: Sequence[BaseMessage], tools: Sequence[BaseTool]) -> AIMessage:
        return self._call(ModelRequest(messages, tools=tools), lambda message: message)

    def count(self, earlier: Mapping[str, Usage]) -> None:
        self.budget.count(earlier)

    def stop(self) -> None:
        """Start no further call, and end every wait."""
        self.limiter.stop()

    def _call(self, request: ModelRequest, read: Callable[[AIMessage], T]) -> T:
        self.limiter.check()
        # Any of the models will do: yesterday's replies from the second are as paid for as the first's.
        for endpoint in self.endpoints:
            if message := self.cache and self.cache.recall(endpoint, request):
                try:
                    value = read(message)
                except Fault:
                    continue
                _Attempt(request.watch).hear(message.text)
                price = dollars(endpoint, 0, 0, self.prices)
                report(UsageEvent(usage=Usage(models=[endpoint.name], cache_hits=1, dollars=price)))
                return value
        try:
            return self._insist(request, read)
        except BudgetSpent as spent:
            report_warning(str(spent), is_shortfall=not request.is_optional)
            raise

    def _insist(self, request: ModelRequest, read: Callable[[AIMessage], T]) -> T:
        """Send `request` until a reply can be read, or some cause has been met too often."""
        sent = request
        met: Counter[tuple[str, Cause]] = Counter()
        while True:
            self._endpoint().client()  # a slow import must not hold a turn
            self.budget.charge(sent.tokens)
            replies, attempt = self._replies, _Attempt(request.watch)
            with self.limiter.turn(partial(self.lineup.room, self.endpoints), TRIAL_SECONDS) as in_flight:
                endpoint = self._endpoint()
                try:
                    attempt.message = message = self._send(endpoint, sent, in_flight, attempt.hear)
                    check_finish(message, endpoint.says_when_done)
                    value = read(message)
                except Fault as caught:
                    fault = endpoint.rethought(caught, sent, attempt.message)
                except Exception:
                    if attempt.text:  # the watcher failed, or the run was stopped, in mid-reply
                        report(UsageEvent(usage=self._settle(endpoint, sent, attempt)))
                    raise
                else:
                    # Still within the turn, so that a kill loses only the calls that are in flight.
                    if self.cache:
                        self.cache.keep(endpoint, request, message)
                    usage = self._settle(endpoint, sent, attempt)
                    report(UsageEvent(usage=usage.but(models=[endpoint.name])))
                    return value
                usage, kind = self._settle(endpoint, sent, attempt), (endpoint.name, fault.cause)
                report(UsageEvent(usage=usage, failure=self._explain(endpoint, fault)))
                if fault.cause in CROWDED and self._replies > replies:
                    met[kind] = 0  # others got through, so this is a queue and not an outage
                met[kind] += 1
                wait = self._react(endpoint, request, fault, met[kind])  # before another call gets the turn
            self.limiter.sleep(wait)
            sent = _amended(request, fault) or sent

    def _react(self, endpoint: Endpoint, request: ModelRequest, fault: Fault, times: int) -> float:
        """The seconds to wait before the next attempt. Raises if this call is to have none."""
        cause = fault.cause
        endpoint.learn(fault, times, has_tools=bool(request.tools))
        if request.tools and endpoint.fumbles_tools and cause in TOOL_FAULTS:
            raise CallFailed(self._explain(endpoint, fault))
        # While the service is down, each call tries once: a search must not wait out every backoff.
        is_last = times >= POLICY[cause].tries or (cause in OUTAGES and self._outages >= 2)
        if cause is Cause.KEY:
            self._ended = explain(endpoint, fault)
            return 0
        if cause in FINAL or (cause in NO_ROUTE and is_last and not self._replies):
            self.lineup.drop(endpoint, fault, self.endpoints)
            return 0
        if strikes := STRIKES if cause in MAKES_WAY and is_last else STRIKES_FOR.get(cause):
            self.lineup.strike(endpoint, fault, strikes)
        if is_last and cause in OUTAGES:
            self.lineup.pardon(self.endpoints[: self.endpoints.index(endpoint)])
        if self.lineup.pick(self.endpoints) is not endpoint:
            return 0
        wait = fault.wait or FIRST_BACKOFF * 2 ** (times - 1) * random.uniform(0.75, 1.25)
        if cause in CROWDED:
            self.limiter.slow_down(wait)
            report_stage("wait", f"{endpoint.name} is at its rate limit. Waiting {wait:.0f} s")
        if not is_last:
            return wait if cause in (*NO_ROUTE, Cause.SERVICE, Cause.PROGRAM) else 0
        self._outages += cause in OUTAGES
        raise (ContextOverflow if cause is Cause.OVERFLOW else CallFailed)(self._explain(endpoint, fault))

    def _endpoint(self) -> Endpoint:
        """The model whose turn it is."""
        endpoint = self.lineup.pick(self.endpoints)
        if self._ended or endpoint is None:
            cause = self._ended or self._explain(*self.lineup.troubles(self.endpoints)[-1])
            report(UsageEvent(usage=Usage(), failure=cause))
            raise ModelUnavailable(cause)
        for other, fault in self.lineup.troubles(self.endpoints[: self.endpoints.index(endpoint)]):
            what = trouble(other, Fault(fault.cause) if fault.cause is Cause.QUOTA else fault)
            report_warning(f"{what}, so {endpoint.name} took over.")
        return endpoint

    def _explain(self, endpoint: Endpoint, fault: Fault) -> str:
        """Why no other model could step in, and then this one's trouble with its remedy."""
        others = [each for each in self.lineup.troubles(self.endpoints) if each[0].name != endpoint.name]
        resumes = " It continues from the cache." * bool(self.cache and fault.cause in RESUMED)
        return (
            "".join(f"{trouble(other, why)}. " for other, why in others) + explain(endpoint, fault) + resumes
        )

    def _send(
        self, endpoint: Endpoint, request: ModelRequest, in_flight: int, hear: Callable[[str], None]
    ) -> AIMessage:
        def heard(piece: str) -> None:
            if piece:
                self.lineup.heard(endpoint)
            hear(piece)

        seconds = endpoint.seconds_for(request, in_flight)
        message = self.limiter.within(seconds, partial(endpoint.send, request, seconds), heard)
        self.lineup.heard(endpoint)
        self.limiter.speed_up()
        self._replies, self._outages = self._replies + 1, 0
        return message

    def _settle(self, endpoint: Endpoint, request: ModelRequest, attempt: _Attempt) -> Usage:
        """What an attempt cost, which the budget is told too."""
        if not (attempt.message or attempt.text):
            self.budget.correct(request.tokens, 0)
            return Usage(calls=1)
        read, written = attempt.tokens(request)
        self.budget.correct(request.tokens, read + written)
        price = dollars(endpoint, read, written, self.prices)
        return Usage(calls=1, input_tokens=read, output_tokens=written, dollars=price)


def _amended(request: ModelRequest, fault: Fault) -> ModelRequest | None:
    """A request that is likelier to succeed, if the fault suggests one."""
    if request.schema and fault.cause in (Cause.MALFORMED, Cause.CUT_OFF):
        problem = fault.detail if fault.cause is Cause.MALFORMED else "too long"
        note = fill("gateway", "repair", problem=problem)
        return replace(request, messages=[HumanMessage(f"{request.messages[0].text}\n\n{note}")])
    return None
