"""A post on several pages is read whole, or what is missing is named."""

import pytest
from hypothesis import given, strategies as st

import reread
from reread.graphs.values.article import MISSING_PAGES
from reread.sources.formats import read_bytes
from reread.sources.web.further_pages import MOST_PAGES
from tests.app.sources.test_fetch import reply
from tests.doubles.server import Site
from tests.posts import prose


def texts(*numbers):
    return [prose(5, f"{number} {at}") for number in numbers for at in range(3)]


def page(number, pager="", head=""):
    body = "".join(f"<p>{text}</p>" for text in texts(number))
    return (
        f"<html><head><title>Queues</title>{head}</head><body><article><h1>Queues</h1>{body}{pager}</article>"
    )


def next_is(address):
    return f"<link rel='next' href='{address}'>"


def numbered(paths, current):
    links = (f"<a href='{path}'>{at}</a>" if at != current else str(at) for at, path in enumerate(paths, 1))
    return f"<div>Pages: {' '.join(links)}</div>"


def missing(pages):
    return f"{MISSING_PAGES}{pages}."


@pytest.mark.parametrize("by", ["rel", "numbers", "words"])
@pytest.mark.parametrize(
    "paths",
    [
        ["/post/", "/post/2/", "/post/3/"],
        ["/post", "/post?page=2", "/post?page=3"],
        ["/post", "/post?page=1", "/post?page=2"],
        ["/post/", "/post/page/2/", "/post/page/3/"],
        ["/?p=41", "/?p=41&page=2", "/?p=41&page=3"],
        ["/post.html", "/post-page2.html", "/post-page3.html"],
    ],
    ids=lambda paths: paths[1],
)
def test_further_pages_are_followed(paths, by):
    def served(at):
        following = paths[at] if paths[at:] else "/the-next-post/"
        pager = {"numbers": numbered(paths, at), "words": f"<p><a href='{following}'>다음 페이지</a></p>"}
        return page(at, pager.get(by, "") * (by == "numbers" or at < 3), next_is(following) * (by == "rel"))

    with Site({path: served(at) for at, path in enumerate(paths, 1)}) as site:
        article = reread.read(site.url + paths[0])
    assert [request.path for request in site.requests] == paths
    assert [block.text for block in article.blocks] == texts(1, 2, 3)
    assert [block.id for block in article.blocks] == [f"b{number}" for number in range(1, 10)]
    assert (article.url, article.warnings) == (site.url + paths[0], [])


def test_a_citation_leads_to_the_page_that_has_the_passage():
    with Site({"/post": page(1, head=next_is("/post/2")), "/post/2": page(2)}) as site:
        report = reread.check(
            f"{texts(1)[0].partition('. ')[0]}. {texts(2)[0].partition('. ')[0]}.", site.url + "/post"
        )
    assert f"({site.url}/post#:~:text=" in report.markdown
    assert f"({site.url}/post/2#:~:text=" in report.markdown


def test_any_address_will_do_beside_the_count_of_pages():
    pager = "<div>Page 1 of 2 <a href='/the-rest'>Next</a></div>"
    with Site({"/post": page(1, pager), "/the-rest": page(2)}) as site:
        assert [block.text for block in reread.read(site.url + "/post").blocks] == texts(1, 2)


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (reply(status=404), "HTTP 404"),
        (lambda request: request.send("", 302, {"Location": "/post"}), "leads back"),
    ],
)
def test_a_page_that_cannot_be_had_is_named(second, cause):
    with Site({"/post": page(1, numbered(["/post", "/post/2", "/post/3"], 1)), "/post/2": second}) as site:
        article = reread.read(site.url + "/post")
    assert [block.text for block in article.blocks] == texts(1)
    assert article.warnings[0] == missing("2–3")
    assert cause in article.warnings[1]


def test_a_page_on_another_origin_is_named_and_not_fetched():
    with (
        Site({"/post/2": page(2)}) as other,
        Site({"/post": page(1, head=next_is(f"{other.url}/post/2"))}) as site,
    ):
        assert reread.read(site.url + "/post").warnings[0] == missing(2)
    assert other.requests == []


def test_pages_without_end_are_followed_to_the_limit():
    pages = {f"/post?page={at}": page(at, head=next_is(f"?page={at + 1}")) for at in range(1, 2 * MOST_PAGES)}
    with Site(pages) as site:
        article = reread.read(site.url + "/post?page=1")
    assert (len(site.requests), article.warnings[0]) == (MOST_PAGES, missing(MOST_PAGES + 1))


def test_numbers_that_lead_to_the_same_text_turn_something_else():
    same = page(1, numbered(["/post", "/post?page=2"], 1))
    with Site({"/post": same, "/post?page=2": same}) as site:
        article = reread.read(site.url + "/post")
    assert ([block.text for block in article.blocks], article.warnings) == (texts(1), [])


@given(st.integers(2, 9), st.integers(1, 9))
def test_a_saved_page_names_all_the_others(count, number):
    paths, number = ["/post/", *(f"/post/{at}/" for at in range(2, count + 1))], min(number, count)
    html = page(
        number, numbered(paths, number), f"<link rel='canonical' href='https://a.example{paths[number - 1]}'>"
    )
    [warning] = read_bytes(html.encode(), file="saved.html").warnings
    runs = (run.split("–") for run in warning.removeprefix(MISSING_PAGES)[:-1].split(", "))
    assert {at for run in runs for at in range(int(run[0]), int(run[-1]) + 1)} == {*range(1, count + 1)} - {
        number
    }


