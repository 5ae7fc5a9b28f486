"""How a plain function becomes a node.

A node is written once, as `def name(state, run) -> update`, and serves `invoke`, `ainvoke` and `stream`.
It sees records as objects, while the state itself stays JSON, so a checkpoint loads without running code and
whatever a request wrote into the state is validated before it is used.
"""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, wraps
from pathlib import PurePath
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from langchain_core.runnables import RunnableLambda
from langgraph.runtime import get_runtime
from langgraph.types import Overwrite, Send
from pydantic import TypeAdapter, ValidationError

from reread.graphs.runtime.facts import Facts, wishes_of
from reread.graphs.runtime.run import Run
from reread.graphs.values import Record, SettingError

T = TypeVar("T")
StateT = TypeVar("StateT", bound=Mapping[str, Any])
Node = RunnableLambda[Any, Any]

_TEXT = (str, str | None, list[str], str | list[str] | None)
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)

# The event loop's own pool stops at cores + 4 threads, and these threads mostly wait for a model.
_POOL = ThreadPoolExecutor(max_workers=256, thread_name_prefix="reread")


def node(function: Callable[[StateT, Run], Mapping[str, object]], *, is_first: bool = False) -> Node:
    """Wrap a function for `add_node`. What it spends and warns of joins its update, under `ledger`.

    The first node of a request starts a new ledger, whatever the thread holds.
    """

    def recorded(state: StateT, run: Run) -> Mapping[str, object]:
        facts = Facts() if is_first else cast(Facts, state)
        run.recall(known := facts.get("ledger") or {})
        run = run.given(wishes_of(facts), facts.get("posts") or {})
        with run.journal.recording(known) as ledger:
            update = function(state, run)
        new = {id_: entry for id_, entry in ledger.items() if id_ not in known}
        if is_first and state.get("ledger"):
            return {**update, "ledger": replacing(plain(new))}
        return {**update, "ledger": new} if new else update

    return _runnable(function, recorded)


def edge(router: Callable[[StateT, Run], str | list[Send]]) -> Node:
    """Wrap a function for `add_conditional_edges`."""
    return _runnable(router, router)


def _runnable(function: Callable[..., object], body: Callable[..., object]) -> Node:
    @wraps(function)  # lets Studio find the subgraphs that the function calls
    def call(state: Any) -> Any:
        return plain(body(typed(_state_type(function), state), get_runtime(Run).context))

    async def acall(state: Any) -> Any:
        return await asyncio.get_running_loop().run_in_executor(_POOL, copy_context().run, call, state)

    return RunnableLambda(call, afunc=acall, name=function.__name__)


def replacing(value: T) -> T:
    """In an update, a value that takes the place of what its key's reducer has gathered."""
    return cast(T, Overwrite(value))


def plain(value: Any) -> Any:
    """`value` with every record in it as a dict: what goes into a state, a subgraph or an interrupt."""
    match value:
        case Record():
            return value.model_dump(mode="json")
        case Send():
            return Send(value.node, plain(value.arg))
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case list():
            return [plain(item) for item in value]
    return value


def typed(schema: type[StateT], state: Mapping[str, Any]) -> StateT:
    """The reverse of `plain`, for a state or a subgraph's output that `schema` describes."""
    loaded = dict(state)
    for key, adapter in _validated_keys(schema).items():
        if (value := state.get(key)) is not None:
            try:
                loaded[key] = adapter.validate_python(str(value) if isinstance(value, PurePath) else value)
            except ValidationError as error:
                raise SettingError(f"Invalid `{key}` in the input: {error.errors()[0]['msg']}.") from None
    return cast(StateT, loaded)


@cache
def _state_type(function: Callable[..., object]) -> Any:
    return get_type_hints(function)[function.__code__.co_varnames[0]]


@cache
def _validated_keys(schema: type) -> dict[str, TypeAdapter[Any]]:
    hints = get_type_hints(schema).items()
    return {key: _adapter(hint) for key, hint in hints if hint in _TEXT or _holds_records(hint)}


def _holds_records(hint: Any) -> bool:
    if get_origin(hint) is None:
        return isinstance(hint, type) and issubclass(hint, Record)
    return any(map(_holds_records, get_args(hint)))
