"""Company networks: a root of their own, and a proxy that alone can look names up."""

import socket
import ssl
import sys

import pytest
import trustme

import reread
from reread.environment import Environment
from reread.models import clients
from reread.sources.addresses import sounds_public
from reread.sources.fetch import fetch
from reread.sources.tavily import Tavily as TavilyClient
from reread.tools.wikipedia import Wikipedia as WikipediaClient
from tests.app.sources.test_fetch import reply
from tests.doubles.anthropic import Anthropic
from tests.doubles.gemini import Gemini
from tests.doubles.ollama import Ollama
from tests.doubles.openai import OpenAI
from tests.doubles.server import Site
from tests.doubles.tavily import Tavily
from tests.doubles.wikipedia import Wikipedia


def call_model(server):
    checks = reread.doctor(live=True, **server.settings)
    if not (first := next(check for check in checks if check.name == "live" or not check.ok)).ok:
        raise reread.RereadError(first.detail)


CLIENTS = {
    "page": (lambda: Site({"/": "post"}), lambda server: fetch(server.url, Environment(), origin=server.url)),
    "tavily": (lambda: Tavily([]), lambda s: TavilyClient(Environment(tavily_base_url=s.url)).search("a", 1)),
    "wikipedia": (
        lambda: Wikipedia({}),
        lambda s: WikipediaClient(Environment(wikipedia_url=s.url)).find("en", "A"),
    ),
    **{
        kind.__name__: (lambda kind=kind: kind("Hi"), call_model)
        for kind in (Gemini, OpenAI, Anthropic, Ollama)
    },
}


@pytest.fixture
def inspected(monkeypatch):
    """Puts a server behind a certificate from a company's root, and gives that root's file."""
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    root, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    root.issue_cert("127.0.0.1").configure_cert(context)
    root.cert_pem.write_to_path("root.pem")
    clients._client.cache_clear()
    if utilities := sys.modules.get("langchain_openai.chat_models._client_utils"):
        utilities._cached_ssl_context.cache_clear()

    def behind(server):
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url = server.url.replace("http:", "https:")
        return server

    return behind


@pytest.mark.skipif(sys.platform != "linux", reason="only OpenSSL's store can be stood in for")
@pytest.mark.parametrize(("double", "call"), CLIENTS.values(), ids=CLIENTS)
def test_every_client_trusts_the_systems_store(inspected, monkeypatch, tmp_path, double, call):
    root = str(tmp_path / "root.pem")
    store = ssl.get_default_verify_paths()._replace(cafile=root, openssl_cafile=root)
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: store)
    monkeypatch.setattr(
        ssl.SSLContext, "set_default_verify_paths", lambda self: self.load_verify_locations(root)
    )
    with inspected(double()) as server:
        call(server)
    assert server.requests


@pytest.mark.parametrize(("double", "call"), CLIENTS.values(), ids=CLIENTS)
def test_an_unknown_root_is_refused_with_the_remedy(inspected, double, call):
    with inspected(double()) as server, pytest.raises(reread.RereadError, match="SSL_CERT_FILE"):
        call(server)
    assert server.requests == []


@pytest.mark.parametrize(("double", "call"), CLIENTS.values(), ids=CLIENTS)
def test_the_remedy_works(inspected, monkeypatch, tmp_path, double, call):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    with inspected(double()) as server:
        call(server)
    assert server.requests


@pytest.fixture
def proxy(monkeypatch):
    """It answers by itself, and only numbers can be looked up."""
    resolve = socket.getaddrinfo
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda host, port, *a, **k: resolve(host, port, *a, **k, flags=socket.AI_NUMERICHOST),
    )
    with Site({}) as site:
        monkeypatch.setenv("HTTP_PROXY", site.url)
        yield site


def test_a_redirect_is_followed_where_only_the_proxy_knows_names(proxy):
    proxy.pages["http://short.example/a"] = reply(status=301, Location="http://blog.example/post")
    proxy.pages["http://blog.example/post"] = "The post"
    assert fetch("http://short.example/a", Environment(), origin="http://short.example/a").data == b"The post"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "localhost.", "127.0.0.1.", "2130706433"])
def test_the_address_rule_still_holds_there(proxy, host):
    proxy.pages["http://short.example/a"] = reply(status=302, Location=f"http://{host}:{proxy.server_port}/")
    with pytest.raises(reread.RereadError, match="private address"):
        fetch("http://short.example/a", Environment(), origin="http://short.example/a")
    assert len(proxy.requests) == 1


def test_a_model_or_a_request_gets_no_name_that_cannot_be_checked(proxy):
    with pytest.raises(reread.RereadError, match="Only the proxy"):
        fetch("http://wiki.company.example/", Environment())
    assert proxy.requests == []


def test_names_that_give_a_private_network_away():
    private = "wiki nas.local a.b.internal x.corp. A.LOCALHOST router.home.arpa"
    odd = "10.0.0.1.nip.io a-192-168-0-1.sslip.io 0x7f.1 1.2.3.4. fe80::1%eth0"
    public = "blog.example medium.com local.example.org 8.8.8.8.nip.io 2026-01-02.example.com home.cern"
    assert [name for name in f"{private} {odd} {public}".split() if sounds_public(name)] == public.split()


@pytest.mark.parametrize(
    ("locale", "languages"),
    [("ko_KR.UTF-8", "ko-KR,ko;q=0.9,en;q=0.8,*;q=0.7"), ("C.UTF-8", "en,*;q=0.9"), ("a\nb", "en,*;q=0.9")],
)
def test_a_page_is_asked_for_in_the_users_language_and_name(monkeypatch, locale, languages):
    monkeypatch.setenv("LC_ALL", locale)
    monkeypatch.setenv("REREAD_USER_AGENT", "Reader/1.0")
    with Site({"/": "<p>A post.</p>"}) as site:
        reread.read(site.url)
    assert [site.requests[0].headers[name] for name in ("Accept-Language", "User-Agent")] == [
        languages,
        "Reader/1.0",
    ]


@pytest.mark.parametrize(("double", "call"), CLIENTS.values(), ids=CLIENTS)
def test_a_file_that_holds_no_root_is_named(inspected, monkeypatch, tmp_path, double, call):
    (tmp_path / "root.der").write_bytes(b"0\x82\x01")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.der"))
    with inspected(double()) as server, pytest.raises(reread.RereadError, match="PEM"):
        call(server)


@pytest.mark.parametrize("double", [Ollama, OpenAI])
def test_a_model_on_this_machine_is_not_called_through_the_proxy(proxy, double):
    with double("Hi") as server:
        call_model(server)
    assert (server.calls, proxy.requests) == (1, [])


def test_a_proxy_that_wants_a_login_says_how(monkeypatch, closed_port):
    with Site({}) as proxy, Gemini("Hi") as gemini:
        proxy.answer = reply(status=407)
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        with pytest.raises(reread.RereadError, match="USER:PASSWORD"):
            reread.read(closed_port)
        with pytest.raises(reread.RereadError, match="USER:PASSWORD"):
            call_model(gemini)
