"""Markup that would change what a post says, if only its text were read."""

import random

import pytest

from benchmarks.links import CHROMIUM, chromium, follow
from reread.graphs.text import sentence_bounds
from reread.graphs.values import RereadError, Span
from reread.render.fragments import passage_url
from reread.sources.formats import read_bytes
from tests.app.sources.test_markup import URL, blocks, only
from tests.posts import prose


def texts(html):
    return [block.text for block in blocks(html)]


def post(body):
    html = f"<title>A post</title><article><h1>A post</h1><p>{prose(15)}</p>{body}</article>"
    return html, read_bytes(html.encode(), url=URL)


NOTE = "Retries count once."


@pytest.mark.parametrize(
    "note",
    [
        f"<label class=sidenote-number></label><input type=checkbox><span class=sidenote>{NOTE}</span>",
        f"<label class=margin-toggle>⊕</label><input type=checkbox><span class=marginnote>{NOTE}</span>",
        f"<span class=inline-footnote>1<span class=footnoteContent style='display:none'>{NOTE}</span></span>",
        f"<sup class=footnote><a href='javascript:;'>1</a></sup><span class=footnote__note>{NOTE}</span>",
        f"<span class=footnote><button>1</button><span hidden>{NOTE}</span></span>",
        f"<span class=sidenote-wrapper><sup>1</sup><small class=sidenote><sup>1</sup> {NOTE}</small></span>",
        f"<span class=tip><sup>1</sup><span role=tooltip>{NOTE}</span></span>",
        f"<sup class=fn>1<span class=popup>{NOTE}</span></sup>",
        f"<sup>1<span hidden>{NOTE}</span></sup>",
        f"<a href='#gone' title='{NOTE}'><sup>1</sup></a>",
        f"<span class=footnote data-note='{NOTE}'>1</span>",
        f"<aside role=doc-footnote>{NOTE}</aside>",
    ],
)
def test_a_note_leaves_a_mark_in_its_sentence_and_follows_the_text(note):
    html = f"<p>It failed 47{note} times.</p><p>Then it ran.</p>"
    assert texts(html) == ["It failed 47[1] times.", "Then it ran.", NOTE]


def test_notes_keep_their_links_and_take_numbers_that_are_free():
    side = "<span class=sidenote>환불은 <a href='/x'>따로</a> 센다.</span>"
    found = blocks(f"<p>400만 행{side}을 복사했다<sup><a href='#fn1'>1</a></sup>.</p>")
    assert found[0].text == "400만 행[2]을 복사했다[1]."
    assert found[1].markdown == "2. 환불은 [따로](https://blog.example/x) 센다."


def test_a_note_that_is_also_listed_is_read_once():
    mark = f"<span><a href='#n1'><sup>[1]</sup></a><span class=footnote_tooltip>{NOTE}</span></span>"
    assert texts(f"<p>It failed{mark}.</p><ol><li id=n1>{NOTE}</ol>") == ["It failed[1].", NOTE]


@pytest.mark.parametrize("after", ["Thanks, Ann.", "<em>Thanks, Ann.</em>", "<a href='/x'>Thanks, Ann.</a>"])
@pytest.mark.parametrize("sentence", ["<p>{}</p>", "{}<br>"])
@pytest.mark.parametrize(
    "notes",
    [
        f"<div class=footnotes><ol><li id=n1>{NOTE}</ol></div>",
        f"<div class=footnote><hr><ol><li id=n1>{NOTE}</ol></div>",
        f"<section class=endnotes><p id=n1>{NOTE}</p></section>",
    ],
)
def test_a_list_of_notes_is_no_sidenote_whatever_follows_it(sentence, notes, after):
    html = sentence.format("It failed<sup><a href='#n1'>1</a></sup> twice.") + notes + after
    assert texts(f"<div>{html}</div>") == ["It failed[1] twice.", NOTE, "Thanks, Ann."]


