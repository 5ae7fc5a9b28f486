"""The connections of one fetch, which keep to the address rule and to a deadline."""

import contextlib
import socket
import ssl
import threading
import time
import urllib.request
from typing import Any

import httpx

from reread.graphs.values import RereadError
from reread.sources.addresses import is_public, sounds_public
from reread.sources.errors import PrivateAddress
from reread.trust import system_trust


class GuardedTransport(httpx.BaseTransport):
    """Connects only to an address that it has checked, and hangs up at the deadline."""

    def __init__(self, allow_local: bool, origin: str | None, seconds: float) -> None:
        self._allow_local, self._seconds = allow_local, seconds
        self._origin = httpx.URL(origin or "")
        self._deadline = time.monotonic() + seconds
        self._cleanup = contextlib.ExitStack()

    def seconds_left(self) -> float:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise self.too_slow()
        return seconds

    def too_slow(self) -> RereadError:
        return RereadError(
            f"The server did not finish answering in {self._seconds:g} seconds. Try again later."
        )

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
            "timeout": httpx.Timeout(seconds, connect=min(seconds, self._seconds / 3)).as_dict(),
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
