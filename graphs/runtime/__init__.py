"""What every graph is built on: the options, the run, and how a function becomes a node."""

from reread.graphs.runtime.calls import Calls
from reread.graphs.runtime.nodes import node, plain, progress, typed
from reread.graphs.runtime.options import Options
from reread.graphs.runtime.run import Judge, Model, Run
from reread.graphs.runtime.window import (
    excerpt,
    fitting,
    pack,
    room_for_passages,
    split_long_blocks,
    tokens_in,
)

__all__ = [
    "Calls", "Judge", "Model", "Options", "Run", "excerpt", "fitting", "node", "pack", "plain", "progress",
    "room_for_passages", "split_long_blocks", "tokens_in", "typed",
]  # fmt: skip
