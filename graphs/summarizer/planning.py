"""A person in the loop: the outline waits to be accepted or edited."""

from dataclasses import replace

from langgraph.types import interrupt
from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from reread.graphs.runtime import Run, plain, progress, typed
from reread.graphs.search import search
from reread.graphs.search.graph import SearchOutput
from reread.graphs.search.tasks import Preset
from reread.graphs.search.tasks.outlining import Outlining, read_sections
from reread.graphs.values import Article, Outline, Planned, align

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


class PlannedArticle(TypedDict):
    article: Article
    outline: Outline


def search_outlines(state: PlannedArticle, run: Run) -> dict[str, Outline]:
    """The plain outline competes, and stays if the search finds nothing."""
    article, plain = state["article"], state["outline"]
    progress("Comparing outlines")
    # Settings meant for a puzzle, such as a baseline's strategy, have no say here.
    unset = dict.fromkeys(Preset.model_fields.keys() & type(run.options).model_fields.keys())
    options = run.options.but(preset="frugal", **unset)
    # Whether the whole run failed is for the summarizer to say, after its own calls.
    searching = replace(run, task=Outlining((article, plain)), options=options, failure=lambda: None)
    found = search.invoke({"task": Outlining.name, "problem": article.title or "The post"}, context=searching)
    solution = typed(SearchOutput, found)["solution"]
    best = solution.thoughts[solution.best]
    if len({thought.state for thought in solution.thoughts if thought.state}) < 2:
        run.warnings.append("The search found no other usable outline, so the plain plan is used.")
    return {"outline": plain.but(sections=read_sections(best.state)) if best.state else plain}
