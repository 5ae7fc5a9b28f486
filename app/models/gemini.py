"""LangChain's Gemini client, with what it leaves out or gets wrong."""

from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_google_genai import ChatGoogleGenerativeAI


class ChatGemini(ChatGoogleGenerativeAI):
    """Sends the ids of tool calls. Without them, Gemini 3.8 answers a tool's result with an empty reply."""

    def _prepare_request(self, messages: list[BaseMessage], **settings: Any) -> dict[str, Any]:
        request = super()._prepare_request(messages, **settings)
        calls = (call["id"] for each in messages if isinstance(each, AIMessage) for call in each.tool_calls)
        results = (each.tool_call_id for each in messages if isinstance(each, ToolMessage))
        for part in (part for turn in request["contents"] for part in turn.parts):
            if part.function_call:
                part.function_call.id = next(calls)
            elif part.function_response:
                part.function_response.id = next(results)
        return request


def declaration(tool: BaseTool) -> Any:
    """The client would describe an argument called `title` by its raw schema, unless it has a description."""
    return _with_titles_described(convert_to_openai_tool(tool))


def _with_titles_described(schema: Any) -> Any:
    if isinstance(schema, list):
        return [*map(_with_titles_described, schema)]
    if not isinstance(schema, dict):
        return schema
    schema = {key: _with_titles_described(value) for key, value in schema.items()}
    if isinstance(fields := schema.get("properties"), dict) and isinstance(fields.get("title"), dict):
        fields["title"].setdefault("description", "The title.")
    return schema
