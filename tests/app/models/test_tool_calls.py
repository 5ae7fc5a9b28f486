"""Tool calls as each service wants them, and the text protocol where they fail."""

import json

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

import reread
from tests.app.models.test_providers import GOOD, HostedOpenAI, Lines, lookup
from tests.doubles.gemini import Gemini
from tests.doubles.openai import THOUGHT
from tests.doubles.provider import BLOCKED, CUT_OFF, ENDS_EARLY, Status
from tests.posts import ENGLISH

QUESTION = "How many queries a second can the database answer?"
ANSWER = "The database can answer 1,200 queries a second."


def calling(*ids):
    return AIMessage("", tool_calls=[{"name": "lookup", "args": {"word": id_}, "id": id_} for id_ in ids])


def episode(gateway):
    messages = [HumanMessage("Lease?")]
    while (reply := gateway.with_tools(messages, [lookup])).tool_calls:
        messages += [reply, *(ToolMessage("a lock", tool_call_id=call["id"]) for call in reply.tool_calls)]
    return reply.text


def test_gemini_gets_each_result_with_the_id_of_its_call(connect):
    with Gemini([calling("a", "b"), calling("c"), "A lock."]) as server:
        assert episode(connect(server)) == "A lock."
    parts = [part for turn in server.bodies[-1]["contents"] for part in turn["parts"]]
    assert [part["functionResponse"]["id"] for part in parts if "functionResponse" in part] == ["a", "b", "c"]
    assert server.calls == 3


@pytest.mark.parametrize("model", ["openai:gpt-5.6", "openai:gpt-5.6-luna", "openai:gpt-5.4-mini"])
def test_openais_reasoning_models_get_tools_through_the_responses_api(connect, model):
    with HostedOpenAI([calling("a"), "A lock."]) as server:
        assert episode(connect(server, model=model)) == episode(connect(server, model=model)) == "A lock."
    assert [request.path for request in server.requests] == ["/v1/responses"] * 2
    assert [(body["store"], body["reasoning"]) for body in server.bodies] == [(False, {"effort": "low"})] * 2
    assert THOUGHT in json.dumps(server.bodies[1])


def test_other_models_keep_to_chat_completions(connect):
    with HostedOpenAI([calling("a"), "A lock."]) as server:
        assert episode(connect(server, model="openai:gpt-4.1")) == "A lock."
    assert {request.path for request in server.requests} == {"/v1/chat/completions"}


@pytest.mark.parametrize("watch", [{}, {"watch": lambda _: None}])
def test_a_model_that_has_only_the_responses_api_writes_and_its_faults_are_seen(connect, watch):
    with HostedOpenAI([CUT_OFF, BLOCKED, ENDS_EARLY("Hel"), "Hello", GOOD]) as server:
        gateway = connect(server, model="openai:gpt-5.6-sol")
        assert gateway.text("One", **watch) == "Hello"
        assert gateway.structured("Two", Lines, **watch).model_dump() == GOOD
    assert [request.path for request in server.requests] == ["/v1/responses"] * 5


def in_text(server, trouble):
    def reply(prompt):
        if server.bodies[-1].get("tools"):
            return trouble
        return f"Action: Finish[{ANSWER}]" if "1,200" in prompt else "Action: Search[queries a second]"

    return reply


@pytest.mark.parametrize(
    ("double", "trouble", "wasted"),
    [
        (Gemini, "", 2),
        (Gemini, AIMessage("", response_metadata={"finish_reason": "MALFORMED_FUNCTION_CALL"}), 2),
        (Gemini, Status(400, "Corrupted thought signature."), 1),
        (HostedOpenAI, Status(404, "No endpoints found that support tool use."), 1),
    ],
)
def test_the_agent_goes_on_in_text_when_tool_calls_fail(double, trouble, wasted):
    with double(None) as server:
        server.reply = in_text(server, trouble)
        answer = reread.ask(QUESTION, ENGLISH, critic="offline", **server.settings)
    assert (answer.text, answer.shortfalls, len(answer.steps)) == (ANSWER, [], 2)
    assert ["tools" in body for body in server.bodies] == [True] * wasted + [False] * 2
    assert ["as text" in warning for warning in answer.warnings] == [True]


def test_what_was_found_natively_is_kept_in_text():
    search = AIMessage("", tool_calls=[{"name": "Search", "args": {"query": "queries a second"}, "id": "a"}])
    with Gemini(None) as server:
        server.reply = [search, in_text(server, "")]
        assert reread.ask(QUESTION, ENGLISH, critic="offline", **server.settings).text == ANSWER
    assert server.calls == 4


def test_a_protocol_that_was_asked_for_is_kept():
    with Gemini("") as server, pytest.raises(reread.RereadError, match="empty"):
        reread.ask(QUESTION, ENGLISH, protocol="native", **server.settings)
    assert all("tools" in body for body in server.bodies)


@pytest.mark.parametrize("model", ["gpt-4o", "gpt-5.4"])
def test_a_retired_model_is_no_fault_of_the_tools(connect, model):
    with HostedOpenAI([Status(404, f"The model {model} does not exist."), "A lock."]) as server:
        gateway = connect(server, model=f"openai:{model},openai:gpt-4.1")
        assert (episode(gateway), gateway.calls_tools, server.calls) == ("A lock.", True, 2)
