"""Runs a graph to its end, passing its events on and resuming it after each interrupt."""

from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import set_config_context
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from reread.graphs.runtime import Run
from reread.graphs.summarizer import summarizer
from reread.graphs.values import Event, Listener, SettingError, Summary

Graph = CompiledStateGraph[Any, Any, Any, Any]
Reviewer = Callable[[dict[str, Any]], object]

# Branches mostly wait for a model, and the gateway limits those calls. LangGraph's own limit is cores + 4.
MOST_BRANCHES = 64


def execute(
    graph: Graph,
    request: Mapping[str, Any],
    run: Run,
    on_event: Listener | None = None,
    on_review: Reviewer | None = None,
) -> dict[str, Any]:
    """The graph's final state. `on_review` answers the interrupt that `review_plan` raises."""
    config: RunnableConfig = {"max_concurrency": MOST_BRANCHES}
    if run.options.review_plan:
        if on_review is None:
            raise SettingError(
                "review_plan needs someone to answer: use --review or on_review on one post, or run "
                "reread.workflows.summarizer with a checkpointer."
            )
        graph = graph.copy({"checkpointer": InMemorySaver()})
        config["configurable"] = {"thread_id": "review"}

    # Called from someone's node or tool, it would otherwise become a subgraph of theirs.
    with set_config_context({}) as apart:
        return apart.run(_stream, graph, request, config, run, on_event, on_review)


def summary_of(
    source: str, run: Run, on_event: Listener | None = None, on_review: Reviewer | None = None
) -> Summary:
    return Summary.model_validate(execute(summarizer, {"url": source}, run, on_event, on_review)["summary"])


def _stream(
    graph: Graph,
    step: Any,
    config: RunnableConfig,
    run: Run,
    on_event: Listener | None,
    on_review: Reviewer | None,
) -> dict[str, Any]:
    while True:
        state: dict[str, Any] = {}
        items: Any = graph.stream(step, config, context=run, stream_mode=["custom", "values"], subgraphs=True)
        for namespace, mode, value in items:
            if mode == "values" and not namespace:
                state = value
            elif mode == "custom" and on_event is not None and isinstance(value, Event):
                on_event(value)
        if not (on_review and state.get("__interrupt__")):
            return state
        step = Command(resume={asked.id: on_review(asked.value) for asked in state["__interrupt__"]})
