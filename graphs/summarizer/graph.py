"""The plan-execute-reflect summarizer.

load ─┬─ plan ── [search outlines] ── review ─┬─ divide ── part × n ── assemble
      └─ extract materials ───────────────────┘
"""

import sys
from typing import Literal

from langgraph.graph import START, StateGraph
from langgraph.types import Send

from reread.graphs.runtime import (
    Run,
    Window,
    edge,
    facts_of,
    node,
    replacing,
    report,
    report_claims,
    report_stage,
)
from reread.graphs.summarizer.assembly import Assembly
from reread.graphs.summarizer.division import make_parts
from reread.graphs.summarizer.part import writing
from reread.graphs.summarizer.planning import plan, review, search_outlines
from reread.graphs.summarizer.showing import Showing
from reread.graphs.summarizer.state import (
    SummarizerInput,
    SummarizerOutput,
    SummarizerState,
    SummarizerUpdate,
)
from reread.graphs.summarizer.writers.views import window_of
from reread.graphs.text import language_name
from reread.graphs.values import ArticleEvent, RereadError, SettingError, prose_words

FEWEST_WORDS = 15
_SEARCH_CALLS = 3  # a post, however many parts it has


def load(state: SummarizerState, run: Run) -> SummarizerUpdate:
    if not state.get("url"):
        raise SettingError('Nothing to summarize: give the post\'s address as {"url": ...}.')
    report_stage("read", "Reading")
    article = run.read(state["url"])
    if prose_words(article.body) < FEWEST_WORDS:
        raise RereadError(f"“{article.title}” has too little prose to summarize; `reread read` shows it.")
    if not run.model and (language := run.options.language or article.language) != article.language:
        raise RereadError(
            f"The offline writer only quotes, so it cannot translate into {language_name(language)}. "
            "Set GOOGLE_API_KEY or choose a --model, or keep the post's language."
        )
    if not run.subject:  # the posts of a digest show no sections
        report(ArticleEvent(article=article))
    # A thread's earlier request may have left its parts here.
    return {"article": article, "title": article.title, "written": replacing([])}


def extract_materials(state: SummarizerState, run: Run) -> SummarizerUpdate:
    """Code picks these out and code shows them, so a model has no chance to change one."""
    materials = [block for block in state["article"].body if block.is_material]
    return {
        "materials": [block.id for block in materials],
        "figures": [block.markdown for block in materials if block.kind == "figure"],
        "tables": [block.markdown for block in materials if block.kind == "table"],
    }


def after_plan(state: SummarizerState, run: Run) -> Literal["search_outlines", "review"]:
    is_deep = run.options.depth == "deep" and state["outline"].style != "brief"
    return "search_outlines" if run.model and is_deep else "review"


def divide(state: SummarizerState, run: Run) -> SummarizerUpdate:
    # The offline writer has no context to fill and no calls to overlap, so it gets one part.
    window = window_of(run, state["article"]) if run.model else Window(state["article"], sys.maxsize)
    options = run.options if run.model else run.options.but(parallel=1)
    return {"parts": make_parts(window, state["outline"], state["materials"], options)}


def send_parts(state: SummarizerState, run: Run) -> list[Send]:
    calls = _SEARCH_CALLS // len(state["parts"])
    return [
        Send("part", {**facts_of(state), "article": state["article"], "part": part, "search_calls": calls})
        for part in state["parts"]
    ]


def assemble(state: SummarizerState, run: Run) -> SummarizerUpdate:
    written = state["written"]
    if run.options.on_search and not any(one.critiques for one in written):
        run.warn("Nothing was searched for: the queries come from a model's critique.")
    assembly = Assembly(state["article"], state["outline"], bool(run.model))
    summary = assembly.summary(written)
    if run.model and run.critic:
        summary = summary.but(critics=[name for name in run.critic.names if name not in run.model.names])
    summary = run.finish(summary)
    report_claims(summary.claims, before=[claim for one in written for claim in one.draft.claims])
    for brief, section in assembly.altered:
        Showing(run, assembly.checker).draw(brief.number, section, brief.piece, brief.blocks)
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
    .add_conditional_edges("plan", edge(after_plan))
    .add_edge("search_outlines", "review")
    .add_edge(["review", "extract_materials"], "divide")
    .add_conditional_edges("divide", edge(send_parts), ["part"])
    .add_edge("part", "assemble")
    .set_finish_point("assemble")
    .compile(name="summarizer")
)
