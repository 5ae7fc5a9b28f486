"""Reflection on one part's draft. The critic sees the post, so its fixes need invent nothing.

critique ─┬─ nothing to fix, or out of rounds ── done
    ▲     └─ [research] ── revise ─┬─ no new wording ── done
    └──────────────────────────────┘
"""

from typing import Literal

from langgraph.graph import START, StateGraph

from reread.graphs.checking import Checker, settle
from reread.graphs.runtime import Facts, Run, Spending, edge, node, report_stage
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Critique, Draft
from reread.graphs.summarizer.research import research
from reread.graphs.summarizer.revision import Revision, revision_of
from reread.graphs.summarizer.showing import Showing
from reread.graphs.summarizer.writers.editor import review
from reread.graphs.summarizer.writers.replies import Reader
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
    """Judge the draft, or what a revision would change in it. Only the edits that hold up join the draft."""
    article, part, draft, revision = state["article"], state["part"], state["draft"], state.get("revision")
    newest = revision.applied(draft, is_final=False) if revision else draft
    asked = _reworded(newest, draft) if revision else draft.claims
    language = part.outline.language
    report_stage("check", "Checking the revision" if revision else "Checking the draft")
    try:
        # The offline writer quotes, and a quotation says what the post says.
        latest = review(run, run.critic, article, part, newest, asked) if run.model and run.critic else None
    except CallFailed as failure:
        message = f"The model did not judge some sentences; the rules did. {failure}"
        run.warn(message, is_shortfall=run.critic is not run.model)
        latest = None

    def judge(claim: Claim) -> Claim:
        if claim not in asked:
            return claim
        if latest and claim.text in latest.unsupported:
            return settle(claim, False, latest.unsupported[claim.text], language)
        if latest and latest.confirms_the_rest:
            return settle(claim, True, language=language)
        # The rules passed what the critic condemned, so they cannot vouch for its mending.
        is_mended = revision and (claim.verdict == "supported" or claim.is_unjudged)
        return claim.ruled("doubtful", found("reworded"), language) if is_mended else claim

    best = revision.judged(judge).applied(draft, is_final=True) if revision else draft.judged(judge)
    Showing(run, Checker(article, language)).after(part, draft).show_draft(part, best)
    return {
        "draft": best,
        "revision": None,
        "latest": _aimed_at(best, draft, latest, revision) if latest and revision else latest,
        "critiques": [*state.get("critiques", []), *filter(None, [latest])],
        "queries": latest.queries if latest and run.options.on_search and not revision else [],
    }


def revise(state: ReflectionState, run: Run) -> ReflectionUpdate:
    """The critic gave the fixes, so this makes no call. New wording waits for another critique."""
    part, draft, latest = state["part"], state["draft"], state["latest"]
    language = part.outline.language
    report_stage("revise", "Revising")
    reader = Reader(state["article"], language, run.judge)
    revision = revision_of(latest.fixes if latest else [], part, draft, reader)
    # A sentence that only cites other passages now was judged in these very words.
    judged = {claim.text for claim in draft.claims if "model" in claim.checked_by}
    revision = revision.judged(
        lambda one: settle(one, True, language=language) if one.text in judged else one
    )
    rounds = state.get("rounds", 0) + 1
    if _reworded(revision.applied(draft, is_final=False), draft):
        return {"revision": revision, "rounds": rounds}
    best = revision.applied(draft, is_final=True)
    Showing(run, reader.rules).after(part, draft).show_draft(part, best)
    return {"draft": best, "revision": None, "rounds": rounds}


def _reworded(newest: Draft, draft: Draft) -> list[Claim]:
    known = {claim.text for claim in draft.claims}
    return [claim for claim in newest.claims if claim.text not in known]


def _aimed_at(best: Draft, draft: Draft, latest: Critique, revision: Revision) -> Critique:
    """A fix for an edit that was refused is another try at the sentence that it was to replace."""
    kept = {claim.text for claim in best.claims}
    origins = {
        new.text: draft.claims[number - 1].text
        for number, claims in revision.replaced.items()
        for new in claims
        if new.text not in kept and draft.claims[number - 1] not in claims
    }
    return latest.but(
        fixes=[fix.but(sentence=origins.get(fix.sentence, fix.sentence)) for fix in latest.fixes]
    )


def after_critique(state: ReflectionState, run: Run) -> Literal["research", "revise", "__end__"]:
    return "research" if state["queries"] else should_revise(state, run)


def should_revise(state: ReflectionState, run: Run) -> Literal["revise", "__end__"]:
    latest, has_rounds = state["latest"], state.get("rounds", 0) < run.options.max_revision
    return "revise" if latest and latest.fixes and has_rounds else "__end__"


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
