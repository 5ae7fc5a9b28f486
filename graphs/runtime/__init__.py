"""What every graph is built on: the options, the run, and how a function becomes a node."""

from reread.graphs.runtime.calls import Calls
from reread.graphs.runtime.facts import Facts, Spending, Wishes, facts_of, wishes_of
from reread.graphs.runtime.ledger import Journal, Ledger, report, report_claims, report_stage, report_warning
from reread.graphs.runtime.nodes import edge, node, plain, replacing, typed
from reread.graphs.runtime.options import Options
from reread.graphs.runtime.protocols import Call, Judge, Model, ReplyT, Ruling, Shelf, Watcher
from reread.graphs.runtime.run import Purpose, Run
from reread.graphs.runtime.window import Window, pack

__all__ = [
    "Call", "Calls", "Facts", "Journal", "Judge", "Ledger", "Model", "Options", "Purpose", "ReplyT",
    "Ruling", "Run", "Shelf", "Spending", "Watcher", "Window", "Wishes", "edge", "facts_of", "node", "pack",
    "plain", "replacing", "report", "report_claims", "report_stage", "report_warning", "typed", "wishes_of",
]  # fmt: skip
