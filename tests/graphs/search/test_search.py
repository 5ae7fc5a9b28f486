import asyncio
import itertools
import re
import threading
from collections import Counter

import pytest
from langgraph.checkpoint.memory import InMemorySaver

import reread
from reread.graphs.search import search
from reread.graphs.search.tasks import Preset, Step, Task
from tests.doubles.scripted import Scripted
from tests.doubles.thinker import candidates, player_of_24, thinker
from tests.runs import open_run


class Spelling(Task):
    """Spell the problem, a letter a step."""

    name = "spelling"
    frugal = Preset(max_depth=3)

    def goal(self, problem):
        return "Spell the word."

    def ask(self, problem, path):
        return f"So far: <{path[-1].state if path else ''}>"

    def step(self, problem, path, proposal):
        if len(proposal) != 1:
            raise ValueError("not a letter")
        word = (path[-1].state if path else "") + proposal
        return Step(text=proposal, state=word, answer=word if len(word) == len(problem) else None)

    def check(self, problem, answer):
        return answer == problem


class Unchecked(Spelling):
    def check(self, problem, answer):
        return None


def so_far(prompt):
    return re.search(r"So far: <(\w*)>", prompt)[1]


def letters(prompt):
    """All three when asked to propose, and one that depends on the attempt when asked for a sample."""
    attempt = re.search(r"attempt (\d+)", prompt)
    return ["abc"[(int(attempt[1]) - 1) % 3]] if attempt else list("abc")


def speller(word):
    return thinker(
        letters,
        rate=lambda state: "sure" if word.startswith(state) else "impossible",
        prefer=lambda states: max(states, key=word.startswith),
    )


def solve(problem, model, task=None, **settings):
    return reread.solve(task or Spelling(), problem, model=model, cache=False, **settings)


def statuses(solution):
    return {thought.state: thought.status for thought in solution.thoughts[1:]}


@pytest.mark.parametrize(
    ("strategy", "generate", "evaluate", "select"),
    list(itertools.product(["bfs", "dfs"], ["propose", "sample"], ["value", "vote"], ["greedy", "sample"])),
)
def test_every_combination_follows_a_good_judge(strategy, generate, evaluate, select):
    settings = {"strategy": strategy, "generate": generate, "evaluate": evaluate, "select": select}
    solution = solve("cab", speller("cab"), breadth=1, **settings)
    assert (solution.status, solution.answer, solution.steps) == ("solved", "cab", ["c", "a", "b"])
    assert not solution.shortfalls


def test_code_refuses_and_merges_candidates_before_one_call_values_the_rest():
    model = player_of_24()
    solution = reread.solve("game24", "4 9 10 13", model=model, breadth=1)
    assert [t.status for t in solution.thoughts if t.parents == [0]] == [
        "invalid", "pruned", "kept", "repeated", "invalid",
    ]  # fmt: skip
    assert list(filter(None, map(candidates, model.prompts))) == [["10 13 13", "4 4 10"], ["8 10", "4 6"]]
    assert solution.answer == "(13 - 9) * (10 - 4) = 24"
    assert solution.usage.calls == 5


def test_the_paper_preset_sums_three_separate_ratings():
    model = player_of_24()
    solution = reread.solve("game24", "4 9 10 13", model=model, preset="paper")
    scores = {t.state: t.score for t in solution.thoughts if t.score}
    assert scores == {"10 13 13": 0.003, "4 4 10": 60, "8 10": 0.003, "4 6": 60}
    asked = [prompt for prompt in model.prompts if candidates(prompt) == ["4 6"]]
    assert len(set(asked)) == 3


def test_samples_differ_in_their_prompts_and_survive_the_cache():
    model = speller("c")
    first = reread.solve(Spelling(), "c", model=model, generate="sample", samples=12)
    assert len(set(model.prompts)) == first.usage.calls == 12


