from dataclasses import replace

import pytest

import reread
from reread.graphs.checking import checking
from reread.graphs.values import Block, RereadError
from reread.render.reverse import sentences_of
from tests.doubles.critic import FixedJudge, critic
from tests.doubles.scripted import Scripted
from tests.runs import open_run

TRUE = "The cluster handles 1.2k queries per second."
LOOSE = "The new index delights customers and simplifies hiring for queries."
INVENTED = "The cluster handles 9,000 queries per second."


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


def test_a_skipped_judge_and_an_unjudged_translation_are_named(article):
    run = replace(open_run(model="offline"), judge=FixedJudge(0.99))
    report = check_summary("초당 1,200건을 처리한다.", article, run)
    assert report.language == "ko"
    assert ["skipped" in report.warnings[0], "--model" in report.warnings[1]] == [True, True]


def test_the_judge_gets_only_the_open_sentences(article):
    run = replace(open_run(model="offline"), judge=FixedJudge(0.99))
    report = check_summary(f"{TRUE} {INVENTED} Each worker makes three attempts. {LOOSE}", article, run)
    assert [sentence for _, sentence in run.judge.pairs] == [TRUE, LOOSE]
    assert ["nli" in claim.checked_by for claim in report.claims] == [True, False, False, True]
    assert "not judged" not in report.markdown


def test_without_a_better_layer_the_report_says_so_once_and_marks_no_paraphrase(article):
    report = check_summary(
        f"{LOOSE} {LOOSE.replace('hiring', 'billing')}", article, open_run(model="offline")
    )
    assert [claim.verdict for claim in report.claims] == ["doubtful"] * 2
    assert "doubtful" not in report.markdown
    assert report.markdown.count("Meaning was not judged") == 1
    assert "Not judged" in reread.dumps(report, "html")


def test_one_call_judges_every_sentence_and_overrules_no_rule(article):
    model = critic(lambda sentence, blocks: sentence != TRUE)
    report = check_summary(f"{INVENTED} {TRUE} {LOOSE}", article, open_run(model=model))
    assert [claim.verdict for claim in report.claims] == ["unsupported", "unsupported", "supported"]
    assert len(model.prompts) == 1


def test_the_passage_is_the_one_that_the_critic_cites(article):
    text = "Searches in the cluster became much quicker."
    assert "180 ms" not in check_summary(text, article, open_run(model="offline")).claims[0].passage
    [claim] = check_summary(text, article, open_run(model=critic(cites=["b2.2"]))).claims
    assert (claim.verdict, claim.passage) == ("supported", "Median latency fell from 180 ms to 45 ms.")


def test_a_korean_summary_gets_a_korean_report(article):
    model = critic(lambda *_: False, cites=["b5.1"], reason="원문은 비용이 줄었다고 합니다.")
    report = check_summary("비용이 늘었다.", article, open_run(model=model))
    assert "in Korean" in model.prompts[0]
    assert "근거 없음:** 비용이 늘었다.\n   - 원문은 비용이 줄었다고 합니다." in report.markdown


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
