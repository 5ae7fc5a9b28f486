"""A model that answers the search's prompts from small functions."""

import re

from tests.doubles.scripted import Scripted, fields


def candidates(prompt):
    listing = re.search(r"<candidates>\n(.*)\n</candidates>", prompt, re.DOTALL)
    return [text.strip() for text in re.split(r"(?m)^\w+ \d+:\n", listing[1])[1:]] if listing else []


def thinker(propose, rate=lambda state: "likely", prefer=max, write=lambda prompt: "Written up."):
    """`propose(prompt)` gives the steps, `rate(state)` a rating, `prefer(states)` the one to vote for, and
    `write(prompt)` a whole answer."""

    def reply(prompt):
        if "answer" in fields(prompt):
            return {"reasoning": "The rest follows.", "answer": write(prompt)}
        states = candidates(prompt)
        if not states:
            steps = propose(prompt)
            return steps if isinstance(steps, Exception) else {"steps": steps}
        if "best" in fields(prompt):
            return {"reason": "", "best": states.index(prefer(states)) + 1}
        ratings = [{"candidate": n, "reason": "", "rating": rate(state)} for n, state in enumerate(states, 1)]
        return {"ratings": ratings}

    return Scripted(reply=reply)


def player_of_24():
    """Solves 4 9 10 13, with some mistakes and chatter on the way."""
    steps = {
        "4 9 10 13": ["Here are the steps:", "4 + 9 = 13", "13 - 9 = 4", "9 + 4 = 13", "4 * 9 = 35"],
        "4 4 10": ["4 + 4 = 8", "10 - 4 = 6"],
        "4 6": ["4 + 6 = 10", "4 * 6 = 24"],
    }
    return thinker(
        lambda prompt: steps.get(re.findall(r"(?m): ([\d/ -]+)$", prompt)[-1], []),
        rate=lambda state: "sure" if state in steps else "impossible",
    )
