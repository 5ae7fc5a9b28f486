import re
from dataclasses import replace

import pytest

import reread
from reread.graphs.checking import checking
from reread.graphs.values import Block, RereadError
from reread.render.reverse import sentences_of
from tests.doubles.scripted import Scripted
from tests.runs import open_run

TRUE = "The cluster handles 1.2k queries per second."
LOOSE = "The new index delights customers and simplifies hiring for queries."
INVENTED = "The cluster handles 9,000 queries per second."


def critic(approves, cites=()):
    """A model whose opinion is `approves(sentence, blocks)`."""

    def reply(prompt):
        blocks, _, summary = prompt.partition("<summary>")
        numbered = re.findall(r"(?m)^(\d+)\. (.*)", summary.partition("</summary>")[0])
        opinions = [
            {"sentence": int(n), "supported": approves(s, blocks), "cites": cites} for n, s in numbered
        ]
        return {"opinions": opinions}

    return Scripted(reply=reply)


def check_summary(text, article, run):
    request = {"article": article, "sentences": sentences_of(text, article)}
    return reread.Report(**checking.invoke(request, context=run)["report"])


def padded(article):
    """The article after enough other text to overflow a small context."""
    filler = "Gardeners water their tomatoes early on warm summer mornings. " * 12
    blocks = [Block(id=f"b{n}", kind="paragraph", text=filler, markdown=filler) for n in range(20, 32)]
    return type(article)(title=article.title, blocks=[*blocks, *article.blocks])


def test_an_unsupported_sentence_is_a_shortfall(article):
    assert not check_summary(f"{TRUE} {LOOSE}", article, open_run(model="offline")).shortfalls
    report = check_summary(f"{TRUE} {INVENTED}", article, open_run(model="offline"))
    assert report.shortfalls == ["Unsupported sentences: 1 of 2."]
    assert "9,000" in report.markdown


@pytest.mark.parametrize("summary", ["", " \n", "# Only a heading\n\n---"])
def test_an_empty_summary_is_an_error(article, summary):
    with pytest.raises(RereadError, match="no sentence"):
        check_summary(summary, article, open_run(model="offline"))


def test_a_skipped_judge_and_an_unjudged_translation_are_named(article, judge_giving):
    run = replace(open_run(model="offline"), judge=judge_giving(0.99))
    report = check_summary("초당 1,200건을 처리한다.", article, run)
    assert report.language == "ko"
    assert ["'ko'" in report.warnings[0], "--model" in report.warnings[1]] == [True, True]


def test_the_judge_gets_the_open_sentences_in_one_batch(article, judge_giving):
    run = replace(open_run(model="offline"), judge=judge_giving(0.99))
    report = check_summary(f"{TRUE} {INVENTED} Each worker makes three attempts. {LOOSE}", article, run)
    assert [[sentence for _, sentence in batch] for batch in run.judge.batches] == [[TRUE, LOOSE]]
    assert ["nli" in claim.checked_by for claim in report.claims] == [True, False, False, True]


def test_one_call_judges_what_the_rules_left_open(article):
    model = critic(lambda sentence, blocks: sentence != TRUE)
    report = check_summary(f"{INVENTED} {TRUE} {LOOSE}", article, open_run(model=model))
    assert [(claim.verdict, claim.checked_by) for claim in report.claims] == [
        ("unsupported", ["rules"]),
        ("unsupported", ["rules", "model"]),
        ("supported", ["rules", "model"]),
    ]
    assert len(model.prompts) == 1


def test_a_small_context_gets_only_the_evidence(article):
    model = critic(lambda sentence, blocks: "1,200" in blocks)
    report = check_summary(f"{TRUE} {LOOSE}", padded(article), open_run(model=model, context_tokens=2048))
    assert [claim.verdict for claim in report.claims] == ["supported"] * 2
    assert ["tomatoes" in prompt for prompt in model.prompts] == [False]


def test_a_translation_is_shown_each_part_and_cited_by_the_model(article):
    model = critic(lambda sentence, blocks: "wildcard" in blocks, cites=["[b3]"])
    run = open_run(model=model, context_tokens=2048)
    [claim] = check_summary("와일드카드 검색은 안 된다.", padded(article), run).claims
    assert (claim.verdict, claim.evidence) == ("supported", ["b3"])
    assert len(model.prompts) > 1


def test_a_sentence_the_model_skips_is_not_called_judged(article):
    model = Scripted(
        reply={"opinions": [{"sentence": 1, "supported": True}, {"sentence": 9, "supported": True}]}
    )
    report = check_summary(f"{TRUE} {LOOSE}", article, open_run(model=model))
    assert (report.claims[1].verdict, report.claims[1].checked_by) == ("doubtful", ["rules"])
    assert "did not judge 1" in report.shortfalls[0]
