import pytest
from langchain_core.messages import AIMessage
from pydantic import BaseModel

from reread.graphs.values import CallFailed
from tests.doubles.gemini import Gemini
from tests.doubles.openai import OpenAI
from tests.doubles.provider import Status
from tests.doubles.scripted import Scripted


class Count(BaseModel):
    count: int


@pytest.mark.parametrize(
    ("double", "pieces"), [(Gemini, ["Hello", "Hello there"]), (OpenAI, ["Hello there"])]
)
def test_a_watched_call_streams_and_is_counted_and_cached(connect, double, pieces):
    seen, again = [], []
    with double([Status(503), "Hello there"]) as server:
        gateway = connect(server)
        assert gateway.text("Hello", watch=seen.append) == "Hello there"
        assert gateway.text("Hello", watch=again.append) == gateway.text("Hello") == "Hello there"
    assert (seen, again, server.calls) == (pieces, ["Hello there"], 2)
    assert "stream" in server.requests[-1].path or server.bodies[-1]["stream"]
    assert gateway.account.usage.output_tokens == server.output_tokens


def test_a_structured_reply_is_watched_as_text_and_starts_over_when_it_is_repaired(connect):
    seen = []
    with Gemini(['{"count": "many"}', {"count": 2}]) as server:
        assert connect(server).structured("How many?", Count, watch=seen.append).count == 2
    assert seen == ['{"cou', '{"count": "many"}', '{"cou', '{"count":2}']


@pytest.mark.parametrize("double", [Gemini, OpenAI])
def test_a_stream_that_just_stops_is_no_reply(connect, double):
    unfinished = AIMessage("Hello th", response_metadata={"finish_reason": None})
    with double(unfinished) as server, pytest.raises(CallFailed, match="cut off"):
        connect(server).text("Hello", watch=lambda _: None)


def test_a_model_that_cannot_stream_is_seen_whole(connect):
    seen = []
    assert connect(Scripted(reply="Hello there")).text("Hello", watch=seen.append) == "Hello there"
    assert seen == ["Hello there"]
