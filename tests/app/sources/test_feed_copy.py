import json
from html import escape

import pytest
from markdown_it import MarkdownIt

import reread
from tests.app.sources.test_fetch import reply
from tests.doubles.server import Site
from tests.posts import ENGLISH

POST = reread.read(ENGLISH)
BODY = MarkdownIt().enable("table").render("\n\n".join(block.markdown for block in POST.blocks))
OPENING = "".join(f"<p>{block.text}</p>" for block in POST.blocks if block.kind == "paragraph")[:1500]
WALL = "<html><title>Just a moment...</title><body>Checking your browser</body></html>"


def feed(link, body=BODY, element="content:encoded"):
    other = "<item><title>Other</title><link>/other</link><description>Other.</description></item>"
    return (
        '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>'
        f"{other}<item><title>Retries &amp; us</title><link>{link}</link><category>sre</category>"
        f"<pubDate>Mon, 09 Mar 2026 08:00:00 GMT</pubDate><{element}><![CDATA[{body}]]></{element}></item>"
        "</channel></rss>"
    )


@pytest.mark.parametrize(
    "refusal", [reply(status=403), reply(status=406), WALL], ids=["403", "406", "bot check"]
)
@pytest.mark.parametrize(
    ("post", "place", "element"),
    [
        ("/@ann/retries-1a2b", "/feed/@ann", "content:encoded"),
        ("/blog/2026/retries/", "/blog/feed", "content:encoded"),
        ("/12", "/rss", "description"),
        ("/posts/retries", "/announced", "content:encoded"),
    ],
)
def test_a_refused_post_is_read_from_the_sites_feed(refusal, post, place, element):
    home = '<html><head><link rel="alternate" type="application/rss+xml" href="/announced"></head></html>'
    with Site(
        {post: refusal, "/": home, place: feed(f"{post}?source=rss-ab------2", element=element)}
    ) as site:
        article = reread.read(site.url + post)
    assert (article.title, article.date, article.tags) == ("Retries & us", "2026-03-09", ["sre"])
    assert (article.url, "feed" in article.warnings[0]) == (site.url + post, True)
    assert [b.text for b in article.blocks if b.is_prose] == [b.text for b in POST.blocks if b.is_prose]


@pytest.mark.parametrize(
    ("listing", "words"),
    [
        (reply(status=403), "no feed of the site was found"),
        (feed("/another"), "does not list the post"),
        (feed("/post", OPENING[:400], "description"), "only the start"),
        (
            feed("/post", f"{OPENING} […]</p><p>The post Retries appeared first on Blog.</p>"),
            "only the start",
        ),
        (
            feed("/post", f"{OPENING}</p><p><a href='/post'>Continue reading on Medium »</a></p>"),
            "only the start",
        ),
        (feed("/post", f"{OPENING}</p><p><a href='/post'>Read more</a></p>"), "only the start"),
        (
            feed("/post", f"{OPENING}</p><p>Continue reading Node.js at blog.example.com</p>"),
            "only the start",
        ),
        (feed("/post", f"{OPENING} <a href='/post'>Keep reading</a></p>"), "only the start"),
        (feed("/post", f"{OPENING}</p><h2>This post is for paid subscribers</h2>"), "only the start"),
        (feed("/post", OPENING[:300]), "only the start"),
        (feed("/post#comment-7"), "does not list the post"),
    ],
    ids=range(11),
)
def test_otherwise_the_error_says_what_else_to_do(listing, words):
    with (
        Site({"/post": reply(status=403), "/feed": listing}) as site,
        pytest.raises(reread.RereadError) as caught,
    ):
        reread.read(f"{site.url}/post")
    for part in ("HTTP 403", words, "browser", "--via tavily", "REREAD_USER_AGENT"):
        assert part in str(caught.value)


def test_a_missing_page_is_not_looked_for():
    with Site({"/feed": feed("/post")}) as site, pytest.raises(reread.RereadError, match="no such page"):
        reread.read(f"{site.url}/post")
    assert len(site.requests) == 1


def test_the_feed_is_held_to_the_address_rule():
    with Site({"/feed": feed("/post")}) as private:
        pages = {"/post": reply(status=403), "/feed": reply(status=302, Location=f"{private.url}/feed")}
        with Site(pages) as site, pytest.raises(reread.RereadError, match="HTTP 403"):
            reread.read(f"{site.url}/post")
    assert private.requests == []


@pytest.mark.parametrize("ending", ["It is one thread on a read only disk.", "And so on…", "더보기"])
def test_a_whole_post_is_not_taken_for_an_excerpt(ending):
    pages = {"/post": reply(status=403), "/": reply(status=302, Location="/")}
    with Site(pages | {"/feed": feed("/post", f"{BODY}<p>{ending}</p>")}) as site:
        assert reread.read(f"{site.url}/post").blocks[-1].text == ending


def test_each_field_is_read_as_the_type_that_it_declares():
    text = "A Vec<String> is dropped if a<b holds. " * 20
    atom = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/post"/>'
        '<title type="html"><![CDATA[Q&amp;A: <em>it&#8217;s</em> fine]]></title>'
        f'<content type="text">{escape(text)}\n\nThe end.</content></entry></feed>'
    )
    with Site({"/post": reply(status=403), "/feed": atom}) as site:
        article = reread.read(f"{site.url}/post")
    assert (article.title, [b.text for b in article.blocks]) == ("Q&A: it’s fine", [text.strip(), "The end."])


def test_the_feed_that_listed_a_post_is_asked_first():
    with Site({"/post": reply(status=403), "/my/posts.xml": feed("/post")}) as site:
        (entry,) = reread.listed(f"{site.url}/my/posts.xml")[1:]
        assert reread.read(entry).title == "Retries & us"
    assert len(site.requests) == 3


def test_a_site_that_asks_for_fewer_requests_is_not_searched_on():
    pages = {"/post": reply(status=403), "/": reply(status=429, Retry_After=3600), "/feed": feed("/post")}
    with Site(pages) as site, pytest.raises(reread.RereadError, match="HTTP 403"):
        reread.read(f"{site.url}/post")
    assert len(site.requests) == 2


def test_a_refused_post_is_read_from_a_json_feed():
    item = {"url": "/post", "title": "a<b", "content_html": BODY, "date_published": "2026-03-09T08:00:00Z"}
    listing = {"version": "https://jsonfeed.org/version/1", "author": {"name": "Ann"}, "items": [item]}
    with Site({"/post": reply(status=403), "/feed.json": json.dumps(listing)}) as site:
        article = reread.read(f"{site.url}/post")
    assert (article.title, article.author, article.date) == ("a<b", "Ann", "2026-03-09")
    assert [b.text for b in article.blocks if b.is_prose] == [b.text for b in POST.blocks if b.is_prose]
