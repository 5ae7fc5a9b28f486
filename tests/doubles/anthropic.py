"""Anthropic's Messages API on loopback."""

import json

from tests.doubles.provider import BAD_KEY, BLOCKED, CUT_OFF, EMPTY, OVERFLOW, QUOTA, Provider, Status, event

_ERRORS = {
    BAD_KEY: Status(401, "invalid x-api-key"),
    QUOTA: Status(400, "Your credit balance is too low to access the Anthropic API."),
    OVERFLOW: Status(400, "prompt is too long: 250000 tokens > 200000 maximum"),
}
_KINDS = {
    400: "invalid_request_error",
    401: "authentication_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}
_UNFINISHED = {BLOCKED: ("", "refusal"), EMPTY: ("", "end_turn"), CUT_OFF: ("{}", "max_tokens")}


class Anthropic(Provider):
    @property
    def settings(self):
        key = "test-key-0123456789"
        return {"model": "anthropic:claude-haiku-4-5", "base_url": self.url, "anthropic_api_key": key}

    def error(self, error):
        error = _ERRORS.get(error) if not isinstance(error, Status) else error
        headers = error.headers or ({} if error.wait is None else {"Retry-After": error.wait})
        body = {
            "type": "error",
            "error": {"type": _KINDS.get(error.code, "api_error"), "message": error.message},
        }
        return body, error.code, headers

    def whole(self, request, reply, input_tokens, output_tokens):
        if reply in (BLOCKED, EMPTY, CUT_OFF):
            (text, finish), calls = _UNFINISHED[reply], []
        else:
            text, calls = reply.text, reply.tool_calls
            finish = "tool_use" if calls else "end_turn"
        content = [{"type": "text", "text": text}] if text else []
        content += [{"type": "tool_use", "id": c["id"], "name": c["name"], "input": c["args"]} for c in calls]
        usage = {"input_tokens": input_tokens, "output_tokens": output_tokens}
        return _message(request) | {"content": content, "stop_reason": finish, "usage": usage}

    def stream_text(self, request, pieces, input_tokens):
        usage = {"input_tokens": input_tokens, "output_tokens": 1}
        yield _event("message_start", message=_message(request) | {"content": [], "usage": usage})
        yield _event("content_block_start", index=0, content_block={"type": "text", "text": ""})
        for piece in pieces:
            yield _event("content_block_delta", index=0, delta={"type": "text_delta", "text": piece})

    def stream_end(self, request, reply, input_tokens, output_tokens):
        whole = self.whole(request, reply, input_tokens, output_tokens)
        events = [_event("content_block_stop", index=0)]
        for index, call in enumerate((block for block in whole["content"] if "input" in block), 1):
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
            events += [
                _event("content_block_start", index=index, content_block=call | {"input": {}}),
                _event("content_block_delta", index=index, delta=delta),
                _event("content_block_stop", index=index),
            ]
        events.append(
            _event("message_delta", delta={"stop_reason": whole["stop_reason"]}, usage=whole["usage"])
        )
        return "".join(events) + _event("message_stop")

    def stream_error(self, body):
        return _event("error", error=body["error"])


def _message(request):
    return {"id": "msg_1", "type": "message", "role": "assistant", "model": request.json()["model"]}


def _event(kind, **fields):
    return f"event: {kind}\n{event({'type': kind, **fields})}"
