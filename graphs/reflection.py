"""Reflection on one part's draft. Critic and reviser both see the passages, so neither has to invent.

critique ─┬─ nothing to fix, or out of rounds ── done
    ▲     └─ [research] ── revise ─┐
    └──────────────────────────────┘
"""

from typing import Literal

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from reread.graphs.agent import research
from reread.graphs.article import Article
from reread.graphs.drafts import Critique, Draft, flaws, needs_work
from reread.graphs.errors import CallFailed
from reread.graphs.nodes import node, progress
from reread.graphs.parts import Part
from reread.graphs.run import Run
from reread.graphs.summary import Finding
from reread.graphs.writers import writer_for


class ReflectionInput(TypedDict):
    article: Article
    part: Part
    draft: Draft
    search_calls: int


class ReflectionOutput(TypedDict, total=False):
    draft: Draft
    critiques: list[Critique]
    background: list[Finding]


class ReflectionState(ReflectionInput, total=False):
    """`draft` is always the best version so far, and `verdict` the critique of that version."""

    verdict: Critique | None
    revision: Draft | None
    rounds: int
    critiques: list[Critique]
    queries: list[str]
    background: list[Finding]


def critique(state: ReflectionState, run: Run) -> dict[str, object]:
    """Judge the newest version, and keep it unless it is worse than the best."""
    part, best, revision = state["part"], state["draft"], state.get("revision")
    writer = writer_for(run, state["article"], part.outline.language)
    progress("Checking the revision" if revision else "Checking the draft")
    try:
        found = writer.critique(part, revision or best)
    except CallFailed as failure:
        run.warnings.append(f"The model did not judge some sentences; the rules did. {failure}")
        found = None

    if found:
        objections = {objection.sentence: objection.reason for objection in found.unsupported}
        judged = {
            claim.text: writer.checker.settle(claim, number not in objections, objections.get(number, ""))
            for number, claim in enumerate((revision or best).claims, 1)
        }
        best, revision = best.with_claims(judged), revision and revision.with_claims(judged)
    update = {"draft": best, "verdict": found, "revision": None}
    if revision and (before := state["verdict"]):
        if flaws(revision, found or before, part.words) <= flaws(best, before, part.words):
            update["draft"] = revision
        elif found:
            update["verdict"] = before
    return {
        **update,
        "critiques": [*state.get("critiques", []), *filter(None, [found])],
        "queries": found.queries if found and run.options.on_search and not revision else [],
    }


def revise(state: ReflectionState, run: Run) -> dict[str, object]:
    part, draft = state["part"], state["draft"]
    writer = writer_for(run, state["article"], part.outline.language)
    progress("Revising")
    try:
        revision = writer.revise(part, draft, state["verdict"] or Critique())
    except CallFailed as failure:
        run.warnings.append(f"A draft was not revised. {failure}")
        revision = draft
    return {"revision": revision if revision != draft else None, "rounds": state.get("rounds", 0) + 1}


def after_critique(state: ReflectionState, run: Run) -> Literal["research", "revise", "__end__"]:
    return "research" if state["queries"] else should_revise(state, run)


def should_revise(state: ReflectionState, run: Run) -> Literal["revise", "__end__"]:
    verdict, has_rounds = state["verdict"], state.get("rounds", 0) < run.options.max_revision
    is_due = verdict and has_rounds and needs_work(state["draft"], verdict, state["part"].words)
    return "revise" if is_due else "__end__"


def after_revision(state: ReflectionState, run: Run) -> Literal["critique", "__end__"]:
    return "critique" if state["revision"] else "__end__"


reflection = (
    StateGraph(ReflectionState, Run, input_schema=ReflectionInput, output_schema=ReflectionOutput)
    .add_node(node(critique))
    .add_node(node(research))
    .add_node(node(revise))
    .add_edge(START, "critique")
    .add_conditional_edges("critique", node(after_critique))
    .add_conditional_edges("research", node(should_revise))
    .add_conditional_edges("revise", node(after_revision))
    .compile(name="reflection")
)
