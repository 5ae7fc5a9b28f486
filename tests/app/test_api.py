from pathlib import Path

import pytest

import reread
from tests.posts import ENGLISH, KOREAN


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        (lambda: reread.summarize(ENGLISH, word=50), "Did you mean words"),
        (lambda: reread.summarize(ENGLISH, search=True), "Did you mean on_search"),
        (lambda: reread.summarize(ENGLISH, options={}), "Unknown setting"),
        (lambda: reread.summarize("# A post\n\nIts text."), "Document"),
        (lambda: reread.summarize([ENGLISH, ENGLISH]), "one post"),
        (lambda: reread.check(Path(ENGLISH), ENGLISH), "must be a string"),
        (lambda: reread.check(str(ENGLISH), ENGLISH), "is a file"),
        (lambda: reread.ask(["Why?"], ENGLISH), "must be a string, not list"),
        (lambda: reread.ask("Why?", ENGLISH, tools=None), "list of LangChain tools"),
        (lambda: reread.solve("game24", [4, 9, 10, 13]), "must be a string, not list"),
        (lambda: reread.digest(None), "list of sources"),
        (lambda: reread.digest(Path(ENGLISH)), "list of sources"),
        (lambda: reread.digest([]), "at least one"),
    ],
)
def test_a_wrong_argument_is_named(call, hint):
    with pytest.raises(reread.RereadError, match=hint):
        call()


def test_a_batch_gives_an_outcome_for_each_source_in_order_and_saves_notes(tmp_path):
    outcomes = list(reread.summarize_all([ENGLISH, "missing.md", Path(KOREAN), ENGLISH], tmp_path / "notes"))
    assert [outcome.status for outcome in outcomes] == ["done", "failed", "done"]
    assert "missing.md" in outcomes[1].problem
    assert reread.summarize(ENGLISH).tldr[0].text in Path(outcomes[0].file).read_text()


def test_a_list_file_gives_its_sources():
    Path("list.txt").write_text(f"# Mine\n{ENGLISH}\n\n{KOREAN}\n")
    assert (reread.listed("list.txt"), reread.listed("list.txt", 1)) == ([ENGLISH, KOREAN], [ENGLISH])


@pytest.mark.parametrize(
    ("words", "mode", "kind"),
    [
        ([ENGLISH], "summarize", "Summary"),
        ([ENGLISH, KOREAN], "digest", "Digest"),
        ([ENGLISH, "Why retry?"], "ask", "Answer"),
    ],
)
def test_respond_does_what_route_foresees(words, mode, kind):
    assert (reread.route(*words).mode, type(reread.respond(*words)).__name__) == (mode, kind)


def test_a_reviewer_may_edit_the_outline():
    def review(request):
        return [{"heading": "All of it", "start": request["sections"][0]["start"]}]

    summary = reread.summarize(ENGLISH, review_plan=True, on_review=review)
    assert [section.heading for section in summary.sections] == ["All of it"]


def test_what_is_saved_opens_again_and_a_format_that_it_lacks_is_named(tmp_path):
    summary = reread.summarize(ENGLISH)
    saved = reread.save(summary, f"{tmp_path}/new/", "json", source=ENGLISH)
    assert saved.path.parent == tmp_path / "new"
    assert reread.Summary.model_validate_json(saved.path.read_bytes()).claims == summary.claims
    with pytest.raises(reread.SettingError, match="mermaid"):
        reread.dumps(summary, "mermaid")
