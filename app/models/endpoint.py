"""One model at one address, and how it wants a request put."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage
from langchain_core.runnables import RunnableConfig
from pydantic import SecretStr

from reread.graphs.text import one_line
from reread.models.faults import POLICY, Cause, Fault, diagnose
from reread.models.replies import joined
from reread.models.request import ModelRequest
from reread.prompts import prompt

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_SMALL_CONTEXT = 8192
_GEMINI_CONTEXT = 1_048_576
_HOSTED_SECONDS = 180
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def without_secrets(url: str) -> str:
    """An address to show: its user, password and query may hold a key."""
    return re.sub(r"(?<=//).*@|\?.*", "", url)


@dataclass
class Endpoint:
    name: str
    """As `--model` takes it and the output shows it."""
    provider: str
    client: Callable[..., "BaseChatModel"]
    """With `streams=True`, one that may stream. Any other stays whole even if LangGraph is listening."""
    url: str = ""
    """Empty for OpenAI itself, and where the caller's own client knows it."""
    key: SecretStr | None = None
    key_variable: str = ""
    context: int | None = None
    timeout: float | None = None
    successor: str = ""
    """A model to suggest if this one is unknown."""
    thinking: str = "default"
    """The level that was asked for, whether or not the model takes it."""
    flag: str = "--model"
    address_setting: str = "--base-url"
    """With `flag`, what a message tells the user to change."""
    refused: set[Cause] = field(default_factory=set)
    """What its server has turned out not to take: `SCHEMA`, `THINKING` or `STREAM`."""

    @property
    def is_local(self) -> bool:
        """Whether it is likely a small, slow model on a llama.cpp-style server."""
        if self.provider == "openai":
            return bool(self.url) and not self._profile and "gemini" not in self.name
        return self.provider == "ollama"

    @property
    def context_tokens(self) -> int:
        if self.context:
            return self.context
        if self.name.startswith("gemini-"):  # so that a run from the cache need not import the client
            return _GEMINI_CONTEXT
        declared = None if self.is_local else self._profile.get("max_input_tokens")
        return declared or _SMALL_CONTEXT

    @property
    def calls_tools(self) -> bool:
        if self.provider != "other":
            return not self.is_local and self._profile.get("tool_calling", True)
        try:
            self.client().bind_tools([])
        except Exception:  # usually NotImplementedError; the text protocol works on any model
            return False
        return bool(self._profile.get("tool_calling", True))

    @property
    def says_when_done(self) -> bool:
        """Whether a reply without a finish reason is sure to be unfinished."""
        return self.provider != "other" or type(self.client()).__name__ == "ChatOllama"

    @property
    def _profile(self) -> dict[str, Any]:
        return dict(getattr(self.client(), "profile", None) or {})

    def seconds_for(self, request: ModelRequest, in_flight: int) -> float:
        if self.timeout:
            return self.timeout
        if not (self.is_local or self.provider == "other"):
            return _HOSTED_SECONDS
        # On a CPU a model may read 15 tokens a second and write 3, for one call at a time.
        return in_flight * (_HOSTED_SECONDS + request.tokens / 15 + (request.limit or 2048) / 3)

    def send(self, request: ModelRequest, seconds: float, hear: Callable[[str], None]) -> AIMessage:
        """The reply. If the request is watched, `hear` gets its text piece by piece."""
        messages = list(request.messages)
        if request.schema and (self.is_local or not self._enforces_schemas):
            # A local server holds the model to the schema without showing it what the fields mean.
            schema = _compact(request.json_schema(steering=False))
            messages[-1] = HumanMessage(f"{messages[-1].text}\n\n{prompt('gateway', 'json', schema=schema)}")
        streams = bool(request.watch) and Cause.STREAM not in self.refused
        client, arguments = self.client(streams=streams), self._arguments(request, seconds)
        extras = {Cause.SCHEMA} if request.schema else set()
        if self._takes_level(request):
            arguments["reasoning_effort"] = self.thinking
            extras.add(Cause.THINKING)
        if streams:
            extras.add(Cause.STREAM)
        try:
            model = client.bind_tools(request.tools) if request.tools else client
            # The tag keeps drafts and JSON out of a caller's `stream_mode="messages"`.
            config: RunnableConfig = {"tags": ["nostream"]}
            chunks = []
            for chunk in (
                model.stream(messages, config, **arguments)
                if streams
                else [model.invoke(messages, config, **arguments)]
            ):
                chunks.append(AIMessageChunk(content=chunk) if isinstance(chunk, str) else chunk)
                if request.watch:
                    hear(chunks[-1].text)
            return joined(chunks)
        except Exception as error:
            raise diagnose(error, extras) from None

    def explain(self, fault: Fault) -> str:
        """One line with the cause and the remedy, and no secret."""
        secret = self.key.get_secret_value() if self.key else ""
        # A local server's stand-in key, such as "x", is no secret and would garble the line.
        detail = one_line(fault.detail.replace(secret, "***") if len(secret) > 4 else fault.detail)
        detail = detail.rstrip(".") if len(detail) <= 200 else f"{detail[:200]}…"
        return POLICY[fault.cause][1].format(
            model=self.name,
            detail=f" ({detail})" if detail else "",
            key=self.key_variable or "its key",
            instead=f", or try {self.flag} {self.successor}" if self.successor else "",
            flag=self.flag,
            address=self.address_setting,
            server=without_secrets(self.url) or "its server",
        )

    def _takes_level(self, request: ModelRequest) -> bool:
        if self.thinking == "default" or Cause.THINKING in self.refused or self.is_local:
            return False
        if self.provider == "openai" and request.tools:  # Chat Completions refuses the two together
            return False
        if levels := self._profile.get("reasoning_effort_levels"):
            return self.thinking in levels
        # The profiles of some Gemini models that take a level, such as 3.8 Flash, list none.
        return self.name.startswith("gemini-") and self._profile.get("reasoning_output") is not False

    @property
    def _enforces_schemas(self) -> bool:
        return Cause.SCHEMA not in self.refused and self.provider != "other"

    def _arguments(self, request: ModelRequest, seconds: float) -> dict[str, Any]:
        arguments: dict[str, Any] = {}
        if request.schema and self._enforces_schemas:
            schema = {"name": "reply", "schema": request.json_schema(steering=self.is_local)}
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        if self.is_local:
            # Hosted models get no limit, because their thinking counts against it.
            room = self.context_tokens - request.tokens
            limit = min(request.limit, max(room, 256)) if request.limit else None
            if self.provider == "ollama":
                if room <= 0:  # Ollama would silently drop the start of the prompt
                    raise Fault(Cause.OVERFLOW)
                options = {"num_ctx": self.context_tokens, "num_predict": limit, "stop": list(request.stop)}
                return arguments | {"options": options}
            # In the body, these escape the client's renaming of `max_tokens` and its parsing of the reply.
            body = getattr(self.client(), "extra_body", None) or {}
            arguments = {"extra_body": {**body, **arguments, **({"max_tokens": limit} if limit else {})}}
        refuses_stops = self.provider == "openai" and not self.is_local  # as its reasoning models do
        if request.stop and not refuses_stops:
            arguments["stop"] = list(request.stop)
        if self.provider == "gemini":
            arguments["max_retries"] = 1  # a caller's own client would make six attempts of each of ours
        return arguments if self.provider == "other" else arguments | {"timeout": seconds}
