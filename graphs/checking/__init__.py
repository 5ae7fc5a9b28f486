"""Checking a sentence against the post: rules, a local entailment model, and a critic's opinion."""

from reread.graphs.checking.checker import Checker, settle
from reread.graphs.checking.critic import criticized
from reread.graphs.checking.graph import checking

__all__ = ["Checker", "checking", "criticized", "settle"]
