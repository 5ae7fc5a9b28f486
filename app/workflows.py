"""The five public graphs, for scripts, Studio and servers.

The graphs in `reread.graphs` expect a `Run` as their context. These take `Options` instead, from `context=`
or `config=`, and build a fresh `Run` for each call. To add a checkpointer, compile one again:
`summarizer.builder.compile(checkpointer=saver)`.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from langgraph._internal._config import ensure_config, patch_configurable
from langgraph._internal._constants import (
    CONFIG_KEY_CHECKPOINT_NS,
    CONFIG_KEY_CHECKPOINTER,
    CONFIG_KEY_RUNTIME,
)
from langgraph.config import get_stream_writer
from langgraph.graph.state import CompiledStateGraph, StateGraph
from langgraph.pregel.main import _build_server_info, _coerce_parent_runtime
from langgraph.runtime import Runtime
from langgraph.types import Command, StateSnapshot
from typing_extensions import TypedDict, get_type_hints

from reread.graphs.agent import graph as asking
from reread.graphs.merge import graph as merging
from reread.graphs.parent import graph as routing
from reread.graphs.parent.conversation import conclude_and_remember
from reread.graphs.parent.state import Memory
from reread.graphs.runtime import Facts, Ledger, Options, Run, node, typed
from reread.graphs.search import graph as searching
from reread.graphs.summarizer import graph as summarizing
from reread.graphs.values import Event, SettingError
from reread.service.execution import MOST_BRANCHES, Graph
from reread.service.services import Services
from reread.service.settings import load_settings

__all__ = ["agent", "merge", "parent", "search", "summarizer"]


class _Workflow(CompiledStateGraph[Any, Any, Any, Any]):
    """Every call that runs a node or router goes through these methods. Tests pin the internals they use."""

    def stream(
        self, input: Any, config: RunnableConfig | None = None, *, context: Any = None, **kwargs: Any
    ) -> Iterator[Any]:
        services, run, config = self._prepare(config, context)
        if thread := self._resumed_thread(input, config):
            run.recall(_branch_ledgers(self.get_state(thread, subgraphs=True)))
        with services.stopping():
            yield from super().stream(input, config, context=run, **kwargs)

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, *, context: Any = None, **kwargs: Any
    ) -> AsyncIterator[Any]:
        # Reading `.env` would block the server's event loop.
        services, run, config = await asyncio.to_thread(self._prepare, config, context)
        if thread := self._resumed_thread(input, config):
            run.recall(_branch_ledgers(await self.aget_state(thread, subgraphs=True)))
        try:
            async for event in super().astream(input, config, context=run, **kwargs):
                yield event
        finally:
            services.stop()

    # Editing a thread's state, as Studio does to fork it, runs the routers after the edited node.
    def bulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        return super().bulk_update_state(self._with_run(config), supersteps)

    async def abulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        return await super().abulk_update_state(await asyncio.to_thread(self._with_run, config), supersteps)

    def _resumed_thread(self, input: Any, config: RunnableConfig) -> RunnableConfig | None:
        merged = ensure_config(self.config, config)
        given = merged["configurable"]
        has_thread = "thread_id" in given and given.get(CONFIG_KEY_CHECKPOINTER, self.checkpointer)
        is_outermost = not given.get(CONFIG_KEY_CHECKPOINT_NS)
        return merged if has_thread and is_outermost and isinstance(input, Command | None) else None

    def _with_run(self, config: RunnableConfig) -> RunnableConfig:
        _, run, _ = self._prepare(config, None)
        return patch_configurable(config, {CONFIG_KEY_RUNTIME: Runtime(context=run)})

    def _prepare(self, config: RunnableConfig | None, context: Any) -> tuple[Services, Run, RunnableConfig]:
        merged = ensure_config(self.config, config)
        outer = _coerce_parent_runtime(merged["configurable"].get(CONFIG_KEY_RUNTIME))
        is_request = _build_server_info(merged, outer) is not None
        chosen = _as_dict(context)
        if not is_request and (unknown := chosen.keys() - {*Options.model_fields, "tools", "task"}):
            load_settings(**dict.fromkeys(unknown))  # names a misspelt one
            raise SettingError(
                f"{min(unknown)!r} is not an option: it comes from the environment, .env or your config."
            )
        # The config, and the context of a graph around this one, also hold keys that are not meant for us.
        given = {**merged["configurable"], **_as_dict(outer.context), **chosen}
        settings = {name: given[name] for name in Options.model_fields if name in given}
        for role in ("model", "critic"):
            if not isinstance(settings.get(role), str | list | BaseChatModel | None):
                raise SettingError(f"`{role}` must be a name, a list of names or a LangChain chat model.")
        # A request is JSON, so only Python can supply these objects.
        tools = [tool for tool in chosen.get("tools") or () if isinstance(tool, BaseTool)]
        task = None if is_request else chosen.get("task")
        services = Services(**settings, tools=tools, task=task, is_request=is_request)
        limit = merged.get("max_concurrency") or MOST_BRANCHES
        return services, services.run(listener=_as_progress), {**(config or {}), "max_concurrency": limit}


class _Builder(StateGraph[Any, Any, Any, Any]):
    def compile(self, *args: Any, **kwargs: Any) -> Graph:
        attributes = vars(super().compile(*args, **kwargs))
        return _Workflow(**{name: value for name, value in attributes.items() if name != "__orig_class__"})


def _branch_ledgers(snapshot: StateSnapshot) -> Ledger:
    """What the subgraphs under way have spent. Each knows only its own, and they share one budget."""
    ledger: Ledger = {}
    for branch in (task.state for task in snapshot.tasks if isinstance(task.state, StateSnapshot)):
        ledger |= typed(Facts, branch.values).get("ledger", {}) | _branch_ledgers(branch)
    return ledger


def _as_progress(event: Event) -> None:
    """Programs read `progress` from every item of the custom stream, so it holds nothing else."""
    if event.kind == "stage":
        get_stream_writer()({"progress": event.message})


def _as_dict(context: Any) -> dict[str, Any]:
    if isinstance(context, Options):
        return context.model_dump(exclude_unset=True)
    return dict(context) if isinstance(context, Mapping) else {}


def _public(graph: Graph, first: Callable[..., Any], **replaced: Any) -> Graph:
    """`graph` as the outermost one: it takes `Options` and no facts, and its `first` node starts them."""
    inner, builder = graph.builder, _Builder.__new__(_Builder)
    replaced[first.__name__] = node(first, is_first=True)
    nodes = inner.nodes | {name: replace(inner.nodes[name], runnable=new) for name, new in replaced.items()}
    hints = get_type_hints(inner.input_schema, include_extras=True)
    fields = {key: hint for key, hint in hints.items() if key not in Memory.__annotations__}
    request = cast(Any, TypedDict)(inner.input_schema.__name__, fields, total=inner.input_schema.__total__)
    schemas = inner.schemas | {request: {key: inner.channels[key] for key in fields}}
    vars(builder).update(
        vars(inner), context_schema=Options, input_schema=request, schemas=schemas, nodes=nodes
    )
    return builder.compile(name=graph.name)


summarizer = _public(summarizing.summarizer, summarizing.load)
agent = _public(asking.agent, asking.prepare, conclude=node(conclude_and_remember))
search = _public(searching.search, searching.pose)
merge = _public(merging.merge, merging.read)
parent = _public(routing.parent, routing.route)
