"""One entry point for every request.

route ── read ─┬─ one source ─────── summarizer ─┬─ reply
               ├─ several sources ── merge ──────┤
               ├─ a question ─────── agent ──────┤
               ├─ a problem ──────── search ─────┤
               └─ nothing ───────────────────────┘
"""

from typing import Literal, get_args

from langchain_core.messages import HumanMessage
from langgraph.graph import START, StateGraph

from reread.graphs.agent import agent
from reread.graphs.merge import merge
from reread.graphs.parent.conversation import reply, thread_of
from reread.graphs.parent.interpreter import interpret
from reread.graphs.parent.mentions import split_sources
from reread.graphs.parent.request import Mode, Request
from reread.graphs.parent.routing import decide
from reread.graphs.parent.state import ParentInput, ParentOutput, ParentState
from reread.graphs.runtime import Run, edge, node
from reread.graphs.search import search
from reread.graphs.summarizer import summarizer
from reread.graphs.values import SettingError


def route(state: ParentState, run: Run) -> ParentState:
    """Understand the request in the light of its thread, and clear the last one's result."""
    is_chat = not any(state.get(key) for key in ("text", "url", "sources", "question", "task", "problem"))
    said = state.get("text") or ""
    if is_chat and (messages := state.get("messages")) and isinstance(messages[-1], HumanMessage):
        said = messages[-1].text
    thread, given = thread_of(state), _request(state, said)
    given = given.but(sources=thread.as_known(given.sources, run.identify))
    request = decide(given, thread)
    if request.mode is None and request.text:
        request = interpret(request, thread, run)
    # A file may have been edited since. An address is fetched again only if that is all that was sent.
    is_bare = not given.text and len(given.sources) == 1
    posts = {
        source: post
        for source, post in thread.posts.items()
        if source not in given.sources or not (post.file or is_bare)
    }
    return {
        "said": said or " ".join(filter(None, [*given.sources, given.text])),
        "is_chat": is_chat,
        "request": request,
        "wishes": request.wishes,
        "posts": posts,
        "turns": thread.turns,
        "history": thread.history,
        "summary": state.get("summary") if request.mode in ("ask", None) else None,
        "final_doc": "",
        "digest": None,
        "answer": None,
        "solution": None,
        "article": None,
    }


def read(state: ParentState, run: Run) -> ParentState:
    """Read the posts that the thread lacks, and hand the subgraph its input."""
    request, posts = state["request"], state["posts"]
    if request.mode == "solve":
        return {"task": request.task or "problem", "problem": request.text}
    if request.mode == "summarize" and len(request.sources) > 1:
        raise SettingError(f"`summarize` takes one post, not {len(request.sources)}. Several make a digest.")
    if unread := [source for source in request.sources if source not in posts]:
        posts = posts | run.read_each(unread)
    sources = [source for source in request.sources if source in posts]
    update: ParentState = {"posts": posts}
    if request.mode == "ask":
        return update | {"source": sources, "question": request.text}
    return update | {"url": next(iter(sources), ""), "sources": sources}


def choose(state: ParentState, run: Run) -> Literal["summarizer", "merge", "agent", "search", "reply"]:
    match state["request"].mode:
        case "summarize":
            return "summarizer"
        case "digest":
            return "merge"
        case "ask":
            return "agent"
        case "solve":
            return "search"
    return "reply"


def _request(state: ParentState, text: str) -> Request:
    mode = state.get("mode") or None
    if mode not in (None, *get_args(Mode)):
        raise SettingError(f"Unknown mode {mode!r}. Choose one of {', '.join(get_args(Mode))}.")
    named, text = ([], text) if mode == "solve" else split_sources(text)
    sources = list(dict.fromkeys(filter(None, [state.get("url"), *(state.get("sources") or []), *named])))
    request = Request(mode=mode, sources=sources, text=text, task=state.get("task") or "")
    if mode is None and (request.task or state.get("problem")):
        request = request.but(mode="solve", reason="The request has a task or a problem.")
    elif mode is None and state.get("question"):
        request = request.but(mode="ask", reason="The request has a question.")
    return request.but(text=state.get("problem") or state.get("question") or text)


parent = (
    StateGraph(ParentState, Run, input_schema=ParentInput, output_schema=ParentOutput)
    .add_node(node(route))
    .add_node(node(read))
    .add_node("summarizer", summarizer)
    .add_node("merge", merge)
    .add_node("agent", agent)
    .add_node("search", search)
    .add_node(node(reply))
    .add_edge(START, "route")
    .add_edge("route", "read")
    .add_conditional_edges("read", edge(choose))
    .add_edge("summarizer", "reply")
    .add_edge("merge", "reply")
    .add_edge("agent", "reply")
    .add_edge("search", "reply")
    .set_finish_point("reply")
    .compile(name="parent")
)
