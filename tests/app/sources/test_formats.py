"""Markdown, text, PDF and encodings, from bytes."""

import contextlib
import gzip
import io
import textwrap
import unicodedata

import pytest
from hypothesis import given, strategies as st
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from reread.graphs.text import printable
from reread.graphs.values import RereadError
from reread.sources.charsets import decode
from reread.sources.formats import read_bytes

KOREAN = "# 캐시 이야기\n\n똠방각하는 캐시를 비웠습니다. 응답이 느려졌습니다.\n\n- 첫째\n- 둘째\n"
PARAGRAPHS = [
    "The queue grew all morning because the workers were slower than the people who filled it. "
    "Nobody noticed until the first customer called to ask where the order had gone.",
    "We added two workers and watched the queue drain over the following hour. "
    "The next day we added an alarm, so that a customer would never again be the first to know.",
]


def texts(data, **where):
    return [
        block.text for block in read_bytes(data.encode() if isinstance(data, str) else data, **where).blocks
    ]


def pdf(*pages, password=None):
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        stream.set_data(
            f"BT /F 11 Tf 14 TL 50 750 Td {''.join(f'({line}) Tj T* ' for line in lines)}ET".encode()
        )
        page.replace_contents(stream)
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    if password:
        writer.encrypt(password)
    writer.write(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        *(KOREAN.encode(encoding) for encoding in ("utf-8-sig", "cp949", "utf-16", "utf-16-le", "utf-16-be")),
        KOREAN.replace("\n", "\r\n").encode(),
        unicodedata.normalize("NFD", KOREAN).encode(),
        KOREAN.replace(" ", "\xa0").encode(),
        KOREAN.replace("캐시", "\x1b[32m캐시\x1b[0m").encode(),
        gzip.compress(KOREAN.encode(), mtime=0),
    ],
    ids=[
        "BOM",
        "CP949",
        "UTF-16",
        "UTF-16LE",
        "UTF-16BE",
        "CRLF",
        "NFD",
        "no-break spaces",
        "colours",
        "gzip",
    ],
)
def test_however_it_was_saved_it_reads_the_same(data):
    assert read_bytes(data) == read_bytes(KOREAN.encode())


@pytest.mark.parametrize(
    ("text", "encoding", "header"),
    [
        ("<meta charset='euc-kr'>똠방각하", "cp949", ""),
        ("<meta charset='shift_jis'>똠방각하", "cp949", "text/html; charset=EUC-KR"),
        ("<meta http-equiv='Content-Type' content='text/html; charset=Shift_JIS'>①番目の記事", "cp932", ""),
        ("<meta charset='gb2312'>朱镕基", "gbk", ""),
        ("<meta charset='euc-kr'>다시 저장한 글", "utf-8", ""),
        ("“café”", "cp1252", "text/html; charset=iso-8859-1"),
        ("한글", "utf-8-sig", "text/html; charset=euc-kr"),
        ("It’s a café.", "cp1252", ""),
        ("今日はキャッシュについて書きます。サーバーの応答が遅くなった理由を調べました。", "cp932", ""),
        ("今天我们来谈谈缓存。服务器的响应变慢了，我们调查了原因并且解决了这个问题。", "gbk", ""),
    ],
)
def test_charsets(text, encoding, header):
    assert decode(text.encode(encoding), header) == text


def test_a_file_that_was_cut_inside_a_character_is_still_utf_8():
    assert decode("캐시가 곧 만료됩니다".encode()[:-1]) == "캐시가 곧 만료됩니\ufffd"


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Queues: a story'\nauthor: [Ops]\ndate: 2024-05-06 10:00\n---\n",
        "---\ntitle: Queues: a story\nauthor: Ops\ndate: 2024-05-06\n---\n# Queues: a story\n",
        '+++\ntitle = "Queues: a story"\nauthor = "Ops"\ndate = 2024-05-06\n+++\n',
        "---\ntitle: 'Queues: a story'\nauthor: Ops\npubDate: 'May 06 2024'\n---\n",
    ],
)
def test_front_matter(front):
    article = read_bytes(f"{front}\nIt grew.".encode(), file="post.md")
    assert (article.title, article.author, article.date) == ("Queues: a story", "Ops", "2024-05-06")
    assert [block.text for block in article.blocks] == ["It grew."]


