"""What is asked of a model, apart from how any provider wants it put."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool
from pydantic import BaseModel

from reread.graphs.runtime import Watcher
from reread.graphs.text import estimate_tokens

_BOUNDS = {"minItems", "maxItems", "uniqueItems", "minLength", "maxLength", "pattern"}


@dataclass(frozen=True)
class ModelRequest:
    messages: Sequence[BaseMessage]
    schema: type[BaseModel] | None = None
    choices: Mapping[str, Sequence[str | int]] = field(default_factory=dict)
    tools: Sequence[BaseTool] = ()
    stop: Sequence[str] = ()
    limit: int | None = None
    sample: int = 0
    is_usable: Callable[[str], bool] = bool
    watch: Watcher | None = None
    is_optional: bool = False

    @property
    def tokens(self) -> int:
        return sum(estimate_tokens(message.text) for message in self.messages)

    def json_schema(self, *, steering: bool) -> dict[str, Any]:
        """The reply's schema. Bounds and choices steer a local server, and make Gemini answer 400."""
        if self.schema is None:
            return {}
        dropped = {"title", "default"} | (set() if steering else _BOUNDS)
        schema, choices = json.loads(_schema_text(self.schema)), self.choices if steering else {}
        adapted = _adapt(schema, dropped, choices)
        for path in filter(lambda name: "." in name, choices):
            listing, name = path.split(".")
            item = schema["$defs"][schema["properties"][listing]["items"]["$ref"].rpartition("/")[2]]
            adapted["properties"][listing]["items"] = _adapt(item, dropped, {name: choices[path]})
        return adapted

    def key(self, *endpoint: object) -> str:
        """A digest of all that the reply depends on. The ids of messages and tool calls are random."""
        turns = [
            (turn.type, turn.text, [(call["name"], call["args"]) for call in getattr(turn, "tool_calls", [])])
            for turn in self.messages
        ]
        tools = [(tool.name, tool.description, tool.args) for tool in self.tools]
        settings = [self.json_schema(steering=True), tools, list(self.stop), self.limit, self.sample]
        return hashlib.sha256(json.dumps([endpoint, turns, settings], default=str).encode()).hexdigest()


@lru_cache(maxsize=256)
def _schema_text(schema: type[BaseModel]) -> str:
    """Pydantic takes milliseconds over this, and as text no client can alter the cached copy."""
    return json.dumps(schema.model_json_schema())


def _adapt(
    schema: dict[str, Any], dropped: set[str], choices: Mapping[str, Sequence[str | int]], name: str = ""
) -> dict[str, Any]:
    """`schema`, which describes the field `name`, without the `dropped` keywords and with its choices."""
    adapted = {keyword: value for keyword, value in schema.items() if keyword not in dropped}
    for keyword, value in adapted.items():
        if keyword in ("properties", "$defs"):
            adapted[keyword] = {key: _adapt(inner, dropped, choices, key) for key, inner in value.items()}
        elif keyword in ("anyOf", "oneOf", "allOf", "prefixItems"):
            adapted[keyword] = [_adapt(inner, dropped, choices, name) for inner in value]
        elif keyword in ("items", "additionalProperties") and isinstance(value, dict):
            adapted[keyword] = _adapt(value, dropped, choices, name)
    if adapted.get("type") in ("string", "integer") and choices.get(name):
        adapted["enum"] = list(choices[name])
    return adapted
