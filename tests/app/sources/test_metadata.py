"""A page's title, author and date."""

import datetime
import json
import random

import pytest

from reread.sources.dates import iso_date
from reread.sources.formats import read_bytes

TITLE = "How we drained the queue"
H1 = f"<h1>{TITLE}</h1>"
PROSE = "".join(
    f"<p>On day {day} the team measured the queue again, wrote it down, and compared it with the last.</p>"
    for day in range(1, 9)
)


def read(top=H1, *, head=f"<title>{TITLE}</title>", before="", end="", after="", url=""):
    html = f"<html><head>{head}</head><body>{before}<article>{top}{PROSE}{end}</article>{after}</body></html>"
    return read_bytes(html.encode(), url=url, content_type="text/html")


def meta(name, content):
    return f'<meta {"property" if ":" in name else "name"}="{name}" content="{content}">'


def json_ld(data):
    return f"<script type='application/ld+json'>{json.dumps(data)}</script>"


@pytest.mark.parametrize(
    "head",
    [
        f"<title>{TITLE} | Millbrook</title>",
        f"<title>Millbrook: {TITLE}</title>",
        f"<title>Millbrook » Blog Archive » {TITLE}</title>",
        f"<title>{TITLE} :: 밀브룩 기술 블로그</title>",
        "<title>Millbrook</title>",
        "<title>Home | Millbrook</title>" + meta("og:site_name", "Millbrook"),
        meta("og:title", "Millbrook") + f"<title>{TITLE}</title>",
        meta("og:title", "The Millbrook Engineering Blog and Notes")
        + meta("og:site_name", "The Millbrook Engineering Blog and Notes"),
        meta("og:title", "밀브룩 기술 블로그"),
        json_ld({"@type": "BlogPosting", "headline": "Millbrook"}),
        "",
    ],
)
def test_the_name_of_the_site_is_not_the_title(head):
    article = read(head=head)
    assert article.title == TITLE
    assert TITLE not in article.markdown.split("\n", 1)[1]


@pytest.mark.parametrize(
    "masthead",
    [
        "<header><h1><a href='/'>Millbrook</a></h1></header>",
        "<a href='https://blog.example/blog/'><h1>Millbrook</h1></a>",
        "<div class='logo'><h1>Millbrook</h1></div>",
        "<h1 class='site-title'>Millbrook</h1>",
        "<header><h1>Millbrook</h1></header>",
        "<div id='header'><h1>Millbrook</h1></div>",
    ],
)
@pytest.mark.parametrize(
    "title", [f"{TITLE} - Millbrook", f"Millbrook | {TITLE}", "Millbrook", "{{ title }}"]
)
def test_nor_is_it_in_a_masthead(masthead, title):
    top, head = f"<h2 class='entry-title'>{TITLE}</h2>", f"<title>{title}</title>"
    assert read(top, head=head, before=masthead, url="https://blog.example/blog/queue").title == TITLE


@pytest.mark.parametrize(
    "template",
    [
        *("{{ page.title | escape }}", "{{title}} - Millbrook", "${post.title}", "<%= title %>", "{title}"),
        *("%%title%% %%sep%% %%sitename%%", "[##_page_title_##]", "#post_title", "%s | Millbrook"),
        *("undefined", "undefined | Millbrook", "[object Object]", "Untitled Document", "제목 없음"),
        "Read {{ post.title }} and more on the Millbrook blog",
    ],
)
def test_an_unfilled_template_is_not_the_title(template):
    assert read(head=meta("og:title", template)).title == TITLE
    assert read("", head=meta("og:title", template) + f"<title>{TITLE}</title>").title == TITLE


@pytest.mark.parametrize(
    "title",
    [
        *("Why {{ mustache }} tags leak", "What ${HOME} means", "Null: a costly mistake", "Learning C#"),
        *("Millbrook: a year in review", "Queues - part 2", "TCP | UDP | QUIC", "1984", "큐를 비운 방법"),
    ],
)
def test_a_title_that_only_looks_like_one_is_kept(title):
    head = f"<title>{title} | Millbrook</title>" + meta("og:site_name", "Millbrook")
    assert read(f"<h1 class='text-brand'><a href='/p/1'>{title}</a></h1>", head=head).title == title


def test_a_section_heading_does_not_replace_the_title():
    assert read("<h2>Introduction</h2>", before=f"<header>{H1}</header>").title == TITLE
    assert (
        read(
            "<h1>Introduction and motivation</h1>",
            head="<title>Queues</title>",
            before="<h1>Queues</h1>",
            end="<h1>Results</h1>",
        ).title
        == "Queues"
    )


