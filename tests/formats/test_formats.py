"""What users stored with a release opens, whole, in this one. Never record these files again: add new ones.

Those of version 1 were written by 3d3675b, most from `post.md`, with doubles for models. The config and the
sealed notes come from the first release that had them, and so do the library and the conversation.
"""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

import reread
from reread import workflows
from reread.cli import cli
from reread.library import index
from reread.library.store import Store
from reread.service.settings import load_settings
from reread.service.transcript import Transcript
from tests.doubles.gemini import Gemini
from tests.doubles.scripted import Scripted
from tests.doubles.writer import APPROVAL, Faithful

HERE = Path(__file__).parent


def holds(new, old):
    """Whether `new` has all that `old` has. It may have more fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def stored(name):
    return (HERE / name).read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def post(isolated):
    shutil.copy(HERE / "post.md", "post.md")


@pytest.mark.parametrize("file", sorted(path.name for path in HERE.glob("*-1.json")))
def test_json_opens_whole(file):
    old = json.loads(stored(file))
    assert holds(getattr(reread, file.partition("-")[0].title()).model_validate(old).model_dump(), old)


def test_a_batch_line_opens_and_a_new_one_has_its_fields():
    done, failed = map(json.loads, stored("batch-1.jsonl").splitlines())
    assert holds(reread.Summary.model_validate(done["summary"]).model_dump(), done["summary"])
    printed = CliRunner().invoke(cli, ["summarize", "post.md", "missing.md", "--format", "json"]).stdout
    new_done, new_failed = map(json.loads, printed.splitlines())
    assert new_done.keys() >= done.keys()
    assert holds(new_failed, failed | {"usage": {"calls": 0}})


def test_a_dry_run_line_has_the_fields_that_it_had():
    old = json.loads(stored("estimate-1.jsonl"))
    with Gemini([]) as gemini:
        arguments = ["summarize", "post.md", "--dry-run", "--format", "json"]
        new = json.loads(CliRunner().invoke(cli, arguments, env=gemini.variables).stdout)
    estimated = {key: new[key] for key in ("calls", "input_tokens", "output_tokens", "dollars")}
    assert holds(new, old | estimated)
    assert all(len(new[key]) == len(old[key]) for key in estimated)


@pytest.mark.parametrize(("note", "sentences"), [("note-1.md", 4), ("note-of-a-file-1.md", 7)])
def test_a_note_can_be_checked(note, sentences):
    on_the_web = reread.Summary.model_validate_json(stored("summary-1.json")).article
    report = reread.check(stored(note), "post.md" if "file" in note else on_the_web)
    assert [claim.verdict for claim in report.claims] == ["supported"] * sentences


@pytest.mark.parametrize("spelling", ["", "?utm_source=x"])
def test_an_unsealed_note_is_recognized_and_kept(spelling):
    summary = reread.Summary.model_validate_json(stored("summary-1.json"))
    summary = summary.but(article=summary.article.but(url=summary.article.url + spelling))
    old = Path(shutil.copy(HERE / "note-1.md", "two-cures-0a1b2c3d.md"))
    saved = reread.save(summary, ".")
    assert (saved.path, saved.kept, old.read_text(encoding="utf-8")) == (old, True, stored("note-1.md"))
    assert reread.save(summary, ".", force=True).path == old
    assert not reread.save(summary, ".").kept


@pytest.mark.parametrize("format", ["md", "html", "json"])
def test_so_is_one_that_only_its_name_gives_away(format):
    mark = hashlib.sha256(str(Path("post.md").resolve()).encode()).hexdigest()[:8]
    (old := Path(f"two-cures-{mark}.{format}")).write_text("Rewritten from top to bottom.")
    saved = reread.save(reread.summarize("post.md"), ".", format)
    assert (saved.path, saved.kept, old.read_text()) == (old, True, "Rewritten from top to bottom.")


@pytest.mark.parametrize("format", ["md", "html", "json"])
def test_a_sealed_note_is_still_known_to_be_its_posts_and_unedited(format):
    old = Path(shutil.copy(HERE / f"sealed-note.{format}", "."))
    saved = reread.save(reread.Summary.model_validate_json(stored("summary-1.json")), ".", format)
    assert (saved.path, saved.kept) == (old, False)


def test_a_config_opens_whole():
    config = reread.Config()
    config.path.parent.mkdir()
    shutil.copy(HERE / "config-1.toml", config.path)
    options, environment = load_settings()
    assert (options.model, options.words, options.citations) == ("command", 120, False)
    assert (environment.command, bool(environment.google_api_key)) == ("my-model --no-tools", True)


def test_the_cache_keeps_its_replies_and_takes_more(tmp_path):
    def replies():
        with closing(sqlite3.connect(tmp_path / "cache/replies-v1.sqlite3")) as store:
            return set(store.execute("SELECT * FROM replies"))

    (tmp_path / "cache").mkdir()
    shutil.copy(HERE / "replies-v1.sqlite3", tmp_path / "cache")
    old = replies()
    assert "gemini-3.8-flash: 2" in CliRunner().invoke(cli, ["cache"]).stdout
    with Gemini(Faithful()) as gemini:
        assert reread.summarize("post.md", **gemini.settings).warnings == []
    assert replies() > old


def thread(name):
    return {"configurable": {"thread_id": name}}


def reopened(name):
    with SqliteSaver.from_conn_string(shutil.copy(HERE / f"{name}-1.sqlite3", ".")) as saver:
        yield getattr(workflows, name).builder.compile(checkpointer=saver)


@pytest.fixture
def summarizer():
    yield from reopened("summarizer")


@pytest.fixture
def parent():
    yield from reopened("parent")


@pytest.fixture
def merge():
    yield from reopened("merge")


def test_an_offline_digest_that_was_cut_off_while_merging_goes_on(merge):
    digest = reread.Digest.model_validate(merge.invoke(None, thread("1"))["digest"])
    assert ({claim.source for claim in digest.claims}, digest.shortfalls) == ({0, 1}, [])


def test_a_finished_summarizer_thread_opens_and_takes_another_post(summarizer):
    old = summarizer.get_state(thread("finished")).values
    assert holds(reread.Summary.model_validate(old["summary"]).model_dump(), old["summary"])
    assert summarizer.invoke(None, thread("finished"))["final_doc"] == old["final_doc"]
    again = summarizer.invoke({"url": "post.md"}, thread("finished"))
    assert again["final_doc"] == reread.summarize("post.md").markdown


@pytest.mark.parametrize("name", ["summarizer", "parent"])
def test_a_thread_paused_for_review_goes_on(name, request):
    output = request.getfixturevalue(name).invoke(Command(resume="accept"), thread("paused"))
    assert output["final_doc"] == reread.summarize("post.md", words=90).markdown


def test_a_thread_paused_before_assembly_knows_its_writer_and_its_shortfall(summarizer):
    output = summarizer.invoke(None, thread("written"), context={"model": Scripted(reply=[])})
    assert "Written by scripted." in output["final_doc"]
    assert "[^1]: “" in output["final_doc"]
    assert "--max-calls 1" in output["summary"]["shortfalls"][0]


@pytest.mark.parametrize(("critique", "verdict"), [(APPROVAL, "supported"), ("not JSON", "doubtful")])
def test_a_thread_killed_in_reflection_knows_what_was_not_yet_judged(summarizer, critique, verdict):
    model = Scripted(reply=lambda _: critique)
    output = summarizer.invoke(None, thread("translating"), context={"model": model})
    assert {claim.verdict for claim in reread.Summary(**output["summary"]).claims} == {verdict}
    assert "확인 필요" not in output["final_doc"]
    assert ("의미까지 확인하지는 못했습니다" in output["final_doc"]) == (verdict == "doubtful")


@pytest.mark.parametrize(("name", "turns"), [("finished", 2), ("asked", 2)])
def test_a_finished_parent_thread_takes_a_question_about_its_post(parent, name, turns):
    Path("post.md").unlink()
    output = parent.invoke({"messages": [("user", "How long does the cache hold the list?")]}, thread(name))
    assert "60 seconds" in output["messages"][-1].text
    assert len(parent.get_state(thread(name)).values["turns"]) == turns
    shorter = parent.invoke({"text": "the summary in 15 words"}, thread(name))
    assert 0 < sum(len(claim.text.split()) for claim in reread.Summary(**shorter["summary"]).claims) <= 15


def test_a_library_opens_whole_is_searched_and_takes_changes():
    shutil.copy(HERE / "library-1.sqlite3", "library.sqlite3")
    library, store = reread.Library(data_dir="."), Store(Path())
    assert [(post.number, post.summaries) for post in library.posts()] == [(3, 1), (1, 2)]
    written, quoted = library.summaries("https://blog.example/post")
    assert holds(written.model_dump(mode="json"), json.loads(stored("summary-1.json")) | {"article": {}})
    assert (quoted.writers, quoted.article.blocks) == ([], library.article(1).blocks)
    assert store.known(["https://links.example/7", "https://links.example/8"]) == {"https://links.example/7"}
    assert store.conversations.latest() == ("first", '{"said": "더 짧게"}', [])
    assert [hit.number for hit in library.search("caching")] == [1]
    assert [hit.number for hit in library.search("스탬피드는")] == [3]
    with closing(sqlite3.connect("library.sqlite3")) as db:  # today's tokens are those that it was indexed by
        assert [index._terms(db, n) for n in (1, 3)] == [index.Terms.of(library.article(n)) for n in (1, 3)]
    assert library.remove(3).conversations == 1
    assert store.save(reread.summarize("post.md")) == 4


def test_a_conversation_goes_on_without_its_file_and_goes_with_its_post():
    shutil.copy(HERE / "conversation-1.sqlite3", "library.sqlite3")
    Path("post.md").unlink()
    kept = Store(Path()).conversations.latest()
    old, conversation = json.loads(kept.thread), reread.Conversation.latest(data_dir=".", save=True)
    assert old["format_version"] == 1
    assert holds([turn.model_dump(mode="json") for turn in conversation.turns], old["turns"])
    assert holds([post.model_dump(mode="json") for post in conversation.posts], [*old["posts"].values()])
    opened = Transcript.opened(Store(Path()), kept).replies
    assert [type(reply.result) for reply in opened] == [reread.Summary, reread.Answer]
    assert holds([reply.model_dump(mode="json") for reply in opened], [*map(json.loads, kept.replies)])
    shorter = conversation.send("shorter")
    assert 0 < sum(len(claim.text.split()) for claim in shorter.claims) < len(old["turns"][0]["text"].split())
    assert "60 seconds" in conversation.send("How long does the cache hold the list?").text
    assert len(reread.Conversation.latest(data_dir=".").turns) == len(old["turns"]) + 2
    assert reread.Library(data_dir=".").remove(1).conversations == 1
