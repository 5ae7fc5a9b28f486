"""A person in the loop: the outline waits to be accepted or edited."""

from langgraph.types import interrupt
from pydantic import TypeAdapter, ValidationError

from reread.graphs.article import Article
from reread.graphs.nodes import plain
from reread.graphs.outline import Outline, Planned, align

_HOW = 'Resume with "accept", or with the edited list of sections.'


def reviewed(outline: Outline, article: Article) -> Outline:
    """Interrupt until the answer is a yes or a usable list of sections."""
    request = {
        "message": _HOW,
        "sections": plain(outline.sections),
        "blocks": {block.id: " ".join(block.text.split())[:80] for block in article.body},
    }
    while True:
        answer = interrupt(request)
        if answer is True or (
            isinstance(answer, str) and answer.strip().lower() in ("accept", "yes", "ok", "")
        ):
            return outline
        try:
            return outline.but(sections=_edited(answer, article), is_edited=True)
        except ValueError as problem:
            request = {**request, "problem": str(problem)}


def _edited(answer: object, article: Article) -> list[Planned]:
    adapter = TypeAdapter(list[Planned])
    listed = answer.get("sections") if isinstance(answer, dict) else answer
    try:
        sections = (
            adapter.validate_json(listed) if isinstance(listed, str) else adapter.validate_python(listed)
        )
    except ValidationError:
        raise ValueError("Each section needs a `heading` and a `start`.") from None
    for section in sections:
        if not align([section], article.body):
            raise ValueError(f"No prose of the post starts at {section.start!r}.")
    aligned = align(sections, article.body)
    if not sections or len(aligned) < len(sections):
        raise ValueError("There must be a section, and each must start at prose of its own.")
    return aligned
