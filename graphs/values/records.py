"""What every value, and every result, has in common."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """An immutable value. Nodes see it as an object; states, checkpoints and JSON hold it as a dict."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields changed. Nothing that was cached comes along."""
        fields = {name: getattr(self, name) for name in self.model_fields_set}
        return self.model_validate(fields | changes, extra="forbid")


class Usage(Record):
    """What a run cost."""

    models: list[str] = []
    """The models that answered, in the order they were first used. Empty when none did."""
    calls: int = 0
    """Requests sent to a model, failed ones included."""
    cache_hits: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    dollars: float | None = None
    """At list price; absent when a model's price is not known."""

    @classmethod
    def total(cls, usages: Sequence[Self], seconds: float) -> Self:
        """`seconds` is given, because calls overlap."""
        prices = [usage.dollars for usage in usages if usage.models or usage.input_tokens]
        counts = ("calls", "cache_hits", "input_tokens", "output_tokens")
        return cls(
            models=list(dict.fromkeys(model for usage in usages for model in usage.models)),
            seconds=round(seconds, 2),
            dollars=round(sum(filter(None, prices)), 6) if prices and None not in prices else None,
            **{name: sum(getattr(usage, name) for usage in usages) for name in counts},
        )


class Result(Record):
    """What every command and function returns, whatever else it holds."""

    format_version: Literal[1] = 1
    markdown: str = ""
    warnings: list[str] = []
    """Things worth knowing that did not spoil the result."""
    shortfalls: list[str] = []
    """What was asked for and not delivered. Any of these makes a command exit with 3."""
    usage: Usage = Usage()

    def __str__(self) -> str:
        return self.markdown
