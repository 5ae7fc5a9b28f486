"""The work on one part. The summarizer sends each part here, all at once.

write ── [reflect] ── hand in
"""

import operator
from typing import Annotated, Literal

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from reread.graphs.runtime import Run, node, progress
from reread.graphs.summarizer.assembly import Written
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Critique, Draft
from reread.graphs.summarizer.reflection import reflection
from reread.graphs.summarizer.writers import writer_for
from reread.graphs.values import Article, CallFailed, Result, Section, WebResult


class WritingInput(TypedDict):
    article: Article
    part: Part
    search_calls: int


class WritingOutput(TypedDict):
    written: Annotated[list[Written], operator.add]


class WritingState(WritingInput, total=False):
    first: Draft
    draft: Draft
    failure: str
    notes: Result
    critiques: list[Critique]
    background: list[WebResult]


def write(state: WritingState, run: Run) -> dict[str, object]:
    part = state["part"]
    progress("Writing")
    try:
        draft, cause = writer_for(run, state["article"], part.outline.language).write(part), ""
    except CallFailed as failure:
        empty = [Section(heading=brief.heading, claims=[]) for brief in part.briefs]
        draft, cause = Draft(sections=empty), str(failure)
    return {"first": draft, "draft": draft, "failure": cause, "notes": run.noted(Result())}


def should_reflect(state: WritingState, run: Run) -> Literal["reflect", "hand_in"]:
    return "reflect" if state["draft"].claims and run.options.depth != "quick" else "hand_in"


def hand_in(state: WritingState, run: Run) -> WritingOutput:
    return {"written": [Written.model_validate({**state, "notes": run.noted(state["notes"])})]}


writing = (
    StateGraph(WritingState, Run, input_schema=WritingInput, output_schema=WritingOutput)
    .add_node(node(write))
    .add_node("reflect", reflection)
    .add_node(node(hand_in))
    .add_edge(START, "write")
    .add_conditional_edges("write", node(should_reflect))
    .add_edge("reflect", "hand_in")
    .set_finish_point("hand_in")
    .compile(name="writing")
)
