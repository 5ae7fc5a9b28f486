import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import reread
from reread.graphs.values import Claim, Summary, Usage
from reread.graphs.values.article import PREVIEW
from reread.library import database, index
from reread.library.entries import StoredConversation
from reread.library.names import keys_of
from reread.library.store import Store
from reread.library.tokens import query_tokens, tokens
from tests.posts import ROOT, article, prose

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="Unix only")


@pytest.fixture
def library(tmp_path):
    return Store(tmp_path / "data")


def summary_of(*blocks, by=None, says="", **fields):
    post = article(*blocks, **fields)
    text = says or post.blocks[0].text
    claim = Claim(text=text, evidence=["b1"], verdict="supported", checked_by=[], quoted=not by)
    usage = Usage(models=[by] if by else [])
    return Summary(article=post, language="en", tldr=[claim], sections=[], markdown=text, usage=usage)


def filler(number):
    return summary_of(prose(20, number), url=f"https://blog.example/{number}")


def store(library, id, document, *articles, is_new=True):
    keys = {key for each in articles for key in keys_of(each, each.url or "-")}
    library.conversations.save(StoredConversation(id, document, []), "", "", keys, is_new=is_new)


def rows(library, query):
    with closing(sqlite3.connect(library.path)) as db, db:
        return db.execute(query).fetchall()


def in_a_process(function, library):
    script = f"import sys; from {__name__} import *; {function.__name__}(Store(Path(sys.argv[1])))"
    subprocess.run([sys.executable, "-c", script, library.path.parent], cwd=ROOT, check=True)


def test_reading_creates_nothing(library):
    assert (library.posts(), library.passages("cache", 5), library.conversations.latest()) == ([], [], None)
    assert not library.path.parent.exists()


def test_a_summary_comes_back_whole_from_a_private_file(library):
    summary = reread.summarize(ROOT / "examples/cache-ko.md")
    assert library.summaries(library.save(summary)) == [summary]
    assert os.name == "nt" or library.path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("캐시", "캐시를 비운다"),
        ("캐시는", "캐시가 만료된다"),
        ("캐시에서는", "로컬 캐시 설정"),
        ("속도", "속도가 느리다"),
        ("결과는", "실험 결과 정리"),
        ("경로", "경로는 짧다"),
        ("락을", "락이 풀린다"),
        ("락", "락으로 막는다"),
        ("데이터베이스", "분산데이터베이스에서 읽는다"),
        ("Redis는", "redis를 쓴다"),
        ("만료되나요?", "곧 만료됩니다"),
        ("\u110f\u1162\u1109\u1175", "캐시를 비운다"),
        ("retrying", "It retries."),
        ("caches", "Caching helps."),
        ("21600", "It makes 21,600 calls."),
        ("21,600", "하루에 21600번 부른다"),
        ("cafe", "Le CAFÉ"),
        ("缓存", "我们使用缓存来提速"),
        ("The Who", "A song by The Who."),
        ("Why would anyone want jitter, and when?", "Add jitter."),
    ],
)
def test_a_word_is_found_in_its_other_forms(library, query, text):
    library.save(summary_of("Nothing else here. 다른 이야기가 있습니다."))
    post = library.save(summary_of("Opening words.", text))
    assert library.passages(query, 5) == [(post, "b2")]
    [hit] = library.search(query, 5)
    assert (hit.passage, bool(hit.marks)) == (text, True)


def test_rare_words_titles_and_headings_rank_passages(library):
    plain = library.save(summary_of("The server is slow.", "The server has jitter.", "Lunch was good."))
    titled = library.save(summary_of("It spreads load.", "Some jitter helps.", title="Jitter"))
    headed = library.save(summary_of("A server starts.", "## Backoff", "Wait longer each time."))
    assert library.passages("jitter", 9) == [(titled, "b2"), (titled, "b1"), (plain, "b2")]
    assert library.passages("server jitter", 1) == [(plain, "b2")]
    assert library.passages("backoff", 9) == [(headed, "b3")]


def test_a_rare_word_finds_an_old_post_among_many_with_the_common_ones(library, monkeypatch):
    monkeypatch.setattr(index, "_CANDIDATES", 3)
    monkeypatch.setattr(index, "_MOST_POSTINGS", 5)
    wanted = library.save(summary_of("A quorum waits here.", "A server cache quorum."))
    for number in range(12):
        library.save(summary_of(f"The server cache, take {number}."))
    assert library.passages("server cache quorum", 1) == [(wanted, "b2")]
    assert len(library.search("server", 13)) == 13


