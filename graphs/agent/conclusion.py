"""From what the agent said and saw to an `Answer`."""

import re
from collections.abc import Sequence

from reread.graphs.agent.checks import checked_claims
from reread.graphs.agent.passages import best_sentence
from reread.graphs.agent.protocols import latest_exchanges
from reread.graphs.agent.state import AgentState, posts_of
from reread.graphs.checking import Checker
from reread.graphs.runtime import Run
from reread.graphs.text import detect_language, split_sentences
from reread.graphs.values import AgentStep, Answer, Article, distinct, post_of

_PASSAGES = 3
_PASSAGE_SENTENCES = 5
_IDS = re.compile(r" ?\[(?:(?:(?:p|lib)\d+)?b\d+(?:, ?)?)+\]")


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
    """What can be done with no model: the post's own sentences that match the question best."""
    posts, question = posts_of(state, run), state["question"]
    blocks = posts.search(question, _PASSAGES)
    answer = _unanswered(state, run, "No passage has the question's words. Try the post's own words.")
    if not blocks:
        return answer
    checker = Checker(Article(title="", blocks=blocks), posts.article(post_of(blocks[0].id)).language)
    claims = [checker.quote(each, block.id) for block in blocks for each in _around(block.text, question)]
    return answer.but(
        text="\n".join(claim.text for claim in claims),
        basis="passages",
        claims=distinct(claims),
        sources=[posts.source(block) for block in blocks],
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


def _around(text: str, question: str) -> Sequence[str]:
    """The sentence that matches best, with its neighbours: the answer is often the next one."""
    sentences = split_sentences(text) or (text,)
    best = sentences.index(best_sentence(text, question))
    return sentences[max(0, min(best - 1, len(sentences) - _PASSAGE_SENTENCES)) :][:_PASSAGE_SENTENCES]
