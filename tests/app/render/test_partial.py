"""Whatever rests on part of a post says so itself, in its own language."""

import pytest

import reread
from reread.graphs.values.article import MISSING_PAGES, PREVIEW
from tests.posts import ENGLISH, KOREAN

PAGES = f"{MISSING_PAGES}2–3."
QUESTIONS = {ENGLISH: "What do retries do?", KOREAN: "캐시는 언제 만료되나요?"}

pytestmark = pytest.mark.parametrize(
    ("path", "warning", "line"),
    [
        (ENGLISH, PREVIEW, PREVIEW),
        (ENGLISH, PAGES, PAGES),
        (KOREAN, PREVIEW, "미리보기 부분만"),
        (KOREAN, PAGES, "페이지: 2–3."),
    ],
    ids=["preview", "pages", "Korean preview", "Korean pages"],
)


@pytest.fixture
def post(path, warning):
    return reread.read(path).but(warnings=[warning])


def test_a_summary_says_so_once_in_every_form(post, line, tmp_path):
    summary = reread.summarize(post)
    (template := tmp_path / "short.jinja").write_text("{{ tldr }}")
    notes = [reread.save(summary, "a.md"), reread.save(summary, "b.md", template=template)]
    forms = [summary.markdown, reread.dumps(summary, "html"), *(n.path.read_text("utf-8") for n in notes)]
    assert [form.count(line) for form in forms] == [1] * 4
    assert "No main section is left out" not in summary.markdown


def test_so_do_a_report_an_answer_and_a_digest(post, path, line):
    report = reread.check(next(block.text for block in post.blocks if block.is_prose), post)
    other = reread.read(path).but(title="Another", file="another.md")
    results = [report, reread.ask(QUESTIONS[path], post), reread.digest([post, other])]
    forms = [*(result.markdown for result in results), reread.dumps(report, "html")]
    assert [form.count(line) for form in forms] == [1] * 4


def test_the_line_is_not_checked_as_a_claim(post, line):
    report = reread.check(reread.summarize(post).markdown, post)
    assert {claim.verdict for claim in report.claims} == {"supported"}
