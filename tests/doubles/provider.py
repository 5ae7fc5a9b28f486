"""What the doubles of model providers share: scripted replies, faults, latency and counts."""

import threading
from dataclasses import dataclass

from langchain_core.messages import AIMessage

from tests.doubles.scripted import Prompt, next_reply
from tests.doubles.server import Server


@dataclass(frozen=True)
class Status:
    """An HTTP error. `wait` is sent in the provider's own way, `headers` as they are."""

    code: int
    message: str = "Something went wrong."
    wait: float | None = None
    headers: dict | None = None


@dataclass(frozen=True)
class Fault:
    """A failure that each provider reports differently, or one of the connection."""

    name: str


BAD_KEY, QUOTA, OVERFLOW = Fault("bad key"), Fault("daily quota"), Fault("context overflow")
BLOCKED, EMPTY, CUT_OFF = Fault("blocked"), Fault("empty"), Fault("cut off")
DROP, STALL, TRICKLE = Fault("dropped connection"), Fault("stall"), Fault("trickle")
MALFORMED = '{"sections": [{"heading": "Unfinis'


def count_tokens(text):
    return -(-len(text.encode()) // 4)


class Provider(Server):
    """Answers from `reply` as `Scripted` does; a reply may also be a `Status` or a `Fault`.

    A reply takes `delay` seconds, plus its length at `speed` tokens a second.
    """

    def __init__(self, reply, *, delay=0.0, speed=float("inf")):
        super().__init__()
        self.reply, self.delay, self.speed = reply, delay, speed
        self.prompts = []
        self.input_tokens = self.output_tokens = self.in_flight = self.peak = 0
        self.lock, self.closing = threading.Lock(), threading.Event()

    @property
    def calls(self):
        return len(self.requests)

    @property
    def bodies(self):
        return [request.json() for request in self.requests]

    def __exit__(self, *_):
        self.closing.set()
        super().__exit__()

    def answer(self, request):
        with self.lock:
            self.in_flight += 1
            self.peak = max(self.peak, self.in_flight)
        try:
            prompt = Prompt(self.prompt(request.json()))
            prompt.schema = _schema(request.json())
            value = self.refusal(request) or next_reply(self.reply, self.prompts, prompt)
            tokens = self._work(request, prompt, value)
        finally:
            with self.lock:
                self.in_flight -= 1
        if value is STALL:
            self.closing.wait()
        elif value is TRICKLE:
            request.send(b"", headers={"Content-Length": 10**6, "Content-Type": "application/json"})
            while not self.closing.wait(0.02):
                request.wfile.write(b" ")
        elif isinstance(value, Status) or value in (BAD_KEY, QUOTA, OVERFLOW):
            self.send_error(request, value)
        elif value is not DROP:
            self.send_reply(request, value, *tokens)

    def _work(self, request, prompt, value):
        if not isinstance(value, AIMessage):
            return 0, 0
        read = count_tokens(prompt + self.overhead(request.json()))
        written = count_tokens(value.text + "".join(str(call["args"]) for call in value.tool_calls))
        with self.lock:
            self.input_tokens += read
            self.output_tokens += written
        self.closing.wait(self.delay + written / self.speed)
        return read, written

    def prompt(self, body):
        """The text of all the messages."""
        return "\n\n".join(_text(message.get("content")) for message in body["messages"])

    def overhead(self, body):
        """What else in the request is billed as input."""
        return ""

    def refusal(self, request):
        """The `Status` or `Fault` that the real service would give this request, if any."""

    def send_error(self, request, error):
        raise NotImplementedError

    def send_reply(self, request, reply, input_tokens, output_tokens):
        raise NotImplementedError


def _schema(value):
    """The reply's schema, wherever in the body this provider takes it."""
    if not isinstance(value, dict):
        return None
    return value if "properties" in value else next(filter(None, map(_schema, value.values())), None)


def _text(content):
    if isinstance(content, list):
        return "".join(_text(block.get("text") or block.get("content")) for block in content)
    return content or ""
