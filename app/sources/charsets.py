"""Bytes to text, as browsers decide it: byte order mark, header, meta, then detection."""

import codecs
import re
import unicodedata

import webencodings

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CHARSET = r"""charset\s*=\s*["']?\s*([\w.:-]+)"""
_DECLARATION = re.compile(
    rf"""<!--.*?(?:-->|\Z)|<meta\s[^<>]*?{_CHARSET}|\A<\?xml[^<>]*?encoding=["']([\w.:-]+)""",
    re.IGNORECASE | re.DOTALL,
)
# Browsers decode these labels with the supersets that Windows really wrote.
_SUPERSETS = {"euc-kr": "cp949", "shift_jis": "cp932", "gbk": "gb18030", "big5": "big5hkscs"}
_UNOFFICIAL_LABELS = {"cp949": "euc-kr", "ms949": "euc-kr", "euckr": "euc-kr", "cp932": "shift_jis"}
_DETECTABLE = ["cp1252", "cp949", "cp932", "euc_jp", "gb18030", "big5", "cp1251", "koi8_r", "cp1250"]


def decode(data: bytes, content_type: str = "") -> str:
    """The text of `data`, composed (macOS splits Hangul into letters) and with `\\n` ending its lines."""
    text = data.decode(_encoding(data, content_type), "replace").lstrip("\ufeff")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def _encoding(data: bytes, content_type: str) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    header = re.search(_CHARSET, content_type, re.IGNORECASE)
    declared = _codec(header[1]) if header else None
    if declared and declared.startswith("utf-16"):
        return declared
    # Even Korean text has spaces and line ends, whose other byte is zero in UTF-16.
    even, odd = data[0:4000:2].count(0), data[1:4000:2].count(0)
    if abs(even - odd) > len(data[:4000]) / 25:
        return "utf-16-be" if even > odd else "utf-16-le"
    # Other encodings all but never pass for UTF-8, and a saved page often keeps a label that is now wrong.
    if not data.isascii() and _decodes(data, "utf-8"):
        return "utf-8"
    for encoding in filter(None, (declared, _declared_inside(data))):
        if _decodes(data, encoding):
            return encoding
    return "utf-8" if data.isascii() else _detect(data)


def _codec(label: str) -> str | None:
    encoding = webencodings.lookup(_UNOFFICIAL_LABELS.get(label.lower(), label))
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return None
    return _SUPERSETS.get(encoding.name, encoding.codec_info.name)


def _declared_inside(data: bytes) -> str | None:
    for declaration in _DECLARATION.finditer(data[:65_536].decode("latin-1")):
        if encoding := _codec(declaration[1] or declaration[2] or ""):
            # A label that could be read as ASCII cannot be right about UTF-16.
            return None if encoding.startswith("utf-16") else encoding
    return None


def _decodes(data: bytes, encoding: str) -> bool:
    """Whether `data` is in this encoding, but for a few stray bytes."""
    text = data.decode(encoding, "replace")
    return text.count("\ufffd") * 5 <= len(text) - len(text.encode("ascii", "ignore"))


def _detect(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Markup and code would drown out the few words that tell encodings apart.
    words = [word for word in re.split(rb"[\s<>]+", data[:2_000_000]) if not word.isascii()]
    sample = b" ".join(words[:2000])
    high = re.findall(rb"[\x80-\xff]+", sample)
    # Everyday Hangul has a narrow range of byte pairs, which detectors miss in a short text.
    hangul = sum(len(run) for run in high if re.fullmatch(rb"(?:[\xa1\xb0-\xc8][\xa1-\xfe])+", run))
    if hangul > 0.8 * sum(map(len, high)) and _decodes(sample, "cp949"):
        return "cp949"
    # Accents and curly quotes come one at a time, where other scripts come in runs.
    if sum(map(len, high)) < 1.5 * len(high):
        return "cp1252"
    best = from_bytes(sample, cp_isolation=_DETECTABLE).best()
    return best.encoding if best else "cp1252"
