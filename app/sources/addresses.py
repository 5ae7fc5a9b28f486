"""Web addresses as people paste them, and which ones are public."""

import ipaddress
import re
from urllib.parse import parse_qsl, quote, unquote, urlencode, urljoin, urlsplit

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
    r"|eml|srt|vtt|webarchive|pptx?|xlsx?|tex|log|py|zip|gz|png|jpe?g",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PRIVATE_ENDINGS = re.compile(
    r"(?:^[^.]*|\.(?:localhost|localdomain|local|internal|intranet|intra|private|corp|home|lan|arpa|svc|consul))$"
    r"|(?:^|\.)(?:\d+|0x[\da-f]*)$|:"  # a number that this machine did not read as one, and a proxy might
)
_SPELT_ADDRESS = re.compile(r"(?<![^.-])(?=((?:\d{1,3}[.-]){3}\d{1,3})[.-])")
# What newsletters, feeds and share buttons add. `ref` and `source` may also say which page is meant.
_TRACKING = re.compile(
    r"(?i)(?:(?:utm|mc|pk|mtm|_hs\w*)_\w+|_hs\w+|[a-z]{1,3}clid|[gw]braid|igshid|mkt_tok|_g[al]|ck_subscriber_id"
    r"|ref_src|referrer|triedRedirect|isFreemail|showWelcomeOnShare|fromRss|trackingCode)=.*"
    r"|ref=(?:[\w-]+\.[a-z]{2,}.*|.*newsletter|rss|hackernews|twitter)|(?:source|from)=(?:rss.*|feed|.*--.*)"
)
_SHARING = re.compile(r"(?:ref|source|from|r|s|sk|si|m|share)=.*")
"""These go too where the path alone names the post."""
_SLUG = re.compile(r"\w-\w+-[^/]*$")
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


def sounds_public(host: str) -> bool:
    """Whether a name that cannot be looked up is free of every sign of a private network."""
    host = host.lower().rstrip(".")
    try:
        spelt = (number.replace("-", ".") for number in _SPELT_ADDRESS.findall(host))  # as in 10.0.0.1.nip.io
        return not _PRIVATE_ENDINGS.search(host) and all(map(is_public, spelt))
    except ValueError:
        return False


def page_key(url: str) -> str:
    """The same for every way of linking to one page. It is no address."""
    parts = urlsplit(url)
    port = f":{parts.port}" if parts.port not in (None, 80, 443) else ""
    site = re.sub(r"^(?:www|m)\.(?=.*\.)", "", parts.hostname or "") + port
    # Latin-1 keeps the bytes of an address in any encoding apart.
    pairs = parse_qsl(quote(parts.query, "%&=+"), keep_blank_values=True, encoding="latin-1")
    path = unquote(quote(parts.path, "%/"), "latin-1").rstrip("/")
    noise = (_TRACKING, _SHARING) if _SLUG.search(unquote(parts.path).rstrip("/")) else (_TRACKING,)
    kept = (pair for pair in pairs if not any(kind.fullmatch("=".join(pair)) for kind in noise))
    return f"{site}{path}?{urlencode(sorted(kept))}{route_of(url)}"


def without_login(url: str) -> str:
    return re.sub(r"(?<=//)[^/]*@", "", url, count=1)


def route_of(url: str) -> str:
    """The fragment, if it chooses a page of an app and not a place on one."""
    return found[0] if (found := re.search(r"#[/!]/?\w[^\s>\"']*", url)) else ""


def _unwrapped(text: str) -> str:
    """Without the spaces, quotes and angle brackets that come along when an address is copied."""
    return text.strip().strip("\ufeff\u200b").strip("<>\"'“”‘’").strip()