def test_a_levels_calls_run_at_once_and_keep_their_order():
    together, later_one_done = threading.Barrier(3, timeout=10), threading.Event()

    def propose(prompt):
        if so_far(prompt):
            together.wait()
            later_one_done.set() if so_far(prompt) == "c" else later_one_done.wait(10)
        return list("abc")

    solution = solve("zz", thinker(propose), breadth=3)
    assert [t.state for t in solution.thoughts[4:]] == [a + b for a in "abc" for b in "abc"]


def test_depth_first_prunes_and_backtracks():
    ratings = {"a": "sure", "b": "impossible", "c": "likely", "cb": "likely"}
    model = thinker(letters, rate=lambda state: ratings.get(state, "impossible"))
    solution = solve("cba", model, strategy="dfs", breadth=3)
    assert [so_far(prompt) for prompt in model.prompts if not candidates(prompt)] == ["", "a", "c", "cb"]
    assert solution.answer == "cba"
    assert [statuses(solution)[state] for state in ("b", "aa", "ab", "ac")] == ["pruned"] * 4


def expanded(model):
    return [so_far(prompt) for prompt in model.prompts if not candidates(prompt)]


def test_a_wide_level_leaves_out_what_is_impossible_unless_the_preset_is_the_papers():
    class WithPaper(Spelling):
        paper = Spelling.frugal

    for preset, states in {"frugal": ["", "c", "ca"], "paper": ["", "a", "c", "ca", "cb"]}.items():
        model = speller("cab")
        assert solve("cab", model, WithPaper(), preset=preset).status == "solved"
        assert sorted(expanded(model)) == states


def test_a_dead_end_goes_back_to_the_outranked_and_only_then_to_the_impossible():
    ratings = {"a": "impossible", "b": "likely", "c": "sure"}
    model = thinker(letters, rate=ratings.get)
    solution = solve("ab", model, breadth=1, max_depth=2, max_expansions=9)
    assert (expanded(model), solution.answer) == (["", "c", "b", "a"], "ab")
    assert "rated impossible" in solution.thoughts[1].note


def test_an_outranked_answer_stands_when_its_rival_leads_nowhere():
    class Short(Unchecked):
        def step(self, problem, path, proposal):
            return Step(text=proposal, state=proposal, answer="b" if proposal == "b" else None)

    model = thinker(lambda prompt: [] if so_far(prompt) else ["a", "b"], {"a": "sure", "b": "likely"}.get)
    solution = solve("?", model, Short(), breadth=1)
    assert (solution.answer, solution.usage.calls) == ("b", 3)


def test_a_state_that_comes_up_again_is_not_valued_again():
    class Unordered(Spelling):
        def step(self, problem, path, proposal):
            return Step(text=proposal, state="".join(sorted((path[-1].state if path else "") + proposal)))

    model = thinker(letters)
    solve("zzz", model, Unordered(), strategy="dfs", breadth=2, max_depth=3)
    valued = Counter(state for prompt in model.prompts for state in candidates(prompt))
    assert len(valued) > 10
    assert set(valued.values()) == {1}


def test_a_vote_for_twelve_is_not_a_vote_for_two():
    model = thinker(lambda _: list("abcdefghijklm"), prefer=lambda states: states[11])
    solution = solve("?", model, Unchecked(), evaluate="vote")
    assert solution.answer == candidates(model.prompts[1])[11]


def test_a_voter_who_always_takes_the_first_favours_nobody():
    model = thinker(letters, prefer=lambda states: states[0])
    solution = solve("?", model, Unchecked(), evaluate="vote", evaluations=3)
    assert [t.score for t in solution.thoughts[1:]] == [1 / 3] * 3


@pytest.mark.parametrize("evaluate", ["value", "vote"])
def test_drawing_is_seeded_and_works_when_every_score_is_zero(evaluate):
    spoiled = {"reason": "", "best": 99, "ratings": [{"candidate": 99, "reason": "", "rating": "sure"}]}

    def draw(seed):
        model = Scripted(reply=[{"steps": list("abcdefgh")}, spoiled])
        solution = solve("?", model, Unchecked(), evaluate=evaluate, select="sample", seed=seed)
        assert not any(thought.score for thought in solution.thoughts)
        return solution.answer

    drawn = [draw(seed) for seed in (1, 1, 2, 3, 4)]
    assert drawn[0] == drawn[1]
    assert len(set(drawn)) > 1


