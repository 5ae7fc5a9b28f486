"""OpenAI's chat completions on loopback, as OpenAI and llama.cpp serve them."""

import json

from tests.doubles.provider import BAD_KEY, BLOCKED, CUT_OFF, EMPTY, OVERFLOW, QUOTA, Provider, Status

_ERRORS = {
    BAD_KEY: (Status(401, "Incorrect API key provided."), "invalid_api_key"),
    QUOTA: (Status(429, "You exceeded your current quota."), "insufficient_quota"),
    OVERFLOW: (Status(400, "The request exceeds the available context size."), "exceed_context_size_error"),
}
_UNFINISHED = {BLOCKED: (None, "content_filter"), EMPTY: ("", "stop"), CUT_OFF: ("{}", "length")}


class OpenAI(Provider):
    @property
    def settings(self):
        """The arguments that point reread at this server, as an unknown local model."""
        return {"model": "openai:local", "base_url": f"{self.url}/v1"}

    def send_error(self, request, error):
        error, kind = (error, "error") if isinstance(error, Status) else _ERRORS[error]
        headers = error.headers or ({} if error.wait is None else {"Retry-After": error.wait})
        request.send({"error": {"message": error.message, "type": kind, "code": kind}}, error.code, headers)

    def send_reply(self, request, reply, input_tokens, output_tokens):
        if reply in (BLOCKED, EMPTY, CUT_OFF):
            (content, finish), calls = _UNFINISHED[reply], []
        else:
            content, calls = reply.text, [_call(*numbered) for numbered in enumerate(reply.tool_calls)]
            finish = reply.response_metadata.get("finish_reason", "tool_calls" if calls else "stop")
        message = {"role": "assistant", "content": content} | ({"tool_calls": calls} if calls else {})
        streams = request.json().get("stream")
        usage = {"prompt_tokens": input_tokens, "completion_tokens": output_tokens}
        body = {
            "id": "chatcmpl-1",
            "object": "chat.completion.chunk" if streams else "chat.completion",
            "created": 0,
            "model": request.json()["model"],
            "choices": [{"index": 0, "delta" if streams else "message": message, "finish_reason": finish}],
            "usage": usage | {"total_tokens": input_tokens + output_tokens},
        }
        if streams:
            events = f"data: {json.dumps(body)}\n\ndata: [DONE]\n\n"
            request.send(events, headers={"Content-Type": "text/event-stream"})
        else:
            request.send(body)


def _call(index, call):
    function = {"name": call["name"], "arguments": json.dumps(call["args"])}
    return {"index": index, "id": call["id"], "type": "function", "function": function}
