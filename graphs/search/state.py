"""What the search takes, keeps and returns."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from reread.graphs.runtime import Facts
from reread.graphs.search.tasks import TASKS
from reread.graphs.values import Solution, Thought


class SearchInput(Facts):
    task: Annotated[str, Field(description=f"The kind of problem: {', '.join(TASKS)}.")]
    problem: Annotated[str, Field(description='The problem itself, such as "4 9 10 13" for game24.')]


class SearchOutput(TypedDict, total=False):
    solution: Annotated[Solution, Field(description="The answer, its status and the tree of thoughts.")]
    final_doc: Annotated[str, Field(description="The solution as Markdown.")]


class SearchUpdate(SearchOutput, total=False):
    prepared: str
    """The problem as the task reads it."""
    thoughts: list[Thought]
    frontier: list[int]
    """The thoughts to expand, next first: a level when breadth-first, the stack when depth-first."""
    expansions: int
    finished: bool


class SearchState(SearchInput, SearchUpdate):
    """The input, and all that the nodes write."""