@pytest.mark.parametrize(
    "name",
    [
        *(
            "J. R. R. Okafor",
            "Mara van der Berg",
            "danah o'neil",
            "@mara_k",
            "mara.k",
            "k8s-mara",
            "Von Miller",
        ),
        *("Seán Ó Briain", "Mara Lind, Jr.", "Byron Lind", "April May", "Max Read", "Lind & Lind", "김하늘"),
        *(
            "남궁 민수",
            "박기자",
            "Office for Roads and Bridges",
            "Mara Lind, Tom Oak",
            "Min-jun Kim",
            "Jan Sun",
        ),
    ],
)
def test_a_declared_name_is_kept_as_it_is_spelt(name):
    assert read(head=meta("author", name)).author == name
    assert read(head=json_ld({"@type": "Article", "author": {"name": name}})).author == name


@pytest.mark.parametrize(
    ("declared", "author"),
    [
        ("By Mara Lind (https://blog.example/mara)", "Mara Lind"),
        ("Mara Lind, www.blog.example", "Mara Lind"),
        ("Mara Lind &lt;mara@blog.example&gt;", "Mara Lind"),
        ("mara@blog.example (Mara Lind)", "Mara Lind"),
        ("Mara Lind (@mara)", "Mara Lind"),
        ("Mara Lind | Millbrook", "Mara Lind"),
        ("Mara Lind, Senior Editor", "Mara Lind"),
        ("Mara Lind on 4 March 2025", "Mara Lind"),
        ("Mara Lind, Tom Oak, and Ana Ruiz", "Mara Lind, Tom Oak, Ana Ruiz"),
        ("김하늘 기자 sky@news.example", "김하늘"),
        ("글: 김하늘·이바다", "김하늘, 이바다"),
        *((junk, "") for junk in ("https://social.example/mara", "{{ author.name }}", "undefined", "1234")),
    ],
)
def test_only_the_names_are_taken_from_a_declaration(declared, author):
    assert read(head=meta("author", declared)).author == author


@pytest.mark.parametrize(
    "head",
    [
        meta("citation_author", "Lind, Mara") + meta("citation_author", "Oak, Tom B."),
        meta("author", "Mara Lind") + meta("author", "Tom B. Oak") + meta("author", "Mara Lind"),
        json_ld([{"@type": ["NewsArticle"], "author": ["Mara Lind", {"name": "Tom B. Oak"}]}]),
        json_ld(
            {
                "@graph": [
                    {
                        "@type": "BlogPosting",
                        "author": [{"@id": "#1"}, {"givenName": "Tom B.", "familyName": "Oak"}],
                    },
                    {"@type": "Person", "@id": "#1", "name": "Mara Lind"},
                ]
            }
        ),
    ],
)
def test_several_declared_authors(head):
    assert read(head=head).author == "Mara Lind, Tom B. Oak"


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("<p>By Mara Lind on Tuesday, March 4, 2025</p>", "Mara Lind"),
        ("<p class='byline'>Mara Lind<span>Tue, 4 Mar 2025</span></p>", "Mara Lind"),
        ("<p class='byline'>By Mara LindMarch 4th, 2025</p>", "Mara Lind"),
        ("<p>Posted on March 4, 2025 by Mara van der Berg in News</p>", "Mara van der Berg"),
        (
            "<p>Written by <a>Mara Lind</a> and <a>T. Oak</a> · 2025-03-04</p>",
            "Mara Lind, T. Oak",
        ),
        (
            "<a rel='author'>Mara Lind</a>, <a rel='author'>Tom Oak</a>"
            " <time datetime='2025-03-04'>Today</time>",
            "Mara Lind, Tom Oak",
        ),
        (
            "<ul><li><a rel='author'>Mara Lind</a></li><li><a rel='author'>Tom Oak</a></li></ul>4 March 2025",
            "Mara Lind, Tom Oak",
        ),
        (
            "<div itemprop='author'><b itemprop='name'>Mara Lind</b> Staff</div><p>4. März 2025</p>",
            "Mara Lind",
        ),
        (
            "<a class='p-author h-card' href='/'>@mara_k</a> <time class='dt-published'>2025/03/04</time>",
            "@mara_k",
        ),
        (
            "<div>By<br>Mara Lind</div><div>March 4, 2025</div>"
            "<div>Edited by <a rel='author'>Tom Oak</a></div>",
            "Mara Lind",
        ),
        ("<div class='byline'>김하늘 기자 입력 2025.03.04 10:00 수정 2025.09.30 11:00</div>", "김하늘"),
        ("<div><span>작성자</span> <span>김하늘</span> <span>2025년 3월 4일 화요일</span></div>", "김하늘"),
        ("<p class='writer'>김하늘2025. 3. 4. 10:00</p>", "김하늘"),
        (
            "<p>A subtitle that says a little more.</p><p>March 4, 2025</p><p>By Mara Lind, Tuesday</p>",
            "Mara Lind",
        ),
        ("<table><tr><td>By Mara B. Lind. Published 4 March 2025.</td></tr></table>", "Mara B. Lind"),
        ("<p>Posted on <time class='updated'>March 4, 2025</time> by mara_k</p>", "mara_k"),
        ("<p>글 김하늘 | 2025.03.04</p>", "김하늘"),
        ("<p>김하늘 기자 · 2025.03.04</p>", "김하늘"),
    ],
)
def test_a_byline(byline, author):
    article = read(H1 + byline)
    assert (article.author, article.date) == (author, "2025-03-04")