def test_so_does_one_that_has_no_address():
    html = page(1, numbered(["/post/", "/post/2/", "/post/3/"], 1))
    assert read_bytes(html.encode(), file="saved.html").warnings == [missing("2–3")]


TEASERS = "".join(f"<h2><a href='/post-{at}'>Post</a></h2><p>{prose(9, at)}</p>" for at in range(6))


@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize(
    ("path", "html"),
    [
        ("/post/", page(1, head=next_is("/another-post/"))),
        ("/post/", page(1, head=next_is("/post-2/"))),
        ("/posts/1", page(1, "<a rel='next' href='/posts/2'>Next post</a>")),
        ("/12", page(1, "<a rel='next' href='/13'>다음 글</a>")),
        ("/?p=1", page(1, head=next_is("/?p=2"))),
        ("/post/", page(1, "<a href='/another-post/'>Next Page »</a>")),
        ("/rust-part-1", page(1, numbered(["/rust-part-1", "/rust-part-2"], 1))),
        ("/issues/1", page(1, "<p>See <a href='/issues/2'>#2</a>.</p>")),
        ("/post/", page(1, head=next_is("/post/comment-page-2/"))),
        ("/post", page(1, f"<div id='comments'>{numbered(['', '?page=2'], 1)}</div>", next_is("?page=2"))),
        ("/post", page(1, f"<h3>댓글 24개</h3>{numbered(['', '?page=2'], 1)}")),
        ("/blog/", f"<html><head>{next_is('/blog/page/2/')}</head><body><h1>Blog</h1>{TEASERS}"),
    ],
    ids=range(12),
)
def test_other_posts_comments_and_indexes_are_no_further_pages(path, html, is_saved):
    assert read_bytes(html.encode(), url="" if is_saved else f"https://a.example{path}").warnings == []


COUNTED = "<div>Page 1 of 3 <button>Next</button></div>"
SCRIPTED = "<div><b>1</b> <a href='javascript:goPage(2)'>2</a> <a href='javascript:goPage(3)'>3</a></div>"


@pytest.mark.parametrize(
    ("pager", "pages"),
    [
        (COUNTED, "2–3"),
        (SCRIPTED, "2–3"),
        ("<nav><button>이전</button><span>2 / 3 페이지</span><button>다음</button></nav>", "1, 3"),
        ("<ul class='pagination'><li><button>1</button><li class='active'><button>2</button></ul>", "1"),
        ("<select><option value='/post'>Page 1<option value='/post/2'>Page 2</select>", "2"),
        ("<select><option>Page 1: Setup<option selected>Page 2: Tests<option>Page 3: End</select>", "1, 3"),
    ],
)
def test_pages_that_only_a_script_can_turn_are_named(pager, pages):
    with Site({"/post": page(1, pager)}) as site:
        article = reread.read(site.url + "/post")
    assert ([block.text for block in article.blocks], article.warnings) == (texts(1), [missing(pages)])
    assert len(site.requests) == 1


@pytest.mark.parametrize("pager", [COUNTED, SCRIPTED])
@pytest.mark.parametrize(
    "place",
    [
        "<div id='comments'>{}</div>",
        "<h3>댓글 24개</h3>{}",
        "<div class='gallery'>{}</div>",
        "<div><img src='a.png'>{}</div>",
        "<iframe src='/deck'></iframe>{}",
        "<div><h3>Why queues</h3><p>They smooth out bursts, and let the workers rest.</p>{}</div>",
        "<ul>" + "<li><a href='/other'>Another post</a>" * 3 + "</ul>{}",
        "{}" + "".join(f"<p>{text}</p>" for text in texts(2)),
    ],
    ids=range(8),
)
def test_scripts_that_turn_something_else_do_not_count(place, pager):
    assert read_bytes(page(1, place.format(pager)).encode(), file="saved.html").warnings == []


@pytest.mark.parametrize(
    "controls",
    [
        "<div>Rate it <button>1</button><button>2</button><button>3</button></div>",
        "<div>Rate this page <button>1</button><button>2</button><button>3</button></div>",
        "<select name='quantity'><option>1<option>2</select>",
        "<div>Page 1 of 1 <button>Next</button></div>",
    ],
)
def test_other_numbered_controls_do_not_count(controls):
    assert read_bytes(page(1, controls).encode(), file="saved.html").warnings == []


@pytest.mark.parametrize(
    ("title", "numbers"), [("Queues", [1, 2, 3]), ("Queues (page 2)", [1, 2, 3]), ("Queues again", [1])]
)
def test_a_next_page_with_a_name_of_its_own_counts_if_it_has_the_same_title(title, numbers):
    def before(address, number):
        return page(number, f"<a href='{address}'>Next page</a>", next_is(address))

    second = before("/end", 2).replace("Queues", title)
    with Site({"/intro": before("/tests", 1), "/tests": second, "/end": page(3)}) as site:
        article = reread.read(site.url + "/intro")
    assert ([block.text for block in article.blocks], article.warnings) == (texts(*numbers), [])
    assert read_bytes(before("/tests", 1).encode(), file="saved.html").warnings == [missing(2)]
