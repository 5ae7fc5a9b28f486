"""What each real client sends and receives, against its loopback double."""

import json
import sys
import traceback

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import tool
from pydantic import BaseModel, Field

from reread.graphs.values import CallFailed, ContextOverflow, RereadError, SettingError
from reread.models import ModelUnavailable, open_gateway
from reread.service.settings import load_settings
from tests.doubles.anthropic import Anthropic
from tests.doubles.gemini import SIGNATURE, Gemini
from tests.doubles.ollama import Ollama
from tests.doubles.openai import OpenAI
from tests.doubles.provider import (
    BAD_KEY,
    BLOCKED,
    CUT_OFF,
    DROP,
    EMPTY,
    MALFORMED,
    OVERFLOW,
    QUOTA,
    STALL,
    TRICKLE,
    Status,
)


class HostedOpenAI(OpenAI):
    @property
    def settings(self):
        return super().settings | {"model": "openai:gpt-5.4-mini", "openai_api_key": "test-key-0123456789"}


HOSTED = [Gemini, HostedOpenAI, Anthropic]
ALL = [*HOSTED, OpenAI, Ollama]


class Line(BaseModel):
    cites: list[str] = Field(json_schema_extra={"minItems": 1, "maxItems": 3})
    title: str


class Lines(BaseModel):
    lines: list[Line] = []


GOOD = {"lines": [{"cites": ["b1"], "title": "One."}]}


@tool
def lookup(word: str) -> str:
    """Look a word up."""
    return word


def names(**settings):
    gateway = open_gateway(*load_settings(**settings))
    return gateway and gateway.names


def test_the_writer_follows_the_key_and_the_choice():
    assert names() is None
    assert names(google_api_key="k", model="offline") is None
    assert names(google_api_key="k") == ["gemini-3.8-flash", "gemini-3.5-flash-lite"]
    chosen = "google_genai:gemini-4-neon, gemini:gemma-4, ollama:small:1b"
    assert names(google_api_key="k", model=chosen) == ["gemini-4-neon", "gemini:gemma-4", "ollama:small:1b"]


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"model": "gpt-5"}, SettingError, "PROVIDER:NAME"),
        ({"model": "openai:"}, SettingError, "PROVIDER:NAME"),
        ({"model": "openai:a,offline"}, SettingError, "offline alone"),
        ({"model": "gemini:../files?x", "google_api_key": "k"}, SettingError, "Unknown model"),
        ({"model": "openai:a", "base_url": "localhost:8080"}, SettingError, "an address such as"),
        ({"model": "openai:a,ollama:b", "base_url": "http://127.0.0.1:1"}, SettingError, "ambiguous"),
        ({"base_url": "http://127.0.0.1:1"}, SettingError, "--model openai:NAME"),
        ({"model": "gemini"}, ModelUnavailable, "Set GOOGLE_API_KEY"),
        ({"google_api_key": "“secret”"}, ModelUnavailable, "Copy the key again"),
        ({"model": "openai:a", "prices": "cheap"}, SettingError, "MODEL=IN/OUT"),
    ],
)
def test_a_wrong_setting_is_named_before_any_call(settings, error, words):
    with pytest.raises(error, match=words):
        names(**settings)


def test_only_openai_itself_needs_a_key(monkeypatch):
    assert names(model="openai:a") == ["openai:a"]
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(ModelUnavailable, match="Set OPENAI_API_KEY"):
        names(model="openai:a")


