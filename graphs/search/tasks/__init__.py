"""The kinds of problem that the search can work on."""

from reread.graphs.search.tasks.crosswords import Crosswords
from reread.graphs.search.tasks.game24 import Game24
from reread.graphs.search.tasks.outlining import Outlining
from reread.graphs.search.tasks.problem import Problem
from reread.graphs.search.tasks.task import Preset, Step, Task
from reread.graphs.search.tasks.writing import Writing

__all__ = ["TASKS", "Preset", "Step", "Task"]

TASKS: dict[str, Task] = {
    task.name: task for task in (Game24(), Writing(), Crosswords(), Outlining(), Problem())
}
