"""The agent.

prepare ─┬─ think ── act ── observe ─┬─ conclude
         │    ▲       ▲─ more calls ─┤
         │    └────── next turn ─────┘
         ├─ recall ───────────────────  conclude     (either may back off to the other)
         └─ no model ─────────────────  conclude
"""

from typing import Literal

from langgraph.graph import START, StateGraph

from reread.graphs.agent.conclusion import checked_answer, quoted_answer
from reread.graphs.agent.loop import act, observe, think
from reread.graphs.agent.memory import recall
from reread.graphs.agent.posts import keyed
from reread.graphs.agent.state import AgentInput, AgentOutput, AgentState, posts_of
from reread.graphs.runtime import Run, edge, node, report_claims
from reread.graphs.text import storable
from reread.graphs.values import RereadError, SettingError


def prepare(state: AgentState, run: Run) -> AgentState:
    """Read the posts if they are new, and clear what the thread's last question left behind."""
    if not isinstance(state.get("question"), str) or not state["question"].strip():
        raise SettingError("The question is empty. Say what you want to know.")
    read = _read(state, run)
    if not posts_of(state | read, run) and not run.model:
        raise RereadError(
            "A question without a source needs a model: set GOOGLE_API_KEY or choose one with --model, "
            "or use --source or --library."
        )
    fresh: AgentState = {
        "question": storable(state["question"]),
        "read_from": state.get("source") or "",
        "turn": 0,
        "replies": [],
        "pending": [],
        "steps": [],
        "sources": [],
        "text": "",
        "votes": {},
        "recalled": False,
        "gave_up": "",
    }
    return fresh | read


def _read(state: AgentState, run: Run) -> AgentState:
    source = state.get("source") or ""
    # An `article` that comes with one name is that post, already read.
    known = state.get("read_from", source if isinstance(source, str) else "")
    if not source or (source == known and posts_of(state, run).named):
        # Written again, so that the state holds JSON even if the request gave an object.
        return {"article": article} if (article := state.get("article")) else {}
    names = list(dict.fromkeys([source] if isinstance(source, str) else source))
    posts = run.read_each(names)
    if not names[1:]:
        return {"article": posts[names[0]], "several": {}}
    # One that could not be read keeps its number, so that "the third post" is still the user's third.
    keys = {name: f"p{number}" for number, name in enumerate(names, 1)}
    return {"article": None, "several": {keys[name]: keyed(keys[name], post) for name, post in posts.items()}}


def conclude(state: AgentState, run: Run) -> AgentState:
    """Check the answer against what was read."""
    answer = run.finish(checked_answer(state, run) if run.model else quoted_answer(state, run))
    report_claims(answer.claims)
    return {"answer": answer, "final_doc": answer.markdown}


def by_method(state: AgentState, run: Run) -> Literal["think", "recall", "conclude"]:
    if not run.model:
        return "conclude"
    return "think" if run.options.method in ("react", "act", "react-cot-sc") else "recall"


def after_think(state: AgentState, run: Run) -> Literal["act", "conclude"]:
    return "conclude" if state["gave_up"] else "act"


def after_observe(state: AgentState, run: Run) -> Literal["act", "think", "recall", "conclude"]:
    if state["gave_up"] and run.options.method == "react-cot-sc":
        return "recall"
    if state["text"] or state["gave_up"]:
        return "conclude"
    return "act" if state["pending"] else "think"


def after_recall(state: AgentState, run: Run) -> Literal["think", "conclude"]:
    return "conclude" if state["text"] or state["gave_up"] else "think"


agent = (
    StateGraph(AgentState, Run, input_schema=AgentInput, output_schema=AgentOutput)
    .add_node(node(prepare))
    .add_node(node(think))
    .add_node(node(act))
    .add_node(node(observe))
    .add_node(node(recall))
    .add_node(node(conclude))
    .add_edge(START, "prepare")
    .add_conditional_edges("prepare", edge(by_method))
    .add_conditional_edges("think", edge(after_think))
    .add_edge("act", "observe")
    .add_conditional_edges("observe", edge(after_observe))
    .add_conditional_edges("recall", edge(after_recall))
    .set_finish_point("conclude")
    .compile(name="agent")
)
