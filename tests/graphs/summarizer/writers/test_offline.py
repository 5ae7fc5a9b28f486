import pytest

import reread
from reread.graphs.summarizer.draft import length
from reread.graphs.summarizer.writers.standalone import stands_alone
from tests.posts import ENGLISH, KOREAN, article, long_article, prose


@pytest.mark.parametrize("source", [ENGLISH, KOREAN])
@pytest.mark.parametrize("words", [50, 150])
def test_quotes_whole_sentences_close_to_the_length(source, words):
    summary = reread.summarize(source, words=words)
    assert 0.75 * words <= length(summary.claims) <= words
    for claim in summary.claims:
        assert claim.text in summary.article.by_id[claim.evidence[0]].text
        assert (claim.verdict, claim.quoted, stands_alone(claim.text)) == ("supported", True, True)
    assert summary.markdown.count("GOOGLE_API_KEY") == 1


def test_spreads_over_the_sections_and_names_those_it_leaves_out():
    post = long_article(8)
    headings = {block.text for block in post.blocks if block.kind == "heading"}
    assert {section.heading for section in reread.summarize(post).sections} == headings
    short = reread.summarize(post, words=40)
    assert len(short.left_out) >= 4
    assert {part.heading for part in [*short.sections, *short.left_out]} == headings
    assert all(gap.heading in short.markdown.rpartition("---")[2] for gap in short.left_out)


def test_says_a_repeated_point_once():
    point = "The retry budget limits retries to a share of successful calls."
    post = article(point, prose(5), point, point.replace("a share", "a small share"))
    assert sum("retry budget" in claim.text for claim in reread.summarize(post, words=80).claims) == 1


def test_references_count_toward_neither_length_nor_coverage():
    post = long_article(6)
    cited = article(
        *[block.markdown for block in post.blocks],
        "## References",
        *[f"[{n}] {prose(2, n)}" for n in range(99)],
    )
    plain, summary = reread.summarize(post), reread.summarize(cited)
    assert (summary.claims, summary.left_out) == (plain.claims, [])


def test_cannot_translate_and_says_so():
    with pytest.raises(reread.RereadError, match="cannot translate into Korean"):
        reread.summarize(ENGLISH, language="ko")
    assert reread.summarize(KOREAN, language="ko").claims


@pytest.mark.parametrize(
    "sentence",
    [
        "It doubles the wait after each failed attempt.",
        "We solve this by adding a second database.",
        "The results are shown in the table below.",
        "The three settings that matter are these:",
        "Why would anybody retry a failed payment?",
        "하지만 인기 있는 키 하나에 요청이 몰리는 문제는 남습니다.",
        "설정 파일의 내용은 다음과 같이 작성하면 됩니다.",
    ],
)
def test_a_sentence_that_needs_its_neighbours_does_not_stand_alone(sentence):
    assert not stands_alone(sentence)
