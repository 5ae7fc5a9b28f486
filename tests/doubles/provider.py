"""What the doubles of model providers share: scripted replies, faults, latency and counts."""

import json
import math
import threading
import time
from contextlib import ExitStack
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


@dataclass(frozen=True)
class Midway:
    """A stream that delivers `text` and then meets `fault`: `DROP`, `STALL`, or an error as its next event.

    With none it closes cleanly, without a finish reason. A whole reply is just the fault, or `DROP`.
    """

    text: str
    fault: Status | Fault | None = None


ENDS_EARLY = Midway
BAD_KEY, QUOTA, OVERFLOW = Fault("bad key"), Fault("daily quota"), Fault("context overflow")
BLOCKED, EMPTY, CUT_OFF = Fault("blocked"), Fault("empty"), Fault("cut off")
DROP, STALL, TRICKLE = Fault("dropped connection"), Fault("stall"), Fault("trickle")
MALFORMED = '{"sections": [{"heading": "Unfinis'
_PIECE = 12  # characters, or about three tokens
_PIECES_AT_ONCE = 4


def count_tokens(text):
    return -(-len(text.encode()) // 4)


def event(data):
    return f"data: {json.dumps(data)}\n\n"


class Provider(Server):
    """Answers from `reply` as `Scripted` does; a reply may also be a `Status`, a `Fault` or a `Midway`.

    A reply takes `delay` seconds, plus its length at `speed` tokens a second. In a stream, the first piece
    comes after `delay` and the others are spread over the rest of that time. `thinking` tokens, which are not
    shown, come first out of the request's limit.
    """

    stream_type = "text/event-stream"

    def __init__(self, reply, *, delay=0.0, speed=float("inf"), thinking=0):
        super().__init__()
        self.reply, self.delay, self.speed, self.thinking = reply, delay, speed, thinking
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
        # A call stops counting as in flight before its last bytes go, for its client may then start another.
        with ExitStack() as flight:
            self._fly(1)
            flight.callback(self._fly, -1)
            prompt = Prompt(self.prompt(request.json()))
            prompt.schema = _schema(request.json())
            value = self.refusal(request) or next_reply(self.reply, self.prompts, prompt)
            if isinstance(value, AIMessage) and self.thinking:
                value = self._after_thinking(request.json(), value)
            if isinstance(value, Midway) and not self.streams(request):
                value = value.fault or DROP
            is_written = isinstance(value, AIMessage | Midway)
            tokens = self._bill(request, prompt, value) if is_written else (0, 0)
            first = time.monotonic() + self.delay * is_written
            last = first + tokens[1] / self.speed
            if self.streams(request) and (is_written or value in (BLOCKED, EMPTY, CUT_OFF)):
                text = value.text if is_written else "{}" * (value is CUT_OFF)
                self._wait_until(first)
                request.start_stream(self.stream_type)
                for piece in self.stream_text(request, self._paced(text, first, last), tokens[0]):
                    request.send_chunk(piece)
                self._wait_until(last)
                flight.close()
                self._end_stream(request, value, tokens)
                return
            self._wait_until(last)
        if value is STALL:
            self.closing.wait()
        elif value is TRICKLE:
            request.send(b"", headers={"Content-Length": 10**6, "Content-Type": "application/json"})
            while not self.closing.wait(0.02):
                request.wfile.write(b" ")
        elif isinstance(value, Status) or value in (BAD_KEY, QUOTA, OVERFLOW):
            request.send(*self.error(value))
        elif value is not DROP:
            request.send(self.whole(request, value, *tokens))

    def _after_thinking(self, body, reply):
        left = self.limit(body) - self.thinking
        if left >= count_tokens(reply.text):
            return reply
        return AIMessage(reply.text[: 4 * max(left, 0)], response_metadata={"finish_reason": "length"})

    def _fly(self, change):
        with self.lock:
            self.in_flight += change
            self.peak = max(self.peak, self.in_flight)

    def _bill(self, request, prompt, value):
        read = count_tokens(prompt + self.overhead(request.json()))
        calls = getattr(value, "tool_calls", [])
        written = count_tokens(value.text + "".join(str(call["args"]) for call in calls))
        with self.lock:
            self.input_tokens += read
            self.output_tokens += written
        return read, written

    def _wait_until(self, moment):
        if (early := moment - time.monotonic()) > 0:
            self.closing.wait(early)

    def _paced(self, text, first, last):
        """Each piece has its own moment, so that lateness does not add up."""
        size = max(_PIECE, math.ceil(len(text) / _PIECES_AT_ONCE)) if math.isinf(self.speed) else _PIECE
        starts = range(0, len(text), size)
        for number, start in enumerate(starts):
            self._wait_until(first + (last - first) * number / max(len(starts) - 1, 1))
            yield text[start : start + size]

    def _end_stream(self, request, value, tokens):
        if not isinstance(value, Midway):
            request.send_chunk(self.stream_end(request, value, *tokens))
        elif value.fault is DROP:
            return
        elif value.fault is STALL:
            self.closing.wait()
        elif value.fault:
            request.send_chunk(self.stream_error(self.error(value.fault)[0]))
        request.send_chunk("")

    def prompt(self, body):
        """The text of all the messages."""
        return "\n\n".join(_text(message.get("content")) for message in body["messages"])

    def limit(self, body):
        """The most tokens that the reply may have."""
        return body.get("max_tokens") or math.inf

    def overhead(self, body):
        """What else in the request is billed as input."""
        return ""

    def refusal(self, request):
        """The `Status` or `Fault` that the real service would give this request, if any."""

    def streams(self, request):
        return request.json().get("stream")

    def error(self, error):
        """The body, status and headers for a `Status` or a `Fault`."""
        raise NotImplementedError

    def whole(self, request, reply, input_tokens, output_tokens):
        """The body of a reply that is not streamed."""
        raise NotImplementedError

    def stream_text(self, request, pieces, input_tokens):
        """The events up to the last piece of text. Taking a piece waits until it is due."""
        raise NotImplementedError

    def stream_end(self, request, reply, input_tokens, output_tokens):
        """The events after the text: tool calls, the finish reason and the usage."""
        raise NotImplementedError

    def stream_error(self, body):
        return event(body)


def _schema(value):
    """The reply's schema, wherever in the body this provider takes it."""
    if not isinstance(value, dict):
        return None
    return value if "properties" in value else next(filter(None, map(_schema, value.values())), None)


def _text(content):
    if isinstance(content, list):
        return "".join(_text(block.get("text") or block.get("content")) for block in content)
    return content or ""
