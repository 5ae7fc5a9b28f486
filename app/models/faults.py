"""What a failed call means, whichever the provider: try again, wait, change model or give up."""

import re
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from langchain_core import exceptions

from reread.graphs.values import RereadError

ENDED_EARLY = "the stream was cut off"
_LONGEST_WAIT = 300
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)")
_SPENT = re.compile(r"PerDay|per day|insufficient_quota|credit balance")
_OVERFLOW = re.compile(r"(?i)context[ _](?:size|length|window)|prompt is too long")
_NO_CHUNKS = re.compile(r"No generation chunks|No generations found in stream|No data received from Ollama")
_FILTERED = re.compile(r"content_filter|content_policy_violation")
# An error that arrives inside a stream has the status 200, and only its type tells which it stands for.
_STATUSES = {
    "authentication_error|invalid_api_key": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found": 404,
    "rate_limit|insufficient_quota": 429,
    "invalid_request_error": 400,
}


class ModelUnavailable(RereadError):
    """No further call can succeed, for this post or the next: a bad key, an unknown model, a spent quota."""


class Cause(Enum):
    KEY = auto()
    MODEL = auto()
    QUOTA = auto()
    UNREACHABLE = auto()
    RATE = auto()
    SERVICE = auto()
    TIMEOUT = auto()
    OVERFLOW = auto()
    SCHEMA = auto()
    THINKING = auto()
    STREAM = auto()
    REJECTED = auto()
    BLOCKED = auto()
    EMPTY = auto()
    CUT_OFF = auto()
    MALFORMED = auto()


# What a request can do without, and how a 400 names it. The level comes first: Anthropic's is in
# `output_config` too.
_EXTRAS = {
    Cause.THINKING: re.compile(r"(?i)thinking|effort"),
    Cause.SCHEMA: re.compile(
        r"(?i)response_format|json_schema|output_config|output format|JSON mode|grammar"
    ),
    Cause.STREAM: re.compile(r"(?i)\bstream(?:ing|_options)?\b"),
}

# How often a call may meet each cause, and what the user is told when that is used up.
POLICY = {
    Cause.KEY: (1, "{model} refused the API key{detail}. Check {key}."),
    Cause.MODEL: (
        1,
        "{model} is unknown or retired at {server}{detail}. Check {flag} and {address}{instead}.",
    ),
    Cause.QUOTA: (
        1,
        "The quota of {model} is spent{detail}. Add a model to {flag}, or run this again when it renews.",
    ),
    Cause.UNREACHABLE: (3, "Cannot reach {model} at {server}{detail}. Check the network and {address}."),
    Cause.RATE: (6, "{model} keeps asking to slow down{detail}. Try later, or set a lower --rpm."),
    Cause.SERVICE: (6, "{model} keeps failing{detail}. Try later, or check {flag} and {address}."),
    Cause.TIMEOUT: (2, "{model} did not answer in time. Try later, or raise REREAD_TIMEOUT."),
    Cause.OVERFLOW: (1, "The prompt is too long for {model}. Give its true size with --context-tokens."),
    Cause.SCHEMA: (2, "{model} rejected the request{detail}. Check {flag} and {address}."),
    Cause.THINKING: (6, "{model} rejected the thinking level{detail}. Use --thinking default."),
    Cause.STREAM: (3, "{model} did not finish its reply{detail}. Try later, or choose another with {flag}."),
    Cause.REJECTED: (1, "{model} rejected the request{detail}. Check {flag} and {address}."),
    Cause.BLOCKED: (2, "{model} blocked the text{detail}. Choose another with {flag}, or {flag} offline."),
    Cause.EMPTY: (3, "{model} gave an empty reply. Try again, or choose another with {flag}."),
    Cause.CUT_OFF: (2, "The reply of {model} was cut off. Ask for less, or choose another with {flag}."),
    Cause.MALFORMED: (3, "{model} gave a malformed reply{detail}. Choose a stronger one with {flag}."),
}


