"""Web addresses as people paste them, and which ones are public."""

import ipaddress
import re
from urllib.parse import urljoin, urlsplit

from reread.graphs.values import RereadError

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://|(?:javascript|data|mailto|about):\S", re.IGNORECASE)
_HOST = re.compile(
    r"(?:localhost|\d+(?:\.\d+){3}|\[[\da-f:.]+\]|(?:[\w-]+\.)+(?P<suffix>[^\W\d_]{2,}|xn--[\w-]+)"
    r"|[\w-]+(?=:\d))(?P<rest>:\d+(?:[/?#].*)?|[/?#].*)?",
    re.IGNORECASE,
)
# Some of these are also top-level domains, but `notes.md` is far more often a file than a site in Moldova.
_FILE_SUFFIX = re.compile(
    r"md\w?|markdown|rst|te?xt|[xsm]?html?|mht|pdf|docx?|hwpx?|rtf|odt|epub|xml|rss|atom|jsonl?|csv|ipynb"
    r"|tex|log|py|zip|gz|png|jpe?g",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def web_address(text: str) -> str | None:
    """The HTTP(S) URL that `text` stands for, without its fragment. None if it stands for a file."""
    text = _unwrapped(text)
    if text.lower().startswith("file://"):
        return None
    if not _SCHEME.match(text):
        host = _HOST.fullmatch(text)
        if not host or (not host["rest"] and _FILE_SUFFIX.fullmatch(host["suffix"] or "")):
            return None
        # A bare machine name or number is a development server, which seldom has a certificate.
        text = f"{'https' if host['suffix'] else 'http'}://{text}"
    if not (url := absolute(text, "")):
        raise RereadError(f"{text[:200]!r} is not a web address. Give one that starts with http or https.")
    return url.partition("#")[0]


def absolute(reference: str, base: str) -> str:
    """`reference` resolved against `base`. Empty unless that gives a well-formed HTTP(S) address."""
    try:
        url = _CONTROL.sub("", reference).strip()
        url = url if url.startswith(("https://", "http://")) else urljoin(base or "https:", url)
        parts = urlsplit(url)
        return url if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 else ""
    except ValueError:
        return ""


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet, also when it wraps an IPv4 one."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip in _NAT64 or int(ip) < 2**32:
            ip = ipaddress.IPv4Address(int(ip) % 2**32)
        elif ip.is_site_local or ip.is_reserved:
            return ip.ipv4_mapped is not None and is_public(str(ip.ipv4_mapped))
        else:
            ip = ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def _unwrapped(text: str) -> str:
    """Without the spaces, quotes and angle brackets that come along when an address is copied."""
    return text.strip().strip("\ufeff\u200b").strip("<>\"'“”‘’").strip()
