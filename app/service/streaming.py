"""A summary's events as an iterator. The run goes on in a thread, and stops when its reader leaves."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from contextvars import copy_context
from queue import SimpleQueue
from threading import Thread

from reread.graphs.values import Event, ResultEvent
from reread.service.execution import Reviewer, summary_of
from reread.service.inputs import named
from reread.service.services import Services
from reread.sources import SourceLike

Item = Event | BaseException


def summary_events(source: SourceLike, services: Services, on_review: Reviewer | None) -> Iterator[Event]:
    queue = SimpleQueue[Item]()
    _start(source, services, on_review, queue.put)
    try:
        while (event := _raised(queue.get())).kind != "result":
            yield event
        yield event
    finally:
        services.stop()


async def summary_events_async(
    source: SourceLike, open_services: Callable[[], Services], on_review: Reviewer | None
) -> AsyncIterator[Event]:
    loop, queue = asyncio.get_running_loop(), asyncio.Queue[Item]()
    services = await asyncio.to_thread(open_services)  # it reads `.env`

    def put(item: Item) -> None:
        with suppress(RuntimeError):  # the reader has left, and its loop is closed
            loop.call_soon_threadsafe(queue.put_nowait, item)

    _start(source, services, on_review, put)
    try:
        while (event := _raised(await queue.get())).kind != "result":
            yield event
        yield event
    finally:
        services.stop()


def _start(
    source: SourceLike, services: Services, on_review: Reviewer | None, put: Callable[[Item], None]
) -> None:
    def work() -> None:
        try:
            [name] = sources = named([source])
            put(ResultEvent(result=summary_of(name, services.run(sources), put, on_review)))
        except BaseException as error:
            put(error)

    Thread(target=copy_context().run, args=[work], name="reread-stream", daemon=True).start()


def _raised(item: Item) -> Event:
    if isinstance(item, BaseException):
        raise item
    return item
