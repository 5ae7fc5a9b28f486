"""Carrying out an action. Whatever goes wrong comes back as an observation."""

import asyncio
import json
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.messages.tool import ToolOutputMixin
from langchain_core.runnables.config import ContextThreadPoolExecutor
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp
from pydantic import ValidationError

from reread.graphs.agent.parser import FINISH, THINK, Action
from reread.graphs.text import storable
from reread.graphs.values import Record, RereadError, Source
from reread.prompts import prompt


class Observation(Record, ToolOutputMixin):
    """What an action led to. A tool returns one to name its sources; other results are their own source."""

    text: str
    sources: list[Source] = []
    failed: bool = False
    final: bool = False
    """Whether `text` is the answer, which ends the loop."""


def perform(action: Action, tools: Sequence[BaseTool]) -> Observation:
    by_name = {tool.name: tool for tool in tools}
    if tool := by_name.get(action.tool):
        return _call(tool, action)
    if action.tool == THINK:
        return Observation(text="OK.")
    if action.tool == FINISH and action.input:
        return Observation(text=action.input, final=True)
    if action.tool in ("", FINISH):
        return Observation(text=prompt("agent/feedback", "malformed", tools=by_name), failed=True)
    names = ", ".join(by_name)
    return Observation(text=f"There is no tool called {action.tool}. The tools are {names}.", failed=True)


def _call(tool: BaseTool, action: Action) -> Observation:
    arguments = _arguments(tool, action.input) if action.arguments is None else action.arguments
    try:
        result = _invoke(tool, ToolCall(type="tool_call", id="call", name=tool.name, args=arguments))
    except GraphBubbleUp:  # the tool asks a person, with interrupt()
        raise
    except Exception as error:
        return Observation(text=f"{tool.name} failed: {storable(_cause(error))}", failed=True)
    if isinstance(result, Observation):
        return result
    text = storable(result.text if isinstance(result, ToolMessage) else str(result))
    if isinstance(result, ToolMessage) and result.status == "error":
        return Observation(text=f"{tool.name} failed: {text}", failed=True)
    if not text:
        return Observation(text=f"{tool.name} returned no text.")
    # The input is the model's own wording, so it labels the result and is not part of it.
    source = Source(title=f"{tool.name}[{action.input}]", text=text)
    return Observation(text=text, sources=[source], final=tool.return_direct)


def _arguments(tool: BaseTool, text: str) -> dict[str, Any]:
    """A JSON object of the tool's arguments, or else the value of its first one."""
    names = list(tool.args)
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = text
    if isinstance(value, dict) and value.keys() & names:
        return value
    if not names:
        return {}
    wants_structure = tool.args[names[0]].get("type", "string") != "string"
    return {names[0]: value if wants_structure else text}


def _invoke(tool: BaseTool, call: ToolCall) -> Any:
    try:
        return tool.invoke(call)
    except NotImplementedError:
        # The tool is async only, as MCP tools are. This thread may have a running loop, so use another.
        with ContextThreadPoolExecutor(1) as thread:
            return thread.submit(lambda: asyncio.run(tool.ainvoke(call))).result()


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
    return str(error) if isinstance(error, RereadError) else f"{type(error).__name__}: {error}"
