"""Checking a sentence against the post: rules, an optional entailment model, and a critic's opinion."""

from reread.graphs.checking.checker import Checker, is_unjudged
from reread.graphs.checking.report import check_summary

__all__ = ["Checker", "check_summary", "is_unjudged"]
