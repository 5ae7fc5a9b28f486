"""Bytes to text."""

import unicodedata
from contextlib import suppress
from email.message import Message


def decode(data: bytes, content_type: str = "") -> str:
    """The text of `data`, composed (macOS splits Hangul into letters) and with `\\n` ending its lines."""
    text = _decoded(data, content_type).lstrip("\ufeff")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def _decoded(data: bytes, content_type: str) -> str:
    # A saved page keeps a label that is no longer true. Only UTF-16 and ISO-2022 could pass for UTF-8.
    if b"\0" not in data and b"\x1b$" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode()
    import chardet
    import webencodings
    from bs4.dammit import EncodingDetector

    header = Message()
    header["Content-Type"] = content_type
    label = header.get_content_charset() or EncodingDetector.find_declared_encoding(data, is_html=True)
    if declared := webencodings.lookup(label or ""):
        return webencodings.decode(data, declared)[0]
    return data.decode(
        chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"] or "utf-8", "replace"
    )
