"""Runs a graph to its end for a caller who wants the result, and perhaps word of the progress."""

from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from reread.graphs.runtime import Run
from reread.graphs.values import SettingError

Graph = CompiledStateGraph[Any, Any, Any, Any]

# Branches mostly wait for a model, and the gateway limits those calls. LangGraph's own limit is cores + 4.
MOST_BRANCHES = 64


def execute(
    graph: Graph,
    request: Mapping[str, Any],
    run: Run,
    on_progress: Callable[[str], None] | None = None,
    on_review: Callable[[Any], Any] | None = None,
) -> dict[str, Any]:
    """The graph's final state. `on_review` answers the interrupt that `review_plan` raises."""
    config: RunnableConfig = {"max_concurrency": MOST_BRANCHES}
    if run.options.review_plan:
        if on_review is None:
            raise SettingError(
                "review_plan needs someone to answer: use --review on one post, or run "
                "reread.workflows.summarizer with a checkpointer."
            )
        graph = graph.copy({"checkpointer": InMemorySaver()})
        config["configurable"] = {"thread_id": "review"}

    step: Any = request
    while True:
        state: dict[str, Any] = {}
        events: Any = graph.stream(
            step, config, context=run, stream_mode=["custom", "values"], subgraphs=True
        )
        for namespace, mode, value in events:
            if mode == "values" and not namespace:
                state = value
            elif mode == "custom" and on_progress and isinstance(value, dict) and "progress" in value:
                on_progress(value["progress"])
        if not (on_review and state.get("__interrupt__")):
            return state
        step = Command(resume={asked.id: on_review(asked.value) for asked in state["__interrupt__"]})
