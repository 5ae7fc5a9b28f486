import contextlib
import gzip
import socket
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from reread.environment import Environment
from reread.graphs.values import RereadError
from reread.sources import fetch as fetching, transport
from reread.sources.fetch import fetch
from tests.doubles.server import Site


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(fetching, "_BACKOFF", 0.001)


def reply(body=b"", status=200, **headers):
    return lambda request: request.send(body, status, {k.replace("_", "-"): v for k, v in headers.items()})


def get(page, **others):
    with Site({"/": page, **{f"/{path}": each for path, each in others.items()}}) as site:
        return fetch(site.url, Environment(), origin=site.url)


def test_redirects_carry_cookies_and_give_the_last_address():
    page = get(
        reply(status=302, Location="/next", Set_Cookie="seen=1"),
        next=lambda request: request.send(request.headers["Cookie"]),
    )
    assert page.data == b"seen=1"
    assert page.url.endswith("/next")


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("gzip", gzip.compress(b"post")),
        ("deflate", zlib.compress(b"post")),
        ("deflate", zlib.compress(b"post", wbits=-15)),
    ],
    ids=["gzip", "deflate", "raw deflate"],
)
def test_compression(coding, body):
    assert get(reply(body, Content_Encoding=coding)).data == b"post"


def test_very_long_headers():
    assert get(reply(b"post", Content_Security_Policy="a" * 90_000)).data == b"post"


def test_busy_servers_are_asked_again():
    replies = [reply(status=429, Retry_After=0), reply(status=503), reply(b"post")]
    assert get(lambda request: replies.pop(0)(request)).data == b"post"


@pytest.mark.parametrize(
    ("page", "cause", "requests"),
    [
        (reply(status=404), "no such page", 1),
        (reply(status=403), "login.*--via tavily", 1),
        (reply(status=500), "HTTP 500", 3),
        (reply(status=429, Retry_After=3600), "limiting", 1),
        (reply(status=302, Location="/"), "without end", 11),
        (reply(status=302, Location="ftp://127.0.0.1/post"), "valid web address", 1),
        (reply(b"half", Content_Length=100), "incomplete", 3),
        (reply(gzip.compress(b"post")[:-9], Content_Encoding="gzip"), "incomplete", 3),
        (reply(gzip.compress(bytes(26_000_000), 1), Content_Encoding="gzip"), "limit", 1),
    ],
)
def test_failures_name_the_cause(page, cause, requests):
    with Site({"/": page}) as site, pytest.raises(RereadError, match=cause):
        fetch(site.url, Environment(), origin=site.url)
    assert len(site.requests) == requests


def test_a_closed_port(closed_port):
    with pytest.raises(RereadError, match="Cannot connect"):
        fetch(closed_port, Environment(), origin=closed_port)


@pytest.mark.parametrize(
    "start", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["head", "body"]
)
def test_the_deadline_stops_a_trickle(monkeypatch, start):
    def trickle(request):
        request.wfile.write(start)
        while True:
            request.wfile.write(b"a")
            time.sleep(0.02)

    monkeypatch.setattr(fetching, "DEADLINE", 0.3)
    with pytest.raises(RereadError, match="did not finish"):
        get(trickle)


def test_proxies_come_from_the_environment(monkeypatch, closed_port):
    with Site({f"{closed_port}/post": "by proxy"}) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert fetch(f"{closed_port}/post", Environment(), origin=closed_port).data == b"by proxy"
        with pytest.raises(RereadError, match="private address"):
            fetch(f"{closed_port}/post", Environment())


def test_a_redirect_may_not_leave_its_origin_for_a_private_address():
    with Site({"/": "secret"}) as private:
        with pytest.raises(RereadError, match="private address"):
            get(reply(status=302, Location=private.url))
        assert private.requests == []


def test_the_address_that_was_checked_is_the_one_connected_to(monkeypatch):
    lookups, resolve = [], socket.getaddrinfo

    def loopback(host, *arguments, **options):
        lookups.append(host)
        return resolve("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback)
    monkeypatch.setattr(transport, "is_public", lambda address: True)
    with Site({"/": lambda request: request.send(request.headers["Host"])}) as site:
        host = f"blog.test:{site.server_port}"
        assert fetch(f"http://{host}/", Environment()).data.decode() == host
    assert lookups == ["blog.test", "127.0.0.1"]


def test_a_host_gets_three_requests_at_once():
    crowd, sizes = threading.Barrier(4), []

    def page(request):
        with contextlib.suppress(threading.BrokenBarrierError):
            sizes.append(crowd.wait(0.5))
        request.send("post")

    with Site({"/": page}) as site, ThreadPoolExecutor(6) as pool:
        pages = list(pool.map(lambda _: fetch(site.url, Environment(), origin=site.url).data, range(6)))
    assert (pages, sizes) == ([b"post"] * 6, [])
