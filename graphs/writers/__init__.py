"""The summarizer asks a writer to plan, write, critique and revise. One prompts a model; the other quotes."""

from typing import Protocol

from reread.graphs.article import Article
from reread.graphs.checking import Checker
from reread.graphs.drafts import Critique, Draft
from reread.graphs.outline import Outline
from reread.graphs.parts import Part
from reread.graphs.revision import Revision
from reread.graphs.run import Run
from reread.graphs.writers.model import ModelWriter
from reread.graphs.writers.offline import OfflineWriter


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
