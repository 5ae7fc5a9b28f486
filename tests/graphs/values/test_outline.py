from hypothesis import given, strategies as st

from reread.graphs.values import prose_words
from reread.graphs.values.outline import Outline, Planned, align, cut, merge_down, own_sections, word_budget
from tests.posts import article, long_article, prose

POST = long_article(6, paragraphs=3)


@given(st.lists(st.integers(0, 30)), st.integers(1, 8), st.integers(10, 900))
def test_any_plan_becomes_sections_that_cover_the_post_once_within_the_budget(starts, most, words):
    proposed = [Planned(heading="h", start=f"b{start}") for start in [*starts, 2]]
    sections = merge_down(align(proposed, POST.body), POST.body, most)
    passages = cut(POST.body, sections)
    assert [block for blocks in passages for block in blocks] == POST.body
    assert len(passages) <= most
    assert all(map(prose_words, passages))
    outline = Outline(sections=sections, words=words, language="en")
    assert outline.tldr_words + sum(outline.shares(POST)) <= words


def test_the_default_length_follows_the_post_within_bounds():
    lengths = [word_budget(article(prose(sentences)), None) for sentences in (3, 40, 300, 2000)]
    assert lengths == [30, 130, 500, 1000]
    assert word_budget(article(prose(10)), 5000) == 100


def test_one_heading_over_everything_is_looked_through():
    post = article("# All", "## One", prose(5), "## Two", prose(5), "## Three", prose(5))
    assert [section.heading for section in own_sections(post.body)] == ["One", "Two", "Three"]


def test_a_section_that_is_about_references_is_part_of_the_body():
    post = article(prose(5), "## References", prose(5), "### Mutable references", prose(5))
    assert post.body == post.blocks


def test_contents_and_references_are_not_the_body_but_what_follows_them_is():
    intro, appendix = prose(3), prose(3, seed=1)
    post = article("## 목차", "- One\n- Two", intro, "## References", "[1] A book.", "## Appendix", appendix)
    assert [block.text for block in post.body] == [intro, "Appendix", appendix]
