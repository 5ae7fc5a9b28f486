"""From what the agent said and saw to an `Answer`."""

import re
from collections.abc import Sequence

from reread.graphs.agent.checks import checked_claims
from reread.graphs.agent.posts import Posts
from reread.graphs.agent.questions import understood
from reread.graphs.agent.quoting import field_quotations, quotations
from reread.graphs.agent.relevance import bearing_on, has_topic
from reread.graphs.agent.state import AgentState, posts_of
from reread.graphs.agent.views import latest_exchanges
from reread.graphs.runtime import Run, wishes_of
from reread.graphs.text import detect_language
from reread.graphs.values import AgentStep, Answer, Block, Claim, Source, distinct, worded

_PASSAGES, _CANDIDATES = 3, 10
_NO_PASSAGE = "No passage has enough of the question's words. Try the post's own words, or choose a --model."
_NO_SUBJECT = (
    "The question names nothing to look for. For a whole post, ask for a summary, or choose a --model."
)
_NO_SUBJECT_IN_LIBRARY = (
    "The question names nothing to look for. To see what is saved, run reread library list."
)
_NO_POST = "No post that was read has that number. Posts are numbered in the order in which they were named."
_NO_FIELD = "The post's details do not give that. Its text may: ask in the words that it would use."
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
    """What can be done with no model: the posts' own words that match the question best."""
    question = understood(state["question"])
    posts = posts_of(state, run).numbered(question.numbers, is_alone=bool(state.get("article")))
    if not posts:
        return _unanswered(state, run, _NO_POST)
    if question.field and posts.named:
        reason, (sources, claims) = _NO_FIELD, field_quotations(posts.named, question.field)
    elif has_topic(question.subject) and not question.field:
        words = question.words or wishes_of(state).words
        reason, (sources, claims) = _NO_PASSAGE, _passages(posts, question.subject, words)
    else:
        return _unanswered(state, run, _NO_SUBJECT if posts.named else _NO_SUBJECT_IN_LIBRARY)
    answer = _unanswered(state | {"sources": sources}, run, reason)
    if not claims:
        return answer
    return answer.but(
        text="\n".join(claim.text for claim in claims),
        basis="passages",
        claims=distinct([claim.but(reason=worded(claim.findings, answer.language)) for claim in claims]),
        shortfalls=[],
    )


def _passages(posts: Posts, subject: str, words: int | None) -> tuple[list[Source], list[Claim]]:
    matches = posts.search(subject, _CANDIDATES)
    articles = posts.behind([*map(posts.source, matches)])
    blocks: dict[str, Block] = {}  # the posts of one blog may share a paragraph
    for block in bearing_on(subject, matches, articles.values()):
        blocks.setdefault(block.text, block)
    # A table's rows, quoted as lines, make a poor opening.
    best = sorted([*blocks.values()][:_PASSAGES], key=lambda block: block.kind == "table")
    claims = quotations(best, subject, words)
    cited = {id_ for claim in claims for id_ in claim.evidence}
    return [posts.source(block) for block in blocks.values() if block.id in cited], claims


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
