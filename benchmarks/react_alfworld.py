"""ALFWorld games, played through the agent's loop and judged by the game's own goal check.

    pip install "textworld[pddl]" alfworld
    python -m benchmarks.react_alfworld --data DIR --model NAME [--methods react,act] [--limit N]

Without `--model`, ALFWorld's planner dictates each move as the model's reply. That tests the adapter, the
parser and the repeat guard on runs that should win, and says nothing about any model.
"""

import gzip
import sys
import tempfile
from pathlib import Path

import textworld
from alfworld.agents.environment.alfred_tw_env import AlfredDemangler

from benchmarks.data import print_table, rows
from benchmarks.react import arguments, settings
from benchmarks.react_world import play
from tests.doubles.scripted import Scripted

PAPER_STEPS = 50

COMMANDS = (
    "The commands are: go to PLACE, open PLACE, close PLACE, take THING from PLACE, put THING in/on "
    "PLACE, clean THING with sinkbasin 1, heat THING with microwave 1, cool THING with fridge 1, use "
    "LAMP, inventory. Name things and places with their numbers. You must be at a place to use it, and "
    "you can hold one thing."
    "\n"
)


class Game:
    def __init__(self, packed: Path, with_plan: bool) -> None:
        infos = textworld.EnvInfos(won=True, policy_commands=with_plan)
        self._folder = tempfile.TemporaryDirectory()
        path = Path(self._folder.name, packed.stem)
        path.write_bytes(gzip.decompress(packed.read_bytes()))
        self._game = textworld.start(str(path), infos, wrappers=[AlfredDemangler()])
        self.plan: list[str] = []

    def reset(self) -> str:
        state = self._game.reset()
        self.plan = list(state.policy_commands or [])
        self._game.request_infos.policy_commands = False  # planning again after each move is slow
        return COMMANDS + state.feedback.partition("\n\n")[2]

    def step(self, command: str) -> tuple[str, float, bool]:
        state, _, is_over = self._game.step(command)
        return state.feedback, float(state.won), is_over


def attempt(packed: Path, given: dict) -> tuple[float, int, int]:
    """The reward, the steps taken, and how many of them repeated an earlier one."""
    game = Game(packed, with_plan=not given["model"])
    if not given["model"]:
        planner = Scripted(reply=lambda _: f"Action: Do[{game.plan.pop(0)}]" if game.plan else "Finish[done]")
        given = given | {"model": planner, "cache": False}
    reward, answer = play(game, **given)
    print(
        f"{packed.name[:50]} {reward}: {' '.join(step.action[:40] for step in answer.steps)}", file=sys.stderr
    )
    return reward, len(answer.steps), sum(step.repeated for step in answer.steps)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--methods", default="react")
    parser.set_defaults(max_steps=PAPER_STEPS)
    asked = parser.parse_args()
    games = rows(asked.data, "react/alfworld")[: asked.limit]
    lines = []
    for method in asked.methods.split(","):
        results = [attempt(asked.data / row["game"], settings(asked) | {"method": method}) for row in games]
        won, steps, repeats = map(sum, zip(*results, strict=True))
        kinds = len({row["task_type"] for row in games})
        lines.append([asked.model or "planner", method, f"{won:.0f} of {len(games)}", kinds, steps, repeats])
    print_table(["Player", "Method", "Won", "Kinds of task", "Steps", "Repeated steps"], lines)


if __name__ == "__main__":
    main()
