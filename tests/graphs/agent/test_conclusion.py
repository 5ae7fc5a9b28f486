import pytest
from langchain_core.tools import Tool

import reread
from tests.doubles.critic import critic


def test_each_sentence_gets_its_own_verdict_and_passage(ask, post):
    answer = ask(
        ["Search[ferry]", "Finish[Bicycles travel free [b2]. The crossing takes 55 minutes.]"], article=post
    )
    assert answer.text == "Bicycles travel free. The crossing takes 55 minutes."
    assert [claim.verdict for claim in answer.claims] == ["supported", "unsupported"]
    assert answer.claims[0].passage == "Bicycles travel free on the ferry."
    assert "1 of" in answer.shortfalls[0]


def test_what_was_not_read_of_a_page_supports_nothing(ask, wiki):
    answer = ask(["Search[Danube]", "Finish[The Black Sea is 2,212 metres deep.]"])
    assert answer.claims[0].verdict == "unsupported"


@pytest.mark.parametrize("text", ["80", "The crossing takes 40 minutes, so a return takes 80 minutes."])
def test_a_computed_number_cites_the_calculation(ask, post, text):
    answer = ask(["Search[crossing]", "Calculate[40 * 2]", f"Finish[{text}]"], article=post)
    assert answer.shortfalls == []
    assert "40 \\* 2 = 80" in answer.markdown


@pytest.mark.parametrize(
    ("action", "text"), [("Calculate[55]", "55"), ("files[Dogs ride free]", "Dogs ride free.")]
)
def test_the_models_own_input_supports_nothing(ask, action, text):
    files = Tool(name="files", func=lambda _: "Nothing matches.", description="Search files.")
    assert ask([action, f"Finish[{text}]"], tools=[files]).claims[0].verdict != "supported"


def test_an_answer_given_without_reading_is_still_checked_against_the_post(ask, post):
    answer = ask("Finish[Dogs must stay on the lower deck.]", article=post)
    assert (answer.basis, answer.claims[0].verdict) == ("memory", "supported")
    assert [source.id for source in answer.sources] == ["b2"]
    assert ask("Finish[The crossing takes 55 minutes.]", article=post).shortfalls


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Yes", "doubtful"),
        ("No. Dogs must stay on the lower deck.", "supported"),
        ("Yes, 12 dogs.", "unsupported"),
    ],
)
def test_a_yes_or_no_is_judged_by_its_explanation(ask, post, text, verdict):
    answer = ask(["Search[dogs]", f"Finish[{text}]"], article=post)
    assert [(claim.text, claim.verdict) for claim in answer.claims] == [(text, verdict)]


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("NOT FOUND", False),
        ("not found.", False),
        ("NOT FOUND: no such page", False),
        ("Not Found is 404.", True),
    ],
)
def test_the_model_may_say_not_found(ask, text, is_found):
    assert bool(ask(f"Finish[{text}]").text) == is_found


def test_a_tool_that_never_worked_is_named(ask):
    answer = ask(["Search[Danube]", "Finish[the Black Sea]"])
    assert answer.basis == "memory"
    assert "Cannot reach Wikipedia" in answer.warnings[0]


def test_with_no_model_the_best_passages_are_quoted(post):
    answer = reread.ask("Where must dogs stay?", post)
    assert (answer.basis, answer.shortfalls) == ("passages", [])
    assert "Dogs must stay on the lower deck." in answer.text
    assert all(claim.quoted and claim.evidence == ["b2"] for claim in answer.claims)
    assert "without a model" in answer.markdown
    assert reread.ask("Who painted Guernica?", post).basis == "none"


def test_with_no_model_and_no_source_the_key_is_named():
    with pytest.raises(reread.RereadError, match="GOOGLE_API_KEY"):
        reread.ask("Where does the Danube end?")


def test_the_critic_refuses_a_false_answer_in_the_posts_own_words(ask, post):
    script = ["Search[dogs]", "Finish[Dogs travel free on the ferry. Cyclists pay nothing for their bikes.]"]
    model = critic(lambda sentence, _: "Dogs" not in sentence, cites=["b2.1"], reason="Only bicycles do.")
    answer = ask(script, "Who rides free?", post, critic=model)
    assert [claim.verdict for claim in answer.claims] == ["unsupported", "supported"]
    assert answer.claims[1].passage == "Bicycles travel free on the ferry."
    [prompt] = model.prompts
    assert "Who rides free?" in prompt
    assert "hovercraft" not in prompt


@pytest.mark.parametrize("text", ["Yes", "Yes. Dogs must stay on the lower deck."])
@pytest.mark.parametrize(("approves", "verdict"), [(True, "supported"), (False, "unsupported")])
def test_the_critic_judges_a_yes_by_the_question(ask, post, text, approves, verdict):
    model = critic(lambda *_: approves, cites=["b2.2"])
    [claim] = ask(["Search[dogs]", f"Finish[{text}]"], "May dogs come?", post, critic=model).claims
    assert (claim.text, claim.verdict, claim.evidence) == (text, verdict, ["b2"])


def test_the_critic_can_cite_a_page_and_reasons_are_in_the_answers_language(ask, wiki):
    script = ["Search[Danube]", "Finish[다뉴브강은 흑해로 흘러듭니다. 길이는 2,850km입니다.]"]
    true, false = ask(
        script, "다뉴브강은 어디로 흐르나요?", language="ko", critic=critic(cites=["s1.1"])
    ).claims
    assert (true.verdict, true.passage) == ("supported", "The Danube flows into the Black Sea.")
    assert false.reason.startswith("자료에 없는 수치입니다")


@pytest.mark.parametrize(("said", "verdict"), [("1,160", "supported"), ("1,260", "unsupported")])
def test_a_calculators_result_must_be_repeated_rightly(ask, post, said, verdict):
    script = ["Search[crossing]", "Calculate[40 * 29]", f"Finish[The crossings take {said} minutes.]"]
    assert ask(script, article=post, critic=critic()).claims[0].verdict == verdict


def test_a_paraphrase_is_not_marked_and_the_closing_line_says_why(ask, post):
    answer = ask(["Search[dogs]", "Finish[Dogs are confined below, away from other decks.]"], article=post)
    assert answer.claims[0].verdict == "doubtful"
    assert ("(doubtful)" in answer.markdown, "Meaning was not judged" in answer.markdown) == (False, True)
