import threading
import time
from itertools import pairwise

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from pydantic import BaseModel

from reread.graphs.values import CallFailed, ContextOverflow, RereadError
from reread.models import ModelUnavailable
from tests.app.models.test_providers import ALL, HOSTED
from tests.doubles.anthropic import Anthropic
from tests.doubles.gemini import Gemini
from tests.doubles.ollama import Ollama
from tests.doubles.openai import OpenAI
from tests.doubles.provider import (
    BAD_KEY,
    BLOCKED,
    CUT_OFF,
    DROP,
    EMPTY,
    ENDS_EARLY,
    OVERFLOW,
    QUOTA,
    STALL,
    Midway,
    Status,
    event,
)
from tests.doubles.scripted import Scripted

TEXT = "The first line is here.\nThe second follows it.\n"


class Count(BaseModel):
    count: int


def ignore(_):
    pass


def own_client(server, **settings):
    from langchain_anthropic import ChatAnthropic
    from langchain_google_genai import ChatGoogleGenerativeAI
    from langchain_ollama import ChatOllama
    from langchain_openai import ChatOpenAI

    kind, model = {
        Gemini: (ChatGoogleGenerativeAI, "gemini-3.8-flash"),
        OpenAI: (ChatOpenAI, "gpt-5.5"),
        Anthropic: (ChatAnthropic, "claude-opus-5"),
        Ollama: (ChatOllama, "small"),
    }[type(server)]
    return kind(model=model, base_url=server.url, api_key="k", max_retries=0, **settings)


@pytest.mark.parametrize("double", ALL)
def test_a_watched_call_streams_and_is_counted_and_cached(connect, double):
    seen, again = [], []
    with double([Status(503), TEXT]) as server:
        gateway = connect(server)
        assert gateway.text("Hello", watch=seen.append) == TEXT.strip()
        assert gateway.text("Hello", watch=again.append) == gateway.text("Hello") == TEXT.strip()
    assert (len(seen), seen[-1], again, server.calls) == (4, TEXT, [TEXT], 2)
    assert all(later.startswith(earlier) for earlier, later in pairwise(seen))
    usage = gateway.account.usage
    assert (usage.input_tokens, usage.output_tokens) == (server.input_tokens, server.output_tokens)


@pytest.mark.parametrize("double", ALL)
def test_the_start_is_seen_while_the_rest_is_written(connect, double):
    with double(Midway("The first line.", STALL)) as server:
        gateway, seen = connect(server), []
        with pytest.raises(ModelUnavailable, match="stopped"):
            gateway.text("Hello", watch=lambda text: (seen.append(text), gateway.gateway.stop()))
    assert (seen, gateway.account.usage.calls) == (["The first li"], 1)


def test_a_structured_reply_is_watched_as_text_and_starts_over_when_it_is_repaired(connect):
    seen = []
    with Gemini(['{"count": "many"}', {"count": 2}]) as server:
        assert connect(server).structured("How many?", Count, watch=seen.append).count == 2
    assert seen == ['{"count": "m', '{"count": "many"}', '{"count":2}']


@pytest.mark.parametrize("double", ALL)
def test_a_broken_stream_is_tried_again_and_paid_for(connect, double):
    faults = [ENDS_EARLY("The fi"), Midway("The fi", DROP), Midway("The fi", Status(503)), DROP]
    with double([*faults, TEXT]) as server:
        gateway, seen = connect(server), []
        assert gateway.text("Hello", watch=seen.append) == TEXT.strip()
    assert (seen[:3], seen[-1], server.calls) == (["The fi"] * 3, TEXT, 5)
    assert gateway.account.usage.output_tokens >= server.output_tokens


@pytest.mark.parametrize("double", [Gemini, OpenAI, Anthropic, Ollama])
def test_a_callers_client_never_gives_a_short_reply(connect, double):
    with double(TEXT) as server:
        gateway = connect(own_client(server))
        gateway.text("Hello", watch=ignore)
        assert gateway.account.usage.output_tokens == server.output_tokens

        # Built like this, it streams whether or not anyone watches.
        for model, call in [
            (own_client(server), {"watch": ignore}),
            (own_client(server, streaming=True), {}),
        ]:
            server.reply = [ENDS_EARLY("The fi"), TEXT]
            server.prompts.clear()
            assert connect(model).text("Hello", **call) == TEXT.strip()
    assert not any(word in str(server.bodies) for word in ("effort", "thinking_level"))


def test_a_wrapped_client_never_gives_a_short_reply(connect):
    with OpenAI([ENDS_EARLY("The fi"), TEXT]) as server:
        assert connect(own_client(server).bind(seed=1)).text("Hello", watch=ignore) == TEXT.strip()


@pytest.mark.parametrize("fault", [ENDS_EARLY("The fi"), Status(400, "Unknown parameter: stream_options")])
def test_a_server_that_cannot_stream_is_asked_for_whole_replies(connect, fault):
    with OpenAI([fault, fault, TEXT]) as server:
        gateway, seen = connect(server), []
        assert gateway.text("One", watch=ignore) == gateway.text("Two", watch=seen.append) == TEXT.strip()
    assert ([body["stream"] for body in server.bodies], seen) == ([True, True, False, False], [TEXT])


def test_a_server_that_ignores_the_wish_for_a_stream_still_works(connect):
    with OpenAI(TEXT) as server:
        server.streams = lambda _: False
        assert connect(server).text("Hello", watch=ignore) == TEXT.strip()


