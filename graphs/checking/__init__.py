"""Checking a sentence against the post: rules, an optional entailment model, and a critic's opinion."""

from reread.graphs.checking.checker import Checker, settle
from reread.graphs.checking.corpus import Corpus
from reread.graphs.checking.graph import checking

__all__ = ["Checker", "Corpus", "checking", "settle"]
