"""What is read from the way a PDF's pages are laid out."""

import contextlib
import random
import subprocess
import sys
import textwrap
import zlib
from itertools import zip_longest
from pathlib import Path

import pytest

from reread.graphs.values import RereadError
from reread.sources.formats import read_bytes
from tests.pdfs import line, lines, pdf, stream, wrapped

ENGLISH = [
    "The queue grew all morning because the workers were slower than the people who filled it. "
    "Nobody noticed until the first customer called to ask where the order had gone.",
    "We added two workers and watched the queue drain over the following hour. "
    "The next day we added an alarm, so that a customer would never again be the first to know.",
    "A month later the alarm rang for the first time, at four on a Sunday afternoon. "
    "One worker had lost its disk, and the other three were slowly falling behind.",
    "Since then the number of workers follows the length of the queue. "
    "It costs a little more on busy days, and a good deal less on all the others.",
]
KOREAN = [
    "작업자가 주문을 넣는 사람보다 느려서 대기열이 아침 내내 길어졌습니다. "
    "첫 고객이 전화할 때까지 아무도 몰랐습니다.",
    "작업자를 둘 늘리자 대기열은 한 시간 만에 비었습니다. "
    "다음 날에는 고객보다 먼저 알 수 있도록 경보를 달았습니다.",
    "한 달 뒤 일요일 오후에 경보가 처음 울렸습니다. "
    "작업자 하나가 디스크를 잃었고 나머지는 조금씩 밀리고 있었습니다.",
    "그 뒤로 작업자의 수는 대기열의 길이를 따라갑니다. "
    "바쁜 날에는 비용이 조금 늘고 다른 날에는 많이 줄었습니다.",
]


def texts(*pages, **options):
    return [block.text for block in read_bytes(pdf(*pages, **options)).blocks]


def body(paragraph, y=150):
    return lines(textwrap.wrap(paragraph, 80 if paragraph.isascii() else 40), y=y)


