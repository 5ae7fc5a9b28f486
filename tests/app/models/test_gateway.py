import contextlib
import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from pydantic import BaseModel

from reread.graphs.values import BudgetSpent, CallFailed
from reread.models import ModelUnavailable
from tests.doubles.gemini import Gemini
from tests.doubles.openai import OpenAI
from tests.doubles.provider import BAD_KEY, STALL, Status
from tests.doubles.scripted import Scripted

FLASH, LITE = "gemini-3.8-flash", "gemini-3.5-flash-lite"


class Count(BaseModel):
    count: int


def at_once(gateway, count):
    """The replies to `count` concurrent calls, with the exception for each that failed."""
    with ThreadPoolExecutor(count) as pool:
        calls = [pool.submit(gateway.text, f"Question {number}") for number in range(count)]
    return [call.exception() or call.result() for call in calls]


def clocked(replies, times):
    def reply(_):
        times.append(time.monotonic())
        return replies[min(len(times), len(replies)) - 1]

    return reply


def test_any_chat_model_is_asked_for_json_and_told_what_was_wrong(connect):
    model = Scripted(reply=['{"count": "many"}', 'Sorry: {"count": 3}'])
    assert connect(model).structured("How many?", Count).count == 3
    assert all(prompt.startswith("How many?") and "JSON Schema" in prompt for prompt in model.prompts)
    assert "count: Input should be a valid integer" in model.prompts[1]


def test_a_callers_model_calls_tools_if_it_can_bind_them(connect):
    assert [connect(Scripted(reply="", tools=tools)).calls_tools for tools in (True, False)] == [True, False]


def test_a_wrapped_model_works(connect):
    wrapped = Scripted(reply=RuntimeError("down")).with_fallbacks([Scripted(reply={"count": 1})])
    assert connect(wrapped).structured("How many?", Count).count == 1


def test_a_callers_models_never_share_replies(connect):
    assert [connect(Scripted(reply=reply)).text("Who?") for reply in ("Ann", "Bo")] == ["Ann", "Bo"]


def test_there_is_a_failure_only_when_nothing_was_answered(connect):
    gateway = connect(Scripted(reply=[RuntimeError("boom"), "Hello"]))
    assert gateway.account.failure == ""
    with pytest.raises(CallFailed):
        gateway.text("One")
    assert "boom" in gateway.account.failure
    gateway.text("Two")
    assert gateway.account.failure == ""


def test_replies_stay_out_of_a_callers_message_stream(connect):
    gateway = connect(Scripted(reply={"count": 2}))

    def count(state):
        return {"messages": AIMessage(f"There are {gateway.structured('How many?', Count).count}.")}

    graph = StateGraph(MessagesState).add_node(count).add_edge(START, "count").compile()
    assert [message.text for message, _ in graph.stream({"messages": []}, stream_mode="messages")] == [
        "There are 2."
    ]


def test_a_wait_for_the_rate_limit_is_reported(connect):
    with OpenAI([Status(429, wait=0.01), "Hello"]) as server:
        gateway = connect(server)
        gateway.text("Hello")
    [event] = gateway.journal.listener.of("stage")
    assert (event.name, "rate limit" in event.message) == ("wait", True)


def test_exactly_concurrency_calls_run_at_once(connect):
    together = threading.Barrier(3, timeout=20)
    with OpenAI(lambda _: f"Arrived {together.wait()}", delay=0.02) as server:
        assert all(isinstance(reply, str) for reply in at_once(connect(server, concurrency=3), 12))
    assert (server.peak, server.calls) == (3, 12)


def test_rpm_spaces_the_calls(connect):
    times, began = [], time.monotonic()
    at_once(connect(Scripted(reply=clocked(["Hello"], times)), rpm=1200), 5)
    assert all(then - began >= 0.05 * number for number, then in enumerate(sorted(times)))
    assert len(times) == 5


@pytest.mark.parametrize("double", [Gemini, OpenAI])
def test_the_wait_that_a_429_asks_for_is_honoured(connect, double):
    times = []
    with double(clocked([Status(429, wait=0.2), "Hello"], times)) as server:
        connect(server).text("Hello")
    assert server.calls == 2
    assert times[1] - times[0] >= 0.2


def test_retry_after_may_be_a_date(connect):
    tomorrow = Status(429, headers={"Retry-After": formatdate(time.time() + 86400, usegmt=True)})
    with OpenAI(tomorrow) as server, pytest.raises(ModelUnavailable, match="quota"):
        connect(server).text("Hello")


def test_a_crowd_gets_through_a_rate_limit(connect):
    with Gemini("Hello", quotas={FLASH: (4, 100)}, minute=0.15) as server:
        assert at_once(connect(server, concurrency=16), 16) == ["Hello"] * 16


