"""Checking anyone's summary.

apply rules ── [ask critic] ── conclude
"""

from typing import Literal

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from reread.graphs.checking.checker import Checker
from reread.graphs.checking.critic import criticized
from reread.graphs.runtime import Facts, Run, edge, node, report_claims, report_stage
from reread.graphs.text import detect_language
from reread.graphs.values import Article, Claim, Report, RereadError, distinct
from reread.graphs.values.summary import UNSUPPORTED


class CheckInput(Facts):
    article: Article
    sentences: list[str]


class CheckUpdate(TypedDict, total=False):
    language: str
    claims: list[Claim]
    report: Report


class CheckState(CheckInput, CheckUpdate):
    """The input, and all that the nodes write."""


def apply_rules(state: CheckState, run: Run) -> CheckUpdate:
    """With the entailment model, if there is one."""
    article, sentences = state["article"], state["sentences"]
    if not sentences:
        raise RereadError("The summary has no sentence to check. Give its text, not only headings or code.")
    report_stage("check", "Checking")
    language = detect_language(" ".join(sentences), article.language)
    return {"language": language, "claims": [*map(Checker(article, language, run.judge).check, sentences)]}


def after_rules(state: CheckState, run: Run) -> Literal["ask_critic", "conclude"]:
    return "ask_critic" if run.critic else "conclude"


def ask_critic(state: CheckState, run: Run) -> CheckUpdate:
    checker = Checker(state["article"], state["language"], run.judge)
    checked = [(checker, claim) for claim in state["claims"]]
    return {"claims": criticized(checked, run, state["language"], is_required=True)}


def conclude(state: CheckState, run: Run) -> CheckUpdate:
    article, claims = state["article"], distinct(state["claims"])
    if not run.critic and any(claim.has("unjudged") for claim in claims):
        run.warn("Only a translation's figures and code were checked. Choose a --model for its meaning.")
    report_claims(claims)
    count = sum(claim.verdict == "unsupported" for claim in claims)
    shortfalls = [f"{UNSUPPORTED}{count} of {len(claims)}."] if count else []
    report = Report(article=article, language=state["language"], claims=claims, warnings=article.warnings)
    return {"report": run.finish(report.but(shortfalls=shortfalls))}


checking = (
    StateGraph(CheckState, Run, input_schema=CheckInput)
    .add_node(node(apply_rules))
    .add_node(node(ask_critic))
    .add_node(node(conclude))
    .add_edge(START, "apply_rules")
    .add_conditional_edges("apply_rules", edge(after_rules))
    .add_edge("ask_critic", "conclude")
    .set_finish_point("conclude")
    .compile(name="checking")
)
