"""One model at one address, and how it wants a request put."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from pydantic import SecretStr

from reread.graphs.text import estimate_tokens
from reread.models.faults import Cause, Fault, diagnose
from reread.models.hosts import hosted_context
from reread.models.replies import answer, joined
from reread.models.request import ModelRequest
from reread.prompts import prompt

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

TOOL_FAULTS = {Cause.REJECTED: 1, Cause.EMPTY: 2, Cause.MALFORMED: 2}
"""How often a call with tools may meet each, before the model is taken not to manage them."""
_SMALL_CONTEXT = 8192
_THINKING_ROOM = 8192
_PROGRAM_CONTEXT = 128_000
_GEMINI_CONTEXT = 1_048_576
_HOSTED_SECONDS = 180
_PROGRAM_SECONDS = 600
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass
class Endpoint:
    name: str
    """As `--model` takes it and the output shows it."""
    provider: str
    client: Callable[..., "BaseChatModel"]
    """With `streams=True`, one that may stream. Any other stays whole even if LangGraph is listening."""
    url: str = ""
    """Empty for OpenAI itself, and where the caller's own client knows it."""
    program: str = ""
    """The command line, in place of an address."""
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
    fumbles_tools: bool = False
    overthinks: bool = False
    """Whether a local model has turned out to spend its reply's limit on thinking."""

    @property
    def is_compatible(self) -> bool:
        """Whether it is some other maker's model behind OpenAI's protocol."""
        return self.provider == "openai" and bool(self.url) and not self._profile

    @property
    def is_local(self) -> bool:
        """Whether it is likely a small, slow model on a llama.cpp-style server."""
        if self.is_compatible:
            return not self._hosted_context and "gemini" not in self.name
        return self.provider == "ollama"

    @property
    def context_tokens(self) -> int:
        if self.context:
            return self.context
        if self.name.startswith("gemini-"):  # so that a run from the cache need not import the client
            return _GEMINI_CONTEXT
        if self.program:
            return _PROGRAM_CONTEXT
        declared = None if self.is_local else self._profile.get("max_input_tokens") or self._hosted_context
        return declared or _SMALL_CONTEXT

    @property
    def calls_tools(self) -> bool:
        if self.fumbles_tools:
            return False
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

    @property
    def _hosted_context(self) -> int | None:
        return hosted_context(self.url, self.name.removeprefix("openai:"))

    def seconds_for(self, request: ModelRequest, in_flight: int) -> float:
        if self.timeout:
            return self.timeout
        if self.program:
            return _PROGRAM_SECONDS
        if not (self.is_local or self.provider == "other"):
            return _HOSTED_SECONDS
        # On a CPU a model may read 15 tokens a second and write 3, for one call at a time.
        written = (request.limit or 2048) + _THINKING_ROOM * self.overthinks
        return in_flight * (_HOSTED_SECONDS + request.tokens / 15 + written / 3)

    def send(self, request: ModelRequest, seconds: float, hear: Callable[[str], None]) -> AIMessage:
        """The reply. If the request is watched, `hear` gets its text piece by piece."""
        messages = list(request.messages)
        if request.schema and (self.is_local or self.is_compatible or not self._enforces_schemas):
            # Such a server may hold the model to the schema without showing it what the fields mean.
            schema = _compact(request.json_schema(steering=False))
            messages[-1] = HumanMessage(f"{messages[-1].text}\n\n{prompt('gateway', 'json', schema=schema)}")
        is_heard = bool(request.watch or self.program)  # a program is ended when nobody listens any more
        streams = is_heard and Cause.STREAM not in self.refused
        client, arguments = self.client(streams=streams), self._arguments(request, seconds)
        extras = {Cause.SCHEMA} if request.schema else set()
        if self._takes_level(request):
            arguments["reasoning_effort"] = self.thinking
            extras.add(Cause.THINKING)
        if streams:
            extras.add(Cause.STREAM)
        try:
            model = client.bind_tools(self._declared(request.tools)) if request.tools else client
            # The tag keeps drafts and JSON out of a caller's `stream_mode="messages"`.
            config: RunnableConfig = {"tags": ["nostream"]}
            chunks = []
            for chunk in (
                model.stream(messages, config, **arguments)
                if streams
                else [model.invoke(messages, config, **arguments)]
            ):
                chunks.append(AIMessageChunk(content=chunk) if isinstance(chunk, str) else chunk)
                if is_heard:
                    hear(chunks[-1].text)
            return joined(chunks)
        except Exception as error:
            raise diagnose(error, extras) from None

    def rethought(self, fault: Fault, request: ModelRequest, reply: AIMessage | None) -> Fault:
        """The fault, in the light of what was asked of this kind of server."""
        if fault.cause is Cause.MODEL and request.tools:
            # A server may have the model, and lack only tools or the Responses API.
            lacks_api = self._responds and self.url and "model" not in fault.detail.lower()
            if lacks_api or "tool" in fault.detail.lower():
                return Fault(Cause.REJECTED, fault.detail)
        # Servers take the thinking out of the text, so it shows as a limit that the answer does not explain.
        is_short = reply and request.limit and 4 * estimate_tokens(answer(reply)) < 3 * request.limit
        if fault.cause is Cause.CUT_OFF and self.is_local and is_short:
            return Fault(Cause.OVERTHOUGHT)
        return fault

    def learn(self, fault: Fault, times: int, *, has_tools: bool) -> None:
        """Put later requests differently, if the fault, met that many times in one call, suggests how."""
        cause = fault.cause
        # One broken stream is bad luck. After two, the server or a proxy may only manage whole replies.
        if cause in (Cause.SCHEMA, Cause.THINKING) or (cause is Cause.STREAM and times > 1):
            self.refused.add(cause)
        if cause is Cause.OVERTHOUGHT:
            self.overthinks = True
        if has_tools and cause in TOOL_FAULTS and times >= TOOL_FAULTS[cause]:
            self.fumbles_tools = True

    def _declared(self, tools: Sequence[BaseTool]) -> Sequence[Any]:
        if self.provider != "gemini":
            return tools
        from reread.models.gemini import declaration

        return [*map(declaration, tools)]

    def _takes_level(self, request: ModelRequest) -> bool:
        if self.thinking == "default" or Cause.THINKING in self.refused or self.is_local:
            return False
        if self.provider == "openai" and request.tools and not self._responds:
            return False
        if levels := self._profile.get("reasoning_effort_levels"):
            return self.thinking in levels
        # The profiles of some Gemini models that take a level, such as 3.8 Flash, list none.
        return self.name.startswith("gemini-") and self._profile.get("reasoning_output") is not False

    @property
    def _responds(self) -> bool:
        """Whether its tools need the Responses API. Chat Completions refuses them beside reasoning."""
        if self.provider != "openai" or getattr(self.client(), "use_responses_api", None) is False:
            return False
        return bool(self._profile.get("reasoning_output", not self.url))

    @property
    def _enforces_schemas(self) -> bool:
        return Cause.SCHEMA not in self.refused and self.provider != "other"

    def _arguments(self, request: ModelRequest, seconds: float) -> dict[str, Any]:
        arguments: dict[str, Any] = {}
        stop = [] if self.overthinks else list(request.stop)  # they would end its thinking too
        if request.schema and self._enforces_schemas:
            schema = {"name": "reply", "schema": request.json_schema(steering=self.is_local)}
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.tools and self._responds:
            # These make LangChain use that API. Nothing is stored, so the reasoning travels with the turns.
            arguments |= {"store": False, "include": ["reasoning.encrypted_content"]}
        if self.is_local:
            # Hosted models get no limit, because their thinking counts against it.
            room = self.context_tokens - request.tokens
            limit = min(request.limit, max(room, 256)) if request.limit and not self.overthinks else None
            if self.provider == "ollama":
                if room <= 0:  # Ollama would silently drop the start of the prompt
                    raise Fault(Cause.OVERFLOW)
                extra = _THINKING_ROOM if self.overthinks and not self.context else 0
                # With no limit, Ollama would slide its context along and write without end.
                sizes = {"num_ctx": self.context_tokens + extra, "num_predict": limit or room + extra}
                return arguments | {"options": {**sizes, "stop": stop}}
            # In the body, these escape the client's renaming of `max_tokens` and its parsing of the reply.
            body = getattr(self.client(), "extra_body", None) or {}
            arguments = {"extra_body": {**body, **arguments, **({"max_tokens": limit} if limit else {})}}
        refuses_stops = self.provider == "openai" and not self.is_local  # as its reasoning models do
        if stop and not refuses_stops:
            arguments["stop"] = stop
        if self.provider == "gemini":
            arguments["max_retries"] = 1  # a caller's own client would make six attempts of each of ours
        return (
            arguments if self.provider == "other" and not self.program else arguments | {"timeout": seconds}
        )
