"""From what the agent said and saw to an `Answer`."""

import re
from collections.abc import Sequence

from reread.graphs.agent.checks import checked_claims
from reread.graphs.agent.protocols import latest_exchanges
from reread.graphs.agent.quoting import quotations
from reread.graphs.agent.relevance import bearing_on
from reread.graphs.agent.state import AgentState, posts_of
from reread.graphs.runtime import Run, wishes_of
from reread.graphs.text import detect_language
from reread.graphs.values import AgentStep, Answer, distinct, worded

_PASSAGES, _CANDIDATES = 3, 10
_NO_PASSAGE = "No passage has enough of the question's words. Try the post's own words, or choose a --model."
_IDS = re.compile(r" ?\[(?:(?:p|lib|b)\d+(?:, ?)?)+\]")


def checked_answer(state: AgentState, run: Run) -> Answer:
    """The model's answer, with a verdict on each sentence."""
    text, sources, posts = _IDS.sub("", state["text"]).strip(), state["sources"], posts_of(state, run)
    answer = _unanswered(state, run, state["gave_up"] or "The model's answer was empty.")
    if not text:
        return answer
    is_recalled = not sources or (state["recalled"] and run.options.method == "react-cot-sc")
    read = [] if is_recalled else sources
    articles = posts.behind(read)
    claims = checked_claims(answer.but(text=text), read, articles, latest_exchanges(state, run), run)
    unread = {id_ for claim in claims for id_ in claim.evidence} - {source.id for source in sources}
    blocks = [block for article in articles.values() for block in article.blocks if block.id in unread]
    sources = [*sources, *map(posts.source, blocks)]
    unsupported = sum(claim.verdict == "unsupported" for claim in claims)
    shortfall = f"Sentences that the sources do not support: {unsupported} of {len(claims)}."
    return answer.but(
        text=text,
        basis="memory" if is_recalled else "sources",
        claims=claims,
        sources=sources,
        shortfalls=[shortfall] if unsupported else [],
    )


def quoted_answer(state: AgentState, run: Run) -> Answer:
    """What can be done with no model: the posts' own sentences that match the question best."""
    posts, question = posts_of(state, run), state["question"]
    matches = posts.search(question, _CANDIDATES)
    articles = posts.behind([*map(posts.source, matches)])
    blocks = bearing_on(question, matches, articles.values())[:_PASSAGES]
    claims = quotations(blocks, question, wishes_of(state).words)
    sources = [posts.source(block) for block in blocks if any(block.id in claim.evidence for claim in claims)]
    answer = _unanswered(state | {"sources": sources}, run, _NO_PASSAGE)
    if not claims:
        return answer
    return answer.but(
        text="\n".join(claim.text for claim in claims),
        basis="passages",
        claims=distinct([claim.but(reason=worded(claim.findings, answer.language)) for claim in claims]),
        shortfalls=[],
    )


def _unanswered(state: AgentState, run: Run, reason: str) -> Answer:
    warnings = [
        f"{post.title}: {warning}" if key else warning
        for key, post in posts_of(state, run).behind(state["sources"]).items()
        for warning in post.warnings
    ]
    return Answer(
        question=state["question"],
        text="",
        language=run.options.language or detect_language(state["question"]),
        basis="none",
        sources=state["sources"],
        steps=state["steps"],
        votes=state["votes"],
        warnings=[*warnings, *broken_tools(state["steps"])],
        shortfalls=[f"Not found. {reason}"],
    )


def broken_tools(steps: Sequence[AgentStep]) -> list[str]:
    """The last error of each tool that never worked."""
    worked = {step.tool for step in steps if not step.failed}
    errors = {step.tool: step.observation.partition("\n")[0] for step in steps if step.tool not in worked}
    return [error for tool, error in errors.items() if error.startswith(f"{tool} failed")]
