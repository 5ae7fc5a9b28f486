"""Posts are saved only once their result has reached its reader, so that a lost one leaves them new."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from reread.graphs.merge import merge
from reread.graphs.runtime import Purpose, Run
from reread.graphs.values import Digest, Listener, Summary
from reread.service.execution import execute
from reread.service.services import Services
from reread.sources import SourceLike

Deliver = Callable[[Digest], object]


def delivered(
    posts: Mapping[str, SourceLike], services: Services, on_event: Listener | None, deliver: Deliver
) -> Digest:
    held, waiting = holding_back(run := services.run(posts))
    with services.stopping():
        state = execute(merge, {"sources": list(posts)}, held, on_event)
    deliver(digest := Digest.model_validate(state["digest"]))
    if warning := run.keep_all(waiting):
        return digest.but(warnings=[*digest.warnings, warning])
    return digest


def holding_back(run: Run) -> tuple[Run, list[tuple[Summary, Purpose]]]:
    """A run that saves nothing, and the list in which its summaries wait for `run.keep_all`."""
    waiting: list[tuple[Summary, Purpose]] = []
    return replace(run, keep=lambda summary, purpose: waiting.append((summary, purpose))), waiting
