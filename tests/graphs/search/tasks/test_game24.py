import contextlib

import pytest
from hypothesis import given, strategies as st

from reread.graphs.search.tasks import TASKS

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
