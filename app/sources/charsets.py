"""Bytes to text."""

import json
import re
import unicodedata
from email.message import Message

from reread.graphs.values import SettingError

COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
"""A terminal's colour code."""


def decode(data: bytes, content_type: str = "") -> str:
    """The text of `data`, composed (macOS splits Hangul into letters) and with `\\n` ending its lines."""
    text = _decoded(data, content_type).lstrip("\ufeff")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def decode_unicode(data: bytes, name: str) -> str:
    """For a file of a few words, whose encoding could not be guessed and whose text is written back out."""
    try:
        data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise SettingError(f"{name} is in an old encoding. Save it as UTF-8.") from None
    return decode(data)


def _decoded(data: bytes, content_type: str) -> str:
    # A saved page keeps a label that is no longer true, so Unicode comes first, a stray byte or not.
    text = data.decode(json.detect_encoding(data), "replace")
    if 5 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")) and "\x1b$" not in text:
        return text
    import chardet
    import webencodings
    from bs4.dammit import EncodingDetector

    header = Message()
    header["Content-Type"] = content_type
    label = header.get_content_charset() or EncodingDetector.find_declared_encoding(data, is_html=True)
    if declared := webencodings.lookup(label or ""):
        return webencodings.decode(data, declared)[0]
    return data.decode(chardet.detect(data, should_rename_legacy=True)["encoding"] or "utf-8", "replace")
