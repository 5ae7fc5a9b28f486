"""From a model's Markdown to claims and a layout, and from there to every format."""

import re

import lxml.html
import pytest
from hypothesis import given, strategies as st
from markdown_it import MarkdownIt

import reread
from reread.graphs.runtime.labels import cited
from reread.graphs.summarizer.writers.notation import chapters, finished
from tests.doubles.writer import changed
from tests.posts import ENGLISH
from tests.runs import summarize

POST = reread.read(ENGLISH)
WRITTEN = """\
A **retry budget** limits retries to a share of successful calls [b15.1]. It works like this [b15.2]:

1. Add a tenth of a token for every success [b15.2].
   - **Ratio:** `retry_ratio` is 0.1 [b16.1]
1. Spend a whole token on every retry [b15.2]. With the bucket empty, fail fast [b15.3].

![b12]

| Policy | Recovery | Source |
|---|---|---|
| Immediate retries | 14 minutes | [b17.2] |
| Retry budget | **12 seconds** | [b17.1, b17.4] |
"""
to_html = MarkdownIt("commonmark", {"html": True}).enable("table").render


def written(markdown, **settings):
    double = changed(write=lambda _, reply: reply | {"s4": markdown})
    return summarize(double, **{"words": 600, "citations": False, **settings})[0]


def section_of(summary):
    return summary.markdown.partition("## A retry budget\n\n")[2].partition("\n## ")[0]


def sentences(markdown):
    return [one for chapter in chapters(markdown) for piece in chapter.pieces for one in piece.sentences]


def test_paragraphs_steps_nested_items_materials_and_tables_keep_their_places():
    assert section_of(written(WRITTEN)) == (
        "A **retry budget** limits retries to a share of successful calls. It works like this:\n\n"
        "1. Add a tenth of a token for every success.\n"
        "   - **Ratio:** `retry_ratio` is 0.1\n"
        "2. Spend a whole token on every retry. With the bucket empty, fail fast.\n\n"
        f"{POST.by_id['b12'].markdown}\n\n"
        "| Policy | Recovery |\n| --- | --- |\n"
        "| Immediate retries | 14 minutes |\n| Retry budget | **12 seconds** |\n"
    )


def test_what_stood_under_a_removed_step_does_not_cut_the_steps_in_two():
    section = next(one for one in written(WRITTEN).sections if one.heading == "A retry budget")
    step = next(element for element in section.layout if element.number == 1)
    layout = section.edited({step.ids[0]: []}).layout
    assert [(one.depth, one.number) for one in layout if one.kind == "item"] == [(0, 1), (0, 2)]


def test_a_key_written_before_a_sentence_is_no_part_of_it():
    assert section_of(written("s4: A budget limits retries [b15.1].")) == "A budget limits retries.\n"


LISTED = "```py\nimport time\n\ndef call():\n    if tokens < 1:\n\n        fail()  # fast\n    retry()\n```"


@pytest.mark.parametrize(
    ("copied", "shown"),
    [
        ("if tokens < 1:\n\tfail() # fast", "if tokens < 1:\n\n    fail()  # fast"),
        ("if tokens < 2:\n    fail()  # fast", ""),
        ("if tokens < 1:\n    retry()", ""),
        ("", ""),
    ],
)
def test_copied_lines_are_shown_only_as_a_listing_of_the_post_has_them(copied, shown, tmp_path):
    (post := tmp_path / "post.md").write_text(f"{POST.markdown}\n\n{LISTED}\n")
    markdown = f"With the bucket empty, fail fast [b15.3].\n\n```js\n{copied}\n```"
    summary = written(markdown, source=post)
    assert section_of(summary).partition("\n\n")[2] == (shown and f"```py\n{shown}\n```\n")
    stored = reread.Summary.model_validate_json(reread.dumps(summary, "json"))
    listings = [
        pre.text_content().strip() for pre in lxml.html.fromstring(reread.dumps(stored, "html")).iter("pre")
    ]
    assert [code for code in listings if "tokens <" in code and "import" not in code] == [shown] * bool(shown)


