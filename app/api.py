"""The functions that `import reread` offers. Every front end goes through them.

Each takes any setting as a keyword: `model` (a name, a list of names or a LangChain chat model), `words`,
`language`, `base_url` and the rest of `Options` and `Environment`. `on_event` is called with each `Event`,
on the caller's thread. Failures raise `RereadError`.
"""

from __future__ import annotations

import os
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.tools import BaseTool

from reread.graphs.agent import agent
from reread.graphs.merge import merge
from reread.graphs.parent import parent
from reread.graphs.parent.request import Request
from reread.graphs.parent.state import ParentOutput
from reread.graphs.runtime import Options, typed
from reread.graphs.search import search
from reread.graphs.search.tasks import Preset, Step, Task
from reread.graphs.values import (
    Answer,
    Article,
    Block,
    Claim,
    Digest,
    Event,
    Listener,
    Record,
    Report,
    RereadError,
    Result,
    SettingError,
    Solution,
    Span,
    Summary,
)
from reread.models import ModelUnavailable
from reread.models.cache import Cache
from reread.render.formats import render
from reread.service.batch import Batch, Outcome
from reread.service.config import Config
from reread.service.conversation import Conversation
from reread.service.delivery import Deliver, delivered
from reread.service.estimates import Estimate, estimate_for
from reread.service.execution import Graph, Reviewer, execute, summary_of
from reread.service.health import CacheFacts, HealthCheck, examine
from reread.service.inputs import foreseen, named, sources_and_text, sources_in, summary_text
from reread.service.library import Library
from reread.service.reports import report_on
from reread.service.saving import Saved, Saver, Template, TemplateLike
from reread.service.services import Services
from reread.service.settings import load_settings
from reread.service.streaming import summary_events, summary_events_async
from reread.sources import Label, SourceLike
from reread.sources.charsets import decode

__all__ = [
    "Answer", "Article", "Block", "Claim", "Config", "Conversation", "Digest", "Estimate", "Event", "Library",
    "ModelUnavailable", "Options", "Outcome", "Preset", "Report", "RereadError", "SettingError", "Solution",
    "Span", "Step", "Summary", "Task", "Template", "ask", "astream", "cache", "check", "digest", "doctor",
    "dumps", "estimate", "listed", "read", "respond", "route", "save", "solve", "stream", "summarize",
    "summarize_all",
]  # fmt: skip


def read(source: SourceLike, *, title: str | None = None, url: str | None = None, **settings: Any) -> Article:
    """The article at a URL or path, or in LangChain documents, as blocks with ids.

    `title` and `url` are for a post that was pasted or saved. With a `url`, citations link to the page.
    """
    return Services.without_model(settings).read(source, Label.of(title, url))


def summarize(
    source: SourceLike,
    *,
    on_event: Listener | None = None,
    on_review: Reviewer | None = None,
    **settings: Any,
) -> Summary:
    """A summary in which every sentence is checked against the post and linked to its passage.

    With `review_plan`, `on_review` gets the outline, and answers "accept" or the edited sections.
    """
    [name] = sources = named([source])
    with (services := Services(**settings)).stopping():
        return summary_of(name, services.run(sources), on_event, on_review)


def stream(source: SourceLike, *, on_review: Reviewer | None = None, **settings: Any) -> Iterator[Event]:
    """The events of `summarize` as they happen. The last has the `result`; a failure is raised instead."""
    return summary_events(source, Services(**settings), on_review)


def astream(
    source: SourceLike, *, on_review: Reviewer | None = None, **settings: Any
) -> AsyncIterator[Event]:
    """As `stream`, for `async for`. It never blocks the event loop."""
    return summary_events_async(source, partial(Services, **settings), on_review)


def check(
    text: str | bytes, source: SourceLike, *, on_event: Listener | None = None, **settings: Any
) -> Report:
    """A verdict, a reason and the best passage for each sentence of anyone's summary."""
    if isinstance(text, str) and os.path.isfile(text):
        raise SettingError(f"check() takes the summary's text, and {text!r} is a file. Read it first.")
    text = summary_text(text if isinstance(text, bytes) else _text("text", text))
    services = Services(**{**settings, "review_plan": False})
    article = services.read(source)
    with services.stopping():
        return report_on(text, article, services, on_event)


def ask(
    question: str,
    source: SourceLike | Sequence[SourceLike] | None = None,
    *,
    tools: Sequence[BaseTool] = (),
    on_event: Listener | None = None,
    **settings: Any,
) -> Answer:
    """The agent's answer about a post, a list of posts or else the world. `tools` are added to its own."""
    sources = {} if source is None else named(_one_or_several(source))
    # Taken for no source, an empty one would send a private question to Wikipedia.
    if source is not None and (not sources or "" in sources):
        raise SettingError("The source is empty. Give a URL or a file, or leave it out.")
    request = {"question": _text("question", question), "source": list(sources)}
    state = _execute(agent, request, Services(**settings, tools=tools), sources, on_event)
    return Answer.model_validate(state["answer"])


def solve(
    task: str | Task, problem: str | bytes, *, on_event: Listener | None = None, **settings: Any
) -> Solution:
    """Search a tree of thoughts. `task` is a built-in task's name, or an object of your own."""
    own = None if isinstance(task, str) else task
    request = {"task": task if own is None else "", "problem": _text("problem", problem)}
    state = _execute(search, request, Services(**settings, task=own), {}, on_event)
    return Solution.model_validate(state["solution"])