def test_many_candidates_are_valued_in_calls_that_fit_the_context():
    model = thinker(lambda _: list("abcdefghijklmnopqrst"))
    solution = solve("?", model, Unchecked(), context_tokens=1024)
    assert len(model.prompts) > 2
    assert all(thought.score == 1 for thought in solution.thoughts[1:])


def test_a_wrong_answer_is_never_solved_and_an_unchecked_one_is_unverified():
    wrong = solve("zz", speller("ab"))
    assert (wrong.status, wrong.answer, bool(wrong.shortfalls)) == ("unsolved", None, True)
    unchecked = solve("zz", speller("ab"), Unchecked())
    assert (unchecked.status, unchecked.answer, unchecked.shortfalls) == ("unverified", "ab", [])
    assert "Unverified" in unchecked.markdown


@pytest.mark.parametrize(
    ("limit", "calls"), [({"max_calls": 3}, 3), ({"max_expansions": 2}, 4), ({"max_depth": 1}, 2)]
)
def test_a_limit_ends_the_search_with_the_furthest_attempt(limit, calls):
    solution = solve("cab", speller("cab"), breadth=1, **limit)
    assert (solution.status, solution.usage.calls, solution.steps[0]) == ("unsolved", calls, "c")


def test_one_failed_call_costs_one_branch():
    model = thinker(lambda prompt: "not a list" if so_far(prompt) == "a" else list("abc"))
    solution = solve("bc", model)
    assert solution.answer == "bc"
    assert "skipped" in solution.warnings[0]


def test_a_model_that_never_answers_is_an_error():
    with pytest.raises(reread.RereadError):
        solve("ab", Scripted(reply="I would rather not."))


@pytest.mark.parametrize(("strategy", "calls"), [("direct", 1), ("cot", 1), ("cot-sc", 5)])
def test_baselines_answer_without_a_search(strategy, calls):
    solution = solve("cab", Scripted(reply={"reasoning": "I spell it.", "answer": "cab"}), strategy=strategy)
    assert (solution.status, solution.usage.calls) == ("solved", calls)


def test_self_consistency_takes_the_majority_even_when_the_check_would_not():
    model = Scripted(
        reply=lambda prompt: {"reasoning": "", "answer": "bac" if "attempt" in prompt else "cab"}
    )
    assert solve("cab", model, strategy="cot-sc").status == "unsolved"


@pytest.mark.parametrize(
    ("task", "problem", "settings", "message"),
    [
        ("game24", "4 9 10 13", {"model": "offline"}, "GOOGLE_API_KEY"),
        ("chess", "e4", {}, "The tasks are: game24"),
        ("game24", "4 9 ten", {}, "four whole numbers"),
        ("crosswords", "a|b", {}, "ten clues"),
        ("problem", " ", {}, "empty"),
        ("problem", "Why?", {"preset": "paper"}, "no paper preset"),
        (Spelling, "Why?", {}, "subclass"),
    ],
)
def test_a_bad_request_is_refused_before_any_call(task, problem, settings, message):
    model = player_of_24()
    with pytest.raises(reread.RereadError, match=message):
        reread.solve(task, problem, **{"model": model, **settings})
    assert not model.prompts


def test_a_thread_used_twice_starts_afresh():
    graph, config = search.copy({"checkpointer": InMemorySaver()}), {"configurable": {"thread_id": "1"}}

    def ask(problem):
        request = {"task": "game24", "problem": problem}
        return asyncio.run(graph.ainvoke(request, config, context=open_run(model=player_of_24())))["solution"]

    assert ask("4 9 10 13")["status"] == "solved"
    second = ask("1 1 1 1")
    assert (second["status"], [t["text"] for t in second["thoughts"]]) == ("unsolved", ["1 1 1 1"])
