"""Finding the article in a whole page."""

import json

import pytest

from reread.graphs.values import RereadError
from reread.sources.formats import read_bytes
from tests.posts import prose

SENTENCES = [
    f"On day {day} the team measured the queue again, wrote the result down, and compared it with the last."
    for day in range(1, 9)
]
PROSE = "".join(f"<p>{sentence}</p>" for sentence in SENTENCES)
LINES, MARKDOWN = "\n".join(SENTENCES), "\n\n".join(SENTENCES)


def read(body, head="<title>Queues</title>"):
    html = f"<!doctype html><html lang='en'><head>{head}</head><body>{body}</body></html>"
    return read_bytes(html.encode(), url="https://blog.example/queues")


def test_the_post_is_kept_whole_and_the_site_around_it_is_not():
    links = "".join(f"<li><a href='/{n}'>Another fine post, number {n}</a></li>" for n in range(5))
    article = read(
        f"<nav><ul>{links}</ul></nav><article><h1>Queues</h1><div>4 min read</div>{PROSE}<h2>Code</h2>"
        "<div class='highlight'><pre>a = 1\n  b = 2</pre></div><div><img src='/chart.png'></div>"
        f"<p>Related: <a href='/x'>Ten surprising things about stacks</a></p><p>{SENTENCES[0]}</p>"
        f"<div class='related-posts'><h3>More</h3><ul>{links}</ul></div></article>"
        "<section id='comments'><p>Thanks for this, which I read twice and sent to my team.</p></section>",
        "<title>Queues | A Blog</title><meta name='author' content='작성자'>"
        "<meta property='article:published_time' content='2024-05-06T10:00:00Z'>",
    )
    assert (article.title, article.author, article.date) == ("Queues", "작성자", "2024-05-06")
    assert [block.text for block in article.blocks] == [
        *SENTENCES,
        "Code",
        "a = 1\n  b = 2",
        "",
        SENTENCES[0],
    ]
    assert [block.id for block in article.blocks] == [f"b{n}" for n in range(1, 13)]


def test_a_page_may_leave_out_its_body_tag():
    article = read_bytes(f"<title>Queues</title><article>{PROSE}</article>".encode())
    assert [block.text for block in article.blocks] == SENTENCES


def test_a_discussion_as_long_as_the_post_stays_out():
    comments = "".join(f'<div class="entry"><p>Remark: {prose(5, seed)}</p></div>' for seed in range(20))
    post = "".join(f"<p>{prose(5, -seed)}</p>" for seed in range(1, 21))
    article = read(f'<main><article>{post}</article><section id="comments">{comments}</section></main>')
    assert len(article.blocks) == 20
    assert "Remark" not in article.markdown


def test_naver_components_become_ordinary_blocks():
    article = read(
        "<p class='blog_date'>2023. 3. 4. 13:16</p><div class='se-main-container'>"
        "<div class='se-sectionTitle'><p>첫날</p></div><div class='se-text'>"
        "<p class='se-text-paragraph'>아침에 기차를</p><p class='se-text-paragraph'>탔습니다.</p>"
        "<p class='se-text-paragraph'>\u200b</p></div>"
        "<img src='a.png?type=w80_blur' data-lazy-src='a.png?type=w800'>"
        "<div class='se-caption'><p>역 앞</p></div>"
        "</div><div>이웃추가</div>"
    )
    assert [block.markdown for block in article.blocks] == [
        "## 첫날",
        "아침에 기차를 탔습니다.",
        "![](https://blog.example/a.png?type=w800)\n\n*역 앞*",
    ]
    assert (article.language, article.date) == ("ko", "2023-03-04")


@pytest.mark.parametrize(
    "body",
    [
        "<div class='tt_article_useless_p_margin'>{}<div class='another_category'>Other posts</div></div>",
        "<link href='https://static.velog.io/a.css'><div class='atom-one'>{}</div>",
        "<link href='https://brunch.co.kr/a.css'><div class='wrap_body'>{}</div>",
        "<link href='https://substackcdn.com/a.css'><div class='available-content'>{}"
        "<div class='subscription-widget-wrap'>Thanks for reading!</div></div>",
        "<article><section><div class='speechify-ignore'>Follow</div>"
        "<div class='pw-post-body-paragraph'>{}</div></section></article>",
        "<link href='/wp-content/a.css'><div class='entry-content'>{}"
        "<div class='sharedaddy'>Like this</div></div>",
        "<meta name='generator' content='Hugo 0.1'><div class='post-content'>{}</div>",
        "<meta name='generator' content='Jekyll v4'><div class='post-content'>{}</div>",
    ],
    ids=["Tistory", "velog", "brunch", "Substack", "Medium", "WordPress", "Hugo", "Jekyll"],
)
def test_platforms(body):
    article = read(body.format(PROSE) + "<div>About this blog</div>")
    assert [block.text for block in article.blocks] == SENTENCES


@pytest.mark.parametrize(
    "script",
    [
        f"<script type='application/ld+json'>{json.dumps({'articleBody': LINES})}</script>",
        f"<script id='__NEXT_DATA__'>{json.dumps({'props': {'post': {'contentHtml': PROSE}}})}</script>",
        f"<script>window.__APOLLO_STATE__={json.dumps({'Post:1': {'body': MARKDOWN}})};</script>",
    ],
    ids=["JSON-LD", "Next.js", "Apollo"],
)
def test_a_script_only_page_is_read_from_its_data(script):
    article = read(f"<div id='root'></div>{script}")
    assert [block.text for block in article.blocks] == SENTENCES
    assert "scripts" in article.warnings[0]


def test_streamed_parts_are_put_in_their_place():
    article = read(
        f"<main><template id='B:0'></template></main><div hidden id='S:0'>{PROSE}</div><p hidden>No</p>"
    )
    assert [block.text for block in article.blocks] == SENTENCES


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            "<noscript>Please enable JavaScript.</noscript><div id='app'></div><script src='a.js'></script>",
            "scripts",
        ),
        ("<h1>Just a moment...</h1><p>Checking your browser before you go on.</p>", "bot check"),
        ("<form><p>Welcome back.</p><input name='id'><input type='password'></form>", "login"),
        ("<p>로그인이 필요한 서비스입니다.</p>", "login"),
    ],
)
def test_walls_are_refused_with_the_cause_and_the_remedy(body, cause):
    with pytest.raises(RereadError, match=f"{cause}.*Save the page.*--via tavily"):
        read(body)


def test_a_short_post_is_not_a_wall():
    assert (
        read("<p>We shipped it today.</p><script src='a.js'></script>").blocks[0].text
        == "We shipped it today."
    )


def test_a_post_about_bot_checks_is_not_one():
    assert len(read(f"<article>{PROSE}<p>It said: verify you are human.</p></article>").blocks) == 9
