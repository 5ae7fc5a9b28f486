"""The wiring: settings become services, and the services a `Run` for the graphs."""

import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import Any, Self

from langchain_core.tools import BaseTool
from langgraph.config import get_stream_writer

from reread.graphs.runtime import Journal, Purpose, Run
from reread.graphs.values import Article, Event, Listener, RereadError, Summary
from reread.graphs.values.errors import Remediable
from reread.library.names import source_id, text_id
from reread.library.store import Store
from reread.models import open_critic, open_gateway
from reread.models.judge import open_judge
from reread.render.formats import render_markdown
from reread.service.settings import load_settings
from reread.sources import Label, SourceLike, read_source
from reread.tools import open_toolbox


def to_stream(event: Event) -> None:
    get_stream_writer()(event)


def _name_or_object(model: Any) -> tuple[str | None, Any]:
    if isinstance(model, list | tuple):
        return ",".join(map(str, model)), None
    return (model, None) if isinstance(model, str) else (None, model)


class Services:
    """What the runs of one command or call share: settings, model clients, rate limits and the budget."""

    def __init__(
        self,
        *,
        model: Any = None,
        critic: Any = None,
        tools: Sequence[BaseTool] = (),
        task: Any = None,
        is_request: bool = False,
        shares_library: bool = False,
        **settings: Any,
    ) -> None:
        (name, chat_model), (critic_name, chat_critic) = _name_or_object(model), _name_or_object(critic)
        self.options, self.environment = load_settings(model=name, critic=critic_name, **settings)
        self.gateway = open_gateway(self.options, self.environment, chat_model)
        self.critic = open_critic(self.options, self.environment, self.gateway, chat_critic)
        self.library = Store(self.environment.data_dir)
        self._tools, self._task = tools, task
        self._is_trusted = not (is_request or self.environment.served)
        self.is_cancelled = False
        self._decided = threading.Lock()
        """Taken, for good, by `cancel` or by `commit`."""
        self._shares_library = shares_library  # with requests, as its owner does with their own assistant

    @classmethod
    def without_model(cls, settings: Mapping[str, Any]) -> Self:
        """For work that calls none, so that it is done however the model is set up."""
        return cls(**{**settings, "model": "offline", "critic": "offline"})

    def read(self, source: SourceLike, label: Label | None = None) -> Article:
        return read_source(source, self.options, self.environment, trusted=self._is_trusted, label=label)

    def run(self, sources: Mapping[str, SourceLike] | None = None, listener: Listener = to_stream) -> Run:
        """A fresh run. A state can only name its sources; `sources` has those that are more than a name."""
        texts: dict[str, str] = {}  # of each source that was read: the library notes which led to a post

        def read(name: str) -> Article:
            article = self.read((sources or {}).get(name, name))
            texts[name] = text_id(article)
            return article

        def keep(summary: Summary, purpose: Purpose) -> None:
            text = text_id(summary.article)
            names = [name for name in texts if texts[name] == text]
            self.library.save(summary, *names, purpose=purpose)

        return Run(
            options=self.options,
            model=self.gateway,
            critic=self.critic,
            judge=open_judge(self.options, self.environment),
            read=read,
            render=partial(render_markdown, citations=self.options.citations),
            tools=open_toolbox(self.options, self.environment, self._shelf, self._tools),
            journal=Journal(listener),
            identify=source_id,
            job=self._task,
            keep=keep if self.environment.save else None,
        )

    def _shelf(self) -> Store:
        if not (self._is_trusted or self._shares_library or self.environment.allow_local):
            raise RereadError(
                "A request may not read the server's library unless REREAD_ALLOW_LOCAL=1 is set."
            )
        if not self.library.posts(1):
            raise Remediable("The library is empty", "`reread summarize SOURCE` saves a post in it.")
        return self.library

    def stop(self) -> None:
        """No further model call starts."""
        if gateway := self.gateway or self.critic:  # they share one limiter
            gateway.stop()

    def cancel(self) -> bool:
        """Stop the run so that it saves nothing, unless it has begun to. Says whether it is cancelled."""
        if self._decided.acquire(blocking=False):
            self.is_cancelled = True
            self.stop()
        return self.is_cancelled

    def commit(self) -> None:
        """The run is about to save, and from here on cannot be cancelled."""
        if not self._decided.acquire(blocking=False):
            raise RereadError("The run was stopped.")

    @contextmanager
    def stopping(self) -> Iterator[None]:
        """Stop on leaving, and at once on Ctrl-C: LangGraph lets running branches finish before it raises."""

        def interrupt(number: int, frame: FrameType | None) -> None:
            self.stop()
            signal.default_int_handler(number, frame)

        is_main = threading.current_thread() is threading.main_thread()
        is_ours = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if is_ours:
            signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            self.stop()
            if is_ours and threading.current_thread() is threading.main_thread():
                signal.signal(signal.SIGINT, signal.default_int_handler)
