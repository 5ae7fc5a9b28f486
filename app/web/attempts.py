"""One message of the page as it is run, and what that run may read."""

import threading

from reread.graphs.text import one_line
from reread.graphs.values import Article, Event, RereadError, Section, StageEvent
from reread.graphs.values.errors import without_remedy
from reread.render.titles import shortened
from reread.service.inputs import summary_text
from reread.service.services import Services
from reread.service.transcript import Transcript
from reread.sources import FeedEntry, Label, SourceLike, Upload
from reread.sources.addresses import web_address
from reread.sources.files import is_example
from reread.web.messages import PageMessage
from reread.web.refusals import PageRefusal


class PageServices(Services):
    failed_to_fetch = False

    def read(self, source: SourceLike, label: Label | None = None) -> Article:
        """The page has no need of this machine's files: the browser sends them."""
        if isinstance(source, str) and not is_example(source):
            if not (address := web_address(source)):
                raise PageRefusal("not_a_link", name=source[:200])
            source = address  # `notes.org` could be a file's name too
        try:
            article = super().read(source, label)
        except RereadError as error:
            self.failed_to_fetch |= isinstance(source, str | FeedEntry)
            # The page offers its bookmarklet instead. A digest would quote the remedy among its shortfalls.
            raise RereadError(without_remedy(error)) from None
        # Or the library would be a list of "Untitled".
        if isinstance(source, Upload) and article.title == "Untitled":
            return article.but(title=shortened(one_line(article.blocks[0].text)) or article.title)
        return article


class Attempt:
    """A message that has no reply yet, and what its run has shown. Other threads read it as it changes."""

    def __init__(self, message: PageMessage, services: PageServices) -> None:
        self.message, self.services = message, services
        self.stage: StageEvent | None = None
        self.article: Article | None = None
        self.sections: dict[tuple[int, int], Section] = {}
        self.error: RereadError | None = None
        self.ended = threading.Event()

    @property
    def is_stopped(self) -> bool:
        return self.services.is_cancelled

    @property
    def is_running(self) -> bool:
        return not (self.error or self.is_stopped)

    def on_event(self, event: Event) -> None:
        if self.is_stopped:  # ends a run that has no model call to break off
            raise RereadError("The run was stopped.")
        if event.kind == "stage":
            self.stage = event
        elif event.kind == "article":
            self.article = event.article
        elif event.kind == "section":
            self.sections = {**self.sections, (event.number, event.piece): event.section}

    def stop(self) -> None:
        """One that is already saving its reply is waited for."""
        if self.is_running and not self.services.cancel():
            self.ended.wait()

    def carry_out(self, transcript: Transcript) -> None:
        message, services = self.message, self.services
        if message.summary:
            [(name, source)] = message.sources.items()
            self.article = services.read(source)
            transcript.check(services, summary_text(message.summary), name, self.article, self.on_event)
        else:
            transcript.send(services, message.text, message.sources, self.on_event, message.wishes)
