import re

import pytest
from markdown_it import MarkdownIt

from reread.graphs.values import Answer, Claim, Source
from reread.render.answer import render_answer
from reread.render.wording import labels
from tests.posts import ROOT

PAGE = Source(id="s1", title="Danube", url="https://example.org/danube", text="It is long.")


def answer(*verdicts, text="It is long.", source=PAGE, language="en"):
    claims = [
        Claim(text=text, evidence=[source.id], verdict=verdict, checked_by=["rules"], passage=source.text)
        for verdict in verdicts
    ]
    return Answer(
        question="?", text=text, language=language, basis="sources", claims=claims, sources=[source]
    )


def test_a_sentence_links_its_passage_and_the_page_is_listed():
    markdown = render_answer(answer("supported"))
    assert "https://example.org/danube#:~:text=It%20is%20long." in markdown
    assert "- [Danube](https://example.org/danube)" in markdown
    assert "#:~:" not in render_answer(answer("supported"), citations=False)


def test_an_unsupported_sentence_is_marked_and_cites_nothing():
    markdown = render_answer(answer("unsupported"))
    assert "It is long. *(not supported by the sources)*" in markdown
    assert "example.org" not in markdown


def test_a_korean_answer_has_korean_labels():
    assert "*(확인 필요)*" in render_answer(answer("doubtful", language="ko"))


def test_text_from_models_and_pages_stays_text():
    markup = "![x](https://example.org/x.png) <script>"
    source = Source(id="s1", title=markup, url="javascript:alert(1)", text=markup)
    html = MarkdownIt().render(render_answer(answer("supported", text=markup, source=source)))
    assert not any(tag in html for tag in ("<img", "<script", "<a "))


def test_an_answer_from_memory_says_whether_it_was_checked():
    recalled = answer("supported").but(basis="memory")
    assert "then checked against the post" in render_answer(recalled)
    unchecked = recalled.but(sources=[], claims=[recalled.claims[0].but(evidence=[])])
    assert "not from a source" in render_answer(unchecked)


def test_the_reasons_that_are_translated_are_the_agents_own_words():
    source = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "graphs/agent").glob("*.py"))
    english = labels("en", "not_found")
    assert english.keys() == labels("ko", "not_found").keys()
    for key in english.keys() - labels("en").keys():
        assert all(piece in source for piece in english[key].split("{}")), key


@pytest.mark.parametrize(
    ("titles", "names"),
    [
        (["The Danube: a long river", "*Rhine*"], ["The Danube", "*Rhine*"]),
        (["Rivers", "Rivers"], ["Rivers (post 2)", "Rivers (saved post 31)"]),
    ],
)
def test_a_sentence_about_several_posts_names_its_own(titles, names):
    sources = [PAGE.but(id=id_, title=title) for id_, title in zip(["p2b1", "lib31b1"], titles, strict=True)]
    claims = [answer("supported", source=source).claims[0] for source in sources]
    markdown = render_answer(answer().but(claims=claims, sources=sources), citations=False)
    assert re.findall(r"It is long\. \(<em>(.*?)</em>\)", MarkdownIt().render(markdown)) == names