def test_a_person_comes_before_a_site_that_declares_itself_the_author():
    head = meta("author", "Millbrook") + meta("og:site_name", "Millbrook")
    assert read(f"{H1}<p>By Mara Lind</p>", head=head).author == "Mara Lind"
    assert read(head=head).author == "Millbrook"


@pytest.mark.parametrize(
    "dates",
    [
        "<p>Updated September 30, 2025 · Published April 6, 2021</p>",
        "<p>Last updated on 30 Sep 2025. Originally published on 6 April 2021.</p>",
        "<p>Apr 6, 2021 (updated Sep 30, 2025)</p>",
        "<p>Apr 6, 2021 <span>Updated</span></p><p>Sep 30, 2025</p>",
        "<p>Sep 30, 2025 (edited) · Apr 6, 2021</p>",
        "<dl><dt>Date modified</dt><dd>2025-09-30</dd><dt>Created</dt><dd>2021-04-06</dd></dl>",
        "<p>Updated date: 2025-09-30</p><p>Date: 2021-04-06</p>",
        "<time itemprop='dateModified' datetime='2025-09-30'></time><time datetime='2021-04-06'></time>",
        "<time class='dt-updated'>2025-09-30</time><time class='published updated'>2021-04-06</time>",
        "<p>최종 수정일: 2025년 9월 30일 | 작성일: 2021년 4월 6일</p>",
        "<p>2025.09.30 수정</p><p>2021.04.06 작성</p>",
        "<p><a href='/updates'>Product updates</a> · April 6, 2021</p>",
    ],
)
def test_the_date_is_that_of_publication_and_not_of_an_update(dates):
    assert read(H1 + dates, head=meta("article:modified_time", "2025-09-30")).date == "2021-04-06"


OTHERS = [
    "<aside><a href='/a'>Stacks</a> <time datetime='2025-02-03'>Feb 3</time>"
    " <a rel='author'>Tom Oak</a></aside>",
    "<article><h3><a href='/a'>Ten stacks</a></h3>"
    "<p class='post-date'>2025-02-03</p><p class='author'>Tom Oak</p></article>",
    "<ul><li><a href='/a'>Ten surprising things about stacks</a>"
    " <time class='published'>2025-02-03</time></li></ul>",
    "<div><a href='/a'><span>Ten stacks</span><time class='entry-date'>2025-02-03</time></a></div>",
    "<section><h2>함께 읽으면 좋은 글</h2>"
    "<p><a href='/a'>스택</a> <span class='post-date'>2025.02.03</span></p></section>",
    "<h2>You may also like</h2><div><a href='/a'>Stacks</a><p class='post-date'>2025-02-03</p></div>",
    "<ol id='comments'><li><b class='author'>Tom Oak</b>"
    "<time itemprop='datePublished'>2025-02-03</time></li></ol>",
    "<blockquote>Queues are slow. <cite class='author'>Tom Oak</cite> <time>2025-02-03</time></blockquote>",
    "<p>The outage began on <time>February 3, 2025</time>, as told by <a href='/author/tom'>Tom Oak</a>.</p>",
    "<p>2025년 2월 3일에 장애가 났습니다.</p>",
    "<p>Last updated: February 3, 2025</p>",
    "<table><tr><td>2025-02-03</td><td>By Tom Oak</td></tr><tr><td>2025-02-04</td><td>-</td></tr></table>",
    "<p>Deadline: February 3, 2025</p><h2>By The Numbers</h2>",
]


