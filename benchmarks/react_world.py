"""Any text environment as the agent's one tool."""

from dataclasses import replace
from pathlib import Path
from typing import Protocol

from langchain_core.tools import tool

from reread.graphs.agent import agent
from reread.graphs.agent.calls import Observation
from reread.graphs.values import Answer
from tests.runs import open_run

INSTRUCTION = "This is a task to carry out, one command at a time. It ends by itself when it is done.\n"
EXAMPLE = Path(__file__).with_name("react_world_example.txt").read_text(encoding="utf-8").strip()


class World(Protocol):
    def reset(self) -> str:
        """Start again, and describe the scene and the task."""

    def step(self, command: str) -> tuple[str, float, bool]:
        """What happened, the reward, and whether the episode is over."""


class Episode:
    """A toolbox over one attempt at a world's task."""

    library = None

    def __init__(self, world: World) -> None:
        self.world, self.reward = world, 0.0

    def tools(self, question, posts, steps):
        @tool("Do")
        def do(command: str) -> Observation:
            """Do one thing in the world."""
            text, reward, is_over = self.world.step(command)
            self.reward += reward
            return Observation(text=text.strip() or "OK.", final=is_over)

        do.metadata = {"example": EXAMPLE}
        return [do]


def play(world: World, **settings) -> tuple[float, Answer]:
    """The reward, which only the world decides, and the agent's steps."""
    episode = Episode(world)
    run = replace(open_run(**settings), tools=episode)
    state = agent.invoke({"question": INSTRUCTION + world.reset()}, context=run)
    return episode.reward, Answer.model_validate(state["answer"])