def test_a_note_is_kept_only_if_its_sentence_is():
    comment = "<div class=comments><p>Nice<span class=sidenote>Buy hats.</span> post.</p></div>"
    _, article = post(f"<p>{prose(3)}<span class=sidenote>{NOTE}</span></p></article>{comment}")
    assert article.blocks[-1].text == NOTE
    assert "hats" not in article.markdown


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("47<span class=footnote-ref>2</span> runs", "47[2] runs"),
        ("47<button class=footnote-button>2</button> runs", "47[2] runs"),
        ("47<a role=doc-noteref href='#x'>2</a> runs", "47[2] runs"),
        ("It ran.<sup>2,3</sup> Then", "It ran.[2,3] Then"),
        (
            "2<sup>n+1</sup>, 10<sup>−3</sup>, 2<sup>1.5</sup>, 2<sup>depth</sup>",
            "2^(n+1), 10^−3, 2^1.5, 2^depth",
        ),
        ("10<span style='vertical-align:super'>6</span> and 10⁶", "10^6 and 10⁶"),
        (
            "101<sub>2</sub>, log<sub>2</sub>8, x<sub>t+1</sub>, H<sub>2</sub>O",
            "101_2, log_2 8, x_(t+1), H2O",
        ),
        ("3<sup>1</sup>/<sub>2</sub> cups of Acme<sup>®</sup>", "3 1/2 cups of Acme®"),
        ("기술부채<sup>technical debt</sup>라고", "기술부채(technical debt)라고"),
        ("XSS<sup>Cross-Site Scripting</sup> is", "XSS (Cross-Site Scripting) is"),
        ("Adam<d-cite key=a></d-cite>adapts<d-cite key=b></d-cite>.", "Adam adapts."),
        ("It ran<d-footnote>twice</d-footnote>.", "It ran (twice)."),
        ("a <span class=tooltip>replica<span class=tooltiptext>A copy.</span></span> lags", "a replica lags"),
        ("<span class=term>복제본<span class=tooltip>사본이다.</span></span>이 늦다", "복제본이 늦다"),
        ("a <button>lock</button><span popover>A latch.</span> is held", "a lock is held"),
        ("a <span><button>lock</button></span>.", "a lock."),
        ("Run it. <button>Copy</button><button>Edit</button>", "Run it."),
    ],
)
def test_what_stands_in_a_sentence_is_not_glued_to_it(html, text):
    assert only(f"<p>{html}</p>").text == text


@pytest.mark.parametrize(
    "term",
    [
        "<span class=tooltip title='A copy of it'>{}</span>",
        "<span class=tooltip>{}</span>",
        "<span role=tooltip aria-label=Copy>{}</span>",
        "<span class=has-footnote>{}</span>",
        "<span class='author fn'>{}</span>",
        "<a class=footnote href='#n'>{}</a>",
        "<a style='text-decoration:line-through' href='/dead'>{}</a>",
    ],
)
def test_a_term_that_only_looks_like_a_note_stays(term):
    assert texts(f"<p>See {term.format('the replica')} first.</p>") == ["See the replica first."]


@pytest.mark.parametrize(
    "struck",
    [
        "<s>$900</s>",
        "<span style='TEXT-DECORATION-LINE: line-through'>$900</span>",
        "<span class=line-through>$900</span>",
        "<style>p .old{text-decoration:red line-through}</style><span class=old>$900</span>",
    ],
)
def test_struck_text_is_shown_as_such_and_is_no_evidence(struck):
    block = only(f"<p>It costs {struck} $340.</p>")
    assert (block.markdown, block.text) == ("It costs ~~$900~~ $340.", "It costs $340.")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("It costs <s>$900</s> a month for 3 shards.", "It costs […] a month for 3 shards."),
        ("It costs <s>$900</s> <s>$700</s> a month.", "It costs […] a month."),
        ("요금은 월 <s>9만 원</s>이다.", "요금은 월 […]이다."),
        ("It costs <s>$900</s> now only $340.", "It costs now only $340."),
        ("It costs $340 <s>$900</s> a month.", "It costs $340 a month."),
        ("<s>It cost $900.</s> It is free.", "It is free."),
        ("It <s>saves</s> costs money.", "It costs money."),
        ("<s>$900</s>", ""),
    ],
)
def test_a_struck_figure_that_nothing_replaces_leaves_a_gap(html, text):
    assert only(f"<p>{html}</p>").text == text


