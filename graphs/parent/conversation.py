"""Between the state and the `Thread`: what is recalled for a request, and what is kept of it."""

from typing import cast

from langchain_core.messages import AIMessage

from reread.graphs.agent.graph import conclude
from reread.graphs.agent.state import AgentState
from reread.graphs.parent.request import Request
from reread.graphs.parent.state import ParentState
from reread.graphs.parent.thread import Thread, Turn
from reread.graphs.runtime import Run, report_warning
from reread.graphs.text import detect_language, one_line
from reread.graphs.values import Answer, Digest, Exchange, Solution, Summary

Delivered = Summary | Digest | Answer | Solution

_SAME = "It came out the same as before."
_HINTS = {
    "en": "Ask a question, or say “shorter”, “in Korean”, “focus on …” or “compare it with URL”.",
    "ko": "질문을 하거나 “더 짧게”, “영어로”, “… 위주로”, “URL 글과 비교해 줘”처럼 말씀해 주세요.",
}


def thread_of(state: ParentState) -> Thread:
    if "posts" in state:
        return Thread(posts=state["posts"], turns=state.get("turns") or [])
    # A thread of an earlier release has at most one post, its summary, and the questions since.
    post, summary = state.get("article"), state.get("summary")
    posts = {post.url or post.file or "-": post} if post else {}
    turns = [turn_of("", Request(mode="summarize", sources=[*posts]), summary)] if post and summary else []
    for exchange in state.get("history") or []:
        question = Request(mode="ask", sources=[*posts], text=exchange.question)
        turns.append(Turn(said=exchange.question, request=question, text=exchange.answer))
    return Thread(posts=posts, turns=turns)


def result_of(state: ParentState) -> Delivered | None:
    """That of the latest request. A summary may stand beside the answer to a question about its post."""
    result = state.get("answer") or state.get("solution") or state.get("digest") or state.get("summary")
    return result if state["request"].mode else None


def reply(state: ParentState, run: Run) -> ParentState:
    """Remember the turn, and answer a chat in kind."""
    thread, request, said = thread_of(state), state["request"], state.get("said", "")
    if result := result_of(state):
        if isinstance(result, Summary) and not thread.posts:  # resumed from an earlier release
            thread = Thread(posts={request.sources[0]: result.article})
        # A source that could not be read was left out, and is no part of what a follow-up changes.
        turn = turn_of(said, request.but(sources=[s for s in request.sources if s in thread.posts]), result)
        update = _noted(result) if thread.turns and _changes_nothing(thread.turns[-1], turn) else {}
        thread = thread.after(turn)
        update |= {"posts": thread.posts, "turns": thread.turns, "final_doc": result.markdown}
    else:
        update = {"final_doc": _HINTS.get(detect_language(said), _HINTS["en"]) + "\n"}
    if summary := state.get("summary"):
        posts = [thread.posts[source].markdown for source in request.sources if source in thread.posts]
        if request.mode == "ask" and summary.article.markdown not in posts:
            update["summary"] = None
    return update | {"messages": [AIMessage(update["final_doc"])]} if state["is_chat"] else update


def _changes_nothing(before: Turn, turn: Turn) -> bool:
    is_wished = turn.request.wishes.made and turn.request.wishes != before.request.wishes
    return bool(is_wished) and turn.text == before.text


def _noted(result: Delivered) -> ParentState:
    report_warning(_SAME)
    key = type(result).__name__.lower()
    return cast(ParentState, {key: result.but(warnings=[*result.warnings, _SAME])})


def turn_of(said: str, request: Request, result: Delivered) -> Turn:
    if isinstance(result, Solution):
        return Turn(said=said, request=request, text="", markdown=result.markdown)
    claims = [*result.overview, *result.claims] if isinstance(result, Digest) else result.claims
    layout = [each for s in result.sections for each in s.layout] if isinstance(result, Summary) else []
    bullets = {each.ids[0]: "  " * each.depth + "- " for each in layout if each.kind == "item"}
    text = "\n".join(bullets.get(c.id, "") + one_line(" | ".join(c.cells) or c.text) for c in claims)
    return Turn(said=said, request=request, text=text, language=result.language, markdown=result.markdown)


def conclude_and_remember(state: AgentState, run: Run) -> AgentState:
    """The agent's last node where it has a thread to itself, with no parent around it."""
    update = conclude(state, run)
    exchange = Exchange(question=update["answer"].question, answer=update["answer"].text)
    return update | {"history": [*(state.get("history") or []), exchange]}
