"""What the model writer asks for, and how it reads the fields. Bounds steer local servers only."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, Field, create_model

from reread.graphs.checking.checker import Checker
from reread.graphs.text import CODE, TEX, count_words, split_sentences
from reread.graphs.values import Claim
from reread.graphs.values.outline import Term

K = TypeVar("K")

# Citations, bullets and emphasis that a model adds to a sentence although code writes those.
_IDS = r"(?i:blocks? )?b\d[\d-]*(?:[,;– ]{1,2}b\d[\d-]*|b\d+)*"
_DECORATION = re.compile(
    rf"(?P<kept>{CODE.pattern}|{TEX.pattern})| ?\[{_IDS}\]| \({_IDS}\)(?=\W*$)"
    r"|^(?:[-*•]|#+) |(?<!\w)\*\*(?=\w)|\*\*(?![A-Za-z0-9])"
)
_NO_REMARK = re.compile(
    r"(?i)\W*(?:(?:none|nothing|no issues|no problems)(?: \w+){0,2}|n/a|없음|없습니다)?\W*"
)


def block_ids(written: Iterable[str]) -> list[str]:
    """However the model wrote them: `B7`, `7`, `[b7]`, or two in one string. A stored thread has `b7-2`."""
    return [f"b{number}" for text in written for number in re.findall(r"\d+(?:-\d+)?", text)]


def undecorated(text: str) -> str:
    return _DECORATION.sub(lambda found: found["kept"] or "", " ".join(text.split())).strip()


def is_sentence(text: str) -> bool:
    """A label or an echo of the prompt states nothing that could be wrong, so no check would stop it."""
    is_finished = re.search(r"[.!?。！？다]\W*$", text)
    return count_words(text) >= (2 if is_finished else 8)


def checked(
    checker: Checker, written: Iterable[tuple[K, "CitedSentence | Replacement"]]
) -> list[tuple[K, Claim]]:
    """Claims, each with its entry's key. A model may put several sentences in one entry."""
    sentences = [
        (key, text, block_ids(entry.cites))
        for key, entry in written
        for text in filter(is_sentence, split_sentences(undecorated(entry.text)))
    ]
    claims = checker.check_all((text, cites) for _, text, cites in sentences)
    return [(key, claim) for (key, _, _), claim in zip(sentences, claims, strict=True)]


def remarks(written: list[str]) -> list[str]:
    """Without the ways a model has of saying that it has none."""
    return [remark.strip() for remark in written if not _NO_REMARK.fullmatch(remark.strip())]


def _items(least: int, most: int) -> Any:
    return Field(json_schema_extra={"minItems": least, "maxItems": most})


class PlanEntry(BaseModel):
    start: str
    heading: str = Field(json_schema_extra={"maxLength": 80})
    point: str = Field(json_schema_extra={"maxLength": 100})


class CitedSentence(BaseModel):
    # The ids come first, so that a model picks its evidence before it words the claim.
    cites: list[str] = _items(1, 2)
    text: str


class Objection(BaseModel):
    sentence: int
    reason: str


class Replacement(BaseModel):
    sentence: int
    cites: list[str] = _items(1, 2)
    text: str


class Edits(BaseModel):
    replace: list[Replacement] = _items(0, 4)
    remove: list[int] = _items(0, 3)
    add: list[CitedSentence] = _items(0, 2)


@cache
def plan_shape(least: int, most: int, glossary: bool) -> type[BaseModel]:
    fields: dict[str, Any] = {"sections": (list[PlanEntry], _items(least, most))}
    if glossary:
        fields["glossary"] = (list[Term], _items(0, 15))
    return create_model("Plan", **fields)


@cache
def review_shape(sentences: int) -> type[BaseModel]:
    """There is room to object to every sentence, since silence counts as confirming one."""
    return create_model(
        "Review",
        unsupported=(list[Objection], _items(0, sentences)),
        misleading_headings=(list[str], Field([], json_schema_extra={"maxItems": 2})),
        missing=(list[str], _items(0, 2)),
        superfluous=(list[int], _items(0, 2)),
        advisable=(list[str], _items(0, 2)),
        queries=(list[str], _items(0, 3)),
    )


@cache
def draft_shape(sentences: tuple[tuple[str, int], ...], unnamed: tuple[str, ...]) -> type[BaseModel]:
    """A required key for each section, so that no model can skip one, with the most sentences it may hold."""
    fields: dict[str, Any] = {}
    for key, most in sentences:
        if key in unnamed:
            fields[f"{key}_heading"] = (str, ...)
        fields[key] = (list[CitedSentence], _items(1, most))
    return create_model("Summary", **fields, show=(list[str], _items(0, len(sentences))))
