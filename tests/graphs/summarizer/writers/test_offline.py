import pytest

import reread
from reread.graphs.summarizer.draft import length
from reread.graphs.summarizer.writers.standalone import stands_alone
from reread.graphs.values import prose_words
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


@pytest.mark.parametrize(
    "sentence",
    [
        "This is why the queue never drains.",
        "As seen before, the queue never drains.",
        "In Part 3, we reviewed the older queues.",
        "Very soon the extended algorithm was released.",
        "$c$: The predicted confidence score of a cell.",
        "3번째 실행할 컨테이너는 캐시 서버로 쓰는 레디스입니다.",
        "Most teams get around this problem with a second queue.",
        "In practice, these limits are rarely reached.",
        "The worker also writes a line to the log.",
        "Yes, a queue can lose messages in a crash.",
        "The company expects to ship in the spring.",
        "A full disk, however, stops every worker at once.",
        "왜냐하면 작업자가 큐를 비우지 못하기 때문입니다.",
        "우리는 이러한 문제를 큐를 하나 더 두어 풀었습니다.",
    ],
)
def test_a_pointer_need_not_be_the_first_word(sentence):
    assert not stands_alone(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "This post compares three kinds of queue.",
        "Prices rose this year for the first time in a decade.",
        "The idea of a queue is older than computers.",
        "Brokers such as Kafka keep every message on disk.",
        "Latency stayed below 20 ms during the whole test.",
        "이 글에서는 세 가지 큐를 비교합니다.",
    ],
)
def test_what_only_looks_like_a_pointer_stands_alone(sentence):
    assert stands_alone(sentence)


def texts(claims):
    return [claim.text for claim in claims]


def test_the_example_has_its_point_its_result_and_the_definition_that_they_need():
    summary = reread.summarize(ENGLISH)
    assert "budget turned out to matter" in summary.tldr[0].text
    definition, result = texts(next(s for s in summary.sections if s.heading == "A retry budget").claims)
    assert definition.startswith("A retry budget limits")
    assert "recovered in 12 seconds" in result


@pytest.mark.parametrize(
    "point",
    [
        "Slow builds turned out to come from a cold compiler cache on every runner.",
        "A shared compiler cache cut our slow builds from 40 minutes to 6 minutes.",
    ],
)
def test_the_tldr_is_the_point_not_the_hook_or_the_announcement(point):
    hook = "If you have ever waited for slow builds, you probably know the feeling well."
    announcement = "In this post we will look at our slow builds and at the compiler cache."
    post = article(f"{hook} {announcement} {point}", prose(12), title="Slow builds")
    assert texts(reread.summarize(post, words=60).tldr) == [point]


@pytest.mark.parametrize("words", range(20, 140, 20))
def test_a_quote_that_leans_comes_right_after_what_it_leans_on(words):
    cause = "Every runner starts with an empty disk."
    effect = "This is why a warm compiler cache cut our builds by 80%."
    blocks = prose(3), "## At work", f"{prose(2, 1)} {cause} {effect}", prose(9, 2)
    post = article(*blocks, title="A warm compiler cache")
    said = texts(reread.summarize(post, words=words).claims)
    assert effect in said or words < 120
    assert effect not in said or said[said.index(effect) - 1] == cause


def test_nothing_leans_on_the_tldr_or_on_another_paragraph():
    point = "Slow builds turned out to come from a cold cache on every runner."
    post = article(
        f"{point} This made each release late.", "That cost us two customers last spring.", prose(4)
    )
    said = texts(reread.summarize(post, words=200).claims)
    assert said[0] == point
    assert all(map(stands_alone, said))


@pytest.mark.parametrize("source", [ENGLISH, KOREAN])
def test_each_section_of_a_short_post_has_a_say_and_the_announcement_none(source):
    summary = reread.summarize(source)
    assert summary.left_out == []
    assert not any(text.startswith(("This post", "이 글에서는")) for text in texts(summary.claims))
    assert length(summary.claims) <= prose_words(summary.article.body) / 2


def test_an_announcement_stands_in_for_sections_that_have_no_room():
    said = texts(reread.summarize(ENGLISH, words=100).claims)
    assert any(text.startswith("This post builds") for text in said)
