from datetime import date

import pytest

import reread
from reread.render.note import render_note
from reread.render.reverse import sentences_of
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
