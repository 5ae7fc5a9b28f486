"""Text from outside, made harmless for a terminal, for JSON, for a listing and for a link."""

import re
from urllib.parse import quote

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` without what could steer a terminal or reorder a line."""
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def storable(text: str) -> str:
    """`text` without the lone surrogates that undecodable bytes leave, which JSON cannot hold."""
    return text.encode(errors="replace").decode().strip()


def fence_for(code: str) -> str:
    """Backticks that nothing in the code can close."""
    return "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))


def destination(url: str) -> str:
    """`url` as the target of a link. Anything but HTTP(S) gives an empty string."""
    if not re.match(r"(?i)https?://", url):
        return ""
    return quote(printable(url), safe="%/:?#@!$&*+,;=~")
