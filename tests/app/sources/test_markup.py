"""HTML that is already known to be the article, as blocks."""

import pytest
from hypothesis import given, strategies as st
from markdown_it import MarkdownIt

from reread.graphs.text import printable
from reread.graphs.values import RereadError
from reread.sources import markup

URL = "https://blog.example/posts/one/"


def blocks(html):
    tree = markup.parse(f"<body>{html}")
    markup.tidy(tree, URL)
    return markup.to_blocks(tree)


def only(html):
    (block,) = blocks(html)
    return block


def test_text_is_what_a_reader_sees_and_links_are_absolute():
    block = only("<p>A <b>bold</b><b> move</b>,\n see <a href='../two'>this</a> and <code>a_b</code>.</p>")
    assert block.text == "A bold move, see this and a_b."
    assert block.markdown == "A **bold move**, see [this](https://blog.example/posts/two) and `a_b`."
    assert [(link.text, link.url) for link in block.links] == [("this", "https://blog.example/posts/two")]


def test_loose_text_and_double_breaks_make_paragraphs():
    found = blocks("<div>One.<br><br>Two.<p>Three.</p>Four.<br>Five.</div>")
    assert [block.text for block in found] == ["One.", "Two.", "Three.", "Four.\nFive."]


def test_a_break_inside_a_sentence_does_not_end_it():
    assert only("<p>캐시를<br>비웠습니다.<br>끝.</p>").text == "캐시를 비웠습니다.\n끝."


def test_raised_digits_stay_apart_from_numbers():
    html = "<p>10<sup>6</sup> rows in 2019<sup><a href='#fn1'>1</a></sup>, the 1<sup>st</sup> time.</p>"
    assert only(html).text == "10^6 rows in 2019[1], the 1st time."


def test_footnotes_lose_their_way_back():
    assert only("<ol><li id='fn1'><p>A note. <a href='#ref1'>↩</a></p></li></ol>").markdown == "1. A note."


def test_lists_nest_and_resume_after_a_listing():
    found = blocks("<ol><li>a<ul><li>b</li></ul></li><li>c<pre>x\ny</pre></li><li>d</li></ol>")
    assert [block.markdown for block in found] == ["1. a\n   - b\n2. c", "```\nx\ny\n```", "3. d"]
    assert found[0].text == "a\nb\nc"


CODE = "def f():\n    a = 1\n\n\n    return a"


@pytest.mark.parametrize(
    "html",
    [
        f"<pre><code class='language-python'>{CODE}\n</code><button>Copy</button></pre>",
        "<div class='language-python'><pre><code><table><tr><td class='gutter'><pre>1\n2\n3\n4\n5</pre></td>"
        f"<td><pre>{CODE}</pre></td></tr></table></code></pre></div>",
        "<table><tr><td><pre>1\n2\n3\n4\n5</pre></td>"
        f"<td><pre><code data-lang='python'>{CODE}</code></pre></td></tr></table>",
        "<pre lang='python'>"
        + "".join(f"<span class='ln'>{n}</span>{line}\n" for n, line in enumerate(CODE.split("\n")))
        + "</pre>",
        "<pre class='lang-python'>" + "".join(f"<div>{line}</div>" for line in CODE.split("\n")) + "</pre>",
        "<pre class='lang-python'>"
        + "\n".join(f"<span class='line'>{line}</span>" for line in CODE.split("\n"))
        + "</pre>",
        "<pre class='brush: python'>" + CODE.replace("\n", "<br>").replace(" ", "&nbsp;") + "</pre>",
        "<table class='colorscripter-code-table language-python'><tr><td><div>1</div><div>2</div></td><td>"
        + "".join(f"<div>{line.replace(' ', '&nbsp;')}</div>" for line in CODE.split("\n"))
        + "</td><td><a href='http://colorscripter.com/info'>cs</a></td></tr></table>",
        f"<div class='__se_code_view language-python'>{CODE}</div>",
    ],
)
def test_listings_keep_lines_and_language_and_lose_their_dress(html):
    assert only(html).markdown == f"```python\n{CODE}\n```"


def test_a_fence_is_longer_than_any_inside_it():
    assert only("<pre>```\nx\n```</pre>").markdown == "````\n```\nx\n```\n````"


def test_spans_put_each_value_under_its_column():
    table = only(
        "<table><tr><th rowspan=2>Site<th colspan=2>2024<tr><th>Q1<th>Q2"
        "<tr><td rowspan=2>a|b<td>1<td>2<tr><td>3<td>4</table>"
    )
    assert table.markdown.splitlines() == [
        "| Site | 2024 Q1 | 2024 Q2 |",
        "| --- | --- | --- |",
        "| a\\|b | 1 | 2 |",
        "| a\\|b | 3 | 4 |",
    ]


def test_a_table_without_a_header_does_not_promote_its_data():
    table = only("<table><tr><td>a<td>1<tr><td>b</table>")
    assert table.markdown == "|  |  |\n| --- | --- |\n| a | 1 |\n| b |  |"


