import random
import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from benchmarks.links import CHROMIUM, chromium, follow
from reread.graphs.text import printable, sentence_bounds
from reread.graphs.values import Article, Claim, Span
from reread.render.citations import Citations
from reread.render.fragments import passage_url
from reread.render.reverse import sentences_of
from reread.sources.formats import read_bytes
from tests.posts import article, prose

URL = "https://blog.example/post"


def span_of(post, passage):
    """Its last occurrence."""
    block = next(block for block in reversed(post.blocks) if passage in block.text)
    start = block.text.rindex(passage)
    return Span(block=block.id, start=start, end=start + len(passage))


def fragment(post, passage):
    return unquote(passage_url(post, span_of(post, passage)).partition("#:~:text=")[2].replace(",", "…"))


def on_a_page(body, around=""):
    html = f"<html><title>A post</title><nav>{around}</nav><article><h1>A post</h1>{body}<p>{prose(15)}</p>"
    return html, read_bytes(html.encode(), url=URL)


@pytest.mark.parametrize(
    ("blocks", "passage", "expected"),
    [
        (["A lock lets one request refill the cache."], None, "A lock lets…the cache."),
        (["A LÓCK lets go.", "A lock lets one request refill it."], None, "A lock lets one…refill it."),
        (["Fill the cache and then read the cache."], None, "Fill the cache…the cache."),
        (["We first fill the cache, then read the cache."], None, "We first fill…read the cache."),
        (["It is slow. Try it. It is slow."], "It is slow.", "it.-…It is…slow."),
        (["So. It is slow.", "So. It is slow.\nVery."], "It is slow.", "It is slow.…-Very."),
        (["With only some $n$ layers it takes $a^n$ more queries."], None, "With only some…more queries."),
        (["It grows fast.", "With $n$ layers the worst case is $a^n$."], None, "grows fast.-…With…case is"),
        (["Name | Size\nsmall cache | 12 MB"], "small cache | 12 MB", "Size-…small cache…12 MB"),
        (["캐시는 인기 상품의 목록을 60초 동안 보관한다."], None, "캐시는 인기 상품의…동안 보관한다."),
        (["缓存保存热门商品，六十秒后过期，然后重新填充。"], None, "缓存保存热门商品，…然后重新填充。"),
        (["$$a^n$$"], None, ""),
        (["The worst case is", "$$a^n$$", "for a chain of services."], "$$a^n$$", "The worst case…a chain"),
        (["The worst case is", "$$a^n$$", "$$b^n$$"], None, "The worst case…is"),
    ],
)
def test_a_fragment_is_as_short_as_leaves_no_doubt(blocks, passage, expected):
    assert fragment(article(*blocks, url=URL, repeats=["x y z"]), passage or blocks[-1]) == expected


def test_an_article_stored_without_what_its_page_repeats_gets_a_longer_start():
    stored = article("A lock lets one request refill the cache.", url=URL).model_dump(
        exclude={"repeats", "seams"}
    )
    assert fragment(Article(**stored), stored["blocks"][0]["text"]) == "A lock lets one request…the cache."


def test_reading_records_what_the_page_repeats_and_where_it_divides_the_text():
    _, post = on_a_page("<p>A lock lets&nbsp; one request in.</p>", "So a LOCK lets go")
    assert post.repeats == ["a lock lets"]
    assert post.seams == ["lets one"]


def test_a_file_records_nothing_about_its_page():
    post = read_bytes(on_a_page("<p>A lock lets one in.</p>", "A lock lets")[0].encode(), file="post.html")
    assert (post.repeats, post.seams) == ([], [])


def test_a_claim_links_its_three_best_sources_in_the_posts_order():
    post = article("One is here. Two is here. Three is here. Four is here.", "Five.", "Six.", url=URL)
    spans = [span_of(post, s) for s in ("Five.", "Two is here.", "One is here.", "Four is here.", "Six.")]
    claim = Claim(
        text="It is here.", evidence=["b2", "b1", "b3"], spans=spans, verdict="supported", checked_by=[]
    )
    sources = ("One is here. Two is here.", "Four is here.", "Five.")
    cited = Citations("en")
    assert cited.mark(claim, post) == " " + "".join(
        f"[↗]({passage_url(post, span_of(post, s))})" for s in sources
    )
    assert cited.definitions() == ""
    for each in (post, post.but(url="")):
        note = "\n".join([cited.sentence(claim, each)] * 2) + f"\n\n{cited.definitions()}"
        assert sentences_of(note, each) == [claim.text] * 2


