"""One entry point for every request.

route ─┬─ one source ─────── summarizer ─┬─ reply
       ├─ several sources ── merge ──────┤
       ├─ a question ─────── agent ──────┤
       └─ a problem ──────── search ─────┘
"""

from typing import Literal, get_args

from langchain_core.messages import HumanMessage
from langgraph.graph import START, StateGraph
from pydantic import BaseModel

from reread.graphs.agent import agent
from reread.graphs.merge import merge
from reread.graphs.parent.conversation import forgotten, reply
from reread.graphs.parent.routing import Mode, Request, decide, split_sources
from reread.graphs.parent.state import ParentInput, ParentOutput, ParentState
from reread.graphs.runtime import Run, Wishes, edge, node
from reread.graphs.search import search
from reread.graphs.summarizer import summarizer
from reread.graphs.values import CallFailed, SettingError
from reread.prompts import prompt


class Choice(BaseModel):
    mode: Literal["ask", "solve"]
    reason: str


def route(state: ParentState, run: Run) -> ParentState:
    """Understand the request, and hand its subgraph what it needs."""
    is_chat = not any(state.get(key) for key in ("text", "url", "sources", "question", "task", "problem"))
    request = decide(_request(state, is_chat), has_post=bool(state.get("article")))
    if request.mode is None:
        request = _ask_the_model(request, run)
    update = forgotten(state, request) | _subgraph_input(request)
    return update | {"request": request, "is_chat": is_chat, "wishes": Wishes(language=request.language)}


def choose(state: ParentState, run: Run) -> Literal["summarizer", "merge", "agent", "search"]:
    match state["request"].mode:
        case "summarize":
            return "summarizer"
        case "digest":
            return "merge"
        case "solve":
            return "search"
    return "agent"


def _request(state: ParentState, is_chat: bool) -> Request:
    mode, text = state.get("mode") or None, state.get("text") or ""
    if mode not in (None, *get_args(Mode)):
        raise SettingError(f"Unknown mode {mode!r}. Choose one of {', '.join(get_args(Mode))}.")
    if is_chat and (messages := state.get("messages")) and isinstance(messages[-1], HumanMessage):
        text = messages[-1].text
    named, text = ([], text) if mode == "solve" else split_sources(text)
    sources = list(dict.fromkeys(filter(None, [state.get("url"), *(state.get("sources") or []), *named])))
    request = Request(mode=mode, sources=sources, text=text, task=state.get("task") or "")
    if mode is None and (request.task or state.get("problem")):
        request = request.but(mode="solve", reason="The request has a task or a problem.")
    elif mode is None and state.get("question"):
        request = request.but(mode="ask", reason="The request has a question.")
    return request.but(text=state.get("problem") or state.get("question") or text)


def _ask_the_model(request: Request, run: Run) -> Request:
    reason = "The rules could not tell, and no model could be asked."
    if run.model:
        try:
            choice = run.model.structured(prompt("parent/route", text=request.text), Choice, limit=120)
            return request.but(mode=choice.mode, reason=f"The model chose: {choice.reason}")
        except CallFailed as failure:
            reason += f" {failure}"
    return request.but(mode="ask", reason=reason)


def _subgraph_input(request: Request) -> ParentState:
    if request.mode == "digest":
        return {"sources": request.sources}
    if request.mode == "solve":
        return {"task": request.task or "problem", "problem": request.text}
    if len(request.sources) > 1:
        raise SettingError(
            f"`{request.mode}` takes one post, not {len(request.sources)}. Several make a digest."
        )
    source = next(iter(request.sources), "")
    return {"url": source} if request.mode == "summarize" else {"source": source, "question": request.text}


parent = (
    StateGraph(ParentState, Run, input_schema=ParentInput, output_schema=ParentOutput)
    .add_node(node(route))
    .add_node("summarizer", summarizer)
    .add_node("merge", merge)
    .add_node("agent", agent)
    .add_node("search", search)
    .add_node(node(reply))
    .add_edge(START, "route")
    .add_conditional_edges("route", edge(choose))
    .add_edge("summarizer", "reply")
    .add_edge("merge", "reply")
    .add_edge("agent", "reply")
    .add_edge("search", "reply")
    .set_finish_point("reply")
    .compile(name="parent")
)
