"""What a thread remembers from one request to the next. Nothing else writes `history`."""

from langchain_core.messages import AIMessage

from reread.graphs.agent.graph import conclude
from reread.graphs.agent.state import AgentState
from reread.graphs.parent.routing import Request
from reread.graphs.parent.state import ParentState
from reread.graphs.runtime import Run
from reread.graphs.values import Answer, Exchange


def forgotten(state: ParentState, request: Request) -> ParentState:
    """The update that clears what a new request makes stale. A question keeps the post and its summary."""
    update: ParentState = {"final_doc": "", "digest": None, "answer": None, "solution": None}
    update["summary"] = state.get("summary") if request.mode == "ask" else None
    if request.mode != "ask" or request.sources:
        update |= {"article": None, "history": []}
    return update


def reply(state: ParentState, run: Run) -> ParentState:
    """Answer a chat in kind, and remember what a follow-up question needs."""
    update: ParentState = {"messages": [AIMessage(state["final_doc"])]} if state["is_chat"] else {}
    summary, article = state.get("summary"), state.get("article")
    if answer := state.get("answer"):
        update["history"] = _with_exchange(state.get("history"), answer)
        if summary and not (article and article.markdown == summary.article.markdown):
            update["summary"] = None  # the question named another post
    elif summary:
        update["article"] = summary.article
    return update


def conclude_and_remember(state: AgentState, run: Run) -> AgentState:
    """The agent's last node where it has a thread to itself, with no parent around it."""
    update = conclude(state, run)
    return update | {"history": _with_exchange(state.get("history"), update["answer"])}


def _with_exchange(history: list[Exchange] | None, answer: Answer) -> list[Exchange]:
    return [*(history or []), Exchange(question=answer.question, answer=answer.text)]
