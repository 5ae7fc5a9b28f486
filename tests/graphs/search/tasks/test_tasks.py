import re
import runpy
from functools import partial
from pathlib import Path
from random import Random

import pytest

import reread
from tests.doubles.thinker import candidates, thinker

ROWS = ["HEART", "EMBER", "ABUSE", "RESIN", "TREND"]
CLUES = "|".join(["It pumps", "Glowing coal", "Misuse", "Pine sap", "Fashion"] * 2)
ENDINGS = "The kettle was cold. Nobody minded."


def entry(slot, word, confidence="high"):
    return {"slot": slot, "word": word, "confidence": confidence}


def test_a_crossword_backtracks_from_a_word_that_blocks_a_clue():
    def propose(prompt):
        board = prompt.partition("<board>")[2]
        if "h1. _____" in board:
            return [entry("h1", "valve", "certain"), entry("h1", "heart"), entry("h2", "coals!")]
        row = int(re.search(r"h(\d)\. _", board)[1])
        return [entry(f"h{row}", ROWS[row - 1]), entry("v1", "xxxxx"), entry("h1", "heart")]

    model = thinker(propose, rate=lambda board: "impossible" if "v1. VE" in board else "likely")
    solution = reread.solve("crosswords", CLUES, model=model)
    assert (solution.status, solution.answer.split()) == ("unverified", ROWS)
    assert [t.status for t in solution.thoughts if t.parents == [1]] == ["pruned", "invalid", "invalid"]
    assert {"not five letters", "already filled", "does not fit H____"} <= {t.note for t in solution.thoughts}


def writer(*passages):
    def propose(prompt):
        attempt = int("attempt 2" in prompt)
        return [passages[attempt] if "<plan>" in prompt else f"Plan {attempt}"]

    return thinker(propose)


def test_writing_votes_on_a_plan_and_keeps_only_passages_that_end_as_asked():
    good = "We came home late. The kettle was cold.\n\nWe drank water. Nobody minded!"
    model = writer("We came home.\n\nNobody minded.", good)
    solution = reread.solve("writing", ENDINGS, model=model)
    assert (solution.status, solution.steps) == ("unverified", ["Plan 1", good])
    assert "<plan>\nPlan 1" in model.prompts[-1]


def test_the_endings_alone_are_not_a_passage():
    solution = reread.solve("writing", ENDINGS, model=writer(*["The kettle was cold.\n\nNobody minded."] * 2))
    assert solution.status == "unsolved"
    assert "fails the check" in solution.markdown


def test_a_free_problem_takes_as_many_steps_as_the_model_needs():
    def propose(prompt):
        if "None yet" in prompt:
            return [{"step": "A guess.", "final_answer": "7"}, {"step": "12 a minute.", "final_answer": ""}]
        return [{"step": "60 / 12 = 5.", "final_answer": "5 minutes"}]

    model = thinker(propose, rate=lambda state: "impossible" if "guess" in state else "likely")
    solution = reread.solve("problem", "How long do 60 posts take?", model=model)
    assert (solution.status, solution.answer, len(solution.steps)) == ("unverified", "5 minutes", 2)


def moves(*steps, answer=""):
    return [{"step": step, "final_answer": answer} for step in steps]


def planner(**replies):
    """Never done: each step leads to three more."""

    def propose(prompt):
        last = re.search(r"(.*)\n</steps>", prompt)[1].replace("None yet.", "Plan ")
        return moves(*(last + letter for letter in "abc"))

    return thinker(propose, **replies)


def test_a_free_problem_compares_two_levels_and_then_writes_up_the_best_path():
    model = planner(rate=lambda state: "sure" if state.endswith("Plan bc") else "likely")
    solution = reread.solve("problem", "Plan a trip.", model=model)
    assert [len(candidates(prompt)) for prompt in model.prompts] == [0, 3, 0, 0, 6, 0]
    assert "<steps>\nPlan b\nPlan bc\n</steps>" in model.prompts[-1]
    assert (solution.answer, solution.steps) == ("Written up.", ["Plan b", "Plan bc", "The rest follows."])


@pytest.mark.parametrize("seed", range(40))
def test_a_free_problem_is_answered_in_six_calls_whatever_is_proposed_and_rated(seed):
    def propose(prompt):
        random = Random(f"{seed}{prompt}")
        steps = [
            f"{n} {random.random()} " * random.choice([0, 1, 99]) for n in range(random.choice([0, 1, 3, 50]))
        ]
        return [{"step": step, "final_answer": random.choice(["", "", "", " ", "Early."])} for step in steps]

    ratings = Random(seed).choice([["impossible"], ["sure"], ["sure", "likely", "impossible"]])
    model = thinker(propose, rate=lambda state: Random(state).choice(ratings))
    solution = reread.solve("problem", "Plan a trip.", model=model)
    assert solution.usage.calls <= 6
    assert solution.answer in ("Early.", "Written up.")


def test_a_write_up_beats_an_answer_that_lost_to_its_path_unless_it_fails():
    def propose(prompt):
        return moves("Look.") + moves("Guess.", answer="7") if "None yet" in prompt else moves("Count.")

    for written, answer in {"5": "5", " ": "7"}.items():
        rate = {"Look.": "sure", "Guess.\nAnswer: 7": "likely"}.get
        model = thinker(propose, rate, write=lambda _, written=written: written)
        assert reread.solve("problem", "How many?", model=model, cache=False).answer == answer


def test_steps_with_no_write_up_are_not_passed_off_as_an_answer():
    solution = reread.solve("problem", "Plan a trip.", model=planner(write=lambda _: ""))
    assert (solution.status, solution.answer, bool(solution.shortfalls)) == ("unsolved", None, True)


@pytest.mark.parametrize(
    ("settings", "calls"), [({"breadth": 3}, 7), ({"max_depth": 3}, 9), ({"max_expansions": 1}, 3)]
)
def test_settings_widen_or_narrow_a_free_problem_and_it_is_still_written_up(settings, calls):
    solution = reread.solve("problem", "Plan a trip.", model=planner(), **settings)
    assert (solution.usage.calls, solution.answer) == (calls, "Written up.")


def test_the_example_task_runs(monkeypatch, capsys):
    rungs = {"cold": ["bold", "warm", "cord"], "cord": ["card"], "card": ["ward"], "ward": ["warm"]}
    model = thinker(lambda prompt: rungs.get(re.search(r"letter from: (\w+)", prompt)[1], []))
    monkeypatch.setattr(reread, "solve", partial(reread.solve, model=model))
    runpy.run_path(Path(__file__).parents[4] / "examples/own_task.py")
    assert capsys.readouterr().out.startswith("cold cord card ward warm\n")
