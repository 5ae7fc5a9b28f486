import contextlib
import multiprocessing
import sqlite3

import pytest
from pydantic import BaseModel

from reread.graphs.values import CallFailed
from reread.models.cache import Cache
from tests.doubles.openai import OpenAI
from tests.doubles.provider import CUT_OFF, MALFORMED


class Count(BaseModel):
    count: int = 0


class Total(BaseModel):
    count: float


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


@pytest.fixture
def server():
    with OpenAI({"count": 1}) as server:
        yield server


def test_a_repeat_is_free_and_any_difference_is_sent(connect, server):
    def ask_everything():
        connect(server).structured("One", Count)
        connect(server).structured("Two", Count)
        connect(server).structured("One", Total)
        connect(server).structured("One", Count, sample=1)
        connect(server).structured("One", Count, limit=50)
        connect(server).text("One")
        connect(server).text("One", stop=["x"])
        connect(server, model="openai:other").text("One")
        connect(server, base_url=f"{server.url}/other").text("One")
        connect(server, context_tokens=2048).text("One")

    ask_everything()
    assert server.calls == 10
    ask_everything()
    assert server.calls == 10


def test_a_hit_names_its_model_and_costs_nothing(connect, server):
    connect(server).text("One")
    gateway = connect(server)
    gateway.text("One")
    usage = gateway.account.usage
    assert (usage.models, usage.calls, usage.cache_hits, usage.input_tokens) == (["openai:local"], 0, 1, 0)


def test_no_cache_neither_reads_nor_writes(connect, server, cache):
    connect(server, cache=False).text("One")
    assert not cache.path.parent.exists()
    connect(server).text("One")
    connect(server, cache=False).text("One")
    assert server.calls == 3


def test_bad_replies_are_not_kept_and_a_repaired_one_is(connect, server, cache):
    server.reply = [CUT_OFF, CUT_OFF, MALFORMED, {"count": 2}]
    with pytest.raises(CallFailed):
        connect(server).structured("One", Count)
    assert cache.counts() == {}
    assert [connect(server).structured("One", Count).count for _ in range(2)] == [2, 2]
    assert server.calls == 4


def test_neither_key_nor_prompt_is_stored(connect, server, cache):
    connect(server, openai_api_key="sk-0123456789").text("A private post")
    assert cache.counts() == {"openai:local": 1}
    assert not any(secret in cache.path.read_bytes() for secret in (b"0123456789", b"private"))


@pytest.mark.parametrize("damage", ["not JSON", "[]", '{"content": 3}', '{"content": "no object"}'])
def test_a_damaged_entry_is_asked_again(connect, server, cache, damage):
    connect(server).structured("One", Count)
    with contextlib.closing(sqlite3.connect(cache.path)) as store, store:
        store.execute("UPDATE replies SET reply = ?", [damage])
    assert [connect(server).structured("One", Count).count for _ in range(2)] == [1, 1]
    assert server.calls == 2


@pytest.mark.parametrize("broken", ["cache", "cache/replies-v1.sqlite3"])
def test_a_corrupt_or_unreachable_store_is_one_warning(connect, server, tmp_path, broken):
    (tmp_path / broken).parent.mkdir(exist_ok=True)
    (tmp_path / broken).write_text("This is not a database. " * 100)
    gateway = connect(server)
    assert [gateway.structured(prompt, Count).count for prompt in ("One", "Two")] == [1, 1]
    assert len(gateway.account.warnings) == 1
    assert "REREAD_CACHE_DIR" in gateway.account.warnings[0]


def test_a_read_only_store_still_answers(connect, server, monkeypatch):
    connect(server).text("One")
    # File permissions would not hold back a test that runs as root.
    real = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **_: real(f"{path.as_uri()}?mode=ro", uri=True))
    gateway = connect(server)
    gateway.text("One")
    assert (gateway.account.usage.cache_hits, gateway.account.warnings) == (1, [])
    gateway.text("Two")
    assert "readonly" in gateway.account.warnings[0]


def test_the_oldest_replies_make_room(tmp_path):
    cache = Cache(tmp_path, max_bytes=100_000)
    for number in range(60):
        cache.put(str(number), "model", "x" * 5000)
    assert cache.size < 120_000
    assert (cache.get("0"), cache.get("59")) == (None, "x" * 5000)


def test_the_first_format_stays_readable(connect, server, cache):
    connect(server).text("One")
    with contextlib.closing(sqlite3.connect(cache.path.with_name("replies-v1.sqlite3"))) as store, store:
        entry = '{"content": "Kept", "additional_kwargs": {}, "response_metadata": {}, "tool_calls": []}'
        store.execute(
            "UPDATE replies SET reply = ? WHERE model = 'openai:local' AND length(key) = 64", [entry]
        )
    assert connect(server).text("One") == "Kept"


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_processes_share_one_store(cache):
    def fill(name):
        for number in range(15):
            cache.put(f"{name}{number}", name, "reply")

    writers = [multiprocessing.get_context("fork").Process(target=fill, args=[name]) for name in "abcd"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert cache.counts() == dict.fromkeys("abcd", 15)
