"""One HTTP GET, bounded in time and size, that keeps to the address rule."""

import contextlib
import email.utils
import os
import re
import threading
import time
import weakref
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import httpx

from reread.environment import Environment
from reread.graphs.values import RereadError
from reread.graphs.values.errors import Remediable
from reread.sources import limits
from reread.sources.errors import SAVE_IT, Throttled, TurnedAway
from reread.sources.transport import GuardedTransport
from reread.trust import ADD_ROOT, CHECK_PROXY, is_untrusted

DEADLINE = 30.0
"""Seconds for a whole fetch, redirects and retries included."""
_ATTEMPTS = 3
_BACKOFF = 0.5
_REDIRECTS = 10
_REQUESTS_A_HOST = 3
_RETRIED = (429, 500, 502, 503, 504)
_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}

_turns: weakref.WeakValueDictionary[str, threading.Semaphore] = weakref.WeakValueDictionary()
_turns_lock = threading.Lock()


@dataclass(frozen=True)
class Fetched:
    url: str
    """Where the redirects ended."""
    content_type: str
    data: bytes


def fetch(
    url: str, environment: Environment, *, origin: str | None = None, headers: Mapping[str, str] | None = None
) -> Fetched:
    """The body at `url`, or a `RereadError`.

    Every hop must be public or on the same origin as `origin`. For an address that the user or the operator
    chose, pass that address as `origin`.
    """
    ours = {"User-Agent": environment.user_agent, **_HEADERS, "Accept-Language": _languages()}
    try:
        with (
            _turn(httpx.URL(url).host),
            httpx.Client(
                transport=(guard := GuardedTransport(environment.allow_local, origin, DEADLINE)),
                headers={**ours, **(headers or {})},
            ) as client,
        ):
            return _follow(client, client.build_request("GET", url), guard)
    except (httpx.InvalidURL, ValueError):
        raise RereadError(f"{url[:200]!r} does not lead to a valid web address. Check it.") from None


def _languages() -> str:
    """The user's own first, as their browser asks, so that links lead to the text that was read."""
    locale = os.getenv("LC_ALL") or os.getenv("LC_MESSAGES") or os.getenv("LANG") or ""
    own = re.match(r"([a-z]{2,3})(?:_([A-Z]{2}))?\b", locale, re.ASCII)
    wanted = dict.fromkeys([*([own[0].replace("_", "-"), own[1]] if own else []), "en", "*"])
    return ",".join(f"{tag};q=0.{10 - rank}" if rank else tag for rank, tag in enumerate(wanted))


@contextlib.contextmanager
def _turn(host: str) -> Iterator[None]:
    with _turns_lock:
        turns = _turns.setdefault(host, threading.Semaphore(_REQUESTS_A_HOST))
    with turns:
        yield


def _follow(client: httpx.Client, request: httpx.Request, guard: GuardedTransport) -> Fetched:
    attempts = redirects = 0
    while redirects <= _REDIRECTS:
        host, wait = request.url.host, _BACKOFF * 2**attempts
        try:
            with contextlib.closing(client.send(request, stream=True)) as response:
                if response.next_request:
                    request, redirects = response.next_request, redirects + 1
                    continue
                if response.is_success:
                    data = _body(response)
                    guard.seconds_left()  # a body with no declared length ends quietly when it is cut off
                    return Fetched(_shown(request.url), response.headers.get("Content-Type", ""), data)
                failure: RereadError = _refusal(request.url, response.status_code)
                if response.status_code not in _RETRIED:
                    raise failure
                wait = max(wait, _retry_after(response.headers.get("Retry-After", "")))
        except (httpx.ReadError, httpx.RemoteProtocolError, zlib.error):
            failure = Remediable(f"{host} sent a broken or incomplete reply", SAVE_IT)
        except httpx.TimeoutException:
            raise guard.too_slow() from None
        except httpx.TransportError as error:
            guard.seconds_left()
            remedy = ADD_ROOT if is_untrusted(error) else "Check the address, the network and any proxy."
            remedy = CHECK_PROXY if isinstance(error, httpx.ProxyError) else remedy
            raise RereadError(f"Cannot connect to {host}: {error}. {remedy}") from None
        attempts += 1
        if wait >= guard.seconds_left() or attempts == _ATTEMPTS:
            raise failure
        time.sleep(wait)
    raise Remediable(f"{request.url.host} redirects without end", SAVE_IT)


def _refusal(url: httpx.URL, status: int) -> RereadError:
    host = url.host
    if status in (404, 410):
        return RereadError(f"{host} has no such page (HTTP {status}). Check the address.")
    if status == 407:
        return RereadError(f"The proxy wants a login (HTTP 407). {CHECK_PROXY}")
    if status == 429 or 500 <= status < 600:
        kind, cause = (Throttled, "is limiting requests") if status == 429 else (Remediable, "is failing")
        return kind(f"{host} {cause} (HTTP {status}). Try again later", "Or try --via tavily.")
    cause = "wants a login or turns programs away" if status in (401, 402, 403) else "refused the request"
    return TurnedAway(f"{host} {cause} (HTTP {status})", _shown(url))


def _shown(url: httpx.URL) -> str:
    return str(url.copy_with(userinfo=b"", fragment=None))


def _retry_after(header: str) -> float:
    if header.strip().isdecimal():
        return float(header)
    date = email.utils.parsedate_tz(header)
    return email.utils.mktime_tz(date) - time.time() if date else 0


def _body(response: httpx.Response) -> bytes:
    data = bytearray()
    for chunk in response.iter_raw():
        data += chunk
        limits.BYTES.enforce(len(data))
    # httpx would decompress without a bound, and a few kilobytes can hold gigabytes.
    for coding in reversed(response.headers.get_list("Content-Encoding", split_commas=True)[:3]):
        if coding.lower() in ("br", "zstd"):
            raise Remediable(f"The server sent {coding} compression that was not asked for", SAVE_IT)
        if coding.lower() in ("gzip", "x-gzip", "deflate"):
            has_header = data.startswith(b"\x1f\x8b") or int.from_bytes(data[:2]) % 31 == 0
            stream = zlib.decompressobj(wbits=47 if has_header else -15)
            data = bytearray(stream.decompress(data, limits.BYTES.most + 1))
            limits.BYTES.enforce(len(data))
            if not stream.eof:
                raise zlib.error
    return bytes(data)