def test_any_text_is_a_query_and_any_word_of_a_post_finds_it(library):
    library.save(summary_of("near and or not"))
    syntax = st.lists(st.sampled_from([*"\"'*^:-+(){}\\%\0\udc80 ", "NEAR", "AND", "title:", "NOT"])).map(
        "".join
    )

    @given(syntax | st.text())
    def check(text):
        assert {post for post, _ in library.passages(f"{text} near", 99)} >= {1}
        if (text := text.encode(errors="replace").decode()) and tokens(text):
            post = library.save(summary_of(f"x {text}", url="https://blog.example/any"))
            assert set(query_tokens(text)) <= set(tokens(text))
            assert (post, "b1") in library.passages(text, 99)

    check()


def test_a_models_summary_stays_the_one_shown(library):
    def save(says, purpose="asked", **how):
        library.save(summary_of("A post.", says=says, **how), purpose=purpose)
        return library.summaries(1)[0].markdown

    assert save("quotes") == "quotes"
    assert save("a digest's quotes", purpose="digest") == "quotes"
    assert save("a digest's", by="m", purpose="digest") == "a digest's"
    assert save("written", by="m") == "written"
    assert save("written", by="m", purpose="digest") == "written"
    assert save("a later digest's", by="m", purpose="digest") == save("quotes") == "written"
    assert save("again", by="n") == "again"
    assert save("in 15 words", by="n", purpose="variant") == "again"
    assert [(post.number, post.summaries) for post in library.posts()] == [(1, 8)]


def test_a_changed_post_is_searched_as_it_is_and_its_old_summary_keeps_its_text(library):
    old = summary_of("We use Redis.", url="https://blog.example/a", by="m")
    new = summary_of("Update.", "We use Valkey.", url="https://www.blog.example/a/?utm_source=x", title="New")
    assert library.save(old) == library.save(new) == 1
    assert library.summaries(1) == [old, new]
    assert (library.article(1), library.post(1).title) == (new.article, "New")
    assert (library.passages("redis", 5), library.passages("valkey", 5)) == ([], [(1, "b2")])


def test_a_file_is_known_by_its_text_or_by_its_path_and_title(library):
    Path("a.md").touch()
    assert library.save(summary_of("Text.")) == library.save(summary_of("Text.", file="a.md"), "a.md") == 1
    assert library.save(summary_of("Edited.", file="a.md"), "a.md") == 1
    assert library.save(summary_of("Other.", file="a.md", title="Another"), "a.md") == 2
    assert library.post("a.md").number == 2


def test_a_number_is_never_given_again(library):
    assert [library.save(filler(number)) for number in (1, 1, 2)] == [1, 1, 2]
    library.remove([2])
    assert library.save(filler(2)) == 3


@pytest.mark.parametrize(
    "name", ["2", "0", "9" * 30, "", "https://blog.example/2", "ftp://x", "a\0\udc80.md"]
)
def test_nothing_is_removed_if_one_post_is_unknown(library, name):
    library.save(filler(1))
    with pytest.raises(reread.RereadError, match="has no post"):
        library.remove([1, name])
    assert len(library.posts()) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_preview_does_not_displace_the_whole_post(library, order):
    whole = summary_of("It opens. The paid part is on zebras.", url="https://blog.example/paid")
    preview = summary_of("It opens.", url="https://blog.example/paid")
    preview = preview.but(article=preview.article.but(warnings=[PREVIEW]))
    assert [library.save(summary) for summary in [whole, preview][::order]] == [1, 1]
    assert [summary.article for summary in library.summaries(1)] == [library.article(1), preview.article]
    assert [hit.number for hit in library.search("zebras", 5)] == [1]


def test_removing_a_post_removes_the_conversations_that_hold_it(library):
    kept, pasted = filler(1), summary_of("Pasted text.")
    store(library, "first", "{}", kept.article, pasted.article)
    store(library, "second", "early", filler(2).article)
    store(library, "third", "{}", filler(3).article)
    store(library, "second", "말", kept.article, is_new=False)
    assert library.conversations.latest() == ("second", "말", [])
    assert library.remove([library.save(pasted)]).conversations == 1
    assert library.remove(["blog.example/1"]).model_dump() == {"posts": [], "conversations": 1}
    assert library.conversations.latest() == ("third", "{}", [])