def test_a_refused_crowd_comes_back_one_at_first_and_then_two_at_a_time(connect):
    """Barriers order the calls, since the refusals in a race against a clock vary with the machine's load."""
    crowd, pair = threading.Barrier(8, timeout=20), threading.Barrier(2, timeout=20)
    arrivals, seen = itertools.count(1), []

    def reply(_):
        number = next(arrivals)
        if number <= 8:
            crowd.wait()
            return Status(429, wait=0.01)
        if number == 9:
            time.sleep(0.2)  # room for any other call that was let go with it
            seen.append(server.calls)
        elif number <= 11:
            pair.wait()
        return "Hello"

    with Gemini(reply) as server:
        assert at_once(connect(server, concurrency=8), 8) == ["Hello"] * 8
    assert (seen, server.calls, pair.broken) == ([9], 16, False)


def test_a_spent_quota_moves_on_to_the_next_model_and_then_stops(connect):
    with Gemini("Hello", quotas={FLASH: (100, 1), LITE: (100, 2)}) as server:
        first = connect(server)
        assert [first.text("One"), first.text("Two")] == ["Hello"] * 2
        second = first.sibling()
        second.text("Three")
        assert (first.account.usage.models, first.account.usage.calls) == ([FLASH, LITE], 3)
        assert (second.account.usage.models, second.account.usage.calls) == ([LITE], 1)
        assert (
            first.account.warnings
            == second.account.warnings
            == [f"The quota of {FLASH} is spent, so {LITE} took over."]
        )
        for gateway in (second, first.sibling()):
            with pytest.raises(ModelUnavailable, match="daily limit"):
                gateway.text("Four")
        assert server.calls == 5
        tomorrow = connect(server)
        assert [tomorrow.text(prompt) for prompt in ("One", "Two", "Three")] == ["Hello"] * 3
        assert (tomorrow.account.usage.models, tomorrow.account.usage.calls) == ([FLASH, LITE], 0)


def test_a_bad_key_is_tried_once_for_a_whole_batch(connect):
    with Gemini(BAD_KEY) as server:
        gateway = connect(server, concurrency=1)
        assert {type(error) for error in at_once(gateway, 4) + at_once(gateway.sibling(), 4)} == {
            ModelUnavailable
        }
    assert server.calls == 1


def test_calls_try_only_once_while_the_service_is_down(connect):
    model = Scripted(reply=[ConnectionError()] * 14 + ["Back", ConnectionError(), "Retried"])
    gateway, outcomes = connect(model), []
    for _ in range(6):
        before = len(model.prompts)
        with contextlib.suppress(CallFailed):
            gateway.text("Hello")
        outcomes.append(len(model.prompts) - before)
    assert outcomes == [6, 6, 1, 1, 1, 2]


def test_concurrent_calls_never_overshoot_max_calls(connect):
    with OpenAI("Hello", delay=0.02) as server:
        gateway = connect(server, max_calls=3)
        replies = at_once(gateway, 12)
        assert (replies.count("Hello"), server.calls) == (3, 3)
        assert sum(isinstance(reply, BudgetSpent) for reply in replies) == 9
        assert len(gateway.account.shortfalls) == 1
        assert gateway.text(f"Question {replies.index('Hello')}") == "Hello"  # the cache is free
        with pytest.raises(BudgetSpent, match="--max-calls 3"):
            gateway.sibling().text("More")


def test_max_tokens_refuses_the_call_that_would_not_fit(connect):
    gateway = connect(Scripted(reply="word " * 70), max_tokens=450)
    gateway.text("word " * 70)
    gateway.text("word " * 70)
    with pytest.raises(BudgetSpent, match="--max-tokens 450"):
        gateway.text("word " * 70)
    assert 350 < gateway.account.usage.input_tokens + gateway.account.usage.output_tokens <= 450


@pytest.mark.parametrize("reply", [STALL, Status(429, wait=200), Status(503, wait=200)])
def test_stop_ends_every_wait_and_starts_no_call(connect, reply):
    asked = threading.Event()
    with OpenAI(lambda _: asked.set() or reply) as server:
        gateway = connect(server, concurrency=1, rpm=1)
        threading.Thread(target=lambda: asked.wait() and (time.sleep(0.05), gateway.sibling().stop())).start()
        assert {type(error) for error in at_once(gateway, 4)} == {ModelUnavailable}
    assert server.calls == 1


def test_a_model_that_writes_three_tokens_a_second_is_given_the_time(connect):
    with OpenAI("Hello") as server:
        connect(server).text("Hello", limit=3000)
    assert float(server.requests[0].headers["X-Stainless-Read-Timeout"]) > 3000 / 3


def test_dollars_follow_the_prices(connect):
    with OpenAI("Hello") as server:
        unknown, known = connect(server), connect(server, prices="openai:local = 1000/2000")
        unknown.text("One")
        known.text("Two")
    assert unknown.account.usage.dollars is None
    assert known.account.usage.dollars == pytest.approx(0.001 * 1 + 0.002 * 2)
