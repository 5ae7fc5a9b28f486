"""Runs for the plain graphs, which keep their events."""

import reread
from reread.graphs.values import Usage
from reread.service.services import Services
from tests.doubles.scripted import Scripted
from tests.doubles.writer import stage
from tests.posts import ENGLISH


class Events(list):
    """A listener."""

    def __call__(self, event):
        self.append(event)

    def of(self, kind):
        return [event for event in self if event.kind == kind]

    @property
    def usage(self):
        return Usage.total([event.usage for event in self.of("usage")], 0)

    @property
    def warnings(self):
        return list(dict.fromkeys(event.message for event in self.of("warning") if not event.is_shortfall))

    @property
    def shortfalls(self):
        return list(dict.fromkeys(event.message for event in self.of("warning") if event.is_shortfall))


def open_run(**settings):
    return Services(**settings).run(listener=Events())


def events(run):
    return run.journal.listener


def summarize(reply, source=ENGLISH, **settings):
    """The summary by a scripted model, and the prompts that it got."""
    model = Scripted(reply=reply)
    return reread.summarize(source, model=model, **{"context_tokens": 200_000, **settings}), model.prompts


def stages(prompts):
    return [stage(prompt) for prompt in prompts]
