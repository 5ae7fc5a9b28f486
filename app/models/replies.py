"""From a model's message to a usable value, or a `Fault`. Clients return many failures without raising."""

import json
import re
from collections.abc import Sequence
from typing import Any, cast

from langchain_core.messages import AIMessage, message_chunk_to_message
from pydantic import ValidationError

from reread.graphs.runtime import ReplyT
from reread.graphs.text import TEX
from reread.models.faults import ENDED_EARLY, Cause, Fault

_FINISHES = {
    "length": Cause.CUT_OFF,
    "max_tokens": Cause.CUT_OFF,
    "content_filter": Cause.BLOCKED,
    "refusal": Cause.BLOCKED,
    "error": Cause.MALFORMED,
}
_SAY_WHEN_DONE = ("google_genai", "openai", "anthropic")
# A whole reply in OpenAI's protocol has `token_usage`, even from a server that gives no finish reason.
_SIGNS_OF_AN_END = ("normalized_finish_reason", "done", "token_usage")
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_JSON_START = re.compile(r'(?:\[\s*)?\{\s*["}]')
_STRING_OR_LAST_COMMA = re.compile(r'"(?:[^"\\]|\\.)*+"?|,(?=\s*[}\]])', re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|[A-Za-z]+|.)", re.DOTALL)
# TeX commands that JSON would read as a line break, a tab or a return, followed by letters.
_COMMAND = re.compile(
    r"\\(?:n(?:abla|eq|eg|ot|otin|orm|mid|leq|geq|exists|ewline|olimits|onumber|subseteq)"
    r"|t(?:heta|au|imes|o|op|an|anh|ilde|frac|riangle\w*|ext(?:bf|it|rm|tt|sf|style)?)"
    r"|r(?:ho|m|angle|ceil|floor|[vV]ert|ight(?:arrow|leftharpoons)?))"
)
_COMMAND_IN_MATH = re.compile(r"\\(?:n[eiu]|[tr][A-Za-z]+)")


def answer(message: AIMessage) -> str:
    """The message's text, without the thinking that local models put before it."""
    return _THINKING.sub("", message.text).strip()


def answer_so_far(text: str) -> str:
    """The same for a reply that may still grow. Its last line break stays, to show that the line is whole."""
    return "" if "<think>".startswith(text.lstrip()) else _THINKING.sub("", text).lstrip()


def joined(chunks: Sequence[Any]) -> AIMessage:
    """A stream as one message. A model that cannot stream gives one whole message."""
    if len(chunks) < 2:
        return cast(AIMessage, message_chunk_to_message(chunks[0])) if chunks else AIMessage("")
    whole = chunks[0] + list(chunks[1:])
    # Some servers repeat the finish reason or the usage so far, and LangChain would add them up.
    whole.response_metadata = {k: v for chunk in chunks for k, v in chunk.response_metadata.items() if v}
    if whole.response_metadata.get("model_provider") == "openai":
        whole.usage_metadata = next(filter(None, (chunk.usage_metadata for chunk in reversed(chunks))), None)
    return cast(AIMessage, message_chunk_to_message(whole))


def finish_reason(message: AIMessage) -> str:
    reasons = map(message.response_metadata.get, ("finish_reason", "done_reason", "stop_reason"))
    return str(next(filter(None, reasons), ""))


def check_finish(message: AIMessage, says_when_done: bool) -> None:
    """Raise a `Fault` unless the model finished, and said something.

    Any reply may have been a stream: Ollama's client always asks for one, and a caller's own may.
    """
    metadata = message.response_metadata
    if block := (metadata.get("prompt_feedback") or {}).get("block_reason"):
        raise Fault(Cause.BLOCKED, getattr(block, "name", str(block)))
    if refusal := message.additional_kwargs.get("refusal"):
        raise Fault(Cause.BLOCKED, str(refusal))
    reason = finish_reason(message)
    if cause := _FINISHES.get(metadata.get("normalized_finish_reason") or reason.lower()):
        raise Fault(cause, reason)
    if message.invalid_tool_calls:
        raise Fault(Cause.MALFORMED, "a tool call that is not JSON")
    if not (answer(message) or message.tool_calls):
        raise Fault(Cause.EMPTY)
    if reason not in ("", "STOP") and metadata.get("model_provider") == "google_genai":
        raise Fault(Cause.STREAM, reason)  # such as OTHER, in the middle of a sentence
    has_ended = reason or any(sign in metadata for sign in _SIGNS_OF_AN_END)
    if not has_ended and (says_when_done or metadata.get("model_provider") in _SAY_WHEN_DONE):
        raise Fault(Cause.STREAM, ENDED_EARLY)


def parse(text: str, schema: type[ReplyT]) -> ReplyT:
    """The JSON object in `text`. Fences, chatter and sloppy escapes are forgiven; a missing end is not."""
    if not (start := _JSON_START.search(text)):
        raise Fault(Cause.MALFORMED, "no JSON object")
    try:
        mended = _STRING_OR_LAST_COMMA.sub(_mend, text[start.start() :])
        value, _ = json.JSONDecoder(strict=False).raw_decode(mended)
    except (ValueError, RecursionError):
        raise Fault(Cause.MALFORMED, "incomplete or invalid JSON") from None
    names = [field.alias or name for name, field in schema.model_fields.items()]
    # Where every field has a default, any object at all would pass for "nothing to report".
    if not isinstance(value, dict) or (value and value.keys().isdisjoint(names)):
        raise Fault(Cause.MALFORMED, f"not an object with the keys {', '.join(names)}")
    try:
        return schema.model_validate(value)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
        raise Fault(Cause.MALFORMED, "; ".join(problems)) from None


def _mend(token: re.Match[str]) -> str:
    """Drop a trailing comma, and double the backslashes in a string that were meant as TeX."""
    if token[0] == ",":
        return ""
    math = [range(*span.span()) for span in TEX.finditer(token[0])]

    def mend_escape(escape: re.Match[str]) -> str:
        sequence = escape[0]
        if sequence[1] in "nrt":
            in_math = any(escape.start() in span for span in math)
            is_tex = _COMMAND.fullmatch(sequence) or (in_math and _COMMAND_IN_MATH.fullmatch(sequence))
            return "\\" + sequence if is_tex else sequence
        if sequence == "\\'":
            return "'"
        is_json = re.fullmatch(r'\\(?:["\\/bf]|u[0-9a-fA-F]{4})', sequence)
        return sequence if is_json else "\\" + sequence

    return _ESCAPE.sub(mend_escape, token[0])
