from concurrent.futures import ThreadPoolExecutor

import pytest

from reread.graphs.checking import Checker, settle
from tests import posts
from tests.doubles.critic import FixedJudge

TRUE = "The cluster handles 1.2k queries per second."
OWN = "Median latency fell from 180 ms to 45 ms."
LOOSE = "The new index delights customers and simplifies hiring for queries."
INVENTED = "The cluster handles 9,000 queries per second."


@pytest.mark.parametrize("cited", [[], ["b2"], ["b99"], ["b5"], ["b5", "b2", "b2"]])
def test_a_true_sentence_ends_up_citing_its_passage(checker, cited):
    claim = checker.check(TRUE, cited)
    assert (claim.verdict, claim.evidence) == ("supported", ["b2"])
    assert claim.passage == "The cluster now handles 1,200 queries a second."


def test_a_sentence_of_two_points_cites_both(checker):
    claim = checker.check("Latency fell to 45 ms while hosting costs dropped by 30%.", ["b2"])
    assert (claim.verdict, sorted(claim.evidence)) == ("supported", ["b2", "b5"])


def test_a_list_is_read_with_its_lead_in_and_heading(checker):
    claim = checker.check("In Norway, a canary region was a stage of the rollout.", ["b7"])
    assert (claim.verdict, claim.evidence[0]) == ("supported", "b7")


def test_a_translation_keeps_its_citation_unless_its_figure_is_elsewhere(article):
    checker = Checker(article, "ko")
    assert checker.check("와일드카드 검색은 안 된다.", ["b3"]).evidence == ["b3"]
    assert checker.check("초당 1,200건을 처리한다.", ["b3"]).evidence[0] == "b2"


def test_a_figure_that_is_only_implied_does_not_hold_a_wrong_citation():
    post = posts.article("The shop recovered after 14 minutes.", "Adding a second database did not help.")
    assert Checker(post, "ko").check("복구에 14분이 걸렸습니다.", ["b2"]).evidence[0] == "b1"


@pytest.mark.parametrize(
    ("text", "kind"),
    [(LOOSE, "loose"), ("Each worker handles wildcard queries.", "stitched")],
)
def test_word_overlap_is_a_weak_doubt_that_a_judge_takes_away(article, checker, text, kind):
    claim = checker.check(text)
    assert (claim.verdict, claim.is_unjudged, claim.has(kind)) == ("doubtful", True, True)
    assert Checker(article, "en", FixedJudge(0.9)).check(text).verdict == "supported"


def test_a_quote_is_verified(checker):
    assert checker.quote(OWN, "b2").quoted
    assert checker.quote("Kestrel | 16 GB", "b9").quoted
    assert not checker.quote("support wildcard queries.", "b3").quoted
    assert checker.quote(OWN, "b99").evidence == ["b2"]
    assert checker.quote(INVENTED, "b2").verdict == "unsupported"


@pytest.mark.parametrize(
    ("text", "opinion", "verdict"),
    [
        (LOOSE, True, "supported"),
        ("The rollout had four stages.", True, "supported"),
        (LOOSE, False, "unsupported"),
        (TRUE, False, "unsupported"),
        (OWN, False, "supported"),
        (INVENTED, True, "unsupported"),
        ("Google audited the hosting bill.", True, "unsupported"),
    ],
)
def test_the_model_settles_only_what_the_rules_left_open(checker, text, opinion, verdict):
    claim = settle(settle(checker.check(text), opinion), opinion)
    assert (claim.verdict, claim.checked_by) == (verdict, ["rules", "model"])
    assert claim.reason


def test_the_model_judges_a_translation(article):
    checker = Checker(article, "ko")
    claim = settle(checker.check("Google이 청구서를 감사했다.", ["b5"]), True)
    assert claim.verdict == "supported"
    assert settle(checker.check("비용이 늘었다.", ["b5"]), False, "They fell.").reason == "They fell."


def test_nothing_is_supported_without_a_passage(article):
    checker = Checker(article, "ko")
    claim = settle(checker.check("비용이 줄었다."), True)
    assert claim.verdict == "doubtful"
    assert not claim.is_unjudged


@pytest.mark.parametrize(
    ("text", "probability", "verdict", "layers"),
    [
        (LOOSE, 0.99, "supported", ["rules", "nli"]),
        (TRUE, 0.01, "doubtful", ["rules", "nli"]),
        ("Median latency rose to 45 ms.", 0.99, "doubtful", ["rules", "nli"]),
        (INVENTED, 0.99, "unsupported", ["rules"]),
        (OWN, 0.01, "supported", ["rules"]),
    ],
)
def test_the_judge_decides_on_wording_alone(article, text, probability, verdict, layers):
    judge = FixedJudge(probability)
    claim = Checker(article, "en", judge).check(text)
    assert (claim.verdict, claim.checked_by) == (verdict, layers)
    assert {claim.passage in passage for passage, _ in judge.pairs} == ({True} if "nli" in layers else set())


def test_the_judge_reads_around_the_passage_only_if_that_is_not_enough(article):
    sure, unsure = FixedJudge(0.9), FixedJudge(lambda premise, _: 0.9 if "Median" in premise else 0.1)
    assert [Checker(article, "en", one).check(TRUE).verdict for one in (sure, unsure)] == ["supported"] * 2
    assert (len(sure.pairs), len(unsure.pairs)) == (1, 2)


def test_the_judge_reads_a_row_with_its_header(article):
    judge = FixedJudge(0.9)
    Checker(article, "en", judge).check("Lucene needs 48 GB.")
    assert "Engine: Lucene; Memory: 48 GB." in judge.pairs[0][0]


def test_the_judge_finds_a_translations_passage_by_meaning(article):
    judge = FixedJudge(lambda premise, _: float("wildcard" in premise), ("en", "ko"), finds="wildcard")
    claim = Checker(article, "ko", judge).check("와일드카드 검색은 안 된다.")
    assert (claim.verdict, claim.passage) == ("supported", "The new index does not support wildcard queries.")


def test_reasons_are_in_the_sentences_language(article):
    checker = Checker(article, "ko")
    assert checker.check("초당 9,000건을 처리한다.", ["b2"]).reason == "원문에 없는 수치입니다: 9,000."
    assert "모델이" in settle(checker.check("비용이 줄었다.", ["b5"]), True, language="ko").reason
    assert "does not have" in Checker(article, "de").check("Es sind 9000 Anfragen.", ["b2"]).reason


@pytest.mark.parametrize(
    ("probability", "opinion", "verdict"),
    [
        (0.001, True, "doubtful"),
        (0.3, True, "supported"),
        (0.99, False, "doubtful"),
        (0.01, False, "unsupported"),
        (0.99, True, "supported"),
    ],
)
def test_where_the_judge_is_sure_the_model_only_puts_it_in_doubt(article, probability, opinion, verdict):
    checker = Checker(article, "en", FixedJudge(probability))
    assert settle(checker.check(TRUE), opinion).verdict == verdict


def test_the_judge_is_skipped_for_a_language_it_does_not_know(article):
    claim = Checker(article, "ko", FixedJudge(0.99)).check("비용이 줄었다.", ["b5"])
    assert claim.is_unjudged
    assert claim.checked_by == ["rules"]


def test_threads_share_a_checker(article, checker):
    texts, shared = [TRUE, OWN, LOOSE, INVENTED] * 8, Checker(article, "en")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(shared.check, texts)) == [checker.check(text) for text in texts]
