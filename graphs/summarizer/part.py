"""The work on one part. The summarizer sends each part here, all at once.

write ── [reflect] ── hand in
"""

import operator
from typing import Annotated, Literal

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from reread.graphs.checking import Checker
from reread.graphs.runtime import Facts, Run, Spending, edge, node, report_stage
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Critique, Draft, Written
from reread.graphs.summarizer.reflection import reflection
from reread.graphs.summarizer.showing import Showing
from reread.graphs.summarizer.writers.model import ModelWriter
from reread.graphs.summarizer.writers.offline import OfflineWriter
from reread.graphs.values import Article, Result, WebResult


class WritingInput(Facts):
    article: Article
    part: Part
    search_calls: int


class WritingOutput(Spending):
    written: Annotated[list[Written], operator.add]


class WritingUpdate(TypedDict, total=False):
    first: Draft
    draft: Draft
    failure: str
    critiques: list[Critique]
    background: list[WebResult]


class WritingState(WritingInput, WritingUpdate, total=False):
    notes: Result
    """See `Written.notes`."""


def write(state: WritingState, run: Run) -> WritingUpdate:
    article, part = state["article"], state["part"]
    report_stage("write", "Writing")
    if run.model:
        draft, cause = ModelWriter(run, run.model, article, part).write()
    else:
        draft, cause = OfflineWriter(article, part.outline.focus).write(part), ""
        Showing(run, Checker(article, article.language)).show_draft(part, draft)
    return {"first": draft, "draft": draft, "failure": cause}


def should_reflect(state: WritingState, run: Run) -> Literal["reflect", "hand_in"]:
    return "reflect" if state["draft"].claims and run.options.depth != "quick" else "hand_in"


def hand_in(state: WritingState, run: Run) -> WritingOutput:
    return {"written": [Written.model_validate(state)]}


writing = (
    StateGraph(WritingState, Run, input_schema=WritingInput, output_schema=WritingOutput)
    .add_node(node(write))
    .add_node("reflect", reflection)
    .add_node(node(hand_in))
    .add_edge(START, "write")
    .add_conditional_edges("write", edge(should_reflect))
    .add_edge("reflect", "hand_in")
    .set_finish_point("hand_in")
    .compile(name="writing")
)