def digest(
    sources: Sequence[SourceLike],
    *,
    on_event: Listener | None = None,
    deliver: Deliver | None = None,
    **settings: Any,
) -> Digest:
    """One document from several posts: an overview, where they agree and differ, and what each adds.

    `deliver` gets the digest before its posts are saved in the library. If it raises, none is.
    """
    posts = _several("digest", sources)
    if deliver:
        return delivered(posts, Services(**settings), on_event, deliver)
    state = _execute(merge, {"sources": list(posts)}, Services(**settings), posts, on_event)
    return Digest.model_validate(state["digest"])


def route(*words: str) -> Request:
    """What `respond` would make of these sources and words, as far as plain rules can tell."""
    return foreseen(words)


def respond(*words: str, on_event: Listener | None = None, **settings: Any) -> Result:
    """A summary, a digest, an answer or a solution, whichever these sources and words call for."""
    sources, text = sources_and_text(words)
    state = _execute(parent, {"sources": sources, "text": text}, Services(**settings), {}, on_event)
    output = typed(ParentOutput, state)
    return next(filter(None, (output["summary"], output["digest"], output["answer"], output["solution"])))


def listed(
    listing: str | os.PathLike[str], limit: int | None = None, *, new: bool = False, **settings: Any
) -> list[SourceLike]:
    """The first `limit` sources of a list file, or the newest of a feed or of an OPML list's feeds.

    With `new`, only posts that are not in the library count.
    """
    if limit is not None and limit < 1:
        raise SettingError("The limit must be at least 1.")
    return sources_in(os.fspath(listing), limit, new, Services.without_model(settings))


def summarize_all(
    sources: Sequence[SourceLike],
    folder: str | os.PathLike[str] | None = None,
    *,
    format: str = "md",
    save_images: bool = False,
    force: bool = False,
    template: TemplateLike | None = None,
    deliver: Callable[[Outcome], object] | None = None,
    **settings: Any,
) -> Iterator[Outcome]:
    """An outcome for each distinct source, in order. With `folder`, each summary is saved there.

    `deliver` gets each outcome; with no folder, before its post goes into the library.
    """
    saver = Saver(Services(**settings), format, save_images, force, template)
    batch = Batch(saver, Path(folder) if folder else None)
    return batch.outcomes(_several("summarize_all", sources), deliver)


def estimate(source: SourceLike, **settings: Any) -> Estimate:
    """What `summarize` would cost. It reads the post and calls no model."""
    return estimate_for(next(iter(named([source]))), source, Services(**settings))


def dumps(value: Record, format: str = "md") -> str:
    """A result as `md`, `json`, `jsonl` or `html`, or its thoughts as `mermaid` or `tree`."""
    return render(value, format)


def save(
    result: Result | Article,
    path: str | os.PathLike[str],
    format: str = "md",
    *,
    source: str | None = None,
    save_images: bool = False,
    force: bool = False,
    template: TemplateLike | None = None,
    **settings: Any,
) -> Saved:
    """Write a result to a file or, for a summary, into a folder. `source` is where a local post is.

    In a folder, a note that was edited is `kept`, unless `force`. A file's other contents are backed up.
    """
    saver = Saver(Services.without_model(settings), format, save_images, force, template)
    return saver.save(result, path, source)


def doctor(*, live: bool = False, download: bool = False, **settings: Any) -> Iterator[HealthCheck]:
    """What is in effect, and whether it works. `live` makes one real call to each configured service.

    `download` fetches the local judge's models as the checks are read, with a progress bar on standard error.
    """
    return examine(*load_settings(**settings), live=live, download=download)


def cache(*, clear: bool = False, **settings: Any) -> CacheFacts:
    """Where the model's replies are stored, and how many there are."""
    store = Cache(load_settings(**settings)[1].cache_dir)
    if clear:
        store.clear()
    return CacheFacts(path=str(store.path), replies=store.counts(), bytes=store.size)


def _text(argument: str, value: object) -> str:
    if not isinstance(value, str | bytes):
        raise SettingError(f"`{argument}` must be a string, not {type(value).__name__}.")
    return value if isinstance(value, str) else decode(value)


def _several(function: str, sources: Sequence[SourceLike]) -> dict[str, SourceLike]:
    if isinstance(sources, str | Article) or not isinstance(sources, Iterable):
        raise SettingError(f"{function}() takes a list of sources. For one post, use summarize().")
    if not (posts := named(sources)):
        raise SettingError(f"{function}() needs at least one source.")
    return posts


def _one_or_several(source: Any) -> Sequence[SourceLike]:
    """A list of LangChain documents is the pages of one post."""
    is_list = isinstance(source, list | tuple)
    is_pages = is_list and source and all(hasattr(each, "page_content") for each in source)
    return source if is_list and not is_pages else [source]


def _execute(
    graph: Graph,
    request: Mapping[str, Any],
    services: Services,
    sources: Mapping[str, SourceLike],
    on_event: Listener | None,
) -> dict[str, Any]:
    with services.stopping():
        return execute(graph, request, services.run(sources), on_event)
