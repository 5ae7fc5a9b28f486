"""The functions and types that `import reread` offers.

Each function takes any setting as a keyword: `model` (a name, a list of names or a LangChain chat model),
`words`, `language`, `base_url` and the rest of `Options` and `Environment`.
Failures raise `RereadError`.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from langchain_core.tools import BaseTool

from reread.graphs.agent import agent
from reread.graphs.checking import check_summary
from reread.graphs.merge import merge
from reread.graphs.runtime import Options as Options
from reread.graphs.search import search
from reread.graphs.search.tasks import Preset as Preset, Step as Step, Task as Task
from reread.graphs.summarizer import summarizer
from reread.graphs.values import (
    Answer as Answer,
    Article as Article,
    Block as Block,
    Claim as Claim,
    Digest as Digest,
    Report as Report,
    RereadError as RereadError,
    SettingError,
    Solution as Solution,
    Summary as Summary,
)
from reread.service.execution import Graph, execute
from reread.service.services import Services
from reread.sources import SourceLike


def read(source: SourceLike, **settings: Any) -> Article:
    """The article at a URL or path, or in LangChain documents, as blocks with ids."""
    return Services(**{**settings, "model": "offline"}).read(source)


def summarize(source: SourceLike, **settings: Any) -> Summary:
    """A summary in which every sentence is checked against the post and linked to its passage."""
    sources = _named([source])
    state = _execute(summarizer, {"url": next(iter(sources))}, sources, settings)
    return Summary.model_validate(state["summary"])


def check(text: str, source: SourceLike, **settings: Any) -> Report:
    """A verdict, a reason and the best passage for each sentence of anyone's summary."""
    if os.path.isfile(_text("text", text)):
        raise SettingError(f"check() takes the summary's text, and {text!r} is a file. Read it first.")
    services = Services(**settings)
    return check_summary(text, services.read(source), services.run())


def ask(
    question: str, source: SourceLike | None = None, *, tools: Sequence[BaseTool] = (), **settings: Any
) -> Answer:
    """The agent's answer about a post or, without one, the world. `tools` are added to its own."""
    if source == "":  # taken for no source, it would send a private question to Wikipedia
        raise SettingError("The source is empty. Give a URL or a file, or leave it out.")
    sources = _named([] if source is None else [source])
    request = {"question": _text("question", question), "source": next(iter(sources), "")}
    return Answer.model_validate(_execute(agent, request, sources, {**settings, "tools": tools})["answer"])


def solve(task: str | Task, problem: str, **settings: Any) -> Solution:
    """Search a tree of thoughts. `task` is a built-in task's name, or an object of your own."""
    own = None if isinstance(task, str) else task
    request = {"task": task if own is None else "", "problem": _text("problem", problem)}
    return Solution.model_validate(_execute(search, request, {}, {**settings, "task": own})["solution"])


def digest(sources: Sequence[SourceLike], **settings: Any) -> Digest:
    """One document, by theme, from several posts."""
    if isinstance(sources, str | Article) or not isinstance(sources, Iterable):
        raise SettingError("digest() takes a list of sources. For one post, use summarize().")
    if not (named := _named(sources)):
        raise SettingError("digest() needs at least one source.")
    return Digest.model_validate(_execute(merge, {"sources": list(named)}, named, settings)["digest"])


def _text(argument: str, value: object) -> str:
    if not isinstance(value, str):
        raise SettingError(f"`{argument}` must be a string, not {type(value).__name__}.")
    return value


def _named(sources: Sequence[SourceLike]) -> dict[str, SourceLike]:
    """A state is JSON, so it holds a name for each source."""
    return {
        str(source) if isinstance(source, str | os.PathLike) else f"source {number}": source
        for number, source in enumerate(sources, 1)
    }


def _execute(
    graph: Graph, request: Mapping[str, Any], sources: Mapping[str, SourceLike], settings: Mapping[str, Any]
) -> dict[str, Any]:
    services = Services(**settings)
    with services.stopping():
        run = services.run({name: partial(services.read, source) for name, source in sources.items()})
        return execute(graph, request, run)
