"""What each provider's client really sends of the tools."""

import pytest
from langchain_core.messages import AIMessage
from langchain_core.tools import tool as as_tool
from langchain_google_genai import ChatGoogleGenerativeAI
from pydantic import BaseModel

import reread
from reread.graphs.agent.posts import keyed
from tests.doubles.anthropic import Anthropic
from tests.doubles.gemini import Gemini
from tests.doubles.openai import OpenAI
from tests.doubles.tavily import Tavily
from tests.doubles.wikipedia import Wikipedia
from tests.posts import ENGLISH, KOREAN
from tests.runs import open_run


@pytest.fixture(params=[[], [ENGLISH], [ENGLISH, KOREAN]], ids=["no post", "one", "several"])
def offered(request):
    """Every tool that such a question can get, and a function that gives a double the question."""
    sources = request.param
    posts = {f"p{n}" if sources[1:] else "": keyed("", reread.read(s)) for n, s in enumerate(sources, 1)}
    with Wikipedia({}) as wiki, Tavily() as tavily:
        settings = {"web": True, "wikipedia_url": wiki.api, "tavily_base_url": tavily.url}

        def ask(double, protocol):
            with double("Finish[NOT FOUND]") as server:
                reread.ask("Why?", sources or None, protocol=protocol, **settings, **server.settings)
            return server

        yield open_run(**settings).tools.tools("Why?", posts, []), ask


@pytest.mark.parametrize("double", [Gemini, OpenAI, Anthropic])
def test_a_native_call_describes_each_tool_and_argument_as_written(offered, double):
    tools, ask = offered
    sent = ask(double, "native").bodies[0]["tools"]
    declared = sent[0].get("functionDeclarations") or [each.get("function", each) for each in sent]
    for tool, declaration in zip(tools, declared, strict=True):
        arguments = (declaration.get("parameters") or declaration["input_schema"])["properties"]
        assert (declaration["name"], declaration["description"]) == (tool.name, tool.description)
        assert {name: schema.get("description") for name, schema in arguments.items()} == {
            name: schema.get("description") for name, schema in tool.args.items()
        }
        assert not set(tool.description) & set("\n{}[]")


def test_the_text_form_gives_each_tool_one_whole_line(offered):
    tools, ask = offered
    lines = ask(OpenAI, "text").prompts[0].splitlines()
    assert [
        tool for tool in tools if f"{tool.name}[{''.join(tool.args)}]: {tool.description}" not in lines
    ] == []


class Book(BaseModel):
    title: str


@pytest.mark.parametrize("is_own", [False, True], ids=["by name", "the caller's client"])
def test_gemini_is_told_of_an_argument_called_title_in_words(is_own):
    @as_tool
    def shelve(title: str, beside: Book, among: list[Book], shelf: int = 1) -> str:
        """Put a book on a shelf."""
        return f"{title} is on shelf {shelf}."

    arguments = {"title": "Emma", "beside": {"title": "Kim"}, "among": []}
    call = AIMessage("", tool_calls=[{"name": "shelve", "args": arguments, "id": "1"}])
    with Gemini([call, "Finish[NOT FOUND]"]) as gemini:
        own = {"model": "gemini-3.5-flash-lite", "base_url": gemini.url, "api_key": "test-key"}
        settings = {"model": ChatGoogleGenerativeAI(**own)} if is_own else gemini.settings
        answer = reread.ask("Where is Emma?", ENGLISH, tools=[shelve], protocol="native", **settings)
    sent = gemini.bodies[0]["tools"][0]["functionDeclarations"][-1]["parameters"]
    fields = sent["properties"]
    titles = [each["properties"]["title"] for each in (sent, fields["beside"], fields["among"]["items"])]
    assert titles == [{"type": "STRING", "description": "The title."}] * 3
    assert sent["required"] == ["title", "beside", "among"]
    assert answer.steps[0].observation == "Emma is on shelf 1."
