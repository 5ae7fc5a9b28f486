"""LangChain's Gemini client, with the one thing that it leaves out."""

from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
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
