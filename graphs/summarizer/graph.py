"""The plan-execute-reflect summarizer.

load ─┬─ plan ── [search outlines] ── review ─┬─ divide ── part × n ── assemble
      └─ extract materials ───────────────────┘
"""

import operator
from typing import Annotated, Literal

from langgraph.graph import START, StateGraph
from langgraph.types import Overwrite, Send
from pydantic import Field
from typing_extensions import TypedDict

from reread.graphs.runtime import Run, node, progress, room_for_passages, split_long_blocks
from reread.graphs.summarizer.assembly import Assembly, Written
from reread.graphs.summarizer.division import Part, make_parts
from reread.graphs.summarizer.draft import Critique
from reread.graphs.summarizer.part import writing
from reread.graphs.summarizer.planning import reviewed, search_outlines
from reread.graphs.summarizer.writers import writer_for
from reread.graphs.text import NAMES
from reread.graphs.values import (
    Article,
    Outline,
    RereadError,
    SettingError,
    Summary,
    prose_words,
    word_budget,
)

_FEWEST_WORDS = 15
_SEARCH_CALLS = 3  # a post, however many parts it has


class SummarizerInput(TypedDict):
    url: Annotated[str, Field(description="The post's address, or a file such as examples/retries.md.")]


class SummarizerOutput(TypedDict):
    final_doc: Annotated[str, Field(description="The summary as Markdown.")]
    summary: Annotated[Summary, Field(description="Its sentences, their verdicts, and the article.")]
    title: Annotated[str, Field(description="The post's title.")]
    planning_steps: Annotated[list[str], Field(description="The outline, a section an item.")]
    figures: Annotated[list[str], Field(description="The post's figures, as Markdown.")]
    tables: Annotated[list[str], Field(description="The post's tables, as Markdown.")]
    drafts: Annotated[list[str], Field(description="The TL;DR and each section before reflection.")]
    critiques: Annotated[list[Critique], Field(description="What the critic said, part by part.")]


class SummarizerState(SummarizerInput, SummarizerOutput):
    article: Article
    outline: Outline
    wants_review: bool
    materials: list[str]
    parts: list[Part]
    written: Annotated[list[Written], operator.add]


def load(state: SummarizerState, run: Run) -> dict[str, object]:
    if not state.get("url"):
        raise SettingError('Nothing to summarize: give the post\'s address as {"url": ...}.')
    progress("Reading")
    article = run.read(state["url"])
    if prose_words(article.body) < _FEWEST_WORDS:
        raise RereadError(f"“{article.title}” has too little prose to summarize; `reread read` shows it.")
    if run.model:
        article = split_long_blocks(article, room_for_passages(run.model.context_tokens))
    elif (language := run.options.language or article.language) != article.language:
        raise RereadError(
            f"The offline writer only quotes, so it cannot translate into {NAMES[language]}. "
            "Set GOOGLE_API_KEY or choose a --model, or leave out --language."
        )
    # A thread's earlier request may have left its parts here.
    return {"article": article, "title": article.title, "written": Overwrite([])}


def plan(state: SummarizerState, run: Run) -> dict[str, object]:
    article = state["article"]
    progress("Planning")
    writer = writer_for(run, article, run.options.language or article.language)
    # A resumed run does not remember its options, and must still wait for the person's edits.
    return {
        "outline": writer.plan(word_budget(article, run.options.words)),
        "wants_review": run.options.review_plan,
    }


def extract_materials(state: SummarizerState, run: Run) -> dict[str, object]:
    """Code picks these out and code shows them, so a model has no chance to change one."""
    materials = [block for block in state["article"].body if block.is_material]
    return {
        "materials": [block.id for block in materials],
        "figures": [block.markdown for block in materials if block.kind == "figure"],
        "tables": [block.markdown for block in materials if block.kind == "table"],
    }


def after_plan(state: SummarizerState, run: Run) -> Literal["search_outlines", "review"]:
    return "search_outlines" if run.model and run.options.depth == "deep" else "review"


def review(state: SummarizerState, run: Run) -> dict[str, object]:
    outline = reviewed(state["outline"], state["article"]) if state["wants_review"] else state["outline"]
    steps = [": ".join(filter(None, [s.heading, s.point])) or f"From {s.start}" for s in outline.sections]
    return {"outline": outline, "planning_steps": steps}


def divide(state: SummarizerState, run: Run) -> dict[str, object]:
    room = room_for_passages(run.model.context_tokens) if run.model else None
    return {"parts": make_parts(state["article"], state["outline"], state["materials"], run.options, room)}


def send_parts(state: SummarizerState, run: Run) -> list[Send]:
    calls = _SEARCH_CALLS // len(state["parts"])
    return [
        Send("part", {"article": state["article"], "part": part, "search_calls": calls})
        for part in state["parts"]
    ]


def assemble(state: SummarizerState, run: Run) -> dict[str, object]:
    written, languages = state["written"], {state["article"].language, state["outline"].language}
    if run.judge and run.model and not all(map(run.judge.knows, languages)):
        run.warnings.append("The entailment model was skipped: it does not know this language.")
    if run.options.on_search and not any(one.critiques for one in written):
        run.warnings.append("Nothing was searched for: the queries come from a model's critique.")
    summary = run.finish(Assembly(state["article"], state["outline"], bool(run.model)).summary(written))
    return {
        "summary": summary,
        "final_doc": summary.markdown,
        "drafts": [
            " ".join(c.text for c in section.claims) for one in written for section in one.first.sections
        ],
        "critiques": [critique for one in written for critique in one.critiques],
    }


summarizer = (
    StateGraph(SummarizerState, Run, input_schema=SummarizerInput, output_schema=SummarizerOutput)
    .add_node(node(load))
    .add_node(node(plan))
    .add_node(node(extract_materials))
    .add_node(node(search_outlines))
    .add_node(node(review))
    .add_node(node(divide))
    .add_node("part", writing)
    .add_node(node(assemble))
    .add_edge(START, "load")
    .add_edge("load", "plan")
    .add_edge("load", "extract_materials")
    .add_conditional_edges("plan", node(after_plan))
    .add_edge("search_outlines", "review")
    .add_edge(["review", "extract_materials"], "divide")
    .add_conditional_edges("divide", node(send_parts), ["part"])
    .add_edge("part", "assemble")
    .set_finish_point("assemble")
    .compile(name="summarizer")
)
