import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

import reread
from reread import workflows
from reread.cli import cli
from reread.graphs.merge import graph as merging
from reread.graphs.parent import thread
from reread.library import database
from reread.library.store import Store
from tests.doubles.scripted import Scripted
from tests.doubles.server import Site
from tests.doubles.writer import Faithful
from tests.posts import ENGLISH, KOREAN, article, page, prose

RETRIES, CACHE = "How retries turned a slow database into an outage", "캐시가 한꺼번에 만료될 때 생기는 일"


def run(*args, code=0, **how):
    result = CliRunner().invoke(cli, [*map(str, args)], catch_exceptions=False, **how)
    assert result.exit_code == code, result.output
    return result


def titles():
    return sorted(post.title for post in reread.Library().posts())


@pytest.mark.parametrize(
    "command",
    [
        [ENGLISH],
        ["summarize", ENGLISH, "--title", RETRIES],
        ["summarize", ENGLISH, KOREAN],
        [ENGLISH, KOREAN, "-o", "notes/"],
        [ENGLISH, KOREAN],
        ["digest", ENGLISH, KOREAN],
    ],
)
def test_the_command_saves_unless_it_is_told_not_to(command):
    run(*command, "--no-save")
    run(*command, env={"REREAD_SAVE": "0"})
    run("config", "set", "save", "false")
    run(*command)
    assert not reread.Library().path.exists()
    run("config", "set", "save", "")
    run(*command)
    run(*command)
    assert titles() == [RETRIES, CACHE][: 1 + (KOREAN in command)]


def test_python_and_graphs_save_only_when_asked(monkeypatch):
    reread.summarize(ENGLISH)
    workflows.parent.invoke({"url": KOREAN})
    assert titles() == []
    summary = reread.summarize(ENGLISH, save=True)
    assert reread.Library().summaries(ENGLISH) == [summary]
    with pytest.raises(reread.SettingError):
        workflows.parent.invoke({"url": KOREAN}, context={"save": True})
    monkeypatch.setenv("REREAD_SAVE", "1")
    workflows.parent.invoke({"url": KOREAN})
    assert titles() == [RETRIES, CACHE]


def test_neither_a_digest_nor_quotes_displace_a_models_summary():
    written = reread.summarize(ENGLISH, model=Scripted(reply=Faithful()), save=True)
    run("digest", ENGLISH, KOREAN)
    run(ENGLISH)
    shown = run("library", "show", ENGLISH)
    assert (shown.stdout, "scripted · summary 1 of 3" in shown.stderr) == (written.markdown, True)
    assert run("library", "show", 1, "--summary", 2).stdout == reread.summarize(ENGLISH).markdown
    assert "has 3 summaries" in run("library", "show", 1, "--summary", 4, code=2).stderr


