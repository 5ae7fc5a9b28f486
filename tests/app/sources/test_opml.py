from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, strategies as st

import reread
from reread.sources.feeds.opml import feeds_in, is_opml
from tests.doubles.server import Site
from tests.posts import article, page, prose


def opml(*feeds):
    outlines = "".join(f'<outline text="R&D&nbsp;" xmlUrl="{feed}"/>' for feed in feeds)
    return f"<?xml version='1.0'?><!-- <rss> --><opml version='2.0'><body>{outlines}</body></opml>"


def rss(*days, site=""):
    items = (
        f"<item><link>{site}/{n}</link><pubDate>0{n} Mar 2026 08:00:00 GMT</pubDate></item>" for n in days
    )
    return f"<rss version='2.0'><channel>{''.join(items)}</channel></rss>"


def listed(text, limit=None):
    Path("feeds.opml").write_text(text, encoding="utf-8")
    return reread.listed("feeds.opml", limit)


@given(st.recursive(st.text("ab한&;<\"'=", min_size=1).map("https://blog.example/?".__add__), st.lists))
def test_every_feed_is_found_at_any_depth(tree):
    feeds = ["https://blog.example/first"]

    def outline(node):
        if isinstance(node, list):
            return f"<outline text='폴더'>{''.join(map(outline, node))}</outline>"
        feeds.append(node)
        return f"<outline xmlUrl={quoteattr(node)}/>"

    text = f"<opml><body><outline xmlurl='{feeds[0]}'/>{outline(tree)}</body></opml>"
    assert is_opml(text)
    assert feeds_in(text) == list(dict.fromkeys(feeds))


def test_addresses_are_read_as_exports_write_them():
    written = ["https://a.example/?x=1&copy=2&amp;y", " feed://b.example/rss ", "feed:https://c.example/", ""]
    assert feeds_in(opml(*written)) == [
        "https://a.example/?x=1&copy=2&y",
        "http://b.example/rss",
        "https://c.example/",
    ]


@given(st.lists(st.sampled_from([*"<>&'= 한", "&nbsp;", "<!--", "</body>", " xmlUrl='/b'"])).map("".join))
def test_no_title_hides_a_feed_or_adds_one(title):
    outlines = f'<outline text="{title}" xmlUrl="/1?&lt"/><outline text="A 5" disk" xmlUrl="/2&#38;"/>'
    assert feeds_in(f"<opml><title>R&D <3</title><!-- xmlUrl='/c' -->{outlines}</opml>") == ["/1?&lt", "/2&"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (opml(), "names no feeds"),
        (opml("/a")[:-9], "damaged"),
        ("<!DOCTYPE opml [<!ENTITY a 'b'>]><opml><outline xmlUrl='&a;'/></opml>", "never expands"),
        (opml("file:///feed.xml", "feed.xml"), "No feed of the OPML list could be read"),
    ],
)
def test_a_list_that_gives_nothing_says_why(text, cause):
    with pytest.raises(reread.RereadError, match=cause):
        listed(text)


def test_the_limit_takes_the_newest_of_all_feeds_and_a_dead_one_does_not_count():
    with Site({"/a": rss(1, 4), "/b": rss(2, 3, 4), "/quiet": rss(), "/page": "<p>Moved on.</p>"}) as site:
        text = opml(*(site.url + path for path in ("/a", "/quiet", "/page", "/b")))
        names = [[str(each).replace(site.url, "") for each in listed(text, limit)] for limit in (None, 2)]
    assert names == [["the feed /page", "/1", "/4", "/2", "/3"], ["the feed /page", "/4", "/3"]]


def test_only_the_users_own_list_may_name_another_private_host():
    post = page(article(prose(9), prose(9, 1)))
    with Site({"/feed": rss(1), "/1": post}) as private, Site({"/1": post}) as named:
        named.pages |= {"/list": opml(f"{private.url}/feed", "/own", "/leads"), "/own": rss(1)}
        named.pages["/leads"] = rss(1, site=private.url)
        outcomes = reread.summarize_all(reread.listed(f"{named.url}/list"))
        assert [outcome.status for outcome in outcomes] == ["failed", "done", "failed"]
        assert private.requests == []
        outcomes = reread.summarize_all(listed(opml(f"{private.url}/feed", f"{named.url}/own")))
        assert [outcome.status for outcome in outcomes] == ["done", "done"]
