"""One HTTP GET, bounded in time and size, that keeps to the address rule."""

import contextlib
import email.utils
import os
import re
import socket
import ssl
import threading
import time
import urllib.request
import weakref
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from reread.environment import Environment
from reread.graphs.values import RereadError
from reread.graphs.values.errors import Remediable
from reread.sources import limits
from reread.sources.addresses import is_public, sounds_public
from reread.sources.errors import SAVE_IT, PrivateAddress, Throttled, TurnedAway
from reread.trust import ADD_ROOT, CHECK_PROXY, is_untrusted, system_trust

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
                transport=(guard := _Guard(environment.allow_local, origin)),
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


def _follow(client: httpx.Client, request: httpx.Request, guard: "_Guard") -> Fetched:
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
            raise _TooSlow from None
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
        return kind(f"{host} {cause} (HTTP {status})", "Try again later, or try --via tavily.")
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


class _TooSlow(RereadError):
    def __init__(self) -> None:
        super().__init__(f"The server did not finish answering in {DEADLINE:g} seconds. Try again later.")


class _Guard(httpx.BaseTransport):
    """Connects only to an address that it has checked, and hangs up at the deadline."""

    def __init__(self, allow_local: bool, origin: str | None) -> None:
        self._allow_local = allow_local
        self._origin = httpx.URL(origin or "")
        self._deadline = time.monotonic() + DEADLINE
        self._cleanup = contextlib.ExitStack()

    def seconds_left(self) -> float:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise _TooSlow
        return seconds

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        if url.scheme not in ("http", "https") or not url.host:
            raise httpx.InvalidURL(url.scheme)
        proxy = _proxy(url)
        if self._allow_local or _same_origin(url, self._origin):
            return self._send(request, url, proxy)
        addresses = _addresses(url)
        if not (addresses or proxy):
            raise RereadError(f"Cannot find the host {url.host}. Check the address and the network.")
        if not (all(map(is_public, addresses)) and (addresses or sounds_public(url.host))):
            raise PrivateAddress(
                f"{url.host} is a private address, which a page, a model or a request may not lead to",
                "Name it yourself, or set REREAD_ALLOW_LOCAL=1.",
            )
        # A name proves less than an address. That will do where the page goes only to the user who asked.
        if not (addresses or self._origin.host):
            raise PrivateAddress(
                f"Only the proxy can look up {url.host}, so it may be private, and a model or a request "
                "named it",
                "Name it yourself, try --via tavily, or set REREAD_ALLOW_LOCAL=1.",
            )
        if proxy:
            return self._send(request, url, proxy)
        *others, last = addresses
        # By number, so that the name cannot be made to point elsewhere between the check and the connection.
        for address in others:
            with contextlib.suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return self._send(request, url.copy_with(host=address), None)
        return self._send(request, url.copy_with(host=last), None)

    def _send(self, request: httpx.Request, url: httpx.URL, proxy: str | None) -> httpx.Response:
        seconds = self.seconds_left()
        extensions = {
            "timeout": httpx.Timeout(seconds, connect=min(seconds, DEADLINE / 3)).as_dict(),
            "trace": self._watch,
            **({} if proxy else {"sni_hostname": request.url.raw_host.decode()}),
        }
        # Loading roots takes longer than a request, and plain HTTP needs none.
        trust = system_trust() if url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            transport = httpx.HTTPTransport(verify=trust, proxy=proxy)
        except (ImportError, ValueError, httpx.InvalidURL):
            raise RereadError("The proxy cannot be used. Set HTTPS_PROXY to an http:// address.") from None
        self._cleanup.enter_context(transport)
        return transport.handle_request(
            httpx.Request("GET", url, headers=request.headers, extensions=extensions)
        )

    def _watch(self, event: str, details: dict[str, Any]) -> None:
        """A read timeout starts over with each byte, so a timer closes the socket on a trickling server."""
        if event.endswith("connect_tcp.complete"):
            # A copy, because TLS takes the original over.
            connection = self._cleanup.enter_context(details["return_value"].get_extra_info("socket").dup())
            timer = threading.Timer(self._deadline - time.monotonic(), _hang_up, [connection])
            timer.daemon = True
            timer.start()
            self._cleanup.callback(timer.cancel)

    def close(self) -> None:
        self._cleanup.close()


def _hang_up(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _same_origin(url: httpx.URL, origin: httpx.URL) -> bool:
    """httpx gives no port for a scheme's default, so a site may also move from HTTP to HTTPS."""
    return (url.host, url.port) == (origin.host, origin.port) and url.scheme in (origin.scheme, "https")


def _addresses(url: httpx.URL) -> list[str]:
    try:
        found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _proxy(url: httpx.URL) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