@pytest.fixture(params=["read-only", "full", "corrupt", "locked", "a folder", "under a file"])
def spoiled(request, monkeypatch):
    path, connect = reread.Library().path, sqlite3.connect
    pragma = {"read-only": "query_only = ON", "full": "max_page_count = 2"}.get(request.param)

    def hampered(*args, **kwargs):
        (db := connect(*args, **kwargs)).execute(f"PRAGMA {pragma}")
        return db

    with closing(connect(":memory:" if request.param != "locked" else path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        monkeypatch.setattr(database, "PATIENCE", 0)
        if pragma:
            monkeypatch.setattr(sqlite3, "connect", hampered)
        elif request.param == "corrupt":
            path.write_text("Not a database. " * 99)
        elif request.param == "a folder":
            path.mkdir()
        elif request.param == "under a file":
            monkeypatch.setenv("REREAD_DATA_DIR", f"{ENGLISH}/data")
        yield


def test_a_library_that_cannot_be_written_costs_a_warning(spoiled):
    result = run(ENGLISH, "-q")
    assert result.stdout == reread.summarize(ENGLISH).markdown
    assert result.stderr.startswith("Warning: Not saved in the library. The library ")
    assert run("digest", ENGLISH, KOREAN).stderr.count("Not saved") == 1
    assert run("summarize", ENGLISH, KOREAN, "-o", "notes/").stdout.count("Not saved") == 2
    assert run("summarize", ENGLISH, KOREAN).stderr.count("Not saved") == 2


def test_a_batch_waits_for_a_locked_library_once(monkeypatch):
    library, summary, waits = Store(Path()), reread.summarize(ENGLISH), []
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3,
        "connect",
        lambda path, timeout, **how: waits.append(timeout) or connect(path, timeout=0, **how),
    )
    with closing(connect(library.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for _ in range(2):
            with pytest.raises(reread.RereadError, match="Close the program"):
                library.save(summary)
    assert library.save(summary) == library.save(summary) == 1
    assert waits == [database.PATIENCE, 0, 0, database.PATIENCE]


def test_an_empty_library_says_so_and_stays_unmade():
    for command in (["list"], ["search", "cache"], ["export", "notes"]):
        result = run("library", *command)
        assert (result.stdout, bool(result.stderr)) == ("", True)
    for command in ("show", "remove"):
        assert "has no post '1'" in run("library", command, 1, code=1).stderr
    assert not reread.Library().path.exists()


def test_list_search_and_show():
    printed = run(ENGLISH).stdout
    run(KOREAN)
    assert [line.split("  ")[::2] for line in run("library", "list").stdout.splitlines()] == [
        ["1", RETRIES],
        ["2", CACHE],
    ]
    assert json.loads(run("library", "list", "--limit", 1, "--format", "json").stdout)["file"] == KOREAN
    run("library", "list", "--limit", 0, code=2)
    found = run("library", "search", "jitter").stdout
    assert found.startswith(f"1  {RETRIES}\n")
    assert "Jitter breaks up those waves" in " ".join(found.split())
    hit = json.loads(run("library", "search", "스탬피드는", "--format", "json").stdout)
    assert {hit["passage"][start:end][:4] for start, end in hit["marks"]} == {"스탬피드"}
    assert run("library", "show", 1).stdout == printed
    assert run("library", "show", 1, "--post").stdout == reread.read(ENGLISH).markdown
    run("library", "show", 2, "-o", "report.html")
    assert CACHE in Path("report.html").read_text(encoding="utf-8")
    run("library", "show", 1, "-o", reread.Library().path, code=2)


def test_a_posts_text_cannot_steer_the_terminal():
    steering = "[bold]x[/nope] \x1b]0;x\x07\x9b"
    reread.summarize(article(f"Jitter {steering}. {prose(9)}", title=steering), save=True)
    for command in (["list"], ["search", "jitter"], ["remove", 1]):
        printed = run("library", *command).output
        assert "[bold]x[/nope]" in printed
        assert not {"\x1b", "\x07", "\x9b"} & set(printed)


def test_export_writes_the_notes_that_summarize_would_and_keeps_edited_ones():
    run(ENGLISH, KOREAN, "-o", "notes/")
    notes = {path: path.read_bytes() for path in Path("notes").iterdir()}
    (edited := Path("notes", f"{CACHE}.md")).write_bytes(notes[edited] + b"Mine.")
    Path("notes", f"{RETRIES}.md").unlink()
    assert "Exported 1 note to notes · 1 kept" in run("library", "export", "notes").stderr
    assert edited.read_bytes().endswith(b"Mine.")
    run("library", "export", "notes", KOREAN, "--force")
    assert {path: path.read_bytes() for path in Path("notes").glob("*.md")} == notes
    run("library", "export", 1, code=2)
    run("library", "export", edited, code=2)


def test_remove_names_what_went():
    run(ENGLISH, KOREAN)
    run("chat", input=f"{KOREAN}\n")
    said = run("library", "remove", KOREAN).stderr
    assert f"“{CACHE}”, with 2 summaries.\nRemoved 1 conversation that drew on it." in said
    assert titles() == [RETRIES]


def is_forgotten(post):
    return reread.Library().remove(post).conversations == 1 and run("chat", "--continue", code=1)


@pytest.mark.parametrize("opening", [[], [ENGLISH]])
def test_a_conversation_goes_with_a_post_that_it_quoted_from_the_library(opening):
    reread.summarize(KOREAN, save=True)
    unquoted = reread.summarize(article(prose(9), url="https://blog.example/other"), save=True)
    assert "스탬피드" in run("chat", *opening, "--library", input="캐시 스탬피드가 뭐야?\n").stdout
    run("chat", "--continue", ENGLISH)
    assert reread.Library().remove(unquoted.article.url).conversations == 0
    assert is_forgotten(KOREAN)


def test_and_with_one_that_it_no_longer_holds(monkeypatch):
    monkeypatch.setattr(thread, "_MOST_POSTS", 1)
    run("chat", KOREAN)
    run("chat", "--continue", ENGLISH)
    assert [post.title for post in reread.Conversation.latest().posts] == [RETRIES]
    assert is_forgotten(KOREAN)


@pytest.mark.parametrize("is_summarized", [True, False])
def test_and_with_a_file_that_it_was_only_asked_about_and_that_has_changed(is_summarized):
    (file := Path("post.md")).write_bytes(Path(ENGLISH).read_bytes())
    reread.Conversation(save=True).send("What is jitter?", [file])
    file.write_bytes(file.read_bytes() + b"\nOne more line.\n")
    if is_summarized:
        run(file)
    assert is_forgotten(1 if is_summarized else "post.md")


def test_an_open_conversation_does_not_bring_a_removed_post_back():
    (conversation := reread.Conversation(save=True)).send(ENGLISH)
    reread.Library().remove(ENGLISH)
    assert "was removed from the library" in conversation.send("What is jitter?").warnings[-1]
    assert "no saved conversation" in run("chat", "--continue", code=1).stderr


@pytest.mark.parametrize("wish", ["in 15 words", "shorter", "as prose", "focus on jitter"])
def test_a_variant_does_not_displace_the_whole_summary(wish):
    run("chat", ENGLISH, input=f"{wish}\n")
    reread.summarize(ENGLISH, focus="budget", model=Scripted(reply=Faithful()), save=True)
    shown = run("library", "show", 1)
    assert (shown.stdout, "summary 1 of 3" in shown.stderr) == (reread.summarize(ENGLISH).markdown, True)


def test_a_wish_for_a_language_may():
    run(ENGLISH, "--words", 40)
    translated = reread.respond(ENGLISH, "in English", save=True)
    assert reread.Library().summaries(1)[0] == translated


def test_export_looks_at_its_folder_once_unless_a_name_is_taken_meanwhile(monkeypatch):
    for number in range(4):
        reread.summarize(article(prose(9, number), title=f"Post {number}"), save=True)
    (folder := Path("notes")).mkdir()
    looks, iterdir = [], Path.iterdir

    def look(path):
        looks.append([*iterdir(path)])
        (folder / "Post 2.md").write_text("Mine.")
        return looks[-1]

    monkeypatch.setattr(Path, "iterdir", look)
    names = [note.path.stem for note in reread.Library().export(folder, [1, 1, 2, 3, 4], force=True)]
    assert names == ["Post 0", "Post 0", "Post 1", "Post 2 (summary)", "Post 3"]
    assert (len(looks), (folder / "Post 2.md").read_text()) == (2, "Mine.")


@pytest.mark.parametrize("word", ["-jitter", "--jitter", "-h-jitter"])
def test_a_word_with_a_dash_is_searched_for(word):
    run(ENGLISH)
    assert json.loads(run("library", "search", word, "--limit=1", "--format", "json").stdout)["number"] == 1
    assert "Usage:" in run("library", "search", "-h").stdout


@pytest.fixture
def blog():
    """Its feed lists `links`, the first being the newest. /go/N redirects to the post /N."""

    def feed(request):
        items = (
            f"<item><link>{site.url}{link}</link><pubDate>{28 - age} Mar 2026 08:00:00 GMT</pubDate></item>"
            for age, link in enumerate(site.links)
        )
        request.send(f"<rss version='2.0'><channel>{''.join(items)}</channel></rss>")

    def redirect(request):
        request.send("", 302, {"Location": request.path.removeprefix("/go")})

    def digested(*flags, code=0):
        site.requests.clear()
        printed = run("digest", "--from", f"{site.url}/feed", "--new", "--format", "json", *flags, code=code)
        return printed.stdout and [post["title"] for post in json.loads(printed.stdout)["articles"]]

    pages = {f"/{n}": page(article(prose(9, n), prose(9, -n), title=f"Post {n}")) for n in range(1, 5)}
    pages |= {f"/go{path}": redirect for path in pages} | {"/1?utm_source=rss": pages["/1"], "/feed": feed}
    with Site(pages) as site:
        site.digested, site.paths = digested, lambda: sorted(request.path for request in site.requests)
        yield site


def test_new_takes_each_post_once_and_fetches_no_known_one(blog):
    blog.links = ["/go/2", "/1?utm_source=rss"]
    assert blog.digested() == ["Post 2", "Post 1"]
    assert blog.paths() == ["/1?utm_source=rss", "/2", "/feed", "/go/2"]
    blog.links = ["/3", "/go/2", "/2", "/1?utm_source=mail"]
    assert (blog.digested(), blog.paths()) == (["Post 3"], ["/3", "/feed"])
    Path("week.md").write_text("Last week's.")
    result = run("digest", "--from", f"{blog.url}/feed", "--new", "-o", "week.md")
    assert (result.stdout, result.stderr[:11]) == ("", "Nothing new")
    assert Path("week.md").read_text() == "Last week's."
    assert run("library", "show", f"{blog.url}/go/2").stdout.startswith("# Post 2")


def test_a_link_that_turns_out_to_lead_to_a_saved_post_is_followed_once(blog):
    run(f"{blog.url}/1")
    blog.links = ["/go/1"]
    for flags in (["--no-save"], []):
        assert (blog.digested(*flags), blog.paths()) == ("", ["/1", "/feed", "/go/1"])
    assert (blog.digested(), blog.paths()) == ("", ["/feed"])


def test_the_limit_counts_new_posts_that_can_be_read(blog):
    run(f"{blog.url}/4")
    blog.pages["/photo"] = page(article(prose(1), title="A photo"))
    blog.links = ["/gone", "/photo", "/go/4", "/3", "/2", "/1"]
    assert blog.digested("--limit", 2, code=3) == ["Post 3", "Post 2"]
    assert "/1" not in blog.paths()
    assert blog.digested("--limit", 2, code=3) == ["Post 1"]


def test_a_trial_or_a_failed_digest_leaves_its_posts_new(blog, monkeypatch):
    def refuse(**_):
        raise reread.RereadError("Merging failed.")

    blog.links = ["/2", "/1"]
    assert blog.digested("--no-save") == ["Post 2", "Post 1"]
    with monkeypatch.context() as patch:
        patch.setattr(merging, "Digest", refuse)
        blog.digested(code=1)
    assert blog.digested() == ["Post 2", "Post 1"]


def test_so_does_one_that_could_not_be_written_to_its_file(blog):
    blog.links = ["/2", "/1"]
    Path("file").touch()
    blog.digested("-o", "file/week.md", code=1)
    assert blog.digested() == ["Post 2", "Post 1"]


def test_so_does_a_batch_whose_notes_could_not_be_written(blog):
    blog.links = ["/2", "/1"]
    Path("file").touch()
    run("summarize", "--from", f"{blog.url}/feed", "--new", "-o", "file/notes", code=1)
    assert titles() == []
    run("summarize", "--from", f"{blog.url}/feed", "--new", "-o", "notes")
    assert (titles(), len([*Path("notes").iterdir()])) == (["Post 1", "Post 2"], 2)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="Linux only")
@pytest.mark.parametrize(
    ("command", "redirection"),
    [
        ("digest --from list.txt --new", ">/dev/full"),
        ("digest --from list.txt --new", ""),
        ("digest --from list.txt --new", ">&-"),
        ("summarize --from list.txt --new", ">/dev/full"),
        ("summarize --from list.txt --new", ""),
        ("config path", ""),
        ("--help", ">/dev/full"),
    ],
)
def test_output_that_is_lost_is_one_line_and_leaves_the_posts_new(command, redirection):
    Path("list.txt").write_text(f"{ENGLISH}\n{KOREAN}\n", encoding="utf-8")
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as unread:
        shell = ["sh", "-c", f'"$0" -m reread {command} {redirection}', sys.executable]
        done = subprocess.run(shell, stdout=unread, stderr=subprocess.PIPE, text=True, check=False)
    [line] = done.stderr.splitlines()
    assert (done.returncode, line[:38], titles()) == (1, "Error: Cannot write to standard output", [])


@pytest.mark.parametrize("command", ["digest", "summarize"])
@pytest.mark.parametrize("links", [["/gone"], ["/gone", "/photo", "/lost"], []])
def test_new_posts_that_are_all_unusable_are_named_as_a_shortfall(blog, command, links):
    blog.pages["/photo"], blog.links = page(article(prose(1), title="A photo")), links
    result = run(command, "--from", f"{blog.url}/feed", "--new", "-o", "week", code=3 if links else 0)
    *named, last = result.stderr.splitlines()
    assert [line.split(": ")[1] for line in named] == [f"Left out {blog.url}{link}" for link in links]
    assert (last[:11], result.stdout, Path("week").exists()) == ("Nothing new", "", False)


def test_new_also_takes_a_list_of_files_and_a_batch():
    run(ENGLISH)
    Path("list.txt").write_text(f"{ENGLISH}\n{KOREAN}\n", encoding="utf-8")
    assert json.loads(run("summarize", "--from", "list.txt", "--new").stdout)["source"] == KOREAN
    assert run("summarize", "--from", "list.txt", "--new").stderr.startswith("Nothing new")
    assert "--new goes with --from" in run("digest", ENGLISH, "--new", code=2).stderr


def test_new_fails_if_the_library_cannot_say_what_is_new():
    reread.Library().path.write_text("Not a database. " * 99)
    Path("list.txt").write_text(ENGLISH, encoding="utf-8")
    assert "cannot be read" in run("digest", "--from", "list.txt", "--new", code=1).stderr


def test_a_dead_feed_of_an_opml_list_is_a_shortfall_also_when_nothing_is_new(blog):
    blog.links = ["/2", "/1"]
    outlines = "".join(f'<outline xmlUrl="{blog.url}{path}"/>' for path in ("/dead", "/feed"))
    Path("feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    first, second = (run("digest", "--from", "feeds.opml", "--new", code=3) for _ in range(2))
    assert (titles(), bool(first.stdout), second.stdout) == (["Post 1", "Post 2"], True, "")
    assert all(f"Left out the feed {blog.url}/dead" in result.stderr for result in (first, second))
    assert "Nothing new" in second.stderr
