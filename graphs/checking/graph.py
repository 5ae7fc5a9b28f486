"""Checking anyone's summary.

apply rules ── [ask critic] ── conclude
"""

from typing import Literal

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from reread.graphs.checking.checker import Checker, is_open, settle
from reread.graphs.checking.critic import opinions_of
from reread.graphs.runtime import Facts, Run, edge, node, report_claims, report_stage
from reread.graphs.text import detect_language
from reread.graphs.values import Article, Claim, Report, RereadError, distinct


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
    if unknown := [code for code in (language, article.language) if run.judge and not run.judge.knows(code)]:
        run.warn(f"The entailment model was skipped: it does not know the language {unknown[0]!r}.")
    claims = Checker(article, language, run.judge).check_all((sentence, ()) for sentence in sentences)
    return {"language": language, "claims": claims}


def after_rules(state: CheckState, run: Run) -> Literal["ask_critic", "conclude"]:
    return "ask_critic" if run.critic else "conclude"


def ask_critic(state: CheckState, run: Run) -> CheckUpdate:
    assert run.critic
    article, claims = state["article"], dict(enumerate(state["claims"]))
    is_translation = state["language"] != article.language
    pending = {at: claim for at, claim in claims.items() if is_open(claim)}
    opinions = opinions_of(pending, article, is_translation, run, run.critic)
    # Where the rules could not find the evidence, the critic may have.
    recited = {
        at: (claims[at].text, opinion.cites)
        for at, opinion in opinions.items()
        if opinion.cites and (is_translation or not claims[at].evidence)
    }
    checker = Checker(article, state["language"], run.judge)
    claims.update(zip(recited, checker.check_all(recited.values()), strict=True))
    claims |= {at: settle(claims[at], one.supported, one.reason.strip()) for at, one in opinions.items()}
    return {"claims": [*claims.values()]}


def conclude(state: CheckState, run: Run) -> CheckUpdate:
    article, claims = state["article"], distinct(state["claims"])
    if not run.critic and any(claim.is_unjudged for claim in claims):
        run.warn("Only a translation's figures and code were checked. Choose a --model for its meaning.")
    report_claims(claims)
    count = sum(claim.verdict == "unsupported" for claim in claims)
    shortfalls = [f"Unsupported sentences: {count} of {len(claims)}."] if count else []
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
