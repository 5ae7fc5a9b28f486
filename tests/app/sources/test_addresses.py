import pytest

from reread.graphs.values import RereadError
from reread.sources.addresses import is_public, web_address


@pytest.mark.parametrize(
    ("pasted", "url"),
    [
        ("  https://blog.example/a#part \n", "https://blog.example/a"),
        ("<HTTPS://blog.example/a>", "https://blog.example/a"),
        ("blog.example/@나/첫-글", "https://blog.example/@나/첫-글"),
        ("블로그.한국", "https://블로그.한국"),
        ("localhost:1313/post", "http://localhost:1313/post"),
        ("notes.md", None),
        ("notes.mdd", None),
        ("posts/a.html", None),
        ("C:\\posts\\a.html", None),
    ],
)
def test_addresses_as_pasted(pasted, url):
    assert web_address(pasted) == url


@pytest.mark.parametrize(
    "pasted", ["ftp://blog.example/a", "javascript:x()", "http://", "http://a:b/", "http://[a"]
)
def test_what_is_no_web_address_is_refused(pasted):
    with pytest.raises(RereadError, match="not a web address"):
        web_address(pasted)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0"),
        *("224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1"),
        *("::ffff:127.0.0.1", "64:ff9b::10.0.0.1", "2002:7f00:1::"),
    ],
)
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34", "64:ff9b::93.184.216.34"]
)
def test_public_addresses(address):
    assert is_public(address)