def test_a_missing_extra_is_named_with_its_command(connect, monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_ollama", None)
    with Ollama("") as server, pytest.raises(ModelUnavailable, match="pip install langchain-ollama"):
        connect(server, model="ollama:never-built").text("Hello")


@pytest.mark.parametrize("double", ALL)
def test_text_json_and_usage(connect, double):
    with double(["Thought.\nObservation: invented", GOOD]) as server:
        gateway = connect(server)
        assert gateway.text("Think", stop=["Observation:"]) == "Thought."
        assert gateway.structured("Write", Lines).model_dump() == GOOD
    usage = gateway.account.usage
    assert (usage.models, usage.calls) == (gateway.names[:1], 2)
    assert (usage.input_tokens, usage.output_tokens) == (server.input_tokens, server.output_tokens)


@pytest.mark.parametrize("double", ALL)
def test_only_local_servers_get_choices_bounds_and_limits(connect, double):
    with double(GOOD) as server:
        gateway = connect(server)
        gateway.structured("Write", Lines, choices={"cites": ["b1", "b2"]}, limit=777)
    sent, is_local = json.dumps(server.bodies[0]), double not in HOSTED
    assert '"title": {"type": "string"}' in sent
    assert ['"enum": ["b1", "b2"]' in sent, '"maxItems": 3' in sent, "777" in sent] == [is_local] * 3
    assert (gateway.calls_tools, gateway.context_tokens > 8192) == (not is_local, not is_local)


def test_gemini_gets_no_setting_that_it_may_reject(connect):
    with Gemini("Hello") as server:
        connect(server, model="gemini-flash-latest").text("Hello", limit=5)
    assert list(server.bodies[0]["generationConfig"]) == ["thinkingConfig"]


def test_ollama_is_never_left_to_cut_a_prompt(connect):
    with Ollama("Hello") as server:
        gateway = connect(server, context_tokens=2048)
        gateway.text("Hello")
        with pytest.raises(ContextOverflow):
            gateway.text("word " * 3000)
    assert [body["options"]["num_ctx"] for body in server.bodies] == [2048]


def test_a_local_model_that_was_still_thinking_gets_no_limit_or_stop(connect):
    thinking = AIMessage("<think>Let me see", response_metadata={"finish_reason": "length"})
    with OpenAI([thinking, "<think>Let me see.</think>\nFour.\nQ: Next"]) as server:
        assert connect(server).text("2 + 2?", limit=100, stop=["Q:"]) == "Four."
    assert [(body.get("max_tokens"), body.get("stop")) for body in server.bodies] == [
        (100, ["Q:"]),
        (None, None),
    ]


@pytest.mark.parametrize("double", [OpenAI, Ollama])
@pytest.mark.parametrize("thinking", [480, 6000])
def test_thinking_that_the_server_hides_costs_one_request_a_run(connect, double, thinking):
    with double("word " * 100, thinking=thinking) as server:
        gateway = connect(server)
        assert [len(gateway.text(word * 4000, limit=500).split()) for word in ("one ", "two ")] == [100, 100]
    assert server.calls == 3


def test_a_model_that_runs_on_keeps_its_limit(connect):
    endless = AIMessage("and so on " * 100, response_metadata={"finish_reason": "length"})
    with OpenAI(endless) as server, pytest.raises(CallFailed, match="Ask for less"):
        connect(server).text("Hello", limit=200)
    assert [body["max_tokens"] for body in server.bodies] == [200, 200]


def test_thinking_that_outgrows_the_given_context_is_named(connect):
    with (
        Ollama("Hi", thinking=5000) as server,
        pytest.raises(CallFailed, match=r"thinking.*--context-tokens"),
    ):
        connect(server, context_tokens=4096).text("Hello", limit=200)
    assert [body["options"]["num_ctx"] for body in server.bodies] == [4096, 4096]


@pytest.mark.parametrize(
    ("url", "model", "least"),
    [
        ("https://openrouter.ai/api/v1", "anthropic/claude-haiku-4.5", 200_000),
        ("https://openrouter.ai/api/v1", "maker/not-listed:free", 32_768),
        ("https://api.groq.com/openai/v1", "openai/gpt-oss-120b", 100_000),
    ],
)
def test_a_hosted_service_is_not_taken_for_a_local_server(url, model, least):
    gateway = open_gateway(*load_settings(model=f"openai:{model}", base_url=url))  # which sends nothing
    assert (gateway.context_tokens >= least, gateway.calls_tools) == (True, True)


def test_a_hosted_service_gets_no_limit_and_the_schema_in_words_too(connect, monkeypatch):
    monkeypatch.setattr("reread.models.endpoint.hosted_context", lambda url, model: 128_000)
    with OpenAI(GOOD, thinking=5000) as server:
        assert connect(server).structured("Write", Lines, limit=100).model_dump() == GOOD
    assert (server.calls, "JSON Schema" in server.prompts[0], bool(server.prompts[0].schema)) == (
        1,
        True,
        True,
    )


def test_an_error_under_the_status_200_is_read_by_its_own_code(connect):
    with OpenAI("") as server:
        server.answer = lambda request: request.send({"error": {"code": 502, "message": "Provider is down"}})
        with pytest.raises(CallFailed, match=r"keeps failing \(502: Provider is down\)"):
            connect(server).text("Hello")


def test_a_server_that_rejects_schemas_is_asked_in_words_from_then_on(connect):
    with HostedOpenAI([Status(400, "This response_format type is unavailable."), GOOD]) as server:
        gateway = connect(server)
        assert gateway.structured("One", Lines) == gateway.structured("Two", Lines)
    assert ["response_format" in body for body in server.bodies] == [True, False, False]
    assert ["JSON Schema" in prompt for prompt in server.prompts] == [False, True, True]


@pytest.mark.parametrize("double", HOSTED)
def test_a_tool_call_goes_back_unchanged_even_from_the_cache(connect, double):
    call = AIMessage("", tool_calls=[{"name": "lookup", "args": {"word": "lease"}, "id": "call_1"}])
    with double([call, "A lease is a lock."]) as server:
        connect(server).with_tools([HumanMessage("Lease?")], [lookup])
        gateway = connect(server)
        asked = gateway.with_tools([HumanMessage("Lease?")], [lookup])
        assert [(each["name"], each["args"]) for each in asked.tool_calls] == [("lookup", {"word": "lease"})]
        result = ToolMessage("a lock", tool_call_id=asked.tool_calls[0]["id"])
        assert (
            gateway.with_tools([HumanMessage("Lease?"), asked, result], [lookup]).text == "A lease is a lock."
        )
    assert (server.calls, gateway.account.usage.cache_hits) == (2, 1)
    assert (SIGNATURE in json.dumps(server.bodies[1])) == (double is Gemini)


@pytest.mark.parametrize("double", ALL)
def test_passing_faults_are_retried_once_each(connect, double):
    faults = [Status(429, wait=0.01), Status(500), Status(503), DROP, EMPTY, CUT_OFF, MALFORMED]
    with double([*faults, GOOD]) as server:
        gateway = connect(server)
        assert gateway.structured("Write", Lines).model_dump() == GOOD
    assert server.calls == gateway.account.usage.calls == len(faults) + 1
    assert gateway.account.failure == ""


@pytest.mark.parametrize("double", HOSTED)
def test_each_lasting_fault_is_one_line_after_a_bounded_number_of_calls(connect, double):
    outcomes = [
        (BAD_KEY, ModelUnavailable, 1, r"refused the API key .*Check \w+_API_KEY"),
        (Status(403), ModelUnavailable, 1, "refused the API key"),
        (Status(404), ModelUnavailable, 1, "unknown or retired"),
        (QUOTA, ModelUnavailable, 1, "continues from the cache"),
        (Status(429, wait=7200), ModelUnavailable, 1, "continues from the cache"),
        (Status(400, "Bad\n\x1b[2Jtest-key-0123456789"), CallFailed, 1, r"rejected .*400: Bad \[2J\*\*\*"),
        (OVERFLOW, ContextOverflow, 1, "--context-tokens"),
        (Status(429), CallFailed, 6, "--rpm"),
        (Status(503), CallFailed, 6, "503: Something went wrong"),
        (BLOCKED, CallFailed, 2, "blocked"),
        (EMPTY, CallFailed, 3, "empty"),
        (CUT_OFF, CallFailed, 2, "cut off"),
        (MALFORMED, CallFailed, 3, "malformed"),
    ]
    with double(None) as server:
        model = server.settings.get("model", "gemini-3.8-flash")
        for server.reply, error, calls, words in outcomes:
            server.requests.clear()
            gateway = connect(server, model=model)
            with pytest.raises(RereadError, match=words) as caught:
                gateway.structured("Write", Lines)
            assert (caught.type, server.calls, gateway.account.failure) == (error, calls, str(caught.value))
            assert str(caught.value).isprintable()
            assert "0123456789" not in "".join(traceback.format_exception(caught.value, limit=0))


@pytest.mark.parametrize("double", [Gemini, OpenAI, Ollama])
def test_a_stall_and_a_trickle_time_out(connect, double):
    with double([STALL, TRICKLE]) as server, pytest.raises(CallFailed, match="REREAD_TIMEOUT"):
        connect(server, timeout=0.1).text("Hello")


@pytest.mark.parametrize("double", ALL)
def test_a_server_that_is_not_there_ends_the_run(connect, double, closed_port):
    address = closed_port.replace("//", "//user:secret@")
    with double("") as server, pytest.raises(ModelUnavailable, match=f"Cannot reach .* at {closed_port} "):
        connect(server, base_url=address).text("Hello")


@pytest.mark.parametrize("double", ALL)
def test_a_web_page_at_the_base_url_is_not_a_reply(connect, double):
    with double("") as server:
        server.answer = lambda request: request.send("<html>Welcome</html>")
        with pytest.raises(CallFailed, match="--base-url"):
            connect(server).text("Hello")


def test_a_callers_gemini_does_not_multiply_retries(connect):
    from langchain_google_genai import ChatGoogleGenerativeAI

    with Gemini([Status(503)] * 6 + [GOOD]) as server:
        own = ChatGoogleGenerativeAI(
            model="gemini-3.8-flash", api_key="k", base_url=server.url, streaming=True
        )
        with pytest.raises(CallFailed):
            connect(own).structured("Write", Lines)
        assert connect(own).structured("Write", Lines).model_dump() == GOOD
    assert server.calls == 7
    assert "responseJsonSchema" in server.bodies[-1]["generationConfig"]


def test_a_retired_gemini_names_a_current_one(connect):
    with Gemini("ready") as server, pytest.raises(ModelUnavailable, match=r"try --model gemini-3\.8-flash"):
        connect(server, model="models/gemini-2.0-flash-001").text("Hello")


def test_variables_that_reroute_googles_client_are_overruled(connect, monkeypatch, closed_port):
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    monkeypatch.setenv("LANGCHAIN_GOOGLE_USE_INTERACTIONS_API", "true")
    monkeypatch.setenv("LANGSMITH_GATEWAY", closed_port)
    monkeypatch.setenv("LANGSMITH_GATEWAY_API_KEY", "another-key")
    with Gemini("ready") as server:
        assert connect(server).text("Hello") == "ready"
    (request,) = server.requests
    assert request.path == "/v1beta/models/gemini-3.8-flash:generateContent"
    assert request.headers["x-goog-api-key"] == server.settings["google_api_key"]
