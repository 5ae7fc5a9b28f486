"""The question, the posts and the conversation, as the agent's prompts show them."""

from typing import Any

from reread.graphs.agent.state import AgentState, posts_of
from reread.graphs.runtime import Run, wishes_of
from reread.graphs.text import clip, estimate_tokens, language_name
from reread.graphs.values import Article

_REMEMBERED_EXCHANGES = 6
_OUTLINE_TOKENS = 400
_ANSWER_TOKENS, _LONG_ANSWER_TOKENS = 200, 600


def latest_exchanges(state: AgentState, run: Run) -> list[tuple[str, str]]:
    """The last long answer gets more room. It is most often a summary, whose points are asked about."""
    assert run.model
    latest = (state.get("history") or [])[-_REMEMBERED_EXCHANGES:]
    long = [each for each in latest if estimate_tokens(each.answer) > _ANSWER_TOKENS][-1:]
    room = max(_ANSWER_TOKENS, min(_LONG_ANSWER_TOKENS, run.model.context_tokens // 6))
    return [
        (clip(each.question, 100), clip(each.answer, room if each in long else _ANSWER_TOKENS))
        for each in latest
    ]


def view(state: AgentState, run: Run) -> dict[str, Any]:
    """What every prompt of the agent is told: the question, the posts' outlines and the latest exchanges."""
    posts = posts_of(state, run)
    outlines = {key: _outline(post, _OUTLINE_TOKENS // len(posts.named)) for key, post in posts.named.items()}
    return {
        "question": state["question"],
        "post": outlines.pop("", None),
        "posts": outlines,
        "history": latest_exchanges(state, run),
        "words": wishes_of(state).words,
        "language": run.options.language and language_name(run.options.language),
        "thinks": run.options.method != "act",
    }


def _outline(article: Article, tokens: int) -> dict[str, str]:
    headings = "\n".join(
        f"[{block.id}] {block.text}"
        for block in article.body
        if block.kind == "heading" and not block.id.endswith("b0")
    )
    return {
        "title": clip(article.title, 60),
        "language": article.language,
        "headings": clip(headings, tokens),
    }
