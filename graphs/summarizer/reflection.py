"""Reflection on one part's draft. Critic and reviser both see the passages, so neither has to invent.

critique ─┬─ nothing to fix, or out of rounds ── done
    ▲     └─ [research] ── revise ─┐
    └──────────────────────────────┘
"""

from typing import Literal

from langgraph.graph import START, StateGraph

from reread.graphs.checking.checker import settle
from reread.graphs.runtime import Facts, Run, Spending, edge, node, report_claims, report_stage
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Critique, Draft, needs_work
from reread.graphs.summarizer.research import research
from reread.graphs.summarizer.revision import Revision
from reread.graphs.summarizer.writers.editor import Editor
from reread.graphs.values import Article, CallFailed, Claim, WebResult, found


class ReflectionInput(Facts, total=False):
    article: Article
    part: Part
    draft: Draft
    search_calls: int


class ReflectionOutput(Spending, total=False):
    draft: Draft
    critiques: list[Critique]
    background: list[WebResult]


class ReflectionUpdate(ReflectionOutput, total=False):
    """`draft` is always the best version so far. A `revision` waits beside it until it has been judged."""

    revision: Revision | None
    rounds: int
    latest: Critique | None
    queries: list[str]


class ReflectionState(ReflectionInput, ReflectionUpdate):
    """The input, and all that the nodes write."""


def critique(state: ReflectionState, run: Run) -> ReflectionUpdate:
    """Judge the newest version. Of a revision, only the edits that hold up join the draft."""
    part, draft, revision = state["part"], state["draft"], state.get("revision")
    newest = revision.applied(part, draft, is_final=False) if revision else draft
    report_stage("check", "Checking the revision" if revision else "Checking the draft")
    try:
        # The offline writer quotes, and a quotation says what the post says.
        latest = Editor(run, run.model, state["article"], part).critique(newest) if run.model else None
    except CallFailed as failure:
        run.warn(f"The model did not judge some sentences; the rules did. {failure}")
        latest = None

    def judge(claim: Claim) -> Claim:
        if latest and claim.text in latest.unsupported:
            return settle(claim, False, latest.unsupported[claim.text])
        if latest and latest.confirms_the_rest and claim in newest.claims:
            return settle(claim, True)
        # The rules passed what the critic condemned, so they cannot vouch for its mending.
        is_unseen_edit = claim not in draft.claims and claim.verdict == "supported"
        return claim.ruled("doubtful", found("reworded")) if is_unseen_edit else claim

    best = draft.judged(judge)
    if revision:
        revision = revision.but(superfluous=revision.superfluous + (latest.superfluous if latest else []))
        best = revision.judged(judge).applied(part, best, is_final=True)
    report_claims(best.claims, before=draft.claims)
    return {
        "draft": best,
        "revision": None,
        "latest": latest,
        "critiques": [*state.get("critiques", []), *filter(None, [latest])],
        "queries": latest.queries if latest and run.options.on_search and not revision else [],
    }


def revise(state: ReflectionState, run: Run) -> ReflectionUpdate:
    part, draft = state["part"], state["draft"]
    editor = run.model and Editor(run, run.model, state["article"], part)
    report_stage("revise", "Revising")
    try:
        revision = editor.revise(draft, state["latest"]) if editor and state["latest"] else Revision()
    except CallFailed as failure:
        run.warn(f"A draft was not revised. {failure}")
        revision = Revision()
    # A sentence that comes back as it was keeps the verdict it had.
    known = {(claim.text, *claim.evidence): claim for claim in draft.claims}
    revision = revision.judged(lambda claim: known.get((claim.text, *claim.evidence), claim))
    changes_something = revision.applied(part, draft, is_final=False) != draft
    return {"revision": revision if changes_something else None, "rounds": state.get("rounds", 0) + 1}


def after_critique(state: ReflectionState, run: Run) -> Literal["research", "revise", "__end__"]:
    return "research" if state["queries"] else should_revise(state, run)


def should_revise(state: ReflectionState, run: Run) -> Literal["revise", "__end__"]:
    latest, has_rounds = state["latest"], state.get("rounds", 0) < run.options.max_revision
    is_due = latest and has_rounds and needs_work(state["draft"], latest, state["part"].words)
    return "revise" if is_due else "__end__"


def after_revision(state: ReflectionState, run: Run) -> Literal["critique", "__end__"]:
    return "critique" if state["revision"] else "__end__"


reflection = (
    StateGraph(ReflectionState, Run, input_schema=ReflectionInput, output_schema=ReflectionOutput)
    .add_node(node(critique))
    .add_node(node(research))
    .add_node(node(revise))
    .add_edge(START, "critique")
    .add_conditional_edges("critique", edge(after_critique))
    .add_conditional_edges("research", edge(should_revise))
    .add_conditional_edges("revise", edge(after_revision))
    .compile(name="reflection")
)
