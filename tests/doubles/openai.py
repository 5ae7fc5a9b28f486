"""OpenAI's chat completions on loopback, as OpenAI and llama.cpp serve them, and its Responses API."""

import json

from tests.doubles.provider import BAD_KEY, BLOCKED, CUT_OFF, EMPTY, OVERFLOW, QUOTA, Provider, Status, event

THOUGHT = "an encrypted thought"
_ERRORS = {
    BAD_KEY: (Status(401, "Incorrect API key provided."), "invalid_api_key"),
    QUOTA: (Status(429, "You exceeded your current quota."), "insufficient_quota"),
    OVERFLOW: (Status(400, "The request exceeds the available context size."), "exceed_context_size_error"),
}
_KINDS = {400: "invalid_request_error", 429: "rate_limit_exceeded"}
_UNFINISHED = {BLOCKED: (None, "content_filter"), EMPTY: ("", "stop"), CUT_OFF: ("{}", "length")}


class OpenAI(Provider):
    @property
    def settings(self):
        """The arguments that point reread at this server, as an unknown local model."""
        return {"model": "openai:local", "base_url": f"{self.url}/v1"}

    def prompt(self, body):
        items = body.get("messages") or [
            {"content": i.get("content") or i.get("output")} for i in body["input"]
        ]
        return super().prompt({"messages": items})

    def refusal(self, request):
        body = request.json()
        reasons = body["model"].startswith("gpt-5.6") or "reasoning_effort" in body
        if reasons and body.get("tools") and not _is_response(request):
            return Status(400, "Function tools with reasoning_effort are not supported. Use /v1/responses.")
        thoughts = [item for item in body.get("input", []) if item.get("type") == "reasoning"]
        if body.get("store") is False and not all(item.get("encrypted_content") for item in thoughts):
            return Status(404, "Items are not persisted when `store` is set to false.")
        return None

    def error(self, error):
        error, kind = (
            _ERRORS[error] if not isinstance(error, Status) else (error, _KINDS.get(error.code, "error"))
        )
        headers = error.headers or ({} if error.wait is None else {"Retry-After": error.wait})
        return {"error": {"message": error.message, "type": kind, "code": kind}}, error.code, headers

    def whole(self, request, reply, input_tokens, output_tokens):
        if _is_response(request):
            return _response(request, reply, input_tokens, output_tokens)
        content, calls, finish = _outcome(reply)
        choice = {"message": {"role": "assistant", "content": content} | calls, "finish_reason": finish}
        return _body(request, choice) | _usage(input_tokens, output_tokens)

    def stream_text(self, request, pieces, input_tokens):
        if _is_response(request):
            place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
            yield from (event({"type": "response.output_text.delta", "delta": p} | place) for p in pieces)
            return
        yield event(_body(request, {"delta": {"role": "assistant", "content": ""}}))
        for piece in pieces:
            yield event(_body(request, {"delta": {"content": piece}}))

    def stream_end(self, request, reply, input_tokens, output_tokens):
        if _is_response(request):
            whole = _response(request, reply, input_tokens, output_tokens)
            return event({"type": f"response.{whole['status']}", "response": whole})
        _, calls, finish = _outcome(reply)
        events = [_body(request, {"delta": calls, "finish_reason": finish})]
        if request.json().get("stream_options", {}).get("include_usage"):
            events.append(_body(request) | _usage(input_tokens, output_tokens))
        return "".join(map(event, events)) + "data: [DONE]\n\n"


def _is_response(request):
    return request.path.endswith("/responses")


def _response(request, reply, read, written):
    content, calls, finish = _outcome(reply)
    asked, thought = request.json(), {"type": "reasoning", "id": "rs_1", "summary": []}
    output = [thought | ({"encrypted_content": THOUGHT} if asked.get("include") else {})]
    if content:
        text = {"type": "output_text", "text": content, "annotations": []}
        output.append({"type": "message", "id": "msg_1", "role": "assistant", "content": [text]})
    for call in calls.get("tool_calls", []):
        output.append({"type": "function_call", "id": "fc_1", "call_id": call["id"], **call["function"]})
    reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(finish)
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 0,
        "model": asked["model"],
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
    }


def _outcome(reply):
    if reply in (BLOCKED, EMPTY, CUT_OFF):
        content, finish = _UNFINISHED[reply]
        return content, {}, finish
    calls = [_call(*numbered) for numbered in enumerate(reply.tool_calls)]
    finish = reply.response_metadata.get("finish_reason", "tool_calls" if calls else "stop")
    return reply.text, {"tool_calls": calls} if calls else {}, finish


def _body(request, *choices):
    asked = request.json()
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion.chunk" if asked.get("stream") else "chat.completion",
        "created": 0,
        "model": asked["model"],
        "choices": [{"index": 0, "finish_reason": None} | choice for choice in choices],
    }


def _usage(read, written):
    return {"usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}}


def _call(index, call):
    function = {"name": call["name"], "arguments": json.dumps(call["args"])}
    return {"index": index, "id": call["id"], "type": "function", "function": function}
