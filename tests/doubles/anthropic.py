"""Anthropic's Messages API on loopback."""

from tests.doubles.provider import BAD_KEY, BLOCKED, CUT_OFF, EMPTY, OVERFLOW, QUOTA, Provider, Status

_ERRORS = {
    BAD_KEY: Status(401, "invalid x-api-key"),
    QUOTA: Status(400, "Your credit balance is too low to access the Anthropic API."),
    OVERFLOW: Status(400, "prompt is too long: 250000 tokens > 200000 maximum"),
}
_UNFINISHED = {BLOCKED: ("", "refusal"), EMPTY: ("", "end_turn"), CUT_OFF: ("{}", "max_tokens")}


class Anthropic(Provider):
    @property
    def settings(self):
        key = "test-key-0123456789"
        return {"model": "anthropic:claude-haiku-4-5", "base_url": self.url, "anthropic_api_key": key}

    def send_error(self, request, error):
        error = _ERRORS.get(error) if not isinstance(error, Status) else error
        headers = error.headers or ({} if error.wait is None else {"Retry-After": error.wait})
        body = {"type": "error", "error": {"type": "api_error", "message": error.message}}
        request.send(body, error.code, headers)

    def send_reply(self, request, reply, input_tokens, output_tokens):
        if reply in (BLOCKED, EMPTY, CUT_OFF):
            (text, finish), calls = _UNFINISHED[reply], []
        else:
            text, calls = reply.text, reply.tool_calls
            finish = "tool_use" if calls else "end_turn"
        content = [{"type": "text", "text": text}] if text else []
        content += [{"type": "tool_use", "id": c["id"], "name": c["name"], "input": c["args"]} for c in calls]
        usage = {"input_tokens": input_tokens, "output_tokens": output_tokens}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request.json()["model"]}
        request.send(message | {"content": content, "stop_reason": finish, "usage": usage})