def test_a_post_that_is_all_struck_out_is_refused_as_such():
    with pytest.raises(RereadError, match="struck out"):
        read_bytes(f"# Retracted\n\n~~{prose(3)}~~\n".encode(), url=f"{URL}.md")


def test_a_strike_survives_korean_particles_line_breaks_and_blocks():
    assert only("<p>월<del>$900</del>에서</p>").markdown == "월 ~~$900~~에서"
    assert only("<p><del>One<br>two</del></p>").markdown == "~~One~~  \n~~two~~"
    found = blocks("<del><p>One.</p><ul><li>Two.</ul></del>")
    assert [(block.markdown, block.text) for block in found] == [("~~One.~~", ""), ("- ~~Two.~~", "")]


@pytest.mark.parametrize(
    ("css", "is_shown"),
    [
        (".a{display:none}", False),
        ("/* } */ h1, div > #x { DISPLAY : none !important } p.a{display:block}", False),
        ("p{display:block} .a{visibility:hidden}", False),
        (".a{position:absolute;left:-9999px}", False),
        (".a:not(:focus){clip:rect(1px, 1px, 1px, 1px)}", False),
        ("[data-old]{opacity:0}", False),
        (".b:after{content:'}'} @media screen and (min-width:40em){.a{display:none}}", False),
        (".a{display:none} @media print{.a{display:block}}", False),
        (".a{display:none} .a::before{display:block}", False),
        (".a{display:none} .a{display:block}", True),
        ("div .a{display:block} .a{display:none}", True),
        ("section .a{display:none}", True),
        ("@media print{.a{display:none}}", True),
        ("@media (max-width:600px){.a{display:none}}", True),
        ("@media (prefers-color-scheme:dark){.a{display:none}}", True),
        (".a{display:none} @media (min-width:768px){.a{display:block}}", True),
        (".a{display:none} .a.open{display:block}", True),
        (".a{display:none} input:checked ~ .a{display:block}", True),
        (".a{display:none} div:hover .a{display:block}", True),
        (".a:not(.active){display:none}", True),
        (".a::after{display:none}", True),
        (".a{opacity:0;transition:opacity 1s}", True),
        ("/* .a{display:none} */", True),
    ],
)
def test_the_pages_own_style_sheet_decides_what_is_shown(css, is_shown):
    html = f"<style>{css}</style><div><p>One.</p><p class=a id=x data-old>Two.</p></div>"
    assert texts(html) == ["One.", "Two."][: 1 + is_shown]


def test_what_pointing_brings_up_in_a_sentence_is_a_tooltip():
    css = "<style>.t .u{visibility:hidden} .t:hover .u{visibility:visible}</style>"
    assert texts(f"{css}<p>A <span class=t>lock<span class=u>A latch.</span></span> is held.</p>") == [
        "A lock is held."
    ]


@pytest.mark.parametrize(
    "html",
    [
        "<style>.p{display:none}</style><button class=accordion>Why?</button><div class=p>Locks.</div>",
        "<h3><button aria-expanded=false aria-controls=a>Why?</button></h3><p id=a hidden>Locks.</p>",
    ],
)
def test_an_accordion_is_read_unfolded(html):
    assert texts(html) == ["Why?", "Locks."]


