"""Newsletters (.eml) and pages saved as one file (MHTML). Both are MIME messages."""

import json
import re
from collections.abc import Sequence
from email import message_from_bytes
from email.headerregistry import AddressHeader, DateHeader
from email.message import EmailMessage, MIMEPart
from email.policy import EmailPolicy
from typing import cast

from reread.graphs.values import Block, RereadError
from reread.sources import limits
from reread.sources.addresses import absolute
from reread.sources.charsets import decode
from reread.sources.errors import IsShell
from reread.sources.extraction import Extraction
from reread.sources.formats.plain import read_plain
from reread.sources.formats.unreadable import refusal
from reread.sources.line_breaks import ends_sentence
from reread.sources.markup import all_blocks
from reread.sources.page import read_page

_NEXT_MESSAGE = re.compile(rb"\nFrom \S+ +\w{3} \w{3} [ \d]\d \d\d:")
_NOTICE = re.compile(
    r"(?i)(?:click here to |to )?unsubscribe(?:,? (?:click )?here| from (?:this|these|our|all) \w+(?: \w+)?)?"
    r"|you (?:can|may) (?:update your \w+ or )?unsubscribe (?:here|at any time|from this list)"
    r"|(?:view|read|open) (?:\w+ ){0,4}(?:browser|online)|forwarded this e-?mail|subscribe here(?: for more)?"
    r"|(?:copyright )?©.*|all rights reserved|(?:manage|update) (?:\w+ ){0,2}(?:preferences|subscription)"
    r"|you(?:.re| are)? receiv\w+ this (?:e-?mail|mail|message|newsletter|because)\b.*"
    r"|(?:수신 ?거부|구독 ?(?:취소|해지))(?: ?하기| unsubscribe)?|웹에서 보기|(?:\w+ )?잘 안 ?보이시?나요"
)
"""A whole sentence or label, since a letter may have any of these words in a sentence of its own."""
_SHOWN_FILE = re.compile(r"message/|application/(?!.*signature)")
_STYLE_LINK = re.compile(r"<link\b[^<>]*?href=\"(cid:[^\"<>]*)\"[^<>]*>")


class _ShortHeaders(EmailPolicy):
    """The time to parse a header grows with the square of its length."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[:2000]


def read_mail(data: bytes, url: str = "") -> Extraction:
    if (encoding := json.detect_encoding(data)) != "utf-8":  # an editor saved it again
        data = data.decode(encoding, "replace").encode()
    data = data.lstrip().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.startswith(b"From ") and _NEXT_MESSAGE.search(data):
        raise RereadError("The source is a mailbox (mbox). Save the message you want as an .eml file.")
    limits.PARTS.enforce(data.count(b"\n--"))
    try:
        message = cast(EmailMessage, message_from_bytes(data, policy=_ShortHeaders()))
        body = message.get_body(("html", "plain"))
        bodies = _bodies(message)
        parts = [part for part in message.walk() if not part.is_multipart()]
        attached = [part for part in message.walk() if part.is_attachment()]
        subject, sender, date = message["subject"], message["from"], message["date"]
    except Exception:  # the parser means to record each defect, and yet raises errors of many kinds
        raise RereadError("The source is a damaged mail or MHTML file. Save it again.") from None
    if body is None:
        raise refusal("a mail or MHTML file with no text of its own")
    if body["content-location"] or message["snapshot-content-location"]:
        extraction = _saved_page(body, parts, url)
    else:
        extraction = _letter(bodies or [body], url)
        # What a mail shows in line, such as a PDF or a forwarded mail, is not marked as attached.
        attached += [part for part in message.walk() if _SHOWN_FILE.match(part.get_content_type())]
        extraction.title = str(subject or "") or extraction.title
        if isinstance(sender, AddressHeader) and sender.addresses:
            extraction.author = sender.addresses[0].display_name or extraction.author
        if isinstance(date, DateHeader) and date.datetime:
            extraction.date = date.datetime.isoformat()
    if any(part.get_content_maintype() != "image" for part in attached):
        extraction.warnings.append("The mail's attachments were not read.")
    if body is parts[-1] and any("CloseBoundary" in type(defect).__name__ for defect in message.defects):
        extraction.warnings.append("The file was cut short, so the end of the post may be missing.")
    return extraction


def _bodies(part: MIMEPart) -> list[MIMEPart]:
    """The texts that a mail shows one after another, as it does around a picture."""
    body = part.get_body(("html", "plain"))
    if body is None or body is part:
        return [] if body is None else [body]
    children = list(part.iter_parts())
    if part.get_content_subtype() in ("alternative", "related"):
        children = [child for child in children if body in child.walk()]
    return [each for child in children for each in _bodies(child)]


def _letter(bodies: list[MIMEPart], url: str) -> Extraction:
    if len(bodies) == 1:
        is_html = bodies[0].get_content_subtype() == "html"
        return _newsletter(_text(bodies[0]), url) if is_html else _plain(bodies[0])
    blocks = []
    for body in bodies:
        if (text := _text(body)).strip():
            blocks += all_blocks(text, url) if body.get_content_subtype() == "html" else _plain(body).blocks
    return Extraction(_without_mailer(blocks))


def _plain(body: MIMEPart) -> Extraction:
    text = _text(body)
    if str(body.get_param("format")).lower() == "flowed":  # a space at its end says that a line runs on
        space = "" if str(body.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?<!\n--) \n(?!\n)", space, text)
    return read_plain(text)


def _newsletter(html: str, url: str) -> Extraction:
    """Each section is a table of its own, and the search for a page's article may settle on some of them."""
    extraction, whole = read_page(html, url), _without_mailer(all_blocks(html, url))
    found = {block.text for block in extraction.blocks}
    is_partial = any(
        block.is_prose and ends_sentence(block.text) and block.text not in found for block in whole
    )
    extraction.blocks = whole if is_partial else _without_mailer(extraction.blocks)
    return extraction


