import html
import re
from datetime import date

import pytest
import yaml
from hypothesis import given, strategies as st
from markdown_it import MarkdownIt

from reread.graphs.values import Claim, Section, Summary, WebResult
from reread.render.note import render_note
from reread.render.summary import render_summary
from reread.render.text import escape
from tests.posts import article

URL = "https://blog.example/post"
SENTENCE = "The well-known FlashAttention paper, linked here, sets block_size to fit the cache."
BLOCK = {
    "kind": "paragraph",
    "text": SENTENCE,
    "markdown": SENTENCE.replace("block_size", "`block_size`"),
    "links": [
        {"text": "FlashAttention", "url": "https://papers.example/f(1)"},
        {"text": "here", "url": "https://other.example"},
    ],
}
to_html = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"]).render


def summary(post, text=SENTENCE, verdict="supported", **fields):
    claim = Claim(text=text, evidence=["b1"], verdict=verdict, checked_by=["rules"], passage=SENTENCE)
    section = Section(heading="Speed", claims=[claim])
    return Summary(
        article=post, language="en", tldr=[], sections=[section], usage={"models": ["m"]}, **fields
    )


def targets(markdown):
    return [html.unescape(target) for target in re.findall('href="([^"]*)"', to_html(markdown))]


def test_a_sentence_links_to_its_passage_and_carries_the_links_it_names():
    markdown = render_summary(summary(article(BLOCK, url=f"{URL}#intro")))
    fragment = "The%20well%2Dknown%20FlashAttention%20paper%2C,the%20cache."
    assert targets(markdown) == [
        f"{URL}#intro",
        "https://papers.example/f%281%29",
        f"{URL}#:~:text={fragment}",
    ]
    assert f"`block_size` to fit the cache. [↗]({URL}#:~:text={fragment})\n" in markdown


@pytest.mark.parametrize(
    "text", ["FlashAttention-2 is faster.", "Try Ring-FlashAttention.", "Set block_size.x."]
)
def test_part_of_a_longer_name_is_neither_linked_nor_set_as_code(text):
    assert f"\n{text}\n" in render_summary(summary(article(BLOCK), text), citations=False)


def test_a_file_gets_a_quoted_footnote_with_the_page():
    markdown = render_summary(summary(article({**BLOCK, "page": 7}, file="paper.pdf"), "It fits."))
    assert "It fits.[^1]" in markdown
    assert markdown.endswith(f"[^1]: “{SENTENCE}” (p. 7)\n")


def test_a_pdf_on_the_web_opens_at_the_page():
    assert targets(render_summary(summary(article({**BLOCK, "page": 7}, url=URL))))[-1] == f"{URL}#page=7"


def test_citations_can_be_left_out_but_a_doubt_is_still_marked():
    markdown = render_summary(summary(article(BLOCK, url=URL), "It fits.", "doubtful"), citations=False)
    assert "It fits. *(doubtful)*\n" in markdown
    assert targets(markdown) == [URL]


def test_background_stands_apart_with_its_own_link():
    found = WebResult(title="Tiling", url="https://web.example/t", text="Tiles fit caches.")
    markdown = render_summary(summary(article(BLOCK), background=[found]))
    assert "not from the post" in markdown.partition("- [Tiling](https://web.example/t): Tiles")[0]


def test_front_matter_holds_any_title():
    title = 'A: "b" #c\n--- 한글'
    note = render_note(summary(article(BLOCK, title=title)), date.today())
    assert next(yaml.safe_load_all(note))["title"] == title


PIECES = [*"[]()!<>`$*_\\#-~|&:1. \na\x1b", "http://x.example", "<img src=x>", "](x)", "&lt;", "javascript:"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_escaped_text_makes_no_link_image_tag_or_block(text):
    rendered = to_html(escape(text))
    assert set(re.findall(r"<(\w+)", rendered)) <= {"p", "code", "em", "strong", "s"}
    assert "\x1b" not in rendered


@pytest.mark.parametrize(
    "text", ["1. a *b* _c_ [d](e)", "# a <b> &amp; ~~c~~", "snake_case at $9.50", "- a\\b"]
)
def test_escaped_text_reads_as_it_was(text):
    assert html.unescape(to_html(escape(text))) == f"<p>{text}</p>\n"
