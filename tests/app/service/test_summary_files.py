"""The summary that `check` is given, in whatever format it was saved."""

import pytest
from click.testing import CliRunner

import reread
from reread.cli import cli
from reread.render.reverse import sentences_of
from reread.service.inputs import summary_text
from tests.documents import docx, mail, paragraph
from tests.posts import ENGLISH, KOREAN

SENTENCES = ["Retries rose by 5 * 3 in [some] a_b hours.", "재시도가 늘었다."]
HTML = "<h1>Summary</h1><p>{}</p><aside><ul><li>{}</li></ul></aside>".format(*SENTENCES)


@pytest.mark.parametrize(
    "summary",
    [
        docx(paragraph("Summary", "Title") + "".join(map(paragraph, SENTENCES))),
        f"<!doctype html><title>Mine</title><style>p {{}}</style>{HTML}".encode("utf-16"),
        HTML,
        mail("\n\n".join(SENTENCES)).as_bytes(),
        "\n---\ntitle: Mine\n---\n" + "\n\n".join(SENTENCES),
    ],
    ids=["docx", "page", "fragment", "mail", "Markdown"],
)
def test_each_sentence_is_found(summary):
    assert sentences_of(summary_text(summary), reread.read(ENGLISH)) == SENTENCES


@pytest.mark.parametrize("post", [ENGLISH, KOREAN])
def test_our_own_report_gives_the_sentences_of_its_note(post):
    summary = reread.summarize(post, model="offline")
    report, note = (summary_text(reread.dumps(summary, format)) for format in ("html", "md"))
    assert sentences_of(report, summary.article) == sentences_of(note, summary.article)


def test_another_format_is_refused_as_the_summary():
    with pytest.raises(reread.RereadError, match=r"summary\. It is an RTF"):
        summary_text(rb"{\rtf1 It grew.}")


def test_the_command_checks_a_word_file(tmp_path):
    (file := tmp_path / "summary.docx").write_bytes(docx(paragraph("Google paused the database.")))
    result = CliRunner().invoke(cli, ["check", str(file), "--source", str(ENGLISH), "--model", "offline"])
    assert (result.exit_code, "does not name Google" in result.stdout) == (3, True)


@pytest.mark.parametrize(
    "summary",
    [
        "<p><del>It fell.</del></p><ul><li><s>No.</s></li></ul><p>It took 3~~5 or 7~~9<s>0</s> days.</p>",
        docx(
            paragraph(
                "It took 3~~5 or 7~~9 days.", more="<w:r><w:rPr><w:strike/></w:rPr><w:t>No.</w:t></w:r>"
            )
        ),
    ],
    ids=["HTML", "docx"],
)
def test_struck_text_is_no_claim(summary):
    assert sentences_of(summary_text(summary), reread.read(ENGLISH)) == ["It took 3~~5 or 7~~9 days."]