@pytest.mark.parametrize("others", [0, 3, 40])
@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_removed_post_leaves_no_byte(library, others, journal):
    # The index stores only what a term adds to the one before it, so each of these starts as no other does.
    words = ["zyxxyzzyq", "qwfpgjluk", "퀭뷁", "xylophonix", "jabberwockq"]
    fields = {"title": f"On {words[3]}", "url": f"https://blog.example/{words[4]}"}
    first, second = (summary_of(word, f"{words[2]}을 {prose(300)}", **fields) for word in words[:2])
    post = library.save(first)
    rows(library, f"PRAGMA journal_mode = {journal}")
    store(library, "talk", first.model_dump_json(), first.article)
    blobs = "SELECT article FROM versions UNION SELECT summary FROM summaries UNION SELECT terms FROM indexed"
    packed = rows(library, f"{blobs} UNION SELECT document FROM conversations")
    library.save(second)
    traces = [word.encode()[1:] for word in words] + [data[-24:] for (data,) in packed + rows(library, blobs)]
    for number in range(others):
        library.save(filler(number))

    def left():
        raw = b"".join(path.read_bytes() for path in library.path.parent.iterdir())
        return [trace for trace in traces if trace in raw]

    assert set(left()) >= set(traces[1:5])
    library.remove([post])
    assert left() == []
    assert len(library.search("feeds", 99)) == others
    rows(library, "INSERT INTO search (search) VALUES ('integrity-check')")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("INSERT INTO reread_migrations VALUES ('999_later', '')", "newer release"),
        ("DROP TABLE reread_migrations", "another program"),
    ],
)
def test_a_file_that_is_not_understood_is_left_untouched(library, change, cause):
    library.save(filler(1))
    rows(library, change)
    before = library.path.read_bytes()
    for use in (library.posts, lambda: library.save(filler(2)), lambda: library.remove([1])):
        with pytest.raises(reread.RereadError, match=cause):
            use()
    assert library.path.read_bytes() == before


def test_an_older_library_gets_each_new_migration_once_and_whole(library, monkeypatch):
    library.save(filler(1))
    monkeypatch.setitem(database.MIGRATIONS, "900_tags", ["CREATE TABLE tags (name)", "no SQL"])
    with pytest.raises(reread.RereadError):
        library.posts()
    monkeypatch.setitem(database.MIGRATIONS, "900_tags", ["CREATE TABLE tags (name)"])
    assert len(library.posts()) == len(library.posts()) == 1
    assert rows(library, "SELECT max(name) FROM reread_migrations") == [("900_tags",)]


def test_a_damaged_row_is_one_line(library):
    library.save(filler(1))
    rows(library, "UPDATE versions SET article = x'00'")
    with pytest.raises(reread.RereadError, match="Restore it"):
        library.article(1)


def save_as_a_crowd(library):
    database.PATIENCE = 600  # whatever the machine's load
    gate, opener = os.pipe()
    for worker in range(8):
        if not os.fork():
            os.close(opener)
            os.read(gate, 1)
            for number in (100, *range(5 * worker, 5 * worker + 5)):
                library.save(filler(number).but(markdown=f"By {worker}"))
            os._exit(0)
    os.close(opener)
    assert [os.wait()[1] for _ in range(8)] == [0] * 8


@needs_fork
def test_eight_processes_that_start_a_library_at_once_lose_nothing(library):
    in_a_process(save_as_a_crowd, library)
    assert sorted(post.number for post in library.posts()) == [*range(1, 42)]
    assert library.post("https://blog.example/100").summaries == 8
    assert len(library.search("feeds", 99)) == 41


def save_until_not_killed(library):
    """Each attempt gets two SQL statements further, from the file's creation to the second post's commit."""
    connect, interrupted = sqlite3.connect, 0

    def doomed(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.execute("PRAGMA cache_size = 1")  # so that half a transaction reaches the file
        db.set_trace_callback(lambda _: next(lives, None) or os.kill(os.getpid(), 9))
        return db

    for saved in range(2):
        summary = summary_of(prose(500, saved), url=f"https://blog.example/{saved}")
        index.Terms.of(summary.article)
        for statements in range(1, 1000, 2):
            if not os.fork():
                sqlite3.connect, lives = doomed, iter(range(1, statements))
                library.save(summary)
                os._exit(0)
            if not os.wait()[1]:
                break
            interrupted += library.path.with_name("library.sqlite3-journal").exists()
            assert len(library.posts()) == len(library.search("feeds", 9)) == saved
            assert rows(library, "PRAGMA integrity_check") == [("ok",)]
    assert interrupted > 10


@needs_fork
def test_a_kill_at_any_point_of_a_save_loses_nothing(library):
    in_a_process(save_until_not_killed, library)
    assert [len(library.summaries(post.number)) for post in library.posts()] == [1, 1]