def test_every_sentence_item_and_row_is_a_plain_claim_with_its_own_span():
    claims = written(WRITTEN).sections[3].claims
    assert [(claim.text, claim.passage[:22]) for claim in claims[3:]] == [
        ("Ratio: `retry_ratio` is 0.1", "We set retry_ratio to "),
        ("Spend a whole token on every retry.", "Each service keeps a b"),
        ("With the bucket empty, fail fast.", "When the bucket is emp"),
        ("Policy: Immediate retries; Recovery: 14 minutes", "Immediate retries | 21"),
        ("Policy: Retry budget; Recovery: 12 seconds", "Retry budget | 1,060 |"),
    ]
    assert [len(claim.spans) for claim in claims] == [1] * 8


def test_the_page_and_a_stored_summary_have_the_same_structure_as_the_markdown():
    summary = written(WRITTEN)
    page = lxml.html.fromstring(
        reread.dumps(reread.Summary.model_validate_json(reread.dumps(summary, "json")), "html")
    )
    for tree in (page.get_element_by_id("summary"), lxml.html.fromstring(to_html(summary.markdown))):
        assert len(tree.xpath(".//ol/li")) == 2
        assert tree.xpath(".//ol/li[1]/ul/li//strong/text()") == ["Ratio:"]
        assert tree.xpath(".//td//strong/text()") == ["12 seconds"]


@pytest.mark.parametrize("term", ["exponential backoff", "`retry_ratio`", "백오프(backoff)", "$n$", "“대기”"])
def test_bold_closes_before_a_korean_particle(term):
    summary = written(f"**{term}**를 쓰면 대기 시간이 늘어납니다 [b11.1].", language="ko")
    assert re.fullmatch(r"<p><strong>[^*]+</strong>[^*]+", to_html(section_of(summary)))


def test_a_saved_note_is_checked_row_by_row():
    note = written(WRITTEN, citations=True).markdown.replace("**12 seconds**", "**13 seconds**")
    wrong = [claim.text for claim in reread.check(note, POST).claims if claim.verdict == "unsupported"]
    assert wrong == ["Policy: Retry budget; Recovery: 13 seconds"]


@pytest.mark.parametrize(
    ("markdown", "left"),
    [
        ("It has 77 parts [b15.2]:\n- Tokens fill a bucket [b15.2].", "- Tokens fill a bucket.\n"),
        ("Budgets help [b16.2]. They have parts [b15.2]:\n- Zorblat wrote it [b15.2].", "Budgets help.\n"),
        (
            "- Tokens fill a bucket [b15.2].\n- Zorblat won [b15.3].\n  - The service fails fast [b15.3].",
            "- Tokens fill a bucket.\n- The service fails fast.\n",
        ),
        ("1. Ask Zorblat first [b15.2].\n2. Spend a token [b15.2].", "1. Spend a token.\n"),
        (
            "Budgets help [b16.2].\n\n| Policy | Peak |\n|-|-|\n| Retry budget | 77 [b17.4] |",
            "Budgets help.\n",
        ),
    ],
)
def test_what_is_removed_leaves_nothing_dangling_or_under_the_wrong_item(markdown, left):
    assert section_of(written(markdown)) == left


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("One is so [b1.1]. Two is so too. [b2] [b3]", [("One is so.", 1), ("Two is so too.", 1)]),
        (
            "It is the first of them. It is the second of them [B1.1; b2].",
            [("It is the first of them.", 1), ("It is the second of them.", 1)],
        ),
        (
            "**Waiting only postpones the extra attempts.** They come later [b1].",
            [("Waiting only postpones the extra attempts. They come later.", 1)],
        ),
        (
            "Values lie in [0, 1] and `x[b1]` is *very* small (b3).",
            [("Values lie in [0, 1] and `x[b1]` is very small.", 1)],
        ),
        ("Use 2**8 or a**b, and `**kwargs` [b1].", [("Use 2**8 or a**b, and `**kwargs`.", 1)]),
        (
            "**예산**은 재시도를 줄입니다 [b1.2]. 부하도 줄입니다[b2].",
            [("예산은 재시도를 줄입니다.", 1), ("부하도 줄입니다.", 1)],
        ),
        (
            "<strong>작은 <code>step</code></strong>으로 <em>자주</em> 나눕니다 [b1].",
            [("작은 `step`으로 자주 나눕니다.", 1)],
        ),
        ("Write `<b>x</b>` or a lone <b> tag [b1].", [("Write `<b>x</b>` or a lone <b> tag.", 1)]),
        ("```markdown\nIt is fenced [b1].\n```", [("It is fenced.", 1)]),
        ("It is so [b1].\n```\nrm -rf all of it now.\n```\n$$\nx = 1\n$$", [("It is so.", 1)]),
        ("| A | B |\n|-|-|\n| `a|b` | c | [b1]", [("A: `a|b`; B: c", 1)]),
    ],
)
def test_sentences_are_read_as_models_write_them(markdown, expected):
    assert [(one.text, min(1, len(one.labels))) for one in sentences(markdown)] == expected


