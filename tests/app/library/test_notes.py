"""Saving never costs a user what they wrote, and one post is one note."""

import datetime
import json
import os
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

import reread
from reread.service import saving
from tests.app.cli.test_output import run
from tests.app.sources.test_fetch import reply
from tests.doubles.gemini import Gemini
from tests.doubles.server import Site
from tests.doubles.writer import Faithful
from tests.posts import ENGLISH, KOREAN, long_article, page, prose

MINE = "\nMy own thought.\n"
TITLE = "How retries turned a slow database into an outage"


@pytest.fixture(scope="module")
def summary():
    article = long_article(2).but(title="A post", url="https://blog.example/post")
    return reread.summarize(article, model="offline")


def of(summary, **changes):
    return summary.but(article=summary.article.but(**changes))


def listing(folder="notes"):
    return sorted(path.name for path in Path(folder).iterdir())


def properties(path):
    return next(yaml.safe_load_all(Path(path).read_text(encoding="utf-8")))


def edit(path):
    Path(path).write_bytes(edited := Path(path).read_bytes() + MINE.encode())
    return edited


@pytest.mark.parametrize("format", ["md", "html", "json"])
@pytest.mark.parametrize("command", [["summarize", ENGLISH], [ENGLISH], ["summarize", ENGLISH, KOREAN]])
def test_an_edited_note_stays_until_it_is_forced(format, command):
    command = [*command, "-o", "notes/", "--format", format, "--quiet"]
    run(*command)
    names, note = listing(), Path(f"notes/{TITLE}.{format}")
    first = note.read_bytes()
    assert (run(*command, "--words", 40).stderr, note.read_bytes() != first) == ("", True)
    edited, again = edit(note), run(*command)
    assert (again.exit_code, note.read_bytes()) == (0, edited)
    assert "was edited" in again.stderr
    assert "--force" in again.stderr
    backup = f"{note.name}.bak"
    assert backup in run(*command, "--force").stderr
    assert (MINE.encode() in note.read_bytes(), note.with_name(backup).read_bytes()) == (False, edited)
    assert {*listing()} == {*names, backup}


def test_a_summary_that_is_not_saved_is_printed():
    run("summarize", KOREAN, "-o", "notes/")
    edit(next(Path("notes").iterdir()))
    result = run("summarize", KOREAN, "-o", "notes/")
    assert (result.stdout, "Saved" in result.stderr) == (reread.summarize(KOREAN).markdown, False)


def test_a_batch_spends_no_call_on_a_note_that_it_will_keep():
    run("summarize", ENGLISH, KOREAN, "-o", "notes")
    for note in Path("notes").iterdir():
        edit(note)
    with Gemini(Faithful()) as gemini:
        result = run("summarize", ENGLISH, KOREAN, "-o", "notes", env=gemini.variables)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert ([(line["status"], line["kept"]) for line in lines], gemini.calls) == ([("done", True)] * 2, 0)
    assert "2 kept" in result.stderr


@pytest.mark.parametrize("worse", [["--model", "offline"], ["--max-tokens", 10], ["--max-calls", 1]])
def test_quotes_never_replace_a_models_note(worse):
    run("summarize", ENGLISH, "-o", "notes/")
    with Gemini(Faithful()) as gemini:
        run("summarize", ENGLISH, "-o", "notes/", "--no-cache", env=gemini.variables)
        written = (note := Path(f"notes/{TITLE}.md")).read_bytes()
        result = run("summarize", ENGLISH, "-o", "notes/", *worse, env=gemini.variables)
    assert (properties(note)["model"], note.read_bytes()) == ("gemini-3.8-flash", written)
    assert "was written by a model" in result.stderr


@pytest.mark.parametrize(
    ("change", "is_edit"),
    [
        (lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), False),
        (lambda text: text.rstrip().encode("utf-16"), False),
        (lambda text: text.replace("- reread\n", "- reread\n- mine\n").encode(), True),
        (lambda text: text.replace(".offline.", ".model.").encode(), True),
        (lambda text: text.replace("reread_seal", "gone").encode(), True),
        (lambda text: f"{text}메모".encode("cp949", "replace"), True),
    ],
)
def test_what_counts_as_an_edit(summary, change, is_edit):
    path, _ = reread.save(summary, "notes/")
    path.write_bytes(change(path.read_text(encoding="utf-8")))
    again = reread.save(summary, "notes/")
    assert (again.path, again.kept, listing()) == (path, is_edit, [path.name])


@pytest.mark.parametrize("format", ["md", "html", "json"])
def test_decomposed_hangul_as_macos_names_files_is_no_edit(summary, format):
    post = of(summary, author=unicodedata.normalize("NFD", "김철수"))
    assert [reread.save(post, "notes/", format).kept for _ in range(2)] == [False, False]


