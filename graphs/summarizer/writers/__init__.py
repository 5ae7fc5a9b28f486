"""The summarizer asks a writer to plan, write, critique and revise. One prompts a model; the other quotes."""

from typing import Protocol

from reread.graphs.checking import Checker
from reread.graphs.runtime import Run
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Critique, Draft
from reread.graphs.summarizer.revision import Revision
from reread.graphs.summarizer.writers.model import ModelWriter
from reread.graphs.summarizer.writers.offline import OfflineWriter
from reread.graphs.values import Article, Outline


class Writer(Protocol):
    """Every sentence that it returns has been through `checker`."""

    checker: Checker

    def plan(self, words: int) -> Outline: ...

    def write(self, part: Part) -> Draft: ...

    def critique(self, part: Part, draft: Draft) -> Critique | None:
        """None when there is nobody to judge."""

    def revise(self, part: Part, draft: Draft, critique: Critique) -> Revision: ...


def writer_for(run: Run, article: Article, language: str) -> Writer:
    if run.model is None:
        return OfflineWriter(article)
    return ModelWriter(run, run.model, article, language)
