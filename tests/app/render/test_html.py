"""The report as a document, and as a page in Chromium."""

import lxml.html
import pytest
from hypothesis import given, strategies as st
from playwright.sync_api import expect

import reread
from reread.graphs.values import (
    Article,
    Block,
    Change,
    Claim,
    Gap,
    Report,
    Section,
    Summary,
    Usage,
    WebResult,
)
from reread.render.html import render_html
from reread.render.wording import closing_line, labels
from tests.posts import ROOT

FILLER = "The team also discussed the office plants, which has nothing to do with the queue. " * 6
BLOCKS = [
    ("heading", "Batching", "## Batching"),
    (
        "paragraph",
        "We began in May. Batching cut latency by 40% on the main queue. Nobody noticed.",
        "We began in May. Batching cut **latency** by 40% on the [main queue](https://example.com/q). "
        "Nobody noticed.",
    ),
    ("table", "Size | ms\n8 | 120", "| Size | ms |\n| --- | ---: |\n| 8 | 120 |"),
    ("heading", "Plants", "## Plants"),
    *[("paragraph", FILLER, FILLER)] * 12,
    ("heading", "Cost", "## Cost"),
    ("paragraph", "Cheap. A flush costs $n^2$ calls to sync.", "Cheap. A flush costs $n^2$ calls to `sync`."),
    ("code", "x = 1", "```python\n" + "x = 1; " * 60 + "\n```"),
]  # fmt: skip
ARTICLE = Article(
    title="A faster queue",
    url="https://example.com/queue",
    blocks=[
        Block(id=f"b{number}", kind=kind, text=text, markdown=markdown, level=2 * (kind == "heading"))
        for number, (kind, text, markdown) in enumerate(BLOCKS, 1)
    ],
)
LATENCY = Claim(
    text="Latency fell by 40%.",
    evidence=["b2"],
    verdict="supported",
    checked_by=["rules", "model"],
    passage="Batching cut latency by 40% on the main queue.",
)
COST = Claim(
    text="Flushing is slow.",
    evidence=["b18", "b2"],
    verdict="doubtful",
    checked_by=["rules"],
    reason="The wording is far from the post.",
    passage="A flush costs $n^2$ calls to sync.",
)
INVENTED = Claim(text="Sales doubled.", evidence=[], verdict="unsupported", checked_by=["rules"])
SUMMARY = Summary(
    article=ARTICLE,
    language="en",
    tldr=[LATENCY],
    sections=[Section(heading="Its cost", claims=[COST], materials=["b3"])],
    changes=[
        Change(before="Latency fell by 90%.", after="Latency fell by 40%.", reason="90% is not in the post."),
        Change(before="Sales doubled.", by="check"),
    ],
    left_out=[Gap(heading="Plants", blocks=["b5"])],
    background=[WebResult(title="Nagle", url="https://example.org/nagle", text="An older kind of batching.")],
    warnings=["A search failed."],
    shortfalls=["The budget ran out."],
)
REPORT = Report(article=ARTICLE, language="en", claims=[LATENCY, COST, INVENTED])


def parse(result):
    return lxml.html.document_fromstring(render_html(result))


def texts(page, selector):
    return [" ".join(element.text_content().split()) for element in page.cssselect(selector)]


def everywhere(text):
    """A summary with `text` in every place that a page or a model can fill."""
    blocks = [
        Block(id=f"b{number}", kind=kind, text=text, markdown=markdown)
        for number, (kind, markdown) in enumerate(
            [("paragraph", text), ("figure", f"![{text}]({text})"), ("math", f"$$\n{text}\n$$")], 1
        )
    ]
    claim = Claim(
        text=text, evidence=["b1", text], verdict="doubtful", checked_by=[], reason=text, passage=text
    )
    return Summary(
        article=Article(title=text, url=text, author=text, date=text, language=text, blocks=blocks),
        language=text,
        tldr=[claim],
        sections=[Section(heading=text, claims=[claim], materials=["b2", "b3"])],
        changes=[Change(before=text, after=f"{text} {text}", reason=text)],
        left_out=[Gap(heading=text, blocks=["b2"])],
        background=[WebResult(title=text, url=text, text=text)],
        warnings=[text],
        shortfalls=[text],
    )


HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "' onfocus='alert(1)",
    "</title></style><iframe>",
    "[x](javascript:alert(1))",
    "javascript:alert(1)",
    "![x](//host/share.png)",
    "![x](file:///picture.png)",
    r"$\text{<script>alert(1)</script>}$",
    r"$\href{javascript:alert(1)}{x}\style{color:red}{y}$",
    r"$\newcommand{\a}{\a\a}\a$",
    "$x^{$",
    "`<script>`",
    "{{ policy }}",
    "\x1b[2J\ud800\u202e",
]


@given(st.lists(st.sampled_from(HOSTILE) | st.text(max_size=5), min_size=1, max_size=4).map("".join))
def test_text_stays_text(text):
    assert_inert(text)


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_markup_in_a_page_or_reply_stays_text(text):
    assert_inert(text)


def assert_inert(text):
    page = lxml.html.document_fromstring(render_html(everywhere(text)).encode())
    assert [element.tag for element in page.cssselect("script, style, iframe")] == ["style", "script"]
    assert not page.xpath("//@*[starts-with(name(), 'on') or name() = 'style']")
    assert all(href.startswith(("https://", "http://", "#b")) for href in page.xpath("//@href"))
    assert not any(src.startswith(("/", "file:", "javascript:")) for src in page.xpath("//@src"))


def test_a_title_with_markup_is_shown_as_it_was_written():
    assert texts(parse(everywhere(HOSTILE[0])), "header h1") == [HOSTILE[0]]


def test_shows_materials_background_warnings_and_shortfalls():
    page = parse(SUMMARY)
    assert texts(page, "#summary td") == ["8", "120"]
    assert page.cssselect(".background a")[0].get("href") == "https://example.org/nagle"
    assert texts(page, ".notice") == ["Incomplete The budget ran out.", "Note A search failed."]
    assert "Checked is not proven" in texts(page, "header")[0]


def test_a_written_summary_sets_quotes_and_gaps_apart():
    sections = [
        Section(heading="Quoted", claims=[LATENCY.but(quoted=True)], fell_back=True),
        Section(heading="Missing", claims=[], fell_back=True),
    ]
    written = SUMMARY.but(sections=sections, usage=Usage(models=["a-model"]))
    page = parse(written)
    assert texts(page, ".claim .text") == [LATENCY.text, f"“{LATENCY.text}”"]
    assert texts(page, "section .notice") == [labels("en")["quotes"], labels("en")["gap"]]
    assert texts(page, "footer") == [closing_line(written)]


def test_a_block_that_was_stored_in_pieces_is_shown_whole():
    summary = reread.Summary.model_validate_json(
        (ROOT / "tests/formats/summary-of-cut-blocks-1.json").read_text()
    )
    page = parse(summary)
    assert page.xpath("//*[@class='marks']/a/@href") == ["#b1"] * len(summary.claims)
    assert texts(page, "article .block") == [" ".join(block.text for block in summary.article.blocks)]


def test_a_change_shows_the_words_that_went_and_came():
    page = parse(SUMMARY)
    assert texts(page, ".changes del") == ["90%.", "Sales doubled."]
    assert texts(page, ".changes ins") == ["40%."]
    assert texts(page, ".changes .label") == ["Revised in reflection", "Removed by the final check"]


def test_only_what_is_neither_cited_nor_shown_is_dimmed():
    covered = parse(SUMMARY).cssselect("article .block:not(.uncovered)")
    assert [block.get("id") for block in covered] == ["b1", "b2", "b3", "b17", "b18"]


def test_a_check_gives_each_sentence_its_verdict_and_reason_in_words():
    page = parse(REPORT)
    assert texts(page, ".claim .verdict") == ["✓ Supported", "? Doubtful", "✕ Unsupported"]
    assert texts(page, ".claim .reason")[1] == COST.reason
    assert not page.cssselect("[hidden]")


def test_a_korean_summary_has_korean_labels():
    page = parse(SUMMARY.but(language="ko"))
    assert page.get("lang") == "ko"
    assert page.cssselect("article")[0].get("lang") == "en"
    assert texts(page, ".tally .verdict") == ["✓ 근거 있음", "? 확인 필요"]