@pytest.mark.parametrize(("written", "date"), [("1970-06-01", "1970-06-01"), ("1970-01-01", "")])
def test_only_the_start_of_unix_time_is_taken_for_an_unset_date(written, date):
    assert read_bytes(f"---\ndate: {written}\n---\nIt grew.".encode(), file="post.md").date == date


def test_markdown_keeps_its_structure_and_loses_its_scripts():
    source = (
        "# Title\n\nUse $a_i * b_i * c$ in a List<String>[^n], [not this](javascript:x)."
        "<script>x()</script>\n\n"
        "![Load](img/load.png)\n\n$$\nx_1\n$$\n\n```c++\nint a;\n\n  b;\n```\n\n[^n]: A note.\n"
    )
    assert [block.markdown for block in read_bytes(source.encode()).blocks] == [
        "Use $a_i * b_i * c$ in a List\\<String>\\[1\\], not this.",
        "![Load](img/load.png)\n\n*Load*",
        "$$\nx_1\n$$",
        "```c++\nint a;\n\n  b;\n```",
        "1. A note.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in PARAGRAPHS),
        "\n".join(textwrap.fill(paragraph, 72) for paragraph in PARAGRAPHS),
        "\n".join(PARAGRAPHS),
        "\n\n".join(PARAGRAPHS),
    ],
    ids=["wrapped", "wrapped without blank lines", "a paragraph a line", "spaced"],
)
def test_plain_text(text):
    article = read_bytes(f"A long morning\n\n{text}\n\n- one <b>\n- two".encode(), file="notes.txt")
    assert article.title == "A long morning"
    assert [block.text for block in article.blocks] == [*PARAGRAPHS, "one <b>\ntwo"]


def test_plain_text_tells_listings_and_headings_from_what_resembles_them():
    text = f"Notes\n\nM =\n\n{PARAGRAPHS[0]}\n\n2 Method\n\n    total = add(1)\n      more()\n\nDone."
    kinds = [block.kind for block in read_bytes(text.encode(), file="notes.txt").blocks]
    assert kinds == ["paragraph", "paragraph", "heading", "code", "paragraph"]


def test_content_outranks_the_name():
    assert texts("<!DOCTYPE html><p>It grew.</p>", file="post.txt") == ["It grew."]
    assert texts("# Title\n\nIt **grew**.", file="post.html") == ["It grew."]
    assert texts(pdf(["It grew."]), file="post.html", content_type="text/html") == ["It grew."]


def test_a_pdf_gives_paragraphs_with_their_pages_and_no_running_lines():
    pages = [["Queue report", *textwrap.wrap(text, 70), str(n)] for n, text in enumerate(PARAGRAPHS * 2, 1)]
    article = read_bytes(pdf(*pages, []))
    assert [(block.page, block.text) for block in article.blocks] == list(enumerate(PARAGRAPHS * 2, 1))
    assert "not read: 5" in article.warnings[0]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf([], []), "scan"),
        (lambda: pdf(["Secret"], password="key"), "encrypted"),
        (lambda: pdf(["It grew."])[:200], "damaged"),
        (lambda: pdf(*[[]] * 1001), "1,000 PDF pages"),
        (lambda: b" \n", "empty"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not HTML, Markdown, text or PDF"),
        (lambda: b"<?xml version='1.0'?><rss version='2.0'></rss>", "--from"),
        (lambda: gzip.compress(bytes(26_000_000), 1), "25,000,000 bytes"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    with pytest.raises(RereadError, match=cause):
        read_bytes(make())


STARTS = [b"", b"<html><body>", b"# Title\n", b"---\na: ", b"%PDF-1.4\nendobj", b"\xff\xfe", b"\x1f\x8b"]


@given(st.sampled_from(STARTS), st.binary() | st.text().map(str.encode))
def test_any_bytes_give_an_article_or_our_own_error(start, rest):
    with contextlib.suppress(RereadError):
        article = read_bytes(start + rest)
        assert article.blocks
        assert printable(article.markdown) == article.markdown
