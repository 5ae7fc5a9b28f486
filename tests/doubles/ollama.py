"""Ollama's chat API on loopback. It has no keys, quotas or filters."""

import json

from tests.doubles.provider import CUT_OFF, EMPTY, Provider, count_tokens

_UNFINISHED = {EMPTY: ("", "stop"), CUT_OFF: ("{}", "length")}


class Ollama(Provider):
    stream_type = "application/x-ndjson"

    @property
    def settings(self):
        return {"model": "ollama:small:1b", "base_url": self.url}

    def limit(self, body):
        room = body["options"]["num_ctx"] - count_tokens(self.prompt(body))
        return min(body["options"].get("num_predict") or room, room)

    def error(self, error):
        return {"error": error.message}, error.code

    def whole(self, request, reply, input_tokens, output_tokens):
        if reply in (EMPTY, CUT_OFF):
            text, finish = _UNFINISHED[reply]
        else:
            text, finish = reply.text, reply.response_metadata.get("finish_reason", "stop")
        counts = {"prompt_eval_count": input_tokens, "eval_count": output_tokens}
        return _body(request, text) | counts | {"done": True, "done_reason": finish}

    def stream_text(self, request, pieces, input_tokens):
        return (_line(_body(request, piece) | {"done": False}) for piece in pieces)

    def stream_end(self, request, reply, input_tokens, output_tokens):
        return _line(self.whole(request, reply, input_tokens, output_tokens) | _body(request, ""))

    def stream_error(self, body):
        return _line(body)


def _body(request, text):
    return {"model": request.json()["model"], "message": {"role": "assistant", "content": text}}


def _line(body):
    return f"{json.dumps(body)}\n"
