from datetime import date

import pytest

import reread
from reread.render.note import render_note
from reread.render.reverse import sentences_of
from reread.render.wording import labels
from tests.posts import ROOT, article


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("---\ntitle: T\n---\n# Heading\n\nIt is **fast**\nand `small`. It works.",
         ["It is fast and `small`.", "It works."]),
        ("Here is a summary:\n\n1. First point\n2. Second point", ["First point", "Second point"]),
        ("> **TL;DR:** It works.[^1]\n\n[^1]: A note.", ["It works."]),
        ("It works [1]. See [it](https://example.org/post#top). [↗](https://a.test)",
         ["It works.", "See it."]),
        ("See [this](https://a.test/x) and `a[1]`.", ["See [this](https://a.test/x) and `a[1]`."]),
        ("```\ncode here\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n![Alt text](x.png)\n\nIt works.",
         ["a: 1; b: 2", "It works."]),
        ("\ufeff    It is indented.\r\n\r\n<p>It is tagged.",
         ["It is indented.", "<p>It is tagged."]),
        ("• It is fast\n• It is small", ["It is fast", "It is small"]),
        ("It costs $5 or $6, and $a_1 * b_2$ holds.", ["It costs $5 or $6, and $a_1 * b_2$ holds."]),
    ],
)  # fmt: skip
def test_sentences_of_a_summary(summary, expected):
    assert sentences_of(summary, article("It works.", url="https://example.org/post")) == expected


@pytest.mark.parametrize("url", ["", "https://www.example.org/post"])
@pytest.mark.parametrize("name", ["retries.md", "cache-ko.md"])
def test_rereads_own_summary_gives_back_its_claims(name, url):
    post = reread.read(ROOT / "examples" / name).but(url=url)
    summary = reread.summarize(post, model="offline")
    report = reread.check(render_note(summary, date.today()), post, model="offline")
    assert [c.text.replace("`", "") for c in report.claims] == [c.text for c in summary.claims]
    assert {claim.verdict for claim in report.claims} == {"supported"}


@pytest.mark.parametrize(
    "chatter",
    [
        "Sure! Here's a concise summary of the article in 100 words:",
        "Here is a summary of the post about slow ferries:",
        "Here are the 3 key takeaways.",
        "Hope this helps!",
        "Hope it helps!",
        "Great question!",
        "Here are the 3 most important points:",
        "Would you like me to elaborate on any of these points?",
        "더 궁금한 점이 있으시면 언제든지 물어보세요.",
        "Let me know if you'd like a shorter version.",
        "Would you like me to expand on any section?",
        "다음은 글의 핵심 내용을 3줄로 요약한 것입니다.",
        "도움이 되었길 바랍니다! 더 궁금한 점이 있으면 말씀해 주세요.",
    ],
)
def test_what_an_assistant_says_around_a_summary_is_no_claim(chatter):
    assert sentences_of(f"{chatter}\n\nIt works.", article("It works.")) == ["It works."]


@pytest.mark.parametrize(
    "claim",
    [
        "I hope this helps Google.",
        "Here is a summary of the 12 outages:",
        "Here is why Google lost its data centre:",
        "Short sentences help.",
        "캐시는 지연을 줄이는 데 도움이 되었다.",
    ],
)
def test_a_claim_cannot_hide_in_small_talk(claim):
    assert sentences_of(claim, article("It works.")) == [claim]


@pytest.mark.parametrize(
    "heading",
    [
        labels("en")["background"],
        labels("ko")["background"],
        "Background from the web (not from the post, not checked)",  # as stored notes have it
    ],
)
def test_background_is_not_held_against_the_post(heading):
    summary = f"It works.\n\n## {heading}\n\n- [Tiling](https://web.example/t): Tiles fit caches.\n"
    assert sentences_of(summary, article("It works.")) == ["It works."]


@pytest.mark.parametrize("site", ["blog.example", "blog.example:8080"])
def test_a_byline_is_no_sentence_with_or_without_its_port(site):
    post = article("Retries add load.").but(url="https://www.blog.example:8080/post")
    assert sentences_of(f"[{site}]({post.url})\n\nRetries add load.\n", post) == ["Retries add load."]
