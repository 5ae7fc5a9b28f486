"""What every value, and every result, has in common."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """An immutable value. Nodes see it as an object; states, checkpoints and JSON hold it as a dict."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.model_copy(update=changes)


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