def test_ollama_streams_even_unwatched_and_must_finish(connect):
    with Ollama(ENDS_EARLY("The fi")) as server, pytest.raises(CallFailed, match="cut off"):
        connect(server).text("Hello")
    assert server.calls == 3


@pytest.mark.parametrize("double", HOSTED)
def test_errors_before_and_inside_a_stream_are_told_apart(connect, double):
    errors = [
        (BAD_KEY, ModelUnavailable, 1, "refused the API key"),
        (QUOTA, ModelUnavailable, 1, "quota|out of credit"),
        (OVERFLOW, ContextOverflow, 1, "--context-tokens"),
        (Status(400), CallFailed, 1, "rejected"),
        (Status(429), CallFailed, 6, "--rpm"),
        (Status(529), CallFailed, 6, "keeps failing .*Something went wrong"),
    ]
    outcomes = [
        *errors,
        *((Midway("The fi", fault), *rest) for fault, *rest in errors),
        (BLOCKED, CallFailed, 2, "blocked"),
        (EMPTY, CallFailed, 3, "empty"),
        (CUT_OFF, CallFailed, 2, "cut off"),
    ]
    with double(None) as server:
        for server.reply, error, calls, words in outcomes:
            server.requests.clear()
            gateway = connect(server, model=server.settings.get("model", "gemini-3.8-flash"))
            with pytest.raises(RereadError, match=words) as caught:
                gateway.text("Hello", watch=ignore)
            assert (caught.type, server.calls) == (error, calls), server.reply


@pytest.mark.parametrize("watch", [None, ignore], ids=["whole", "streamed"])
@pytest.mark.parametrize("reason", ["OTHER", "FINISH_REASON_UNSPECIFIED", "LANGUAGE", "RECITATION"])
def test_a_gemini_reply_is_whole_only_if_it_says_stop(connect, reason, watch):
    half = AIMessage("It cut the load and the", response_metadata={"finish_reason": reason})
    with Gemini(half) as server, pytest.raises(CallFailed, match=reason):
        connect(server).text("Hello", watch=watch)


def test_a_repeated_finish_reason_and_usage_count_once(connect):
    choice = {"index": 0, "delta": {"role": "assistant", "content": "Hi"}, "finish_reason": "length"}
    chunk = {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 2, "total_tokens": 9}}
    with OpenAI("") as server:
        server.answer = lambda request: request.send(event(chunk) * 2)
        gateway = connect(server)
        with pytest.raises(CallFailed, match="cut off"):
            gateway.text("Hello", watch=ignore)
    assert gateway.account.usage.input_tokens == 7 * server.calls


@pytest.mark.parametrize("double", [Gemini, OpenAI, Anthropic, Ollama])
def test_a_call_that_timed_out_is_heard_no_more_and_hangs_up(connect, double):
    with double("word " * 2000, speed=100) as server:
        gateway, seen = connect(server, timeout=0.2), []
        with pytest.raises(CallFailed, match="in time"):
            gateway.text("Hello", watch=seen.append)
        before, deadline = len(seen), time.monotonic() + 10
        while server.in_flight and time.monotonic() < deadline:
            time.sleep(0.02)
        assert (server.in_flight, len(seen)) == (0, before)


def test_a_stream_that_stalls_is_tried_again(connect):
    with OpenAI([TEXT, Midway("The fi", STALL), TEXT]) as server:
        connect(server).text("Warm up", watch=ignore)
        assert connect(server, timeout=0.5).text("Hello", watch=ignore) == TEXT.strip()


@pytest.mark.parametrize("error", [ConnectionError("ours"), TimeoutError("ours"), KeyError("ours")])
def test_what_the_watcher_raises_reaches_the_caller_as_it_is(connect, error):
    def watch(_):
        assert threading.current_thread() is threading.main_thread()
        raise error

    with OpenAI(TEXT) as server:
        gateway = connect(server)
        with pytest.raises(type(error), match="ours"):
            gateway.text("Hello", watch=watch)
    assert (server.calls, gateway.account.usage.calls, gateway.account.failure) == (1, 1, "")


def test_thinking_is_never_watched(connect):
    reply, seen = "<think>Let me think about it.</think>\n\nIt is four.\n", []
    with Ollama(reply) as server:
        for _ in range(2):
            connect(server).text("2 + 2?", watch=seen.append)
    split = GenericFakeChatModel(messages=iter([" <think> Hm. </think> It is four.\n"]))
    connect(split).text("2 + 2?", watch=seen.append)
    assert all("It is four.\n".startswith(text) for text in seen)
    assert (seen.count("It is four.\n"), server.calls) == (3, 1)


def test_a_model_that_cannot_stream_is_seen_whole(connect):
    seen = []
    assert connect(Scripted(reply="Hello there")).text("Hello", watch=seen.append) == "Hello there"
    assert seen == ["Hello there"]


def test_both_kinds_of_call_share_one_gemini_client(connect):
    with Gemini(TEXT) as server:
        client = connect(server).endpoints[0].client
        assert client(streams=True).client is client().client


def test_the_doubles_pace_a_stream(connect):
    times = []
    with OpenAI("word " * 80, delay=0.1, speed=400) as server:
        gateway = connect(server)
        began = time.monotonic()
        gateway.text("Hello", watch=lambda _: times.append(time.monotonic() - began))
    assert (len(times), times[0] >= 0.1, times[-1] >= 0.1 + 100 / 400) == (34, True, True)