@pytest.mark.parametrize("other", OTHERS)
@pytest.mark.parametrize("place", ["top", "end", "after"])
def test_the_authors_and_dates_of_other_things_are_left(other, place):
    article = read(**{place: H1 + other if place == "top" else other})
    assert (article.author, article.date) == ("", "")


def test_a_date_above_the_heading_in_the_footer_or_in_the_address():
    today = "<header><time>December 1, 2026</time></header>"
    assert read(f"<p>May 14, 2025</p>{H1}", before=today).date == "2025-05-14"
    assert read(end="<footer><time>May 14, 2025</time></footer>", before=today).date == "2025-05-14"
    assert read(url="https://blog.example/2025/05/14/queue", before=today).date == "2025-05-14"
    assert read(before=today).date == ""


def test_the_json_ld_of_a_suggested_post_is_left():
    posts = [
        {
            "@type": "BlogPosting",
            "headline": "Ten stacks",
            "datePublished": "2025-02-03",
            "author": "Tom Oak",
        },
        {"@type": "BlogPosting", "headline": TITLE, "datePublished": "2021-04-06T23:00:00-07:00"},
    ]
    article = read(head=f"<title>{TITLE}</title>{json_ld(posts)}")
    assert (article.title, article.author, article.date) == (TITLE, "", "2021-04-06")
    assert read(head=f"<title>{TITLE}</title>{json_ld(posts)}".replace(TITLE, "Queues", 1)).date == ""


@pytest.mark.parametrize(
    "front_matter",
    [
        f'<d-front-matter><script type="text/json">{{"title": "{TITLE}", '
        '"published": "May 1, 2023", "authors": ['
        '{"author": "Mara Lind", "affiliations": [{"name": "Millbrook"}]}, {"author": "Tom Oak"},]}'
        "</script></d-front-matter>",
        f"<script type='text/front-matter'>\n  title: {TITLE}\n  published: 2023-05-01\n  authors:\n"
        "  - Mara Lind: https://blog.example\n  - Tom Oak\n</script>",
    ],
    ids=["JSON", "YAML"],
)
def test_the_front_matter_of_distill(front_matter):
    article = read("", head="<title>Millbrook</title>" + meta("author", "The Blog"), before=front_matter)
    assert (article.title, article.author, article.date) == (TITLE, "Mara Lind, Tom Oak", "2023-05-01")


@pytest.mark.parametrize(
    "date", ["03/04/2025", "2025-02-30", "1970-01-01T00:00:00Z", "0001-01-01", "{{ date }}"]
)
def test_a_date_that_is_ambiguous_or_unreal_is_left_empty(date):
    assert read(head=meta("article:published_time", date)).date == ""


def test_any_day_is_read_in_any_usual_form():
    rng = random.Random(0)
    forms = [
        "%Y-%m-%d",
        "%B %d, %Y",
        "%a, %d %b %Y 10:30",
        "%b. %d %Y",
        "%d.%m.%Y",
        "%Y. %m. %d.",
        "%Y년 %m월 %d일",
    ]
    for form in forms * 4:
        day = datetime.date(1995, 1, 1) + datetime.timedelta(rng.randrange(12_000))
        article = read(f"{H1}<p>By Mara Lind {day.strftime(form)}</p>")
        assert (article.author, article.date) == ("Mara Lind", day.isoformat())


def test_odd_declarations_never_stop_the_reading():
    rng = random.Random(0)
    keys = ["@type", "@graph", "@id", "author", "authors", "name", "headline", "datePublished", "publisher"]
    leaves = [
        None,
        3,
        True,
        "",
        "Article",
        "\ud800",
        "|",
        " - ",
        "(",
        "By ",
        "2020-99-99",
        "ſep 1, 2020",
        ", ",
    ]

    def odd(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice(leaves)
        values = [odd(depth - 1) for _ in keys]
        return (
            values[:3] if rng.random() < 0.3 else dict(zip(keys, values, strict=True)) | {"@type": "Article"}
        )

    for _ in range(60):
        assert len(read(head=json_ld(odd(3)) + "<script type='application/ld+json'>{[</script>").blocks) >= 8


def test_a_date_in_front_matter_may_be_old():
    assert iso_date("1887-11-01") == "1887-11-01"
