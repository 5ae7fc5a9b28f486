"""Mail, MHTML, notebooks, Word documents and subtitles, and the formats that are refused."""

import contextlib
import gzip
import plistlib
import re

import pytest
from hypothesis import given, strategies as st

import reread
from reread.graphs.values import RereadError
from reread.sources.formats import read_bytes
from tests.app.sources.test_formats import PARAGRAPHS, texts
from tests.documents import archive, docx, mail, mhtml, notebook, paragraph, subtitles
from tests.doubles.server import Site

POST = [*PARAGRAPHS, "똠방각하는 캐시를 비웠습니다."]
BODY = "".join(f"<p>{text}</p>" for text in POST)
PAGE = f"<html><head><title>Queues</title></head><body><article>{BODY}</article></body></html>"
FILES = {
    "mhtml": mhtml(("https://blog.example/queues", "html", PAGE)),
    "eml": mail("See the web version.", PAGE, cte="8bit").as_bytes(),
    "plain.eml": mail("\n\n".join(POST), cte="base64").as_bytes(),
    "ipynb": notebook(*(("markdown", text) for text in POST)),
    "srt": subtitles(POST),
    "vtt": subtitles(POST, vtt=True),
    "docx": docx("".join(map(paragraph, POST))),
}


@pytest.mark.parametrize("suffix", FILES)
def test_a_format_is_known_by_its_content(suffix):
    data = FILES[suffix]
    for name in ("", f"POST.{suffix.upper()}", "post.html", "post.md"):
        assert texts(data, file=name) == texts(gzip.compress(data), file=name) == POST
    with Site({"/download": data}) as site:
        assert [block.text for block in reread.read(f"{site.url}/download").blocks] == POST


