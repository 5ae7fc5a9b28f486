"""A search task of your own: a word ladder. Needs a model; run it as `python examples/own_task.py`."""

import reread
from reread import Preset, Step, Task


class Ladder(Task):
    name = "ladder"
    frugal = Preset(breadth=2, max_depth=5)

    def goal(self, problem):
        first, last = problem.split()
        return f"Turn {first} into {last} through real words, one letter at a time. An answer lists them all."

    def ask(self, problem, path):
        return f"A step is one English word that differs by one letter from: {ladder(problem, path)[-1]}"

    def step(self, problem, path, proposal):
        word, words = proposal.strip().lower(), ladder(problem, path)
        if len(word) != len(words[-1]) or sum(a != b for a, b in zip(word, words[-1], strict=True)) != 1:
            raise ValueError("does not change exactly one letter")  # refused before the model rates it
        is_last = word == problem.split()[1]
        return Step(text=word, state=word, answer=" ".join([*words, word]) if is_last else None)


def ladder(problem, path):
    return [problem.split()[0], *(step.text for step in path)]


print(reread.solve(Ladder(), "cold warm").markdown)