@pytest.mark.parametrize(
    ("html", "is_read"),
    [
        ("<div><h3>Is it safe?</h3><div class=x>{}</div></div>", True),
        ("<dl><dt>안전한가요?<dd class=x>{}<dt>왜요?<dd>잠금 때문이다.</dl>", True),
        ("<div class=x>{}</div><button>Show more</button>", True),
        ("<p><a href='#'>더 보기 ▼</a></p><div hidden>{}</div>", True),
        ("<p>It ran. <span class=x>{}</span></p><button>Read more…</button>", True),
        ("<div class=v>Secret<p>Secret</p><div><p class=w>{}</p>Secret</div></div>", True),
        ("<div class=x>{}</div>", False),
        ("<h3>Is it safe?</h3><p class=x>{}</p><p>Yes.</p>", False),
        ("<div class=x>{}</div><button>Copy</button>", False),
        ("<div class=x>{}</div><a href='/next'>Read more</a>", False),
        ("<div class=x><p class=w>{}</p></div>", False),
        ("<div class=v><div class=x><p class=w>{}</p></div></div>", False),
    ],
)
def test_hidden_text_is_read_only_if_a_reader_can_open_or_see_it(html, is_read):
    css = "<style>.x{display:none}.v{visibility:hidden}.w{visibility:visible}</style>"
    found = " ".join(texts(css + html.format(NOTE)))
    assert (NOTE in found, "Secret" in found) == (is_read, False)


def test_a_short_answer_and_short_panels_are_a_part_of_the_post():
    faq = "<div><h3>Is it safe?</h3><div class=a><p>Yes, it is.</p></div></div>"
    tabs = "<ul><li><a href='#l'>Linux</a><li><a href='#m'>Mac</a></ul>"
    panels = "<div id=l><p>Use apt.</p></div><div id=m class=a><p>Use brew.</p></div>"
    css = "<style>.a{display:none}</style>"
    _, article = post(f"{css}{faq}<div class=tabs>{tabs}{panels}</div><p>{prose(6)}</p>")
    found = [block.text for block in article.blocks[1:-1]]
    assert found == ["Is it safe?", "Yes, it is.", "Linux", "Use apt.", "Mac", "Use brew."]


@pytest.mark.parametrize("seed", range(100))
def test_any_style_sheet_leaves_alone_what_it_does_not_name(seed):
    signs = [
        *"{}();:,>+~[]\\\"'*#.@ ",
        "/*",
        "*/",
        ".a",
        "@media",
        "(min-width:.px)",
        "display:none",
        ":not",
        "é",
    ]
    css = "".join(random.Random(seed).choices(signs, k=60)).replace("*", "/*")
    assert texts(f"<style>{css}</style><p>One.<span class=a> </span></p>") == ["One."]


@pytest.mark.parametrize(
    "html",
    [
        "<div class=tabbed-labels><label>Test</label><label>Live</label></div>"
        "<div class=tabbed-content><div class=tabbed-block>Drop it.</div>"
        "<div class=tabbed-block>Keep it.</div></div>",
        "<ul role=tablist><li role=tab>Test<li role=tab>Live</ul>"
        "<div><div role=tabpanel>Drop it.</div><div role=tabpanel hidden>Keep it.</div></div>",
        "<nav><div role=tablist><button aria-controls=a>Test</button>"
        "<button aria-controls=b>Live</button></div></nav>"
        "<section id=a>Drop it.</section><section id=b style='display:none'>Keep it.</section>",
        "<div class=tab><button>Test</button><button>Live</button></div>"
        "<div class=tabcontent>Drop it.</div><div class=tabcontent style='display:none'>Keep it.</div>",
        "<div id=tabs><ul><li><a href='#a'>Test</a><li><a href='#b'>Live</a></ul>"
        "<div id=a>Drop it.</div><div id=b style='display:none'>Keep it.</div></div>",
    ],
)
def test_each_panel_follows_its_tabs_label(html):
    assert texts(html) == ["Test", "Drop it.", "Live", "Keep it."]


