import re
import runpy
from functools import partial
from pathlib import Path

import reread
from tests.doubles.thinker import thinker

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


def test_the_example_task_runs(monkeypatch, capsys):
    rungs = {"cold": ["bold", "warm", "cord"], "cord": ["card"], "card": ["ward"], "ward": ["warm"]}
    model = thinker(lambda prompt: rungs.get(re.search(r"letter from: (\w+)", prompt)[1], []))
    monkeypatch.setattr(reread, "solve", partial(reread.solve, model=model))
    runpy.run_path(Path(__file__).parents[4] / "examples/own_task.py")
    assert capsys.readouterr().out.startswith("cold cord card ward warm\n")
