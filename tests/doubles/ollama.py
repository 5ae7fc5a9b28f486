"""Ollama's chat API on loopback. It has no keys, quotas or filters."""

from tests.doubles.provider import CUT_OFF, EMPTY, Provider

_UNFINISHED = {EMPTY: ("", "stop"), CUT_OFF: ("{}", "length")}


class Ollama(Provider):
    @property
    def settings(self):
        return {"model": "ollama:small:1b", "base_url": self.url}

    def send_error(self, request, error):
        request.send({"error": error.message}, error.code)

    def send_reply(self, request, reply, input_tokens, output_tokens):
        text, finish = _UNFINISHED[reply] if reply in (EMPTY, CUT_OFF) else (reply.text, "stop")
        body = {"model": request.json()["model"], "message": {"role": "assistant", "content": text}}
        counts = {"prompt_eval_count": input_tokens, "eval_count": output_tokens}
        request.send(body | counts | {"done": True, "done_reason": finish})