def test_a_note_is_found_under_any_name_and_keeps_its_day(summary, monkeypatch):
    class Earlier(datetime.date):
        today = staticmethod(lambda: datetime.date(2026, 3, 1))

    with monkeypatch.context() as earlier:
        earlier.setattr(saving, "date", Earlier)
        renamed = reread.save(summary, "notes/").path.rename("notes/Mine.md")
    assert reread.save(of(summary, title="A new title"), "notes/").path == renamed
    assert [properties(renamed)[name] for name in ("title", "saved")] == [
        "A new title",
        datetime.date(2026, 3, 1),
    ]


def test_a_copy_that_became_an_essay_is_never_lost(summary):
    original = reread.save(summary, "notes/").path
    essay = edit(shutil.copy(original, "notes/A.md"))
    assert reread.save(summary, "notes/") == (original, [])
    edit(original)
    assert reread.save(summary, "notes/", force=True).path == original
    original.unlink()
    assert "A.md.bak" in reread.save(summary, "notes/", force=True).warnings[0]
    assert Path("notes/A.md.bak").read_bytes() == essay


def test_a_batch_pays_once_for_a_post_that_it_is_given_twice():
    post = page(long_article(2))
    with Site({"/p": post, "/p?utm_source=x": post}) as site, Gemini(Faithful(), delay=0.1) as gemini:
        urls = [site.url + path for path in site.pages]
        outcomes = list(reread.summarize_all(urls, "notes", cache=False, **gemini.settings))
    assert sorted(outcome.usage.calls for outcome in outcomes) == [0, gemini.calls]
    assert [(outcome.source, outcome.file) for outcome in outcomes] == [
        (url, outcomes[0].file) for url in urls
    ]


def test_every_link_to_a_post_gives_one_note():
    post = page(long_article(2))
    pages = {
        "/p": post,
        "/p/": post,
        "/p?utm_source=x&fbclid=y": post,
        "/s": reply(status=301, Location="/p"),
    }
    with Site(pages | {"/p?id=2": post}) as site:
        assert run(*(site.url + path for path in [*pages, "/p#top"]), "-o", "notes/").exit_code == 0
        assert len(listing()) == 1
        run(f"{site.url}/p?id=2", "-o", "notes/")
    assert len(listing()) == 2


def test_a_page_cannot_pass_for_another_sites():
    with Site({"/p": page(long_article(2))}) as honest, Site({}) as impostor:
        run(f"{honest.url}/p", "-o", "notes/")
        (note,) = Path("notes").iterdir()
        before, seal = note.read_bytes(), properties(note)["reread_seal"]
        claims = (
            f'<link rel="canonical" href="{honest.url}/p"><meta property="og:url" content="{honest.url}/p">'
        )
        claims += f'<meta name="author" content="A&#10;reread_seal: {seal}"></title>'
        impostor.pages["/p"] = page(long_article(3)).replace("</title>", f"</title>{claims}", 1)
        run(f"{impostor.url}/p", "-o", "notes/", "--force")
    assert (note.read_bytes(), len(listing())) == (before, 2)


def test_a_file_that_is_not_rereads_is_never_replaced(summary):
    Path("notes").mkdir()
    Path("notes/a POST.md").write_text(clipped := f"---\nsource: {summary.article.url}\n---\n{MINE}")
    assert reread.save(summary, "notes", force=True).path.name == "A post (blog.example).md"
    assert Path("notes/a POST.md").read_text() == clipped


def test_posts_with_one_title_saved_at_once_each_get_a_note(summary):
    posts = [of(summary, url=f"https://blog.example/{number % 8}") for number in range(24)]
    with ThreadPoolExecutor(8) as pool:
        paths = set(pool.map(lambda post: reread.save(post, "notes/").path, posts))
    assert len({properties(path)["source"] for path in paths}) == len(listing()) == 8


def test_a_file_name_that_is_used_again_is_another_post():
    for post in (ENGLISH, KOREAN):
        run(shutil.copy(post, "download.md"), "-o", "notes/")
    for text in (prose(12, "one"), prose(12, "two")):
        Path("paste.txt").write_text(text)
        run("paste.txt", "-o", "notes/")
    assert len(listing()) == 4


def test_an_edit_made_while_the_note_is_being_written_is_kept(summary, monkeypatch):
    path, _ = reread.save(summary, "notes/")
    edited = []
    monkeypatch.setattr(os, "fsync", lambda _: edited or edited.append(edit(path)))
    assert reread.save(of(summary, author="Ann"), "notes/").kept
    assert ([path.read_bytes()], listing()) == (edited, [path.name])


