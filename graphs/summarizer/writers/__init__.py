"""Who plans and writes: a model, or else code that quotes the post. Only a model has an `Editor`."""

from typing import Protocol

from reread.graphs.runtime import Run
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Draft
from reread.graphs.summarizer.writers.model import ModelWriter
from reread.graphs.summarizer.writers.offline import OfflineWriter
from reread.graphs.values import Article
from reread.graphs.values.outline import Outline


class Writer(Protocol):
    def plan(self, words: int) -> Outline: ...

    def write(self, part: Part) -> Draft:
        """Every sentence of it has been through the checker."""


def writer_for(run: Run, article: Article, language: str) -> Writer:
    return ModelWriter(run, run.model, article, language) if run.model else OfflineWriter(article)
