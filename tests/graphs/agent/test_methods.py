import pytest

from tests.doubles.scripted import Scripted

LOOK_UP = ["Search[Danube]", "Finish[the Black Sea]"]


def votes(*answers):
    return [f"Thought: Let me see.\nAnswer: {answer}" for answer in answers]


@pytest.mark.parametrize(
    ("method", "reply", "thought"),
    [
        ("standard", "the Black Sea", ""),
        ("standard", "<answer>the Black Sea</answer>", ""),
        ("standard", "**Answer:** the Black Sea", ""),
        ("cot", "Thought: It flows east.\nAnswer: the Black Sea\n\nAnything else?", "It flows east."),
        ("cot", "It flows east.\nFinal answer: the Black Sea", "It flows east."),
        ("react", "Finish[the Black Sea]", ""),
    ],
)
def test_an_answer_from_memory_is_labelled(ask, wiki, method, reply, thought):
    answer = ask(reply, method=method)
    assert (answer.text, answer.basis, answer.steps[0].thought) == ("the Black Sea", "memory", thought)
    assert [(claim.verdict, claim.checked_by) for claim in answer.claims] == [("doubtful", [])]
    assert "model's memory" in answer.markdown
    assert (answer.usage.calls, wiki.requests) == (1, [])


def test_act_only_shows_and_keeps_no_thoughts(ask, wiki):
    model = Scripted(reply=[f"Thought: Unasked.\n{action}" for action in LOOK_UP])
    answer = ask(model, method="act")
    assert answer.basis == "sources"
    assert not any("Thought" in each or "Unasked" in each for each in model.prompts)
    assert "Action 2: Search[Mary Shelley]" in model.prompts[0]


def test_self_consistency_counts_alike_answers_together(ask):
    answer = ask(votes("1.5", "The Black Sea.", "15", "black sea", "-15"), method="cot-sc", concurrency=1)
    assert answer.votes == {"The Black Sea.": 2, "1.5": 1, "15": 1, "-15": 1}
    assert answer.text == "The Black Sea."
    assert "2 of 5" in answer.markdown


@pytest.mark.parametrize(
    ("ballots", "basis"),
    [("AABC", "memory"), ("AABCD", "sources"), (["NOT FOUND"] * 3, "sources")],
)
def test_a_vote_under_half_backs_off_to_react(ask, wiki, ballots, basis):
    answer = ask([*votes(*ballots), *LOOK_UP], method="cot-sc-react", samples=len(ballots))
    assert (answer.basis, bool(wiki.requests)) == (basis, basis == "sources")


def test_react_backs_off_to_a_vote_only_without_an_answer(ask, wiki):
    assert ask(LOOK_UP, method="react-cot-sc").usage.calls == 2
    answer = ask(["Search[Black Sea]", *votes("Romania")], method="react-cot-sc", max_steps=1, samples=3)
    assert (answer.text, answer.basis, answer.votes, answer.shortfalls) == (
        "Romania",
        "memory",
        {"Romania": 3},
        [],
    )
    assert [step.tool for step in answer.steps] == ["Search", "Finish"]


def test_a_model_that_does_not_remember_is_not_found(ask):
    assert ask(votes("NOT FOUND"), method="cot").basis == "none"
