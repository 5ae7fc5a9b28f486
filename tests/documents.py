"""Small files in the formats that people save posts in."""

import io
import json
import zipfile
from email.message import EmailMessage
from html import escape

_OFFICE = "http://schemas.openxmlformats.org"
_NAMESPACES = f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:m="{_OFFICE}/officeDocument/2006/math"'


def archive(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return data.getvalue()


def paragraph(text, style="Normal", more=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{escape(text)}</w:t></w:r>{more}</w:p>'


def docx(body, notes="", prologue=""):
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name}"><w:name w:val="{name}"/></w:style>'
        for name in ("Title", "heading 2", "Source Code")
    )
    document = f"{prologue}<w:document {_NAMESPACES}><w:body>{body}</w:body></w:document>"
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types"/>',
            "word/document.xml": document,
            "word/styles.xml": f"<w:styles {_NAMESPACES}>{styles}</w:styles>",
            "word/footnotes.xml": f"<w:footnotes {_NAMESPACES}>{notes}</w:footnotes>",
        }
    )


def mail(text, html=None, **encoding):
    message = EmailMessage()
    message["Subject"], message["From"] = "큐 이야기: a long morning", "김하나 <hana@blog.example>"
    message["Date"] = "Mon, 09 Mar 2026 08:00:00 +0900"
    message.set_content(text, **encoding)
    if html:
        message.add_alternative(html, subtype="html", **encoding)
    return message


def mhtml(*parts):
    """Each part is its address, its type and its text. The first is the page."""
    message = EmailMessage()
    message["From"], message["Subject"] = "<Saved by Blink>", "A tab's title"
    message["Date"] = "Tue, 10 Mar 2026 08:00:00 +0000"
    for number, (address, subtype, text) in enumerate(parts):
        headers = [f"Content-Location: {address}"]
        cid = f"<frame-{number}@mhtml.blink>"
        message.add_related(text, subtype=subtype, cte="quoted-printable", headers=headers, cid=cid)
    return message.as_bytes()


def notebook(*cells):
    """Each cell is its type, its source, and its outputs."""
    cells = [
        {"cell_type": kind, "source": source.splitlines(keepends=True), "outputs": outputs}
        for kind, source, *outputs in cells
    ]
    about = {"language_info": {"name": "python"}}
    return json.dumps({"cells": cells, "metadata": about, "nbformat": 4}, indent=1).encode()


def subtitles(cues, *, vtt=False):
    """Each cue lasts a second, and three seconds of silence follow it."""

    def time(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{'.' if vtt else ','}000"

    blocks = [f"{n + 1}\n{time(4 * n)} --> {time(4 * n + 1)}\n{cue}\n" for n, cue in enumerate(cues)]
    return "\n".join(["WEBVTT\n"] * vtt + blocks).encode()
