import pytest
from langchain_core.messages import HumanMessage

from reread.graphs.values import CallFailed
from reread.models.cache import Cache
from reread.models.request import ModelRequest
from reread.prompts import prompt
from tests.app.models.test_providers import GOOD, HostedOpenAI, Lines, lookup
from tests.doubles.anthropic import Anthropic
from tests.doubles.gemini import Gemini
from tests.doubles.ollama import Ollama
from tests.doubles.openai import OpenAI
from tests.doubles.provider import Status

TAKERS = [
    (Gemini, "gemini-3.8-flash"),
    (HostedOpenAI, "openai:gpt-5.5"),
    (Anthropic, "anthropic:claude-opus-5"),
]


def levels(server):
    return [
        body.get("generationConfig", {}).get("thinkingConfig", {}).get("thinking_level", "").lower()
        or body.get("reasoning_effort")
        or body.get("output_config", {}).get("effort")
        for body in server.bodies
    ]


@pytest.mark.parametrize(("double", "model"), TAKERS)
def test_each_level_is_sent_and_cached_apart(connect, double, model):
    with double(GOOD) as server:
        for thinking in (None, "high", "default", "low", "high"):
            connect(server, model=model, thinking=thinking).structured("Write", Lines)
        connect(server, model=model).text("Write", watch=lambda _: None)
    assert levels(server) == ["low", "high", None, "low"]
    assert server.prompts[0].schema


@pytest.mark.parametrize(
    ("double", "model"),
    [
        (Gemini, "gemini:gemma-4-31b-it"),
        (Gemini, "gemini-3-pro-preview"),
        (HostedOpenAI, "openai:gpt-4.1"),
        (Anthropic, "anthropic:claude-haiku-4-5"),
        (OpenAI, "openai:local"),
        (Ollama, "ollama:small"),
    ],
)
def test_a_model_that_does_not_take_the_level_gets_none(connect, double, model):
    with double("Hello") as server:
        connect(server, model=model, thinking="medium").text("Hello")
    assert b"medium" not in server.requests[0].body.lower()


def test_openai_gets_its_effort_beside_tools_in_the_responses_api(connect):
    with HostedOpenAI("Hello") as server:
        connect(server, thinking="high").with_tools([HumanMessage("Hello")], [lookup])
    assert [body["reasoning"] for body in server.bodies] == [{"effort": "high"}]


@pytest.mark.parametrize(("double", "model"), TAKERS)
def test_a_rejected_level_is_dropped_and_the_schema_kept(connect, double, model):
    message = {
        Gemini: "Thinking level is not supported for this model.",
        HostedOpenAI: "Unsupported parameter: 'reasoning_effort'.",
        Anthropic: "output_config.effort: Extra inputs are not permitted",
    }[double]
    with double([Status(400, message), GOOD]) as server:
        gateway = connect(server, model=model)
        assert gateway.structured("One", Lines) == gateway.structured("Two", Lines)
    assert levels(server) == ["low", None, None]
    assert all(each.schema for each in server.prompts)


def test_a_complaint_that_outlasts_the_level_is_a_rejection(connect):
    with (
        Gemini(Status(400, "Bad thinking.")) as server,
        pytest.raises(CallFailed, match="rejected the request"),
    ):
        connect(server).text("Hello")
    assert server.calls == 2


def test_replies_from_before_there_were_levels_are_found(connect, tmp_path):
    with Gemini("New") as server:
        parts = ("gemini-3.8-flash", server.url, None, prompt("gateway", "json", schema=""))
        key = ModelRequest([HumanMessage("Hello")]).key(*parts)
        Cache(tmp_path / "cache").put(key, parts[0], '{"content": "Old"}')
        assert [connect(server, thinking=level).text("Hello") for level in (None, "high")] == ["Old", "New"]
