"""Reflection on one part's draft. Critic and reviser both see the passages, so neither has to invent.

critique ─┬─ nothing to fix, or out of rounds ── done
    ▲     └─ [research] ── revise ─┐
    └──────────────────────────────┘
"""

from typing import Literal

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from reread.graphs.runtime import Run, node, progress
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Critique, Draft, needs_work
from reread.graphs.summarizer.research import research
from reread.graphs.summarizer.revision import Revision
from reread.graphs.summarizer.writers import writer_for
from reread.graphs.values import Article, CallFailed, Claim, WebResult

_UNSEEN = "The model reworded it, and did not judge it again."


class ReflectionInput(TypedDict):
    article: Article
    part: Part
    draft: Draft
    search_calls: int


class ReflectionOutput(TypedDict, total=False):
    draft: Draft
    critiques: list[Critique]
    background: list[WebResult]


class ReflectionState(ReflectionInput, total=False):
    """`draft` is always the best version so far. A `revision` waits beside it until it has been judged."""

    revision: Revision | None
    rounds: int
    latest: Critique | None
    critiques: list[Critique]
    queries: list[str]
    background: list[WebResult]


def critique(state: ReflectionState, run: Run) -> dict[str, object]:
    """Judge the newest version. Of a revision, only the edits that hold up join the draft."""
    part, draft, revision = state["part"], state["draft"], state.get("revision")
    writer = writer_for(run, state["article"], part.outline.language)
    newest = revision.applied(part, draft, is_final=False) if revision else draft
    progress("Checking the revision" if revision else "Checking the draft")
    try:
        found = writer.critique(part, newest)
    except CallFailed as failure:
        run.warnings.append(f"The model did not judge some sentences; the rules did. {failure}")
        found = None

    def judge(claim: Claim) -> Claim:
        if found and claim.text in found.unsupported:
            return writer.checker.settle(claim, False, found.unsupported[claim.text])
        if found and found.confirms_the_rest and claim in newest.claims:
            return writer.checker.settle(claim, True)
        # The rules passed what the critic condemned, so they cannot vouch for its mending.
        is_unseen_edit = claim not in draft.claims and claim.verdict == "supported"
        return claim.but(verdict="doubtful", reason=_UNSEEN) if is_unseen_edit else claim

    best = draft.judged(judge)
    if revision:
        revision = revision.but(superfluous=revision.superfluous + (found.superfluous if found else []))
        best = revision.judged(judge).applied(part, best, is_final=True)
    return {
        "draft": best,
        "revision": None,
        "latest": found,
        "critiques": [*state.get("critiques", []), *filter(None, [found])],
        "queries": found.queries if found and run.options.on_search and not revision else [],
    }


def revise(state: ReflectionState, run: Run) -> dict[str, object]:
    part, draft = state["part"], state["draft"]
    writer = writer_for(run, state["article"], part.outline.language)
    progress("Revising")
    try:
        revision = writer.revise(part, draft, state["latest"] or Critique())
    except CallFailed as failure:
        run.warnings.append(f"A draft was not revised. {failure}")
        revision = Revision()
    # A sentence that comes back as it was keeps the verdict it had.
    known = {(claim.text, *claim.evidence): claim for claim in draft.claims}
    revision = revision.judged(lambda claim: known.get((claim.text, *claim.evidence), claim))
    changes_something = revision.applied(part, draft, is_final=False) != draft
    return {"revision": revision if changes_something else None, "rounds": state.get("rounds", 0) + 1}


def after_critique(state: ReflectionState, run: Run) -> Literal["research", "revise", "__end__"]:
    return "research" if state["queries"] else should_revise(state, run)


def should_revise(state: ReflectionState, run: Run) -> Literal["revise", "__end__"]:
    found, has_rounds = state["latest"], state.get("rounds", 0) < run.options.max_revision
    is_due = found and has_rounds and needs_work(state["draft"], found, state["part"].words)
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