@pytest.mark.parametrize("place", ["notes/", "notes/A post.md"])
def test_a_full_disk_leaves_the_old_note_whole(summary, monkeypatch, place):
    def fail(_):
        raise OSError(28, "No space left on device")

    before = reread.save(summary, place).path.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(reread.RereadError, match="No space"):
        reread.save(of(summary, author="Ann"), place)
    assert [path.read_bytes() for path in Path("notes").iterdir()] == [before]


class TestANamedFile:
    @pytest.mark.parametrize("name", ["a.md", "a.html", "a.json"])
    def test_its_own_unedited_note_needs_no_backup(self, name):
        for words in (40, 80):
            assert "Warning" not in run("summarize", ENGLISH, "--words", words, "-o", f"notes/{name}").stderr
        assert listing() == [name]

    @pytest.mark.parametrize(
        "command", [["summarize", ENGLISH], ["read", ENGLISH], ["digest", ENGLISH, KOREAN]]
    )
    def test_anything_else_is_backed_up_and_no_backup_is_replaced(self, command):
        run("summarize", KOREAN, "-o", "notes/a.md")
        another_post = Path("notes/a.md").read_bytes()
        assert "a.md.bak" in run(*command, "-o", "notes/a.md", "--quiet").stderr
        edited = edit("notes/a.md")
        assert "a.md.2.bak" in run(*command, "-o", "notes/a.md").stderr
        assert "bak" not in run(*command, "-o", "notes/a.md").stderr
        assert [Path(f"notes/a.md{end}").read_bytes() for end in (".bak", ".2.bak")] == [another_post, edited]
        assert MINE not in Path("notes/a.md").read_text(encoding="utf-8")

    @pytest.mark.skipif(os.name == "nt", reason="needs POSIX rights and links")
    def test_a_link_and_the_rights_are_kept(self, summary):
        Path("private.md").write_text(MINE)
        Path("private.md").chmod(0o600)
        Path("link.md").symlink_to("private.md")
        reread.save(summary, "link.md")
        assert (Path("link.md").is_symlink(), properties("private.md")["title"]) == (True, "A post")
        assert {Path(name).stat().st_mode & 0o777 for name in ("private.md", "link.md.bak")} == {0o600}


def test_a_note_has_obsidians_properties(summary):
    tags = ["Machine Learning", "2026", "캐시", "#c++]]"]
    found = properties(reread.save(of(summary, tags=tags, url="https://blog.example/p"), "notes/").path)
    assert found["tags"] == ["reread", "machine-learning", "캐시"]
    assert [found[name] for name in ("saved", "source", "model", "written_by")] == [
        datetime.date.today(),
        "https://blog.example/p",
        "offline",
        "offline",
    ]


def test_saved_json_still_opens(summary):
    assert (
        reread.Summary.model_validate_json(reread.save(summary, "a.json", "json").path.read_bytes())
        == summary
    )


class TestPastedText:
    TEXT = "First words\n\n" + "\n\n".join(block.text for block in long_article(2).blocks if block.is_prose)

    @pytest.mark.parametrize("command", [["summarize", "-"], ["-"]])
    def test_it_takes_a_title_and_an_address(self, command):
        labels = ["--title", "My title", "--url", "blog.example/p#top"]
        assert run(*command, *labels, "-o", "notes/", input=self.TEXT).exit_code == 0
        assert properties("notes/My title.md")["source"] == "https://blog.example/p"
        assert "(https://blog.example/p#:~:text=" in Path("notes/My title.md").read_text(encoding="utf-8")

    def test_an_apps_route_is_part_of_the_address(self):
        for number in (1, 2):
            run("-", "--url", f"https://blog.example/#/post/{number}", "-o", "notes/", input=self.TEXT)
        assert len(listing()) == 2
        assert "(https://blog.example/#/post/1:~:text=" in Path("notes/First words.md").read_text("utf-8")

    def test_a_first_line_is_not_lost_to_the_title(self):
        assert run("read", "-", "--title", "Mine", input=self.TEXT).stdout.startswith(
            "# Mine\n\n## First words"
        )

    def test_each_text_has_its_own_note(self):
        for text in (self.TEXT, f"{self.TEXT} More.", self.TEXT):
            run("-", "-o", "notes/", input=text)
        assert listing() == ["First words (summary).md", "First words.md"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["summarize", ENGLISH, KOREAN, "--title", "A"], "one source"),
        (["summarize", ENGLISH, "--url", "my notes"], "web address"),
        (["summarize", "http://127.0.0.1:1/", "--url", "blog.example/p"], "of its own"),
        ([ENGLISH, "Why?", "--title", "A"], "for summaries"),
        (["summarize", ENGLISH, "--template", "t.md"], "needs -o"),
        (["summarize", ENGLISH, "--template", "t.md", "-o", "a.md"], "Cannot read the template"),
    ],
)
def test_wrong_usage(arguments, words):
    result = run(*arguments)
    assert (result.exit_code, words in result.stderr) == (2, True)
