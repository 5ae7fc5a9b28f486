"""One call of a tool. It works on a thread, reports its progress, and stops when it is cancelled."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar

from anyio import CapacityLimiter, from_thread, to_thread
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel

from reread.graphs.text import one_line
from reread.graphs.values import RereadError
from reread.graphs.values.errors import without_remedy

if TYPE_CHECKING:
    from reread.mcp.jobs import ToolJob

T = TypeVar("T")


async def call(
    context: Context[Any, Any], settings: Mapping[str, Any], work: Callable[[ToolJob], BaseModel]
) -> CallToolResult:
    steps = count(1)

    def report(message: str) -> None:
        from_thread.check_cancelled()  # ends a run that has no model to stop
        from_thread.run(context.report_progress, next(steps), None, one_line(message))

    def open_job() -> ToolJob:
        from reread.mcp.jobs import ToolJob  # LangGraph would hold up the answer to `initialize`

        return ToolJob(settings, report)

    job = await _on_a_thread(open_job)
    try:
        result = await _on_a_thread(lambda: work(job))
    finally:
        job.stop()
    return CallToolResult(
        content=[TextContent(text=str(result))],
        structured_content=result.model_dump(mode="json", exclude_defaults=True),
    )


async def _on_a_thread(function: Callable[[], T]) -> T:
    try:
        # The SDK reads and writes on the default limiter's threads, which slow calls must not use up.
        return await to_thread.run_sync(function, abandon_on_cancel=True, limiter=CapacityLimiter(1))
    except RereadError as error:
        raise ToolError(one_line(without_remedy(error))) from None
    except Exception as error:  # nothing has cleared its message of keys
        logging.getLogger(__name__).exception("A tool failed.")
        raise ToolError(
            f"A bug in reread raised {type(error).__name__}. Please report it, with the server's log."
        ) from None