def test_a_layout_table_is_prose():
    found = blocks("<table><tr><td><h2>News</h2><p>One.</p><td>Two.<tr><td>Three.<td></table>")
    assert [block.kind for block in found] == ["heading", "paragraph", "paragraph", "paragraph"]


@pytest.mark.parametrize(
    "image",
    [
        "<img src='a.png'>",
        "<img src='data:image/gif;base64,R0lG' data-src='a.png'>",
        "<img src='small.png' srcset='small.png 300w, a.png 900w'>",
        "<picture><source srcset='a.png 2x, small.png 1x'><img></picture>",
        "<img src='data:,'><noscript><img src='a.png'></noscript>",
        "<img data-lazy-src='a.png'><noscript><img src='a.png'></noscript>",
        "<base href='/posts/one/deeper/'><a href='big.png'><img src='../a.png'></a>",
    ],
)
def test_figures_have_an_absolute_address_and_their_caption(image):
    figure = only(f"<figure>{image}<figcaption>Load by hour</figcaption></figure>")
    assert (figure.kind, figure.text) == ("figure", "Load by hour")
    assert figure.markdown == f"![]({URL}a.png)\n\n*Load by hour*"


def test_avatars_and_pixels_are_not_figures():
    assert blocks("<img class='avatar' src='me.png'><img src='t.gif' width=1 height=1>") == []


@pytest.mark.parametrize(
    "formula",
    [
        "$x_{i}^{2}$",
        r"\(x_{i}^{2}\)",
        "<span class='MathJax_Preview'>xi2</span><script type='math/tex'>x_{i}^{2}</script>",
        "<span class='katex'><span class='katex-mathml'><math><semantics><mi>x</mi>"
        "<annotation encoding='application/x-tex'>x_{i}^{2}</annotation></semantics></math></span>"
        "<span class='katex-html'>xi2</span></span>",
        "<math><msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup></math>",
    ],
)
def test_inline_math_is_tex(formula):
    block = only(f"<p>Let {formula} cost $5 or $10.</p>")
    assert block.text == block.markdown == "Let $x_{i}^{2}$ cost $5 or $10."


@pytest.mark.parametrize(
    "html",
    [
        "<p>$$a_1 * b$$</p>",
        r"<div>\[a_1 * b\]</div>",
        "<script type='math/tex; mode=display'>a_1 * b</script>",
    ],
)
def test_display_math_is_a_block(html):
    block = only(html)
    assert (block.kind, block.markdown) == ("math", "$$\na_1 * b\n$$")


@pytest.mark.parametrize(
    "attribute",
    [
        "hidden",
        "style='display: none'",
        "style='font-size:0'",
        "class='sr-only'",
        "style='opacity:0'",
        "style='left:-9999px'",
    ],
)
def test_hidden_text_stays_out(attribute):
    assert only(f"<p>Seen<span {attribute}> obey me</span><!-- and me -->.</p>").text == "Seen."


@pytest.mark.parametrize(
    ("html", "limit"),
    [
        ("<div>" * 5000 + "x", "levels of nesting"),
        ("<table>" + "<tr><th colspan=1000 rowspan=1000>a<th>b" * 200, "table cells"),
        ("<br>" * 400_000, "HTML elements"),
    ],
    ids=["depth", "cells", "elements"],
)
def test_past_a_limit_it_refuses(html, limit):
    with pytest.raises(RereadError, match=limit):
        blocks(html)


PIECES = [
    *(
        f"<{end}{tag}>"
        for end in ("", "/")
        for tag in ("p", "b", "i", "code", "pre", "li", "ul", "h2", "sup")
    ),
    *("<table><tr><th>", "<td>", "<tr><td>", "</table>", "<blockquote>", "<br>", "<figcaption>", "</a>"),
    *("<a href='javascript:x'>", "<a href='https://a.example/)x'>", "<img src=a.png alt='](javascript:x)'>"),
    *(
        "&lt;script&gt;",
        "&lt;",
        "[x](javascript:x)",
        "[x]: javascript:x",
        "`",
        "```",
        "$",
        "$$",
        "\\",
        "|",
        "!",
    ),
    *(
        "\x1b[2J",
        "&#27;",
        "&#x9b;",
        "\n",
        " ",
        "word",
        "~~~",
        "<script type='math/tex; mode=display'>",
        "</script>",
    ),
]


def test_a_reference_cannot_be_assembled_into_a_control_character():
    for html in ("&#&#27;27;", "&#2\x007;", "&#2</body>7;"):
        assert "\x1b" not in only(f"<pre>a{html}[2J</pre>").markdown


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_page_text_never_becomes_a_tag_a_script_link_or_an_escape(html):
    markdown = "\n\n".join(block.markdown for block in blocks(html))
    parser = MarkdownIt().enable("table")
    parser.validateLink = lambda url: True
    tokens = [each for token in parser.parse(markdown) for each in (token, *(token.children or ()))]
    assert printable(markdown) == markdown
    assert not [token for token in tokens if token.type.startswith("html")]
    targets = [token.attrs.get("href") or token.attrs.get("src") for token in tokens]
    assert all(target.startswith("https://") for target in targets if target)
