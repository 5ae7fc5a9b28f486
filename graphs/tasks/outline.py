"""The summarizer's node for `depth="deep"`: the plan becomes a search over outlines."""

from dataclasses import replace

from typing_extensions import TypedDict

from reread.graphs.article import Article
from reread.graphs.nodes import progress, typed
from reread.graphs.outline import Outline
from reread.graphs.run import Run
from reread.graphs.search import SearchOutput, search
from reread.graphs.tasks.outlining import Outlining, read_sections
from reread.graphs.tasks.task import Preset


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
