from typing import Annotated

import pytest
from langchain_core.tools import InjectedToolCallId, Tool, ToolException, tool

from reread.graphs.agent.calls import perform
from reread.graphs.agent.parser import Action


@tool
def repeat(word: str, times: int = 2) -> list[str]:
    """Repeat a word."""
    return [word] * times


@tool
def total(numbers: list[int]) -> dict:
    """Add up."""
    return {"total": sum(numbers)}


@tool
def now() -> str:
    """Tell the time."""
    return "noon"


@tool
async def slowly(word: str) -> str:
    """Shout, asynchronously."""
    return word.upper()


@tool(response_format="content_and_artifact")
def stamped(word: str, call: Annotated[str, InjectedToolCallId]) -> tuple[str, bytes]:
    """Keep an artifact."""
    return word, b"not for the model"


@tool
def broken(word: str) -> str:
    """Fail."""
    raise ToolException(f"no {word}")


@pytest.mark.parametrize(
    ("used", "text", "expected"),
    [
        (repeat, '{"word": "ab", "times": 3}', "ababab"),
        (repeat, "12", "1212"),
        (repeat, '{"other": 1}', '{"other": 1}' * 2),
        (total, "[1, 2]", '{"total": 3}'),
        (now, "", "noon"),
        (Tool(name="raw", func=lambda _: "caf\udce9", description="Undecodable."), "", "caf?"),
        (slowly, "hi", "HI"),
        (stamped, "hi", "hi"),
        (Tool(name="old", func=str.title, description="The one-string kind."), "a b", "A B"),
    ],
)
def test_any_langchain_tool_takes_a_text_input(used, text, expected):
    observation = perform(Action(tool=used.name, input=text), [used])
    assert (observation.text, observation.failed) == (expected, False)
    assert expected in observation.sources[0].text


@pytest.mark.parametrize("used", [broken, broken.model_copy(update={"handle_tool_error": True})])
def test_a_failure_is_no_source(used):
    observation = perform(Action(tool="broken", input="luck"), [used])
    assert (observation.failed, observation.sources) == (True, [])
    assert "no luck" in observation.text


def test_return_direct_ends_the_loop(ask):
    answer = ask("now[]", tools=[now.model_copy(update={"return_direct": True})])
    assert (answer.text, answer.usage.calls) == ("noon", 1)