@pytest.mark.parametrize("suffix", [suffix for suffix in FILES if suffix != "docx"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_saved_again_it_reads_the_same(suffix, encoding, newline):
    if (suffix, encoding) != ("eml", "cp949"):  # its label would be false
        assert texts(f"\n{FILES[suffix].decode()}".replace("\n", newline).encode(encoding)) == POST


@given(st.sampled_from(list(FILES.values())), st.integers(0, 2000), st.integers(0, 99), st.binary(max_size=9))
def test_a_damaged_file_gives_an_article_or_our_own_error(data, at, lost, added):
    with contextlib.suppress(RereadError):
        assert read_bytes(data[:at] + added + data[at + lost :]).blocks


def test_a_newsletter_is_described_by_its_headers():
    rows = "".join(f"<tr><td><p>{text}</p></td></tr>" for text in POST)
    rows += "<tr><td>You are receiving this mail. <a href='https://mail.example'>Unsubscribe</a>.</td></tr>"
    html = f"<div style='display:none'>A preview.</div><table role='presentation'>{rows}</table>"
    message = mail("See the web version.", html, charset="cp949", cte="base64")
    message.add_attachment(b"%PDF-1.4", "application", "pdf", filename="report.pdf")
    article = read_bytes(message.as_bytes())
    assert (article.title, article.author) == ("큐 이야기: a long morning", "김하나")
    assert (article.date, [block.text for block in article.blocks]) == ("2026-03-09", POST)
    assert "attachments" in article.warnings[0]


def test_a_mail_that_was_cut_short_says_so():
    assert "cut short" in read_bytes(FILES["eml"][:-150]).warnings[0]


def test_a_saved_page_keeps_its_links_and_is_followed_into_its_frame():
    shell = "<html><body><iframe id='mainFrame' src='cid:frame-1@mhtml.blink'></iframe></body></html>"
    post = PAGE.replace("two workers", "<a href='/workers'>two workers</a>")
    article = read_bytes(
        mhtml(("https://blog.example/1", "html", shell), ("https://blog.example/view?no=1", "html", post))
    )
    assert (article.title, article.date) == ("Queues", "")
    assert article.blocks[1].links[0].url == "https://blog.example/workers"


def test_a_notebook_has_its_code_and_what_that_printed():
    table = "<table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table>"
    outputs = [
        {"text": ["\x1b[1m38\x1b[0m rows\n"]},
        {"data": {"image/png": "AAAA", "text/plain": "<Figure size 640x480 with 1 Axes>"}},
        {"data": {"text/html": table, "text/plain": "a b"}},
    ]
    article = read_bytes(
        notebook(
            ("raw", "---\ntitle: Queues\n---"),
            ("markdown", "```\nnever closed"),
            ("code", "# Count them\ncount()", *outputs),
            ("markdown", "It **grew**."),
        )
    )
    assert article.title == "Queues"
    assert [block.markdown for block in article.blocks[1:]] == [
        "```python\n# Count them\ncount()\n```",
        "```\n38 rows\n```",
        "| a | b |\n| --- | --- |\n| 1 | 2 |",
        "It **grew**.",
    ]


def test_a_word_document_keeps_its_structure_and_says_what_is_missing():
    unseen = (
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden.</w:t></w:r><w:del><w:r><w:t>Old.</w:t></w:r></w:del>"
    )
    body = [
        paragraph("Queues", "Title"),
        paragraph("Method", "heading 2"),
        paragraph("It took 47", more=f'<w:r><w:footnoteReference w:id="1"/></w:r>{unseen}<m:oMath/>'),
        *(paragraph(line, "Source Code") for line in ("if a:", "    b()")),
    ]
    article = read_bytes(docx("".join(body), f'<w:footnote w:id="1">{paragraph("Minutes.")}</w:footnote>'))
    assert (article.title, article.warnings) == ("Queues", ["The document's equations were not read."])
    assert [(block.kind, block.text) for block in article.blocks] == [
        ("heading", "Method"),
        ("paragraph", "It took 47[1]"),
        ("code", "if a:\n    b()"),
        ("list", "Minutes."),
    ]


def test_cues_are_joined_into_what_each_speaker_said():
    vtt = (
        "WEBVTT\nKind: captions\n\nNOTE a draft\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ann>The <i>queue</i><00:01.500> grew\n\n00:02.000 --> 00:03.000\nThe queue grew\nto\n\n"
        "00:03.000 --> 00:04.000\n47\n\nNOTE check\n\n00:04.000 --> 00:05.000\n<v Bo>R&amp;D knew.</v>\n"
    )
    assert texts(vtt) == ["Ann: The queue grew to 47", "Bo: R&D knew."]
    assert texts(subtitles(["{\\an8}It grew\nto", "47", "orders."])) == ["It grew to 47 orders."]


REFUSED = {
    "RTF": rb"{\rtf1\ansi It grew.\par}",
    "webarchive": plistlib.dumps({"WebMainResource": PAGE}, fmt=plistlib.FMT_BINARY),
    "Safari": plistlib.dumps({"WebMainResource": {"WebResourceData": PAGE.encode()}}),
    r"\(\.doc\)": b"\xd0\xcf\x11\xe0" + bytes(500) + "WordDocument".encode("utf-16-le"),
    "EPUB": archive({"mimetype": "application/epub+zip", "META-INF/container.xml": ""}),
    "odt": archive({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": ""}),
    "pptx": archive({"ppt/presentation.xml": ""}),
    "xlsx": archive({"xl/workbook.xml": ""}),
    "ZIP": archive({"post.html": PAGE}),
    "JPEG": b"\xff\xd8\xff\xe0\x00\x10JFIF",
    "SVG": b"<?xml version='1.0'?>\n<svg><title>Load</title></svg>\n",
    "XML": b"<?xml version='1.0'?><urlset></urlset>",
    "JSON": b'[{"title": "Queues", "body": "<p>It grew.</p>"}]',
    "LaTeX": b"% A paper\n\\documentclass{article}",
    "CSV": b"day,orders\n" + b'Monday,"1,200"\n' * 5,
    "mailbox": (b"From hana@blog.example Mon Mar  9 08:00:00 2026\n" + FILES["eml"] + b"\n") * 2,
    "--from": b'{"version": "https://jsonfeed.org/version/1.1", "items": []}',
    "damaged or very old notebook": FILES["ipynb"][:300],
    "damaged Word": FILES["docx"][:-30],
    "Word document. Open": docx(
        paragraph("x").replace(">x<", ">&a;<"), prologue='<!DOCTYPE d [<!ENTITY a "x">]>'
    ),
    "25,000,000 bytes": docx(" " * 26_000_000),
    "300,000": docx("<w:p/>" * 300_001),
    "10,000 parts": b"Content-Type: multipart/mixed; boundary=a\n\n" + b"--a\n\n" * 10_002,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_any_other_format_is_refused_by_name(cause):
    with pytest.raises(RereadError, match=cause):
        read_bytes(REFUSED[cause], file="post.txt")


@pytest.mark.parametrize(
    "opening",
    [
        "[1] is the paper that we read.",
        "{Braces} open this post.",
        "BMW and ID3 tags are unrelated.",
        "From: the editor.",
        "Content-Type: text/html is a header.",
        "WEBVTT-based players exist.",
        "WEBVTT is a caption format.",
        "BEGIN:VCARD opens a contact.",
        "\n".join(f"On day {day}, we sold 1,200 of them." for day in range(9)),
    ],
)
def test_prose_that_resembles_another_format_is_read(opening):
    assert " ".join(texts(opening + "\n")) == opening.replace("\n", " ")


def test_subtitles_may_have_a_title():
    assert texts("WEBVTT - Queues\n\nNOTE a\nb\n\nintro\n00:01.000 --> 00:02.000\nIt grew.\n") == ["It grew."]


def test_a_suffix_of_source_code_does_not_refuse_prose():
    assert texts("\n\n".join(POST), file="Intro to Next.js") == POST
    with pytest.raises(RereadError, match="source code"):
        texts("// It counts the orders in the queue.\n\nconst a = count();", file="next.js")


@pytest.mark.parametrize(
    "sentence",
    [
        "Our unsubscribe rate fell to 0.2%.",
        "Readers who <a href='https://blog.example'>unsubscribe</a> get an invoice.",
        "Most people read the news online.",
        "구독 취소가 절반으로 줄었습니다.",
    ],
)
def test_a_letter_may_use_a_mailers_words(sentence):
    notices = "<p>© 2026 Queues. All rights reserved.</p><p>수신거부 | 소개</p>"
    *found, last = texts(mail("x", f"{BODY}<p>{sentence}</p>{notices}").as_bytes())
    assert (found, last) == (POST, re.sub("<.*?>", "", sentence))


def test_each_text_that_a_mail_shows_is_read():
    message = mail("See the web version.", f"<p>{POST[0]}</p>")
    message.add_attachment(b"x", "image", "png", disposition="inline")
    message.add_attachment(f"<p>{POST[1]}</p>", subtype="html", disposition="inline")
    message.add_attachment(POST[-1], disposition="inline")
    message.add_attachment(b"%PDF-1.4", "application", "pdf", disposition="inline")
    article = read_bytes(message.as_bytes())
    assert [block.text for block in article.blocks] == [*POST[:2], POST[-1]]
    assert "attachments" in article.warnings[0]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("<w:dstrike/>", "It costs $5"),
        ('<w:strike w:val="0"/><w:dstrike/>', "It costs $5"),
        ('<w:dstrike w:val="0"/>', "It costs $5 $70"),
    ],
)
def test_a_double_line_strikes_text_out_too(flags, expected):
    run = f"<w:r><w:rPr>{flags}</w:rPr><w:t> $70</w:t></w:r>"
    assert texts(docx(paragraph("It costs $5", more=run))) == [expected]
