"""Gemini's `generateContent` API on loopback."""

import base64
import json
import re
import time
from collections import defaultdict

from langchain_core.messages import AIMessage

from tests.doubles.provider import (
    BAD_KEY,
    BLOCKED,
    CUT_OFF,
    EMPTY,
    OVERFLOW,
    QUOTA,
    Provider,
    Status,
    count_tokens,
    event,
)

SIGNATURE = base64.b64encode(b"a thought signature").decode()
FREE_KEY = {"gemini-3.8-flash": (5, 20), "gemini-3.5-flash-lite": (15, 500)}
_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE"}
_RPC = "type.googleapis.com/google.rpc."

OVERLOADED = Status(503, "This model is currently experiencing high demand. Please try again later.")
BARE_429 = Status(429, "Resource has been exhausted (e.g. check quota).")
DEADLINE = Status(504, "Deadline expired before operation could complete.")
RECITATION = AIMessage("", response_metadata={"finish_reason": "RECITATION"})
NO_CREDIT = Status(402, "Your prepayment credits are depleted. Please go to AI Studio.")
SPEND_CAP = Status(429, "Your project has exceeded its monthly spending cap. Please go to AI Studio.")
NO_FREE_TIER = Status(
    429, "You exceeded your current quota.\n* Quota exceeded for metric: x, limit: 0", wait=44
)
REGION = Status(400, "User location is not supported for the API use.")


class Gemini(Provider):
    """`quotas` gives each model's requests a minute and a day; a minute lasts `minute` seconds.

    `troubles` gives a model's answer to every request, in place of `reply`.
    """

    def __init__(self, reply, *, quotas=None, troubles=None, minute=60.0, **latency):
        super().__init__(reply, **latency)
        self.quotas, self.troubles, self.minute = quotas or {}, troubles or {}, minute
        self.accepted = defaultdict(list)
        """For each model, the times of the requests that counted against its quota."""

    @property
    def settings(self):
        """The arguments that point reread at this server."""
        return {"google_api_key": "test-key-0123456789", "gemini_base_url": self.url}

    @property
    def variables(self):
        """The same, for a process's environment."""
        return {"GOOGLE_API_KEY": "test-key-0123456789", "GOOGLE_GEMINI_BASE_URL": self.url}

    @property
    def models(self):
        """The model of each request."""
        return [*map(_model, self.requests)]

    def prompt(self, body):
        turns = [body.get("systemInstruction", {}), *body["contents"]]
        parts = [part for turn in turns for part in turn.get("parts", [])]
        return "\n\n".join(filter(None, map(_text, parts)))

    def overhead(self, body):
        declared = body.get("generationConfig", {}).get("responseJsonSchema") or body.get("tools")
        return json.dumps(declared, separators=(",", ":")) if declared else ""

    def refusal(self, request):
        body, model = request.json(), _model(request)
        if not request.headers.get("x-goog-api-key"):
            return BAD_KEY
        if model in self.troubles:
            return self.troubles[model]
        if model.startswith("gemini-2.0"):
            return Status(404, f"models/{model} is not found for API version v1beta.")
        if re.search(r'"maxItems"|"enum":\[(?:"[^"]*",){20}', self.overhead(body)):
            return Status(400, "Request contains an invalid argument.")
        for turn in body["contents"]:
            calls = [part for part in turn["parts"] if "functionCall" in part]
            if calls and "thoughtSignature" not in calls[0]:
                return Status(400, "Function call is missing a thought_signature in functionCall parts.")
        if model.startswith("gemini-3.8") and not _answers_by_id(body["contents"]):
            return AIMessage("")
        a_minute, a_day = self.quotas.get(model, (float("inf"), float("inf")))
        with self.lock:
            now, accepted = time.monotonic(), self.accepted[model]
            recent = [then for then in accepted if then > now - self.minute]
            if len(accepted) >= a_day:
                return QUOTA
            if len(recent) >= a_minute:
                return Status(429, "You exceeded your current quota.", wait=recent[0] + self.minute - now)
            accepted.append(now)
        return None

    def streams(self, request):
        return ":stream" in request.path

    def error(self, error):
        details = []
        if error is BAD_KEY:
            error = Status(400, "API key not valid. Please pass a valid API key.")
            details = [{"@type": f"{_RPC}ErrorInfo", "reason": "API_KEY_INVALID"}]
        elif error is OVERFLOW:
            error = Status(400, "The input token count exceeds the maximum number of tokens allowed.")
        elif error is QUOTA:
            error, details = Status(429, "You exceeded your current quota.", wait=1), [_violation("Day")]
        elif error is NO_FREE_TIER:
            details = [_violation("Minute"), _violation("Day")]
        elif error.code == 429 and error not in (BARE_429, SPEND_CAP):
            details = [_violation("Minute")]
        if error.wait is not None:
            details.append({"@type": f"{_RPC}RetryInfo", "retryDelay": f"{error.wait:.6f}s"})
        status = _STATUSES.get(error.code, "INTERNAL")
        body = {"code": error.code, "message": error.message, "status": status, "details": details}
        return {"error": body}, error.code, error.headers

    def whole(self, request, reply, input_tokens, output_tokens):
        if reply is BLOCKED:
            body = {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
        elif reply is EMPTY:
            body = {}
        elif reply is CUT_OFF:
            body = _candidate([{"text": "{}"}], "MAX_TOKENS")  # valid JSON, and still not to be trusted
        else:
            parts = [{"text": reply.text}] if reply.text else []
            for number, call in enumerate(reply.tool_calls):
                part = {"functionCall": {"name": call["name"], "args": call["args"], "id": call["id"]}}
                parts.append(part if number else part | {"thoughtSignature": SIGNATURE})
            body = _candidate(parts, reply.response_metadata.get("finish_reason", "STOP"))
        return body | _facts(request, input_tokens, output_tokens)

    def stream_text(self, request, pieces, input_tokens):
        sent = ""
        for piece in pieces:
            sent += piece  # each event has the usage so far
            yield event(
                _candidate([{"text": piece}], None) | _facts(request, input_tokens, count_tokens(sent))
            )

    def stream_end(self, request, reply, input_tokens, output_tokens):
        body = self.whole(request, reply, input_tokens, output_tokens)
        for content in (candidate["content"] for candidate in body.get("candidates", [])):
            content["parts"] = [{"text": ""} if "text" in part else part for part in content["parts"]]
        return event(body)


def _facts(request, read, written):
    usage = {"promptTokenCount": read, "candidatesTokenCount": written, "totalTokenCount": read + written}
    return {"usageMetadata": usage, "modelVersion": _model(request)}


def _model(request):
    return re.search(r"/models/([^:]+):", request.path)[1]


def _answers_by_id(turns):
    calls, results = (
        [part[kind].get("id") for turn in turns for part in turn["parts"] if kind in part]
        for kind in ("functionCall", "functionResponse")
    )
    return all(results) and results == calls


def _text(part):
    response = part.get("functionResponse", {}).get("response", {})
    return part.get("text") or str(response.get("output", response or ""))


def _candidate(parts, finish):
    candidate = {"content": {"role": "model", "parts": parts}}
    return {"candidates": [candidate | ({"finishReason": finish} if finish else {})]}


def _violation(period):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    return {"@type": f"{_RPC}QuotaFailure", "violations": [violation]}