class Fault(Exception):
    """Why one request gave nothing usable. `detail` is outside text, and may even hold the key."""

    def __init__(self, cause: Cause, detail: str = "", wait: float | None = None) -> None:
        super().__init__(cause.name)
        self.cause, self.detail, self.wait = cause, detail, wait


def diagnose(error: BaseException, extras: Collection[Cause]) -> Fault:
    """The fault behind a client's exception. `extras` are those of `_EXTRAS` that the request had.

    Classes are known by name, since most clients are optional.
    """
    chain = list(_chain(error))
    text = " ".join(f"{link} {getattr(link, 'body', '')}" for link in chain)
    classes = " ".join(kind.__name__ for link in chain for kind in type(link).__mro__)
    status = next(filter(None, map(_status, chain)), 0)
    root = chain[-1] if re.search("OSError|TransportError", classes) else error
    message = next(filter(None, map(_message, chain)), str(root) or type(root).__name__)
    detail = f"{status}: {message}" if status else message
    wait = _wait(chain, text)
    bodies = " ".join(str(getattr(link, "body", "")) for link in chain)
    status = status or next((code for kind, code in _STATUSES.items() if re.search(kind, bodies)), 0)

    is_long_wait = status == 429 and (wait or 0) > _LONGEST_WAIT
    if status == 402 or is_long_wait or (status in (400, 429) and _SPENT.search(text)):
        return Fault(Cause.QUOTA, "the daily limit" if "PerDay" in text else detail)
    if status == 429 or isinstance(error, exceptions.ModelRateLimitError):
        return Fault(Cause.RATE, detail, wait)
    if status in (401, 403) or _BAD_KEY.search(text) or "ModelAuthenticationError" in classes:
        return Fault(Cause.KEY, detail)
    if status == 404 or isinstance(error, exceptions.ModelNotFoundError):
        return Fault(Cause.MODEL, detail)
    if status == 413 or isinstance(error, exceptions.ContextOverflowError) or _OVERFLOW.search(text):
        return Fault(Cause.OVERFLOW)
    if status >= 500 or status in (408, 409):
        return Fault(Cause.SERVICE, detail, min(wait, _LONGEST_WAIT) if wait else None)
    if _FILTERED.search(bodies):
        return Fault(Cause.BLOCKED, detail)
    if status:
        named = (cause for cause, words in _EXTRAS.items() if cause in extras and words.search(text))
        return Fault(next(named, Cause.REJECTED), detail)
    if "IncompleteStreamError" in classes or _NO_CHUNKS.search(text):
        return Fault(Cause.STREAM, ENDED_EARLY)
    for pattern, cause in (
        ("ConnectError|ConnectTimeout|ConnectionRefused|ProxyError", Cause.UNREACHABLE),
        ("Timeout", Cause.TIMEOUT),
        ("LengthFinishReason", Cause.CUT_OFF),
        ("ContentFilterFinishReason|ModelRefusalError", Cause.BLOCKED),
        ("TransportError|ConnectionError|JSONDecodeError|ResponseError|APIError", Cause.SERVICE),
    ):
        if re.search(pattern, classes):
            return Fault(cause, detail)
    return Fault(Cause.SERVICE if getattr(error, "is_retryable", False) else Cause.REJECTED, detail)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _status(error: BaseException) -> int:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) and status >= 300 else 0


def _message(error: BaseException) -> str:
    """The service's own sentence, without the JSON around it."""
    body = getattr(error, "details", None) or getattr(error, "body", None) or getattr(error, "error", None)
    while isinstance(body, dict):
        body = body.get("error") or body.get("message")
    return body if isinstance(body, str) else ""


def _wait(chain: list[BaseException], text: str) -> float | None:
    """The seconds that Gemini's `retryDelay` or a `Retry-After` header asks for."""
    if delays := re.findall(r"(?:retryDelay\W+|retry in )(\d+(?:\.\d+)?)s", text):
        return max(map(float, delays))  # the field is rounded down, and the message is not
    for error in chain:
        header = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
        if re.fullmatch(r"\d+(?:\.\d+)?", header):
            return float(header)
        with suppress(ValueError):
            return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return None
