import pytest
from hypothesis import assume, given, strategies as st

from reread.graphs.checking import Checker
from tests import posts
from tests.doubles.critic import FixedJudge

POST = posts.article(
    "After the rewrite, page latency fell from 400 ms to 100 ms.",
    "Throughput rose from 2,000 requests to 6,000 requests.",
    "The team fixed 14 bugs in the parser and 23 bugs in the cache.",
    "The plan costs $30 a month for each of 12 seats.",
    "The old build took 2 minutes. The new build takes 30 seconds.",
)


@pytest.mark.parametrize(
    ("language", "block", "pattern", "right", "wrong"),
    [
        ("en", "b1", "Page latency fell by {}.", "75%", "60%"),
        ("en", "b1", "Page latency fell by {}.", "300 ms", "250 ms"),
        ("en", "b1", "Page latency fell {}.", "to 25% of what it was", "by 25%"),
        ("en", "b1", "Pages are {} faster after the rewrite.", "four times", "five times"),
        ("en", "b1", "After the rewrite, page latency is down {}.", "75%", "25%"),
        ("en", "b1", "After the rewrite, page latency {}.", "fell by 75%", "fell by 300%"),
        ("en", "b1", "Page latency {} after the rewrite.", "fell by 300 ms", "was 300 ms"),
        ("en", "b1", "Page latency {} by 300 ms.", "fell", "rose"),
        ("en", "b1", "The rewrite led to {} lower page latency.", "75%", "25%"),
        ("en", "b2", "Throughput improved by {}.", "200%", "67%"),
        ("en", "b2", "Throughput is {} what it was.", "three times", "four times"),
        ("en", "b2", "Throughput rose by {}.", "200%", "300%"),
        ("en", "b3", "The team fixed {} bugs in total.", "37", "38"),
        ("en", "b4", "The plan costs {} a month in total.", "$360", "$340"),
        ("en", "b5", "The new build is {} faster.", "4x", "15x"),
        ("ko", "b1", "지연 시간이 {} 줄었다.", "75%", "70%"),
        ("ko", "b2", "처리량이 {} 늘었다.", "3배로", "5배로"),
        ("ko", "b3", "버그를 총 {}개 고쳤다.", "37", "47"),
    ],
)
def test_right_arithmetic_passes_and_wrong_does_not(language, block, pattern, right, wrong):
    good, bad = (Checker(POST, language).check(pattern.format(one), [block]) for one in (right, wrong))
    assert good.verdict == "supported" or good.is_unjudged, good.reason
    assert good.evidence[0] == block
    assert bad.verdict == "unsupported", bad.reason


def test_the_reason_names_the_operands():
    claim = Checker(POST, "en").check("Page latency fell by 75%.")
    assert claim.reason == "Its 75% is rightly worked out from 400 ms, 100 ms."


def test_the_judge_is_told_the_result_and_judges_the_rest():
    judge = FixedJudge(0.1)
    assert Checker(POST, "en", judge).check("Page latency never fell by 75%.").has("not_entailed")
    assert all("75%" in premise for premise, _ in judge.pairs)


@pytest.mark.parametrize(
    ("text", "kind"),
    [("The team fixed 37 bugs.", "computed_figure"), ("Throughput doubled.", "changed")],
)
def test_what_code_cannot_settle_is_left_in_doubt(text, kind):
    claim = Checker(POST, "en").check(text)
    assert (claim.verdict, claim.has(kind)) == ("doubtful", True)


def test_an_uncited_translation_finds_the_change_that_it_works_from():
    assert Checker(POST, "ko").check("지연 시간이 75% 줄었다.").evidence == ["b1"]


@given(st.integers(110, 990), st.integers(5, 95), st.integers(-30, 30))
def test_a_percentage_passes_only_if_it_is_the_fall(before, fall, error):
    after, said = before * (100 - fall) / 100, fall + error
    assume(0 < said < 100 and said % 5 and abs(said - after) > 1)  # a round figure may be a rounding
    post = posts.article(f"Page latency fell from {before} ms to {after:g} ms.")
    claim = Checker(post, "en").check(f"Page latency fell by {said}%.", ["b1"])
    assert (claim.verdict == "supported") == (error == 0)


def test_a_footnotes_mark_is_no_figure():
    checker = Checker(posts.article("We moved 47[12] customers to the new shard."), "en")
    assert [checker.check(f"We moved {n} customers.").verdict for n in (47, 12)] == [
        "supported",
        "unsupported",
    ]
