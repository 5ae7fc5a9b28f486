"""Why a call failed, whichever the provider. `policy.py` says what follows from each cause."""

import re
import time
from collections.abc import Collection
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from langchain_core import exceptions

from reread.graphs.values import RereadError
from reread.trust import causes, is_untrusted

ENDED_EARLY = "the stream was cut off"
_LONGEST_WAIT = 300
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)")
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
    PAID_ONLY = auto()
    CREDIT = auto()
    CAP = auto()
    REGION = auto()
    UNREACHABLE = auto()
    UNTRUSTED = auto()
    PROXY = auto()
    RATE = auto()
    BUSY = auto()
    """A 429 that names no quota and no wait, as an overloaded Gemini sends."""
    SERVICE = auto()
    TIMEOUT = auto()
    PROGRAM = auto()
    OVERFLOW = auto()
    SCHEMA = auto()
    THINKING = auto()
    STREAM = auto()
    REJECTED = auto()
    BLOCKED = auto()
    EMPTY = auto()
    CUT_OFF = auto()
    OVERTHOUGHT = auto()
    MALFORMED = auto()


# Refusals that no retry ends. Services differ in the status that they give each, so the words decide.
# `limit: 0` comes first: it is reported as a daily quota too.
_REFUSALS = {
    Cause.PAID_ONLY: re.compile(r"limit: 0(?![.,]?\d)|free tier is not available|without a billing account"),
    Cause.CAP: re.compile(
        r"(?i)spend(?:ing)? (?:cap|limit)|billing.hard.limit|API usage limits|key limit exceeded"
    ),
    Cause.CREDIT: re.compile(r"credits are depleted|credit balance|insufficient_quota"),
    Cause.REGION: re.compile(r"location is not supported|territory not supported|available in your region"),
    Cause.QUOTA: re.compile(r"PerDay|per[ -]day"),
}
# What a request can do without, and how a 400 names it. The level comes first: Anthropic's is in
# `output_config` too.
_EXTRAS = {
    Cause.THINKING: re.compile(r"(?i)thinking|effort"),
    Cause.SCHEMA: re.compile(
        r"(?i)response_format|json_schema|output_config|output format|JSON mode|grammar"
    ),
    Cause.STREAM: re.compile(r"(?i)\bstream(?:ing|_options)?\b"),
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
    if isinstance(error, Fault):
        return error
    chain = list(causes(error))
    text = " ".join(f"{link} {getattr(link, 'body', '')}" for link in chain)
    classes = " ".join(kind.__name__ for link in chain for kind in type(link).__mro__)
    status = next(filter(None, map(_status, chain)), 0)
    root = chain[-1] if re.search("OSError|TransportError", classes) else error
    message = next(filter(None, map(_message, chain)), str(root) or type(root).__name__)
    detail = f"{status}: {message}" if status else message
    wait = _wait(chain, text)
    bodies = " ".join(str(getattr(link, "body", "")) for link in chain)
    status = status or next((code for kind, code in _STATUSES.items() if re.search(kind, bodies)), 0)

    refusal = next((cause for cause, words in _REFUSALS.items() if words.search(text)), None)
    if refusal and status in (400, 402, 403, 429):
        if "PerDay" in text:  # Gemini's own sentence is the same for every quota
            detail = "the daily limit" if refusal is Cause.QUOTA else "its limit is 0"
        return Fault(refusal, detail)
    if status == 402:
        return Fault(Cause.CREDIT, detail)
    if status == 429 and (wait or 0) > _LONGEST_WAIT:
        return Fault(Cause.QUOTA, detail)
    if status == 429 or isinstance(error, exceptions.ModelRateLimitError):
        return Fault(Cause.BUSY if wait is None and "quotaId" not in text else Cause.RATE, detail, wait)
    if status == 407 or "ProxyError" in classes:
        return Fault(Cause.PROXY, detail)
    if status == 403 and re.search(r"access to (?:this |the )?model", text):
        return Fault(Cause.MODEL, detail)
    if status in (401, 403) or _BAD_KEY.search(text) or "ModelAuthenticationError" in classes:
        return Fault(Cause.KEY, detail)
    if status == 404 or isinstance(error, exceptions.ModelNotFoundError):
        return Fault(Cause.MODEL, detail)
    if status == 413 or isinstance(error, exceptions.ContextOverflowError) or _OVERFLOW.search(text):
        return Fault(Cause.OVERFLOW)
    if status == 504:
        return Fault(Cause.TIMEOUT, detail)
    if status >= 500 or status in (408, 409):
        return Fault(Cause.SERVICE, detail, min(wait, _LONGEST_WAIT) if wait else None)
    if _FILTERED.search(bodies):
        return Fault(Cause.BLOCKED, detail)
    if status:
        named = (cause for cause, words in _EXTRAS.items() if cause in extras and words.search(text))
        return Fault(next(named, Cause.REJECTED), detail)
    if is_untrusted(error):
        return Fault(Cause.UNTRUSTED, detail)
    if "IncompleteStreamError" in classes or _NO_CHUNKS.search(text):
        return Fault(Cause.STREAM, ENDED_EARLY)
    for pattern, cause in (
        ("ConnectError|ConnectTimeout|ConnectionRefused", Cause.UNREACHABLE),
        ("Timeout", Cause.TIMEOUT),
        ("LengthFinishReason", Cause.CUT_OFF),
        ("ContentFilterFinishReason|ModelRefusalError", Cause.BLOCKED),
        ("TransportError|ConnectionError|JSONDecodeError|ResponseError|APIError", Cause.SERVICE),
    ):
        if re.search(pattern, classes):
            return Fault(cause, detail)
    return Fault(Cause.SERVICE if getattr(error, "is_retryable", False) else Cause.REJECTED, detail)


def _status(error: BaseException) -> int:
    status = getattr(error, "status_code", None) or getattr(error, "code", None) or _inner(error).get("code")
    return status if isinstance(status, int) and status >= 300 else 0


def _inner(error: BaseException) -> dict[str, object]:
    """OpenRouter sends some errors under the status 200, and LangChain raises their body."""
    return next((argument for argument in error.args if isinstance(argument, dict)), {})


def _message(error: BaseException) -> str:
    """The service's own sentence, without the JSON around it."""
    body = getattr(error, "details", None) or getattr(error, "body", None) or getattr(error, "error", None)
    body = body or _inner(error)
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
