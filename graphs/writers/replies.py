"""The shapes that the model writer asks for. Bounds steer local servers only; code validates every reply."""

from functools import cache
from typing import Any

from pydantic import BaseModel, Field, create_model

from reread.graphs.outline import Term


def _items(least: int, most: int) -> Any:
    return Field(json_schema_extra={"minItems": least, "maxItems": most})


class PlanEntry(BaseModel):
    start: str
    heading: str
    point: str


class Sentence(BaseModel):
    # The ids come first, so that a model picks its evidence before it words the claim.
    cites: list[str] = _items(1, 3)
    text: str


class Fault(BaseModel):
    sentence: int
    reason: str


class Review(BaseModel):
    unsupported: list[Fault] = _items(0, 4)
    missing: list[str] = _items(0, 2)
    superfluous: list[int] = _items(0, 2)
    advisable: list[str] = _items(0, 2)
    queries: list[str] = _items(0, 3)


class Replacement(BaseModel):
    sentence: int
    cites: list[str] = _items(1, 3)
    text: str


class Edits(BaseModel):
    replace: list[Replacement] = _items(0, 4)
    remove: list[int] = _items(0, 3)
    add: list[Sentence] = _items(0, 2)


@cache
def plan_shape(sections: int, glossary: bool) -> type[BaseModel]:
    fields: dict[str, Any] = {"sections": (list[PlanEntry], _items(min(2, sections), sections + 1))}
    if glossary:
        fields["glossary"] = (list[Term], _items(0, 15))
    return create_model("Plan", **fields)


@cache
def draft_shape(sentences: tuple[tuple[str, int], ...], unnamed: tuple[str, ...]) -> type[BaseModel]:
    """A required key for each section, so that no model can skip one, with the most sentences it may hold."""
    fields: dict[str, Any] = {}
    for key, most in sentences:
        if key in unnamed:
            fields[f"{key}_heading"] = (str, ...)
        fields[key] = (list[Sentence], _items(1, most))
    return create_model("Summary", **fields, show=(list[str], _items(0, len(sentences))))
