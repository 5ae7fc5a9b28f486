import json
import re
from typing import get_args

import pytest
from hypothesis import given, strategies as st

import reread
from reread.graphs.checking import Checker, settle
from reread.graphs.runtime import Window
from reread.graphs.text import split_sentences
from reread.graphs.values import Element, FindingKind, found, worded
from reread.render.formats import render_markdown
from tests.doubles.scripted import Scripted
from tests.doubles.writer import Faithful
from tests.posts import ENGLISH, KOREAN, ROOT, article, prose

POSTS = [reread.read(source, model="offline") for source in (ENGLISH, KOREAN)]


@given(st.data())
def test_spans_lie_in_the_cited_blocks_and_the_first_is_the_passage(data):
    post = data.draw(st.sampled_from(POSTS))
    sentences = [text for block in post.blocks for text in split_sentences(block.text)]
    words = " ".join(data.draw(st.lists(st.sampled_from(sentences), min_size=1, max_size=2))).split()
    text = " ".join(words[data.draw(st.integers(0, len(words) - 1)) :])
    cites = data.draw(st.lists(st.sampled_from([*post.by_id, "b999"]), max_size=2))
    claim = Checker(post, post.language).check(text, cites)
    assert {span.block for span in claim.spans} == set(claim.evidence)
    assert all(0 <= span.start < span.end <= len(post.by_id[span.block].text) for span in claim.spans)
    assert claim.passage == "".join(map(post.text_of, claim.spans[:1]))


@given(st.text("ab가. \n", max_size=3000), st.integers(1, 30))
def test_a_window_cuts_a_block_into_spans_that_hold_all_its_words(text, times):
    post = article({"kind": "paragraph", "text": text * times, "markdown": ""})
    spans = Window(post, 1024).spans(post.blocks)
    assert "".join("".join(map(post.text_of, spans)).split()) == "".join((text * times).split())


def test_a_block_too_long_for_the_model_keeps_its_id_and_a_span_finds_the_sentence():
    post = article(prose(450))
    summary = reread.summarize(post, model=Scripted(reply=Faithful()), context_tokens=4096)
    assert summary.article == post
    assert [(claim.evidence, post.text_of(claim.spans[0])) for claim in summary.claims] == [
        (["b1"], claim.text) for claim in summary.claims
    ]
    assert len(summary.sections[0].layout) > 1
    assert max(claim.spans[0].start for claim in summary.claims) > len(post.blocks[0].text) / 2


def test_a_repeated_sentence_gets_an_id_of_its_own():
    first, second, other = reread.check(
        "Retries are good. Retries are good. Retries are bad.", ENGLISH
    ).claims
    assert len({first.id, second.id, other.id}) == 3
    assert reread.check("Retries are bad.", ENGLISH).claims[0].id == other.id


@pytest.mark.parametrize("kind", get_args(FindingKind))
def test_every_finding_has_words(kind):
    assert worded([found(kind, "this", "that")]).strip()


def test_a_verdict_goes_by_findings_whatever_the_reason_says():
    own = Checker(POSTS[0], "en").check(split_sentences(POSTS[0].body[0].text)[0])
    assert settle(own.but(reason="Worded anew."), False).verdict == "supported"
    assert settle(own.but(findings=[found("agrees")]), False).verdict == "unsupported"


def test_every_format_follows_the_layout():
    summary = reread.summarize(ENGLISH, model=Scripted(reply=Faithful()), words=200)
    section = next(section for section in summary.sections if len(section.claims) > 1)
    ids = [claim.id for claim in reversed(section.claims)]
    turned = summary.but(
        sections=[section.but(materials=[], layout=[Element(kind="item", ids=[id_]) for id_ in ids])]
    )
    first, last = (claim.text[:20] for claim in (section.claims[0], section.claims[-1]))
    markdown = render_markdown(turned, citations=False)
    assert markdown.index(f"\n- {last}") < markdown.index(f"\n- {first}")
    page = reread.dumps(turned, "html")
    assert page.index(last) < page.index(first)


@pytest.mark.parametrize("file", ["summary-1.json", "summary-of-cut-blocks-1.json"])
def test_a_summary_stored_without_spans_or_layouts_renders_the_same_words(file):
    stored = json.loads((ROOT / "tests/formats" / file).read_text(encoding="utf-8"))
    summary = reread.Summary.model_validate(stored)
    assert all(summary.article.text_of(claim.spans[0]) == claim.passage for claim in summary.claims)
    uncited = re.sub(r"(?m)^\[\^?\d+\]: .*|\[\^\d+\]|\[↗\]\[\d+\]|^> (?!\*)", "", stored["markdown"])
    assert render_markdown(summary, citations=False).split() == uncited.split()
    assert summary.markdown == stored["markdown"]
    assert summary.claims[0].text[:20] in reread.dumps(summary, "html")


def test_an_edited_summary_shows_the_claims_that_it_has():
    summary = reread.summarize(ENGLISH, model=Scripted(reply=Faithful()), words=200)
    stored, section = summary.model_dump(), summary.sections[0]
    stored["sections"][0]["claims"].append(section.claims[0].model_dump() | {"text": "A sentence of mine."})
    markdown = render_markdown(reread.Summary(**stored), citations=False)
    assert f"{section.claims[-1].text} A sentence of mine." in markdown
    emptied = summary.model_copy(update={"sections": [section.model_copy(update={"claims": []})]})
    assert section.claims[0].text not in reread.dumps(emptied, "html").partition("<article")[0]


@pytest.mark.parametrize("kind", get_args(FindingKind))
@pytest.mark.parametrize("post", ["post", "source"])
def test_every_finding_has_words_in_each_language_with_the_same_blanks(kind, post):
    english, korean = (worded([found(kind, "첫째", "둘째")], language, post) for language in ("en", "ko"))
    assert [word in english for word in ("첫째", "둘째")] == [word in korean for word in ("첫째", "둘째")]
    assert (english == korean) == (kind == "objection")