@pytest.mark.parametrize("seed", range(200))
def test_the_first_match_is_the_passage(seed):
    """On pages of few different words, by the rule of the specification."""
    chance = random.Random(seed)

    def line(words):
        return " ".join(chance.choices(["ab", "AB", "cd", "ef", "gh", "ij", "kl"], k=words))

    menu, lines = line(30), [line(chance.randint(8, 20)) for _ in range(6)]
    _, post = on_a_page("".join(f"<p>{each}</p>" for each in lines), menu)
    page = f" {' '.join([menu, 'a post', *lines])} ".lower()
    passage = chance.choice(lines)
    terms = [term.strip("-") for term in fragment(post, passage).lower().split("…")]
    prefix = terms.pop(0) if "-…" in fragment(post, passage) else ""
    start = page.index(f" {prefix} {terms[0]} ".replace("  ", " ")) + (len(prefix) + 1 if prefix else 0)
    assert start == page.index(f" {passage.lower()} ")
    if terms[1:] and "…-" not in fragment(post, passage):
        end = page.index(f" {terms[1]} ", start + len(terms[0]) + 1) + len(terms[1])
        assert end == start + len(passage)


@pytest.mark.parametrize("seed", range(200))
def test_any_text_gives_one_link_that_breaks_no_table_and_steers_no_terminal(seed):
    chance = random.Random(seed)
    signs = [*"()[]<>|\\`*_~$&#%,-\"' \n\t\x1b\x9b\u202e\u2028é한字，。", " | ", "&lt;", " word ", "$x$"]
    post = article("".join(chance.choices(signs, k=30)) + "a", url=URL, seams=["word word"])
    start = chance.randrange(len(post.blocks[0].text) + 1)
    url = passage_url(post, Span(block="b1", start=start, end=start + chance.randrange(30)))
    term = r"[\w.%]+"
    assert re.fullmatch(rf"{URL}(#:~:text=({term}-,)?{term}(,{term})?(,-{term})?)?", url)
    assert printable(url) == url
    assert MarkdownIt().enable("table").render(f"| a |\n|---|\n| [↗]({url}) |").count("<a href=") == 1


BODY = """
<p>How retries pile up is easy to see. A budget stops them. A budget stops them.</p>
<h2>How retries pile up<a hidden href="#up">#</a></h2>
<p>With only some $n$ layers the worst case is $a^n$ queries in all.</p>
<p>It failed in 2019<sup><a href="#fn1">1</a></sup> for a whole day&nbsp; or so.</p>
<p>The line goes on<br>after a break, and (well-known) signs &amp; commas follow.</p>
<ul><li>Yes</li><li>No</li><li>Yes</li></ul>
<table><tr><th>Try</th><th>Wait</th></tr>
<tr><td>1</td><td>2 s</td></tr><tr><td>2</td><td>2 s</td></tr></table>
<pre>for attempt in tries:\n    wait(attempt)\nfor attempt in tries:\n    call(attempt)</pre>
<p>캐시는 인기 상품의 목록을 보관한다. 캐시는 인기 상품의 가격도 보관한다.</p>
<p>缓存保存热门商品，六十秒后过期。缓存保存热门商品，然后重新填充。</p>
<p>このため、<ruby>法律<rt>ほうりつ</rt></ruby>では、そのようにしました。</p>
"""


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
def test_chromium_opens_each_link_at_its_passage_and_a_wrong_place_is_noticed():
    html, post = on_a_page(BODY, "<a>How retries pile up</a>")
    spans = [
        Span(block=block.id, start=start, end=end)
        for block in post.blocks[:-1]
        for start, end in sentence_bounds(block.text)
    ]
    wrong = ["#:~:text=How%20retries%20pile%20up", "#:~:text=How%20retries,to%20see", "#:~:text=absent"]
    with chromium() as browser:
        *landings, copy, overrun, nowhere = follow(
            browser, html, [passage_url(post, s) for s in spans] + wrong
        )
    missed = [
        post.text_of(s) for s, landing in zip(spans, landings, strict=True) if not landing.is_on(post, s)
    ]
    assert missed == []
    assert "With only some $n$ layers the worst case is $a^n$ queries in all." in [
        one.text for one in landings
    ]
    assert (copy.text, nowhere.text) == ("How retries pile up", "")
    assert not copy.is_on(post, span_of(post, copy.text))
    assert not overrun.is_on(post, spans[0])
    assert not nowhere.is_on(post, spans[0])


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
def test_chromium_highlights_a_display_formula_from_the_words_that_lead_into_it():
    html, post = on_a_page("<p>The worst case is:</p><p>$$a^n + b$$</p><p>That is a lot of queries.</p>")
    with chromium() as browser:
        [landing] = follow(browser, html, [passage_url(post, post.blocks[1].span)])
    assert landing.text == "The worst case is: $$a^n + b$$ That is a"


@pytest.mark.parametrize("route", ["/posts/7", "/%EC%BA%90", "/@me/post"])
def test_a_link_keeps_an_apps_route(route):
    post = article("The queue grew all night.").but(url=f"https://blog.example/#{route}")
    assert passage_url(post, post.blocks[0].span).startswith(f"https://blog.example/#{route}:~:text=")
