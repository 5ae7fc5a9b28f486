"""The conversations that are being worked on. A run belongs to the server, so a reload loses nothing."""

import copy
import logging
import threading
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from reread.graphs.values import Article, RereadError
from reread.service.services import Services
from reread.service.transcript import Transcript
from reread.web.attempts import Attempt, PageServices
from reread.web.messages import PageMessage, is_number
from reread.web.refusals import PageRefusal

MOST_RUNS = 32
_MOST_KEPT = 50  # conversations that failed or were not saved, and so are only here


class OpenReading:
    """A conversation, and the attempt at its next reply. The two change together."""

    def __init__(self, transcript: Transcript) -> None:
        self.state: tuple[Transcript, Attempt | None] = transcript, None

    @property
    def id(self) -> str:
        return self.state[0].id

    @property
    def posts(self) -> list[object]:
        transcript, attempt = self.state
        return [*transcript.posts, *([attempt.article, *attempt.message.sources.values()] if attempt else [])]

    @property
    def title(self) -> str:
        transcript, attempt = self.state
        if transcript.title or not attempt:
            return transcript.title
        return attempt.article.title if attempt.article else attempt.message.title

    @property
    def is_running(self) -> bool:
        return bool((attempt := self.state[1]) and attempt.is_running)

    def stop(self) -> None:
        if attempt := self.state[1]:
            attempt.stop()


class Desk:
    """It holds what the library does not: conversations that are running, have failed or were not saved."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings = {**settings, "review_plan": False}
        services = self.services()  # a wrong setting is named before anything is served
        _load_libraries(services)
        self.library = services.library
        self._readings: dict[str, OpenReading] = {}
        self._lock = threading.RLock()

    def services(self, **options: Any) -> PageServices:
        """New for each message, so that limits and Stop apply to that one, and a new key is found."""
        return PageServices(**self._settings | options)

    @property
    def readings(self) -> list[OpenReading]:
        """The newest first."""
        with self._lock:
            return [*self._readings.values()][::-1]

    def open(self, id: str) -> OpenReading:
        """By a conversation's id, or by the number of a saved post."""
        if is_number(id):
            try:
                self.library.post(int(id))
            except RereadError:
                raise PageRefusal("gone", 404) from None
            transcript = Transcript.about(self.library, int(id))
            return self.open(transcript.id) if transcript.id in self._readings else OpenReading(transcript)
        with self._lock:
            held = self._readings.get(id)
            if held and (held.is_running or not held.state[0].is_stored):
                return held
            # The library's is the true one: a command may have added to it, or removed it.
            if not (stored := self.library.conversations.get(id)):
                self._readings.pop(id, None)
                raise PageRefusal("gone", 404)
            reading = held or OpenReading(Transcript(self.library))
            reading.state = Transcript.opened(self.library, stored), reading.state[1]
            return reading

    def start(self, reading: OpenReading, message: PageMessage) -> None:
        attempt = Attempt(message, self.services(**message.wishes.made))
        with self._lock:
            if self._readings.get(reading.id, reading).is_running:
                raise PageRefusal("busy", 409)
            if sum(each.is_running for each in self.readings) >= MOST_RUNS:
                raise PageRefusal("too_many_runs", 429, most=MOST_RUNS)
            self._readings.pop(reading.id, None)
            for old in [each for each in self.readings if not each.is_running][_MOST_KEPT - 1 :]:
                del self._readings[old.id]
            self._readings[reading.id], reading.state = reading, (reading.state[0], attempt)
        threading.Thread(target=self._work, args=[reading, attempt], daemon=True).start()

    def dismiss(self, ids: list[str], posts: list[Article]) -> None:
        """Stop and forget those, and any that is about one of the posts. What is in the library stays."""
        for reading in self.readings:
            if reading.id in ids or any(post in reading.posts for post in posts):
                reading.stop()
                self._readings.pop(reading.id, None)

    def stop_all(self) -> None:
        for reading in self.readings:
            reading.stop()

    def _work(self, reading: OpenReading, attempt: Attempt) -> None:
        # On a copy: a run that was stopped may take a while to end, and the next need not wait for that.
        transcript = copy.copy(reading.state[0])
        try:
            attempt.carry_out(transcript)
        except RereadError as error:
            attempt.error = error
        except Exception as error:  # nothing has cleared its message of keys
            logging.getLogger(__name__).exception("A run failed.")
            attempt.error = PageRefusal("bug", kind=type(error).__name__)
        else:
            with self._lock:
                if reading.state[1] is attempt:
                    reading.state = transcript, None
                    if transcript.is_stored:
                        self._readings.pop(reading.id, None)
        finally:
            attempt.ended.set()


def _load_libraries(services: Services) -> None:
    """Those that a command loads as it needs them, so that the first summary starts as soon as the next."""
    for reader in ("web", "page"):
        import_module(f"reread.sources.{reader}")
    for endpoint in services.gateway.endpoints if services.gateway else []:
        endpoint.client(streams=True)
