"""The bookmarklet, on pages that reread could not fetch."""

import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import reread
from tests.doubles.server import Site
from tests.posts import ENGLISH, KOREAN, page as as_page

STRICT = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; frame-src 'self'; form-action 'none'"
}


def served(body, **headers):
    return lambda request: request.send(body, headers=STRICT | headers)


@pytest.fixture
def site():
    english, korean = (as_page(reread.read(post)) for post in (ENGLISH, KOREAN))
    script = f"document.documentElement.innerHTML = {json.dumps(english)};"
    pages = {
        "/drawn": served('<html><body><div id="app"></div><script src="/app.js"></script></body></html>'),
        "/app.js": served(script, **{"Content-Type": "text/javascript"}),
        "/isolated": served(english, **{"Cross-Origin-Opener-Policy": "same-origin"}),
        "/framed": served('<html><body>Menu <iframe src="/old"></iframe></body></html>'),
        "/old": served(korean.replace("utf-8", "euc-kr").encode("cp949", "replace")),
    }
    with Site(pages) as site:
        yield site


def pressed(page, url):
    """The tab that the bookmarklet opens. A bookmark is run whatever the page's policy, as this is."""
    code = page.locator("#bookmarklet").get_attribute("href")
    assert page.evaluate("localStorage.token") not in code
    page.goto(url)
    with page.expect_popup() as popup:
        page.evaluate(page.evaluate("decodeURIComponent", code.removeprefix("javascript:")))
    return popup.value


def confirmed(tab):
    tab.locator("#begin").click()
    expect(tab.locator("[data-does=copy]")).to_be_visible()
    return reread.Library().article(1)


def test_a_page_that_scripts_drew_is_handed_over_and_waits_to_be_confirmed(gemini, server, visit, site, look):
    tab = pressed(visit(server), f"{site.url}/drawn")
    expect(tab.locator("#handed-state")).to_contain_text("has arrived")
    look(tab, "handed")
    tab.keyboard.press("Enter")
    tab.reload()
    expect(tab.locator("#handed-state")).to_contain_text("has arrived")
    assert (gemini.calls, reread.Library().posts()) == (0, [])
    post = confirmed(tab)
    assert (post.url, post.title) == (f"{site.url}/drawn", reread.read(ENGLISH).title)
    assert [request.path for request in site.requests].count("/drawn") == 1


def test_a_post_in_a_frame_and_an_old_encoding_is_handed_over(server, visit, site):
    tab = pressed(visit(server), f"{site.url}/framed")
    expect(tab.locator("#handed-state")).to_contain_text("has arrived")
    assert confirmed(tab).title == reread.read(KOREAN).title


def test_a_page_that_cuts_its_windows_off_is_fetched_once_confirmed(server, visit, site, look):
    tab = pressed(visit(server), f"{site.url}/isolated")
    expect(tab.locator("#handed-state")).to_contain_text("could not be handed over")
    look(tab, "not-handed")
    assert [request.path for request in site.requests].count("/isolated") == 1
    assert confirmed(tab).title == reread.read(ENGLISH).title


def test_a_site_cannot_hand_over_a_page_as_anothers_or_have_a_private_one_fetched(server, visit, site):
    page = visit(server)
    page.goto(f"{site.url}/drawn")
    with Site({"/private": as_page(reread.read(ENGLISH))}) as other:
        forge = """address => {
            const tab = open(address);
            setInterval(() => tab.postMessage({ html: document.documentElement.outerHTML }, "*"), 20);
        }"""
        with page.expect_popup() as popup:
            page.evaluate(forge, f"{server.origin}/#/receive/{quote(f'{other.url}/private', safe='')}")
        tab = popup.value
        expect(tab.locator("#handed-state")).to_contain_text("could not be handed over")
        tab.locator("#begin").click()
        expect(tab.locator(".turn [role=alert]")).to_contain_text("private")
        assert (other.requests, reread.Library().posts()) == ([], [])
