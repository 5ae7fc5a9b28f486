import contextlib
import re
from fractions import Fraction
from functools import cache
from itertools import permutations

import pytest
from hypothesis import given, strategies as st

import reread
from reread.graphs.search.tasks import TASKS
from tests.doubles.thinker import thinker

GAME = TASKS["game24"]


def play(problem, *proposals):
    path = []
    for proposal in proposals:
        path.append(GAME.step(problem, path, proposal))
    return path[-1]


@pytest.mark.parametrize(
    "proposal",
    [
        "4 * 9 = 36",
        "2. 9 × 4 = 36",
        "- 4x9=36",
        "4 * 9 = 36 (left: 1 2)",
        "**4 * 9 = 36**",
        "1) `4 * 9 = 36`",
    ],
)
def test_a_step_is_read_however_it_is_dressed(proposal):
    assert play("4 9 10 13", proposal).state == "10 13 36"


@pytest.mark.parametrize(
    ("proposal", "reason"),
    [
        ("Possible next steps:", "not of the form"),
        ("4 + 9 + 10 = 23", "not of the form"),
        ("4 + 4 = 8", "4 is not among"),
        ("4 + 9 = 24", "the result is 13"),
        ("9 / 4 = 2", "the result is 9/4"),
        ("4 / 0 = 0", "zero"),
    ],
)
def test_a_wrong_step_is_refused_with_its_reason(proposal, reason):
    with pytest.raises(ValueError, match=reason):
        play("0 4 9 10", proposal)


@pytest.mark.parametrize(
    "steps",
    [("8/3 = 8/3", "3 - 8/3 = 1/3", "8 / (1/3) = 24"), ("8 / 3 ≈ 2.67", "3 - 2.67 = 0.33", "8 / 0.33 = 24")],
)
def test_fractions_stay_exact(steps):
    answer = play("3 3 8 8", *steps).answer
    assert answer == "8 / (3 - (8 / 3)) = 24"
    assert GAME.check("3 3 8 8", answer)


@pytest.mark.parametrize(
    "answer",
    [
        "4 * 6",
        "(4 + 2) * 3 * 1 = 24",
        "4 ** 1 * 2 * 3",
        "1 * 2 * 3 * 4 * 1",
        "4 / (3 - 2 - 1)",
        "f(1,2,3,4)",
        "",
    ],
)
def test_the_check_refuses_what_is_not_24_from_these_numbers(answer):
    assert GAME.check("1 2 3 4", answer) is False


@given(st.text("0123456789+-*/=(). x\0", max_size=30))
def test_any_text_is_a_step_or_is_refused(text):
    assert GAME.check("5 5 5 5", text) is False or text.count("5") == 4
    with contextlib.suppress(ValueError):
        assert len(play("0 1 2 3", text).state.split()) == 3


@cache
def steps_from(state):
    """Every step, with the state that it leaves."""
    found = {}
    for a, b, *rest in permutations(map(Fraction, state.split())):
        for sign, value in {"+": a + b, "-": a - b, "*": a * b, **({"/": a / b} if b else {})}.items():
            found[f"({a}) {sign} ({b}) = {value}"] = " ".join(map(str, sorted([*rest, value])))
    return found


@cache
def is_solvable(state):
    return any(map(is_solvable, steps_from(state).values())) if " " in state else state == "24"


def expert():
    return thinker(
        lambda prompt: list(steps_from(re.search("Numbers left: (.*)", prompt)[1]))[::-1],
        rate=lambda state: "sure" if is_solvable(state) else "impossible",
    )


@pytest.mark.parametrize("numbers", ["4 9 10 13", "1 2 3 4", "3 3 8 8", "1 5 5 5", "6 6 6 6"])
def test_a_model_that_is_never_wrong_takes_five_calls_however_many_ways_there_are(numbers):
    solution = reread.solve("game24", numbers, model=expert())
    assert (solution.status, solution.usage.calls) == ("solved", 5)


def test_a_puzzle_is_solved_although_every_rating_calls_it_impossible():
    steps = {
        "4 9 10 13": ["13 - 9 = 4", "4 + 9 = 13"],
        "4 4 10": ["10 - 4 = 6", "4 + 4 = 8"],
        "4 6": ["4 * 6 = 24"],
    }
    model = thinker(lambda prompt: steps.get(re.search("left: (.*)", prompt)[1], []), lambda _: "impossible")
    assert reread.solve("game24", "4 9 10 13", model=model).status == "solved"


@pytest.mark.parametrize(("settings", "calls"), [({}, 8), ({"max_expansions": 6}, 12)])
def test_a_puzzle_with_no_solution_is_given_up_after_three_second_chances(settings, calls):
    solution = reread.solve("game24", "1 1 2 3", model=expert(), **settings)
    assert (solution.status, solution.usage.calls) == ("unsolved", calls)
