"""An in-process chat model that says what a test tells it to."""

import json
import threading
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import BaseModel, Field

_popping = threading.Lock()


class Prompt(str):
    """A prompt's text, with the schema that came beside it."""

    schema = None


def fields(prompt):
    """The keys that the reply must have. A model that takes no schema finds it on the last line."""
    last = prompt.rpartition("\n")[2]
    schema = getattr(prompt, "schema", None) or (json.loads(last) if last.startswith('{"') else {})
    return list(schema.get("properties", ()))


def next_reply(reply, prompts, prompt):
    """Record `prompt` and answer it from a function, a list (whose last item repeats) or a constant."""
    with _popping:
        prompts.append(prompt)
        turn = len(prompts) - 1
    if isinstance(reply, list):
        reply = reply[min(turn, len(reply) - 1)]
    value = reply(prompt) if callable(reply) else reply
    if isinstance(value, BaseModel) and not isinstance(value, AIMessage):
        value = value.model_dump(mode="json")
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return AIMessage(value) if isinstance(value, str) else value


class Scripted(BaseChatModel):
    """`reply` gives a string, a dict (sent as JSON), an `AIMessage` or an exception (raised).

    A prompt is the text of all the messages. With `tools=True` the model supports `bind_tools`.
    """

    reply: Any
    tools: bool = False
    model_name: str = "scripted"
    prompts: list[str] = Field(default_factory=list)
    conversations: list[list] = Field(default_factory=list)

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        if not self.tools:
            raise NotImplementedError
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        self.conversations.append(messages)
        value = next_reply(self.reply, self.prompts, "\n\n".join(message.text for message in messages))
        if isinstance(value, BaseException):
            raise value
        return ChatResult(generations=[ChatGeneration(message=value.model_copy(deep=True))])