def side_by_side(rows, count, *, by_row, y=150):
    height = -(-len(rows) // count)
    columns = [lines(rows[at * height :][:height], 40 + at * 540 // count, y) for at in range(count)]
    return [each for group in (zip_longest(*columns) if by_row else columns) for each in group if each]


def headings(*page):
    article = read_bytes(pdf(page))
    return article.title, [(block.level, block.text) for block in article.blocks if block.level]


def test_headings_get_their_levels_from_their_type():
    page = [
        line("Queues at work", y=60, size=22),
        *(line("The morning", y=120, size=15), *body(ENGLISH[0])),
        *(line("Two more workers", y=220, font="bold"), *body(ENGLISH[1], 240)),
        *(line("한 달 뒤", y=320, size=15), *body(ENGLISH[2], 340)),
    ]
    assert headings(*page) == (
        "Queues at work",
        [(2, "The morning"), (3, "Two more workers"), (2, "한 달 뒤")],
    )


def test_headings_in_one_type_get_their_levels_from_their_numbers():
    page = []
    for at, name in enumerate(["1. Morning", "1.1 Workers", "2. Sunday"]):
        page += [line(name, y=130 + 100 * at, font="bold"), *body(ENGLISH[at], 150 + 100 * at)]
    assert headings(*page)[1] == [(2, "1. Morning"), (3, "1.1 Workers"), (2, "2. Sunday")]


def test_a_title_may_take_two_lines():
    title = lines(["Why the queue grew all morning and what", "we did about it"], y=70, size=22)
    assert headings(*title, *body(ENGLISH[0])) == (
        "Why the queue grew all morning and what we did about it",
        [],
    )


def test_bold_sentences_and_the_heads_of_tables_are_not_headings():
    page = [*body(ENGLISH[0]), line("Never drain it by hand.", y=220, font="bold"), *body(ENGLISH[1], 240)]
    page += [line("Day", y=320, font="bold"), line("Orders", 200, 320, font="bold"), *body(ENGLISH[2], 340)]
    assert headings(*page)[1] == []


@pytest.mark.parametrize("by_row", [True, False])
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(("paragraphs", "width"), [(ENGLISH, 100), (KOREAN, 51)], ids=["English", "Korean"])
def test_columns_are_read_in_turn_under_a_title(paragraphs, width, count, by_row):
    title = line("A title that is wide enough to cross every gutter", 40, 110, size=22)
    assert (
        texts([title, *side_by_side(wrapped(paragraphs, width // count), count, by_row=by_row)]) == paragraphs
    )


@pytest.mark.parametrize("by_row", [True, False])
@pytest.mark.parametrize(
    "between",
    [[], [line("Later", 40, 245, size=14)], [line(f"Figure 1. {ENGLISH[0][:89]}.", 40, 245, size=9)]],
    ids=["a figure", "a short heading", "a caption"],
)
def test_columns_start_again_below_what_spans_them(between, by_row):
    above = side_by_side(wrapped(ENGLISH[:2], 50), 2, by_row=by_row)
    below = side_by_side(wrapped(ENGLISH[2:], 50), 2, by_row=by_row, y=270)
    read = texts([*above, *between, *below])
    assert (read[:2] + read[-2:], len(read)) == (ENGLISH, 4 + len(between))


def test_a_table_is_read_row_by_row():
    table = [("Orders waiting at nine", "4,100"), ("Orders waiting at noon", "9,800"), ("Workers", "2")]
    cells = [
        line(cell, 72 + 250 * x, 220 + 14 * y) for y, row in enumerate(table) for x, cell in enumerate(row)
    ]
    assert texts([*body(ENGLISH[0]), *cells])[1:] == [" ".join(row) for row in table]


@pytest.mark.parametrize("seed", range(25))
def test_the_order_of_drawing_changes_no_word(seed):
    chance = random.Random(seed)
    paragraphs, count = chance.sample(ENGLISH, 4), chance.choice([1, 2, 3])
    page = side_by_side(wrapped(paragraphs, chance.randint(85, 100) // count), count, by_row=True)
    assert " ".join(texts(chance.sample(page, len(page)))) == " ".join(paragraphs)


def test_a_paragraph_runs_over_a_footnote_to_the_next_page():
    rows = textwrap.wrap(ENGLISH[0], 50)
    first = [*lines(rows[:2]), line("* A note in small type.", y=600, size=8)]
    blocks = read_bytes(pdf(first, lines([*rows[2:], "", *textwrap.wrap(ENGLISH[1], 50)]))).blocks
    assert [(block.page, block.text) for block in blocks] == [
        (1, ENGLISH[0]),
        (1, "A note in small type."),
        (2, ENGLISH[1]),
    ]


MARGINS = {
    "two lines": lambda n: [line("Queue Quarterly", y=30, size=8), line("Spring edition", y=42, size=8)],
    "above the number": lambda n: [line("For staff only", y=740), line(f"- {n} -", 300, 756)],
    "odd and even": lambda n: [
        line(f"{n + 40} | Queues" if n % 2 else f"Mina Park | {n + 40}", 72 + n % 2 * 300, 40)
    ],
    "by section": lambda n: [
        line(["Morning", "Noon", "Sunday", "Since"][n - 1], y=40),
        line(str(n), 500, 40),
    ],
    "Korean": lambda n: [line("운영 노트", y=40), line(f"대외비 · 전체 4쪽 중 {n}쪽", y=750)],
    "roman": lambda n: [line(["i", "ii", "iii", "iv"][n - 1], 300, 750)],
    "tagged": lambda n: [f"/Artifact <</Type/Pagination>> BDC {line('Draft' + 'ly' * n, y=400)} EMC"],
}


@pytest.mark.parametrize("margins", MARGINS.values(), ids=MARGINS)
@pytest.mark.parametrize("paragraphs", [ENGLISH, KOREAN], ids=["English", "Korean"])
def test_running_lines_are_left_out(paragraphs, margins):
    assert texts(*([*margins(n), *body(each)] for n, each in enumerate(paragraphs, 1))) == paragraphs


def test_two_pages_are_enough_to_show_a_header():
    assert texts(*([line("Queue Quarterly", y=40), *body(each)] for each in ENGLISH[:2])) == ENGLISH[:2]


def test_numbered_headings_and_repeated_sentences_stay():
    pages = [
        [line(f"Step {n}", y=60, size=14), *body(each), line("Then check the queue.", y=300)]
        for n, each in enumerate(ENGLISH, 1)
    ]
    expected = [
        text for n, each in enumerate(ENGLISH, 1) for text in (f"Step {n}", each, "Then check the queue.")
    ]
    assert texts(*pages, info="/Title(Queues)") == expected


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("moni-", "toring", "monitoring"),
        ("frame-", "work", "framework"),
        ("with-", "out", "without"),
        ("Kuber-", "netes", "Kubernetes"),
        ("zorb-", "flix", "zorb-flix"),
        ("snap-", "shotter", "snapshotter"),
        ("well-", "known", "well-known"),
        ("edge-", "cases", "edge-cases"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("non-", "blocking", "non-blocking"),
        ("anti-", "Zorb", "anti-Zorb"),
        ("UTF-", "8", "UTF-8"),
        ("64-", "bit", "64-bit"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("https://a.example/moni-", "toring", "https://a.example/moni-toring"),
        ("a pause -", "then", "a pause - then"),
    ],
)
def test_only_the_hyphens_of_line_breaks_go(end, start, joined):
    opening = "With zorb-flix and a snapshotter in place we wrote about"
    assert texts(lines([f"{opening} {end}", f"{start} at last."])) == [f"{opening} {joined} at last."]


def test_korean_words_that_a_line_break_cut_are_whole_again():
    rows = [
        "작업자가 느려서 아침 내내 길어진 대기열",
        "을 보고 우리는 작업자를 둘 늘리기로 했습",
        "니다. 그러자 밀려 있던 주문은 그날 오후에",
        "모두 나갔습니다.",
    ]
    assert texts(lines(rows)) == [f"{rows[0]}{rows[1]}{rows[2]} {rows[3]}"]


def test_korean_that_is_wrapped_between_words_keeps_its_spaces():
    rows = [
        "작업자가 느려서 아침 내내 대기열이 길어진 그날",
        "은행 점검까지 겹쳐 우리는 작업자를 늘리는",
        "습관을 들였습니다.",
    ]
    assert texts(lines(rows)) == [" ".join(rows)]


def test_a_raised_number_does_not_join_the_one_before():
    page = [line("It took 10"), line("6", 114, 96, size=7), line("tries.", 121)]
    assert texts(page) == ["It took 10⁶ tries."]


def test_a_browsers_bullets_are_shapes():
    page = [each for y in (100, 114) for each in (f"62 {793 - y} 3 3 re f", line(f"Order {y}", y=y))]
    assert read_bytes(pdf(page)).blocks[0].markdown == "- Order 100\n- Order 114"


def test_text_that_runs_from_right_to_left_is_in_the_order_of_typing():
    shown = "\ufeff" + "םולש 2024 םלוע"
    page = [f"/Span <</ActualText <{shown.encode('utf-16-be').hex()}>>> BDC {line('xx')} EMC"]
    assert texts(page) == ["עולם 2024 שלום"]


def test_lists_and_listings_keep_their_shape():
    code = ["def drain(queue):", "    while queue:", "", "        queue.pop()  # <b>"]
    page = [*body(ENGLISH[0]), line("• Add workers", y=210), line("• Two at first", 92, 224)]
    page += [
        line("• Add an alarm", y=238),
        *lines(code, y=270, font="mono"),
        *lines(["3. Wait.", "4. Look."], y=350),
    ]
    assert [block.markdown for block in read_bytes(pdf(page)).blocks[1:]] == [
        "- Add workers\n  - Two at first\n- Add an alarm",
        "\n".join(["```", *code, "```"]),
        "3. Wait.\n4. Look.",
    ]


def test_typewritten_prose_is_not_a_listing():
    assert texts(lines(wrapped(ENGLISH, 70), font="mono")) == ENGLISH


def test_a_sideways_page_is_read_and_a_slanted_watermark_is_not():
    assert texts(["0 1 -1 0 792 0 cm", *body(ENGLISH[0])]) == ENGLISH[:1]
    assert texts([*body(ENGLISH[0]), ".7 .7 -.7 .7 400 0 cm", line("DRAFT", size=60)]) == ENGLISH[:1]


def test_text_in_a_drawing_that_the_page_calls_on_is_read():
    form = "\n".join(["1 0 0 1 0 -100 cm", *body(ENGLISH[1])])
    assert texts(["/form Do", *body(ENGLISH[0])], form=form) == ENGLISH[:2]


def test_title_and_author_come_from_the_file_unless_the_title_is_a_file_name():
    page = [line("Queues at work", size=20), *body(ENGLISH[0])]
    article = read_bytes(
        pdf(page, info=f"/Title<feff{'대기열'.encode('utf-16-be').hex()}>/Author(Mina Park)")
    )
    assert (article.title, article.author) == ("대기열", "Mina Park")
    assert read_bytes(pdf(page, info="/Title(final2.docx)")).title == "Queues at work"


def packed(size, times=1):
    data = b" " * size
    for _ in range(times):
        data = zlib.compress(data, 1)
    return stream(data, f"/Filter[{'/FlateDecode' * times}]")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf(["0 0 612 792 re f"]), "scan"),
        (lambda: pdf(), "damaged"),
        (lambda: pdf([line("Far away", x="9" * 400 + ".0")]), "damaged"),
        (lambda: pdf(body(ENGLISH[0]), stream(b"not packed at all", "/Filter/FlateDecode")), "damaged"),
        (lambda: pdf(body(KOREAN[0])).replace(b"1 95 500", b"1 4000000000 500"), "damaged"),
        (lambda: pdf(packed(5_000_001)), "5,000,000 bytes on one PDF page"),
        (lambda: pdf(["/form Do"] * 9, form=f"%{' ' * 1_000_000}\n"), "5,000,000 bytes on one PDF page"),
        (lambda: pdf(*[packed(4_500_000)] * 6), "25,000,000 bytes"),
        (lambda: pdf(packed(30_000_000, times=2)), "25,000,000 bytes"),
        (lambda: pdf([line("a" * 1_600_000, size=0.1)], [line("a" * 1_600_000)]), "3,000,000 characters"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    with pytest.raises(RereadError, match=cause):
        read_bytes(make())


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_file_gives_an_article_or_our_own_error(seed):
    chance = random.Random(seed)
    page = "\n".join([line("Queues", size=20), *side_by_side(wrapped(ENGLISH, 50), 2, by_row=True)])
    data = bytearray(pdf(stream(page.encode())))
    for _ in range(8):
        data[chance.randrange(9, len(data))] = chance.choice(b"0123456789 -./<>[]")
    with contextlib.suppress(RereadError):
        assert read_bytes(bytes(data)).blocks


def test_flaws_that_are_worked_around_print_nothing():
    Path("post.pdf").write_bytes(pdf(["/oops Tc /missing 10 Tf", *body(ENGLISH[0])]))
    script = "import reread; reread.read('post.pdf')"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stderr == b""