@pytest.mark.parametrize(
    ("labels", "starts"),
    [
        ("[b7.2]", ["Every call"]),
        ("[B7.1-3]", ["We paused", "Every call", "Because"]),
        ("[b7.3–b7.4, 9.2]", ["Because", "With $n$", "Adding"]),
        ("[b7.4-b8.1]", ["With $n$", "When the"]),
        ("[b5]", ["One request"]),
        ("[b7] [b7.99] [b7.0] [b999.1]", ["b7"] * 3),
    ],
)
def test_labels_become_spans(labels, starts):
    found = [one if isinstance(one, str) else POST.text_of(one) for one in cited(POST, [labels])]
    assert [text[: len(start)] for text, start in zip(found, starts, strict=True)] == starts


def test_a_claim_keeps_both_its_sources_and_gains_the_one_that_has_its_figure():
    both = "A budget caps retries, and an empty bucket means failing fast [b15.1, b15.3]."
    figure = "With the budget in place, the peak load stayed at 1,060 queries a second [b16.1]."
    first, second = written(f"{both} {figure}").sections[3].claims
    assert sorted(POST.text_of(span)[:14] for span in first.spans) == ["A retry budget", "When the bucke"]
    assert any("1,060" in POST.text_of(span) for span in second.spans)


def test_a_citation_that_is_plainly_wrong_is_corrected():
    [claim] = written("Isolated failures never empty the bucket on a normal day [b3.1].").sections[3].claims
    assert [POST.text_of(span)[:23] for span in claim.spans] == ["The budget costs almost"]


def test_a_reply_that_is_still_being_written_shows_only_what_it_will_end_with():
    whole = [one.text for one in sentences(WRITTEN)]
    counts = []
    for end in range(len(WRITTEN) + 1):
        so_far = [one.text for one in sentences(finished(WRITTEN[:end]))]
        assert so_far == whole[: len(so_far)]
        counts.append(len(so_far))
    assert counts == sorted(counts)
    assert counts[WRITTEN.index("[b15.1].") + 8] == 1


PIECES = [
    *"|*`$[]!<>#\\\n\n\n", "**", "- ", "  - ", "1. ", "## s4", "| a | b |\n|-|-|\n", "![b12]",
    " [b15.1]", ". ", ":", "A retry budget limits retries", "](http://x.example)", "<img src=x>",
    "```", "\ufdd0", "\x1b",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_reply_gives_a_sound_layout_and_none_of_its_own_markup(markdown):
    summary = written(markdown)
    assert all(section.is_laid_out for section in summary.sections)
    html = to_html(section_of(summary))
    assert set(re.findall(r"<(\w+)", html)).isdisjoint({"a", "img", "h1", "h3", "blockquote"})
    assert "\x1b" not in html
