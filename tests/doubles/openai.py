"""OpenAI's chat completions on loopback, as OpenAI and llama.cpp serve them."""

import json

from tests.doubles.provider import BAD_KEY, BLOCKED, CUT_OFF, EMPTY, OVERFLOW, QUOTA, Provider, Status, event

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

    def error(self, error):
        error, kind = (
            _ERRORS[error] if not isinstance(error, Status) else (error, _KINDS.get(error.code, "error"))
        )
        headers = error.headers or ({} if error.wait is None else {"Retry-After": error.wait})
        return {"error": {"message": error.message, "type": kind, "code": kind}}, error.code, headers

    def whole(self, request, reply, input_tokens, output_tokens):
        content, calls, finish = _outcome(reply)
        choice = {"message": {"role": "assistant", "content": content} | calls, "finish_reason": finish}
        return _body(request, choice) | _usage(input_tokens, output_tokens)

    def stream_text(self, request, pieces, input_tokens):
        yield event(_body(request, {"delta": {"role": "assistant", "content": ""}}))
        for piece in pieces:
            yield event(_body(request, {"delta": {"content": piece}}))

    def stream_end(self, request, reply, input_tokens, output_tokens):
        _, calls, finish = _outcome(reply)
        events = [_body(request, {"delta": calls, "finish_reason": finish})]
        if request.json().get("stream_options", {}).get("include_usage"):
            events.append(_body(request) | _usage(input_tokens, output_tokens))
        return "".join(map(event, events)) + "data: [DONE]\n\n"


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
