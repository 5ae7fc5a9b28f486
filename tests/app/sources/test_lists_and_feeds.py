import io
import json
import sys
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import reread
from tests.doubles.server import Site


def listed(text, limit=None):
    Path("list").write_text(text, encoding="utf-8")
    return [str(source) for source in reread.listed("list", limit)]


def json_feed(*items):
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items})


def link(day):
    return f"https://blog.example/{day}"


def test_a_comment_may_follow_a_source():
    Path("issue #3.md").touch()
    lines = [
        "https://a.example/#part  # the one on locks",
        "https://b.example/\t#읽을 것",
        "issue #3.md # mine",
    ]
    assert listed("\n".join(lines)) == ["https://a.example/#part", "https://b.example/", "issue #3.md"]


@given(st.permutations(range(1, 7)), st.integers(1, 6))
def test_a_limit_takes_the_newest_posts_in_any_order(days, limit):
    rss = "".join(
        f"<item><link>{link(n)}</link><pubDate>0{n} Mar 2026 08:00:00 GMT</pubDate></item>" for n in days
    )
    atom = "".join(
        f"<entry><link href='{link(n)}'/><published>2026-03-0{n}T08:00:00Z</published>"
        f"<updated>2026-04-0{9 - n}T08:00:00Z</updated></entry>"
        for n in days
    )
    for feed in (
        f"<rss version='2.0'><channel><item><link>{link('undated')}</link></item>{rss}</channel></rss>",
        f"<feed xmlns='http://www.w3.org/2005/Atom'>{atom}</feed>",
        json_feed(*({"url": link(n), "date_published": f"2026-03-0{n}T08:00:00+09:00"} for n in days)),
    ):
        assert listed(feed, limit) == [link(n) for n in range(6, 6 - limit, -1)]


@pytest.mark.parametrize("type", ["application/feed+json", "application/json"])
def test_a_page_may_announce_a_json_feed(type):
    api = "<link rel='alternate' type='application/json' href='/wp-json/pages/1'>"
    feed = json_feed({"url": "/a"}, {"id": link(2)}, {"id": 3}, None, {"url": "file:///a"})
    with Site({"/": f"{api}<link rel='alternate' type='{type}' href='/f'>", "/f": feed}) as site:
        assert list(map(str, reread.listed(site.url))) == [f"{site.url}/a", link(2)]


def test_a_feed_on_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json_feed({"url": link(1)}).encode())))
    assert list(map(str, reread.listed("-"))) == [link(1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(json_feed({})[:-2], "damaged"), ('{"a": 1}', "not an RSS"), (json_feed(), "no posts")],
)
def test_json_that_lists_no_posts(text, cause):
    with pytest.raises(reread.RereadError, match=cause):
        listed(text)
