"""One entry point for every request.

route ─┬─ one source ─────── summarizer ─┬─ reply
       ├─ several sources ── merge ──────┤
       ├─ a question ─────── agent ──────┤
       └─ a problem ──────── search ─────┘
"""

from typing import Annotated, Literal, get_args

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.channels import EphemeralValue
from langgraph.graph import START, StateGraph, add_messages
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from reread.graphs.agent import agent
from reread.graphs.merge import merge
from reread.graphs.parent.routing import Mode, Request, decide, split_sources
from reread.graphs.runtime import Run, node
from reread.graphs.search import search
from reread.graphs.summarizer import summarizer
from reread.graphs.values import Answer, Article, CallFailed, Digest, SettingError, Solution, Summary
from reread.prompts import prompt

Messages = Annotated[
    list[AnyMessage], Field(description="A chat; the last message is the request."), add_messages
]


class ParentInput(TypedDict, total=False):
    """Each key but `messages` lasts one step, so no part of a request can leak into the thread's next."""

    messages: Messages
    text: Annotated[str, Field(description="Free text, routed as a chat message is."), EphemeralValue]
    url: Annotated[str, Field(description="One post."), EphemeralValue]
    sources: Annotated[list[str], Field(description="One post or several."), EphemeralValue]
    question: Annotated[str, Field(description="About the post, or the world."), EphemeralValue]
    task: Annotated[str, Field(description="The kind of problem, such as game24."), EphemeralValue]
    problem: Annotated[str, Field(description="A puzzle or problem to solve."), EphemeralValue]
    mode: Annotated[Mode | None, Field(description="What to do. Unset: the input decides."), EphemeralValue]


class ParentOutput(TypedDict, total=False):
    messages: Messages
    final_doc: Annotated[str, Field(description="The result as Markdown.")]
    request: Annotated[Request, Field(description="How the request was understood, and why.")]
    summary: Annotated[Summary | None, Field(description="The result of `summarize`.")]
    digest: Annotated[Digest | None, Field(description="The result of `digest`.")]
    answer: Annotated[Answer | None, Field(description="The result of `ask`.")]
    solution: Annotated[Solution | None, Field(description="The result of `solve`.")]


class ParentState(ParentInput, ParentOutput, total=False):
    source: Annotated[str, EphemeralValue]
    is_chat: bool
    article: Article | None
    """The thread's post, kept so that follow-up questions need no second fetch."""
    history: list[dict[str, str]]


class Choice(BaseModel):
    mode: Literal["ask", "solve"]
    reason: str


def route(state: ParentState, run: Run) -> dict[str, object]:
    """Understand the request, hand its subgraph what it needs, and clear the last request's result."""
    is_chat = not any(state.get(key) for key in ("text", "url", "sources", "question", "task", "problem"))
    request = decide(_request(state, is_chat), has_post=bool(state.get("article")))
    if request.mode is None:
        request = _ask_the_model(request, run)
    run.options = run.options.but(language=request.language or run.options.language)
    is_follow_up = request.mode == "ask" and not request.sources
    return {
        **dict.fromkeys(("summary", "digest", "answer", "solution")),
        **({} if is_follow_up else {"article": None, "history": []}),
        **_subgraph_input(request),
        "request": request,
        "is_chat": is_chat,
        "final_doc": "",
    }


def choose(state: ParentState, run: Run) -> Literal["summarizer", "merge", "agent", "search"]:
    match state["request"].mode:
        case "summarize":
            return "summarizer"
        case "digest":
            return "merge"
        case "solve":
            return "search"
    return "agent"


def reply(state: ParentState, run: Run) -> dict[str, object]:
    """Answer a chat in kind, and remember what a follow-up question needs."""
    update: dict[str, object] = {}
    if summary := state.get("summary"):
        update["article"] = summary.article
    if answer := state.get("answer"):
        turn = {"question": state["request"].text, "answer": answer.text}
        update["history"] = [*state.get("history", []), turn]
    if state["is_chat"]:
        update["messages"] = [AIMessage(state["final_doc"])]
    return update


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
            choice = run.model.structured(prompt("route", text=request.text), Choice, limit=120)
            return request.but(mode=choice.mode, reason=f"The model chose: {choice.reason}")
        except CallFailed as failure:
            reason += f" {failure}"
    return request.but(mode="ask", reason=reason)


def _subgraph_input(request: Request) -> dict[str, object]:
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
    .add_conditional_edges("route", node(choose))
    .add_edge("summarizer", "reply")
    .add_edge("merge", "reply")
    .add_edge("agent", "reply")
    .add_edge("search", "reply")
    .set_finish_point("reply")
    .compile(name="parent")
)