def _without_mailer(blocks: list[Block]) -> list[Block]:
    """Without the short notices that a mailing service puts above and below a letter."""

    def is_notice(block: Block) -> bool:
        if len(block.text) >= 300:
            return False
        pieces = [piece.strip() for piece in re.split(r"[|·•\n]|(?<=[.!?]) | [-–/] ", block.text)]
        if (
            not ends_sentence(block.text)
            and len("".join(link.text for link in block.links)) > len(block.text) / 2
        ):
            pieces += [link.text for link in block.links]
        others = [piece for piece in pieces if not _NOTICE.fullmatch(piece.rstrip(".!?"))]
        return len(others) < len(pieces) and not any(piece.endswith((".", "!")) for piece in others)

    return [block for at, block in enumerate(blocks) if 2 <= at < len(blocks) - 5 or not is_notice(block)]


def _saved_page(page: MIMEPart, parts: Sequence[MIMEPart], url: str) -> Extraction:
    """Browsers move a page's frames and `style` elements into parts of their own."""
    by_address = {address: part for part in parts for address in (_location(part), _cid(part)) if address}

    def style(link: re.Match[str]) -> str:
        sheet = by_address.pop(link[1], None)
        return "" if sheet is None else f"<style>{_text(sheet)}</style>"

    def frame(source: re.Match[str]) -> str:
        return _location(by_address[source[0]]) if source[0] in by_address else source[0]

    def read(part: MIMEPart) -> Extraction:
        html = re.sub(r"cid:frame[^\s\"'<>]+", frame, _STYLE_LINK.sub(style, _text(part)))
        return read_page(html, url or absolute(_location(part), ""))

    try:
        return read(page)
    except IsShell as shell:
        if shell.url not in by_address:
            raise
        return read(by_address[shell.url])


def _location(part: MIMEPart) -> str:
    return "".join(part.get("content-location", "").split())


def _cid(part: MIMEPart) -> str:
    return f"cid:{part['content-id'].strip('<> ')}" if part["content-id"] else ""


def _text(part: MIMEPart) -> str:
    data = part.get_payload(decode=True)
    return decode(data, str(part.get("content-type", ""))) if isinstance(data, bytes) else ""