@pytest.mark.parametrize(
    "html",
    [
        "<pre><span id=a>a = 1</span><span id=b>  b = 2</span></pre>",
        "<style>.q{display:block}</style><pre><span class=q>a = 1</span><span class=q>  b = 2</span></pre>",
        "<pre><div><span>1</span><div>a = 1</div></div><div><span>2</span><div>  b = 2</div></div></pre>",
        "<pre><span class=select-none>7</span>a = 1\n<span class=select-none>8</span>  b = 2</pre>",
        "<div><div><span>1</span><span>2</span></div><pre>a = 1\n  b = 2</pre></div>",
        "<div role=button>Copy</div><div style='white-space:pre'><span>a</span> = 1\n  b = 2</div>",
        "<div class=code-block><div style='white-space:pre-wrap'>a = 1\n  b = 2</div></div>",
        "<div style='white-space: pre'><div>a = 1</div><div>  b = 2</div></div>",
    ],
)
def test_a_listing_has_its_lines_and_not_their_numbers(html):
    assert only(html).markdown == "```\na = 1\n  b = 2\n```"


def test_numbers_that_a_listing_prints_stay():
    assert only("<pre><span>1</span> apple\n<span>2</span> pears</pre>").text == "1 apple\n2 pears"


ONE, TWO = "The export finished before breakfast each day.", "Then the warehouse added a fourth region to it."


@pytest.mark.parametrize(
    "html",
    [
        f"<span data-as=p>{ONE}</span> <span data-as=p>{TWO}</span>",
        f"<span style='display:block'>{ONE}</span> <span class=block>{TWO}</span>",
        f"<span>{ONE}</span><span>{TWO}</span>",
        f"<div style='white-space:pre-wrap'>{ONE}\n\n{TWO}</div>",
    ],
)
def test_paragraphs_are_parted_however_they_are_written(html):
    assert texts(f"<div>{html}</div>") == [ONE, TWO]


def test_katex_without_mathml_is_tex():
    def stack(*parts):
        return f"<span class=vlist>{''.join(f'<span>{part}</span>' for part in parts)}</span>"

    power = f"<span class=katex-html><span>10</span><span class=msupsub>{stack(6)}</span></span>"
    half = f"<span class=katex-html><span class=mfrac>{stack(2, '', 1)}</span></span>"
    assert only(f"<p>{power}, {half}, <span data-math='x^2'>{power}</span></p>").text == (
        r"$10^{6}$, $\frac{1}{2}$, $x^2$"
    )


def test_a_bookmark_card_is_its_link():
    card = (
        "<a href='https://mill.example/'><div class=kg-bookmark-title>Rye</div>"
        "<div class=kg-bookmark-metadata><span>Mill</span><span>Tom</span></div></a>"
    )
    assert only(card).markdown == "[Rye](https://mill.example/)"


@pytest.mark.parametrize("wrapper", ["{}", "<figure>{}</figure>", "<div class=scroll><div>{}</div></div>"])
def test_a_table_keeps_its_caption(wrapper):
    table = "<table><caption>In <b>thousands</b></caption><tr><th>Day<th>Rows<tr><td>Mon<td>4</table>"
    _, article = post(f"{wrapper.format(table)}<p>{prose(4)}</p>")
    assert [block.text for block in article.blocks[1:3]] == ["In thousands", "Day | Rows\nMon | 4"]


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
def test_chromium_finds_sentences_that_reading_changed():
    html, article = post(
        "<style>.old{text-decoration:line-through}.gone{display:none}</style>"
        "<p>We copied 4<input type=checkbox><span class=sidenote>Refunds were never counted here.</span>"
        " million rows a night.</p>"
        "<p>A replica <span class=old>saves</span> costs us money every month.</p>"
        "<p>The larger plan costs <s>$900</s> a month for each shard.</p>"
        "<p>Our own <span class=gone>secret </span>report needs no <button>shared lock</button> now.</p>"
        "<p>Some 10<sup>6</sup> rows went to the x<sub>i</sub> table.</p>"
        "<p>우리는 기술부채<sup>technical debt</sup>를 조금씩 갚아 나갔다.</p>"
    )
    spans = [
        Span(block=block.id, start=start, end=end)
        for block in article.blocks[1:-1]
        for start, end in sentence_bounds(block.text)
    ]
    with chromium() as browser:
        landings = follow(browser, html, [passage_url(article, span) for span in spans])
    assert len(spans) == 6
    assert [at.text for span, at in zip(spans, landings, strict=True) if not at.is_on(article, span)] == []