def test_tex_becomes_mathml_and_money_stays_money():
    page = parse(REPORT.but(claims=[LATENCY.but(text="It costs $9.50 or $12 for $x^2$ rows.")]))
    assert texts(page, ".claim msup") == ["x2"]
    assert "$9.50 or $12" in texts(page, ".claim .text")[0]


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report from a file, and fails if it logs an error or asks for anything else."""
    file, complaints, requests = tmp_path / "report.html", [], []

    def visit(result, width=1280, **emulated):
        file.write_text(render_html(result), encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 720}, reduced_motion="reduce", **emulated)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert complaints == []
    assert set(requests) == {file.as_uri()}


def highlighted(page):
    return page.evaluate("[...CSS.highlights.get('passage') ?? []].join()")


def test_clicking_a_sentence_highlights_its_passage(visit):
    page = visit(SUMMARY)
    page.click(".tldr .text")
    assert highlighted(page) == LATENCY.passage
    expect(page.locator("#finding")).to_contain_text("Checked by rules, the model")
    page.keyboard.press("Escape")
    assert highlighted(page) == ""


def test_tabbing_to_a_sentence_scrolls_to_its_passage(visit):
    page = visit(SUMMARY)
    expect(page.locator("#b18")).not_to_be_in_viewport()
    for _ in ("the address", "the first sentence", "the second"):
        page.keyboard.press("Tab")
    expect(page.locator("#b18")).to_be_in_viewport(ratio=1)
    assert highlighted(page) == f"A flush costs n2 calls to sync.,{ARTICLE.text_of(COST.spans[1])}"
    expect(page.locator("#finding")).to_contain_text(COST.reason)


def test_clicking_a_passage_visits_the_sentences_that_cite_it(visit):
    page = visit(SUMMARY)
    for claim in (LATENCY, COST, LATENCY):
        page.click("#b2 strong")
        expect(page.locator(".claim.selected .text")).to_have_text(claim.text)


def test_verdicts_differ_without_colour(visit):
    page = visit(REPORT)
    underlines = page.locator(".claim .text").evaluate_all(
        "texts => texts.map(text => getComputedStyle(text).textDecorationStyle)"
    )
    assert len(set(underlines)) == 3
    page.click(".claim.unsupported")
    expect(page.locator("#finding")).to_contain_text("No passage")


def test_what_reflection_changed_can_be_opened(visit):
    page = visit(SUMMARY)
    expect(page.locator("ins")).to_be_hidden()
    page.click("details summary")
    expect(page.locator("ins")).to_be_visible()


def test_a_phone_shows_the_sentence_above_its_passage(visit):
    page = visit(SUMMARY, width=360, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.tap(".claim.doubtful .text")
    expect(page.locator("#b18")).to_be_in_viewport(ratio=1)
    sentence, sheet = page.locator(".claim.selected").bounding_box(), page.locator("#source").bounding_box()
    assert 0 <= sentence["y"] < sentence["y"] + sentence["height"] < sheet["y"]
    page.tap("#close")
    expect(page.locator("#b18")).not_to_be_in_viewport()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_dimmed_text_is_fainter_but_readable(visit, scheme):
    page = visit(SUMMARY, color_scheme=scheme)

    def luminance(selector, part):
        colour = page.locator(selector).evaluate(f"element => getComputedStyle(element).{part}")
        channels = [((int(value) / 255 + 0.055) / 1.055) ** 2.4 for value in colour[4:-1].split(",")]
        return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2] + 0.05

    ground = luminance("#source", "backgroundColor")
    cited, dimmed = (
        max(ink / ground, ground / ink) for ink in (luminance(b, "color") for b in ("#b2", "#b5"))
    )
    assert (ground < 0.5) == (scheme == "dark")
    assert 4.5 <= dimmed < cited / 2


def test_a_figure_that_does_not_load_leaves_its_description(browser, tmp_path):
    (tmp_path / "here.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    figure = Block(id="b1", kind="figure", text="", markdown="![Here](here.svg) ![Gone](gone.svg)")
    report = Report(article=Article(title="Figures", blocks=[figure]), language="en", claims=[])
    (tmp_path / "report.html").write_text(render_html(report), encoding="utf-8")
    with browser.new_page() as page:
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.get_by_alt_text("Here")).to_have_js_property("naturalWidth", 9)
        expect(page.locator(".missing")).to_have_attribute("alt", "Gone")


def test_the_policy_stops_any_other_script(browser):
    page = browser.new_page()
    page.set_content(
        render_html(SUMMARY).replace("</main>", "<script>document.title = 'ran'</script></main>")
    )
    assert page.title() == "A faster queue · Checked summary"
    page.close()
