"""The page in Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import reread
from reread.library.entries import StoredConversation
from reread.library.store import Store
from reread.service.transcript import Reply
from tests.doubles.provider import BAD_KEY
from tests.doubles.server import Site
from tests.doubles.writer import Careless, changed, cite
from tests.graphs.merge.test_comparison import TOGETHER, opening
from tests.graphs.merge.test_merge import POSTS, digest, post
from tests.posts import ENGLISH, KOREAN, ROOT, article, page as as_page, prose

POST = Path(ENGLISH).read_text(encoding="utf-8")
QUESTION = "How long is a key remembered?"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def summarize(page, text=POST):
    page.locator("#text").fill(text)
    page.locator("#begin").click()


def replies(page, count):
    expect(page.locator("[data-does=copy]")).to_have_count(count)
    expect(page.locator("#send")).to_be_visible()


def say(page, text):
    page.locator("#message").fill(text)
    page.keyboard.press("Enter")


def highlighted(page):
    return page.evaluate("[...CSS.highlights.get('passage') ?? []].join()")


def downloaded(page):
    with page.expect_download() as download:
        page.locator("[data-does=download]").last.click()
    return download.value.suggested_filename, Path(download.value.path()).read_text(encoding="utf-8")


def test_with_no_key_a_link_is_summarized_asked_about_and_found_again(server, visit, look):
    page = visit(server, permissions=["clipboard-read", "clipboard-write"])
    assert "token" not in page.url
    expect(page.locator("#status")).to_contain_text("reread config set google_api_key")
    look(page, "first-visit")
    with Site({"/post": as_page(reread.read(ENGLISH))}) as site:
        page.get_by_label("Length").select_option("100")
        summarize(page, f"{site.url}/post")
        replies(page, 1)
        expected = reread.summarize(f"{site.url}/post", words=100)
    assert downloaded(page) == (f"{expected.article.title.replace(':', ' -')}.md", expected.markdown)
    button(page, "Copy Markdown").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == expected.markdown

    page.locator(".claim .text").nth(2).click()
    assert highlighted(page) == expected.claims[2].passage
    look(page, "summary")
    say(page, QUESTION)
    replies(page, 2)
    expect(page.locator("[data-does=copy]").last).to_be_in_viewport()
    page.locator(".answer .claim .text", has_text="24 hours").click()
    assert "24 hours" in highlighted(page)
    look(page, "answer")

    page.get_by_role("link", name="New post and library").click()
    expect(page.locator("#text")).to_have_value("")
    page.locator("#query").fill("jitter")
    expect(page.locator("#shelf mark").first).to_have_text(re.compile("jitter", re.I))
    look(page, "search")
    page.locator("#shelf a").click()
    replies(page, 2)
    expect(page.locator(".said")).to_contain_text(QUESTION)


def test_a_draft_streams_in_outlasts_a_reload_and_settles_in_place(gemini, server, visit, look):
    gemini.writer = changed(
        write=lambda _, own: {k: [s.replace(" the ", " that ") for s in v] for k, v in own.items()}
    )
    gemini.may_judge.clear()
    page = visit(server)
    expect(page.locator("#status")).to_contain_text("gemini-3.8-flash")
    summarize(page)
    expect(page.locator("#stage")).to_have_text("Checking the draft")
    page.locator("#message").fill("half a quest")
    page.reload()
    expect(page.locator("#message")).to_have_value("half a quest")
    waiting = page.locator(".claim.waiting").nth(3).element_handle()
    waiting.click()
    passage = highlighted(page)
    expect(page.locator("#finding")).to_contain_text("Being checked")
    look(page, "streaming")

    gemini.may_judge.set()
    replies(page, 1)
    assert waiting.evaluate("claim => claim.matches('.supported.selected:focus')")
    assert highlighted(page) == passage != ""
    expect(page.locator("#finding")).to_contain_text("Supported")
    expect(page.locator(".waiting")).to_have_count(0)
    assert gemini.calls == 3
    look(page, "settled")


def test_tabs_that_are_out_of_sight_leave_the_browsers_connections_free(gemini, server, visit):
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    gemini.may_judge.clear()
    first = visit(server)
    summarize(first)
    for tab in [first, *(first.context.new_page() for _ in range(6))]:
        if tab is not first:
            tab.goto(first.url)
        expect(tab.locator("#stop")).to_be_visible()
        tab.evaluate(hide, True)
    gemini.may_judge.set()
    first.evaluate(hide, False)
    replies(first, 1)


def test_a_sentence_that_the_rules_refuse_is_never_shown(gemini, server, visit):
    gemini.writer = Careless()
    gemini.may_judge.clear()
    page = visit(server)
    summarize(page)
    expect(page.locator("#stage")).to_have_text("Checking the draft")
    expect(page.locator(".claim").nth(3)).to_be_visible()
    assert "98,765" not in page.locator("#turns").inner_text()


def test_a_run_is_stopped_saves_nothing_and_can_be_tried_again(gemini, server, visit, look):
    gemini.may_judge.clear()
    page = visit(server)
    summarize(page)
    expect(page.locator("#stage")).to_have_text("Checking the draft")
    button(page, "Stop").click()
    expect(page.locator(".turn [role=alert]")).to_contain_text("Stopped")
    expect(page.locator(".tally")).to_contain_text("Check not finished")
    look(page, "stopped")
    assert reread.Library().posts() == []
    gemini.may_judge.set()
    button(page, "Try again").click()
    replies(page, 1)
    assert len(reread.Library().posts()) == 1


def test_failures_give_the_cause_in_place_and_what_was_typed_is_kept(gemini, server, visit, look):
    page = visit(server)
    summarize(page, "hello there")
    expect(page.locator("#opening .failure")).to_contain_text("Give a link, a file or the text")
    with Site({"/members": lambda request: request.send("No.", 403)}) as site:
        summarize(page, f"{site.url}/members")
        expect(page.locator(".turn [role=alert]")).to_contain_text(re.compile("403.*bookmarklet", re.S))
    look(page, "failed")
    button(page, "Change the request").click()
    expect(page.locator("#text")).to_have_value(f"{site.url}/members")

    gemini.reply = BAD_KEY
    summarize(page)
    expect(page.locator(".turn [role=alert]")).to_contain_text("GOOGLE_API_KEY")
    assert "the-secret-key" not in page.content()
    expect(page.locator("[data-does=copy]")).to_have_count(0)


def test_a_follow_up_that_fails_leaves_the_conversation(server, visit):
    page = visit(server)
    page.get_by_label("Style").select_option("brief")
    button(page, "Try an example").click()
    replies(page, 1)
    say(page, "in Korean")
    expect(page.locator(".turn [role=alert]")).to_contain_text("cannot translate")
    button(page, "Change the request").click()
    expect(page.locator("#message")).to_have_value("in Korean")
    say(page, "in 40 words")
    replies(page, 2)
    expect(page.locator(".turn")).to_have_count(2)
    assert downloaded(page)[1] == reread.summarize(ENGLISH, words=40, style="brief").markdown


def test_a_file_is_dropped(server, visit):
    page = visit(server)
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "캐시.md"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, Path(KOREAN).read_text(encoding="utf-8"))
    expect(page.locator("#chosen")).to_have_text("캐시.md")
    page.keyboard.press("Enter")
    replies(page, 1)
    assert reread.Library().summaries(1)[0].claims == reread.summarize(KOREAN).claims


def test_a_file_over_the_limit_is_not_sent(server, visit):
    page = visit(server)
    Path("big.txt").write_bytes(b"a" * 25_000_001)
    page.locator("#files").set_input_files("big.txt")
    page.locator("#begin").click()
    expect(page.locator("#opening .failure")).to_contain_text("limit of 25 MB")


def test_someone_elses_summary_is_checked(server, visit, look):
    page = visit(server)
    page.get_by_label("Check someone’s summary").check()
    true = reread.summarize(ENGLISH).claims[0].text
    turned = "The shape of the backoff turned out to matter far more than a retry budget."
    page.get_by_label("The summary to check").fill(f"{true} The team saved 4,321 dollars a day. {turned}")
    look(page, "check-form")
    summarize(page)
    replies(page, 1)
    expect(page.locator(".sentences .sign")).to_have_text(["✓", "✕", "≈"])
    expect(page.locator(".claim.unsupported .reason")).to_contain_text("4,321")
    look(page, "check")
    page.get_by_label("This is someone’s summary").check()
    say(page, true)
    replies(page, 2)
    expect(page.locator(".turn").last.locator(".sentences .verdict")).to_have_text(["✓ Supported"])


def test_saved_posts_make_a_digest_and_are_deleted(server, visit, look):
    summaries = [reread.summarize(post, save=True) for post in (ENGLISH, KOREAN)]
    page = visit(server)
    for summary in summaries:
        page.get_by_label(f"Select {summary.article.title}").check()
    look(page, "library")
    button(page, "Make a digest").click()
    replies(page, 1)
    for claim, language in [(page.locator(".claim").last, "ko"), (page.locator(".claim").first, "en")]:
        claim.locator(".text").click()
        expect(page.locator("#source article:visible")).to_have_attribute("lang", language)
        assert highlighted(page).strip() in claim.inner_text()
    look(page, "digest")

    digest = page.url
    page.go_back()
    expect(page.locator("#shelf a")).to_have_count(3)
    page.get_by_label(f"Select {summaries[0].article.title}", exact=True).check()
    page.once("dialog", lambda dialog: dialog.dismiss())
    button(page, "Delete").click()
    assert len(reread.Library().posts()) == 2
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete").click()
    expect(page.locator("#shelf a")).to_have_text([summaries[1].article.title])
    page.goto(digest)
    expect(page.locator("#closed")).to_contain_text("It was deleted")


def test_every_kind_of_reply_is_stored_whole_and_leads_to_its_passages(server, visit, look):
    def stored(kind):
        return kind.model_validate_json((ROOT / f"tests/formats/{kind.__name__.lower()}-1.json").read_bytes())

    compared = digest([post(title, sentences) for title, sentences in POSTS.items()], opening(TOGETHER))
    results = [compared, *map(stored, (reread.Answer, reread.Report, reread.Summary, reread.Solution))]
    replies_ = [Reply(result=result).model_dump_json() for result in results]
    assert [Reply.model_validate_json(reply).result for reply in replies_] == results
    store = Store(reread.Library().path.parent)
    store.conversations.save(StoredConversation("all", "{}", replies_), "All", "", [], is_new=True)

    page = visit(server)
    page.get_by_role("link", name="All", exact=True).click()
    replies(page, len(results))
    expect(page.get_by_role("heading", name="Where they differ")).to_be_visible()
    look(page, "written-digest")
    for turn, result in zip(page.locator(".turn").all(), results[:-1], strict=False):
        claims = [*getattr(result, "overview", []), *result.claims]
        expect(turn.locator(".claim")).to_have_count(len(claims))
        for claim in (claim for claim in claims if claim.passage):
            turn.locator(f"[data-key={claim.id}] .text").first.click()
            assert claim.passage[:30] in highlighted(page)
    expect(page.locator(".turn").last).to_contain_text(results[-1].answer)


def test_the_keyboard_alone_does_it(server, visit):
    page = visit(server)
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.insert_text(POST)
    page.keyboard.press("Enter")
    replies(page, 1)
    page.keyboard.press("Tab")
    for _ in range(8):
        page.keyboard.press("Tab")
        if highlighted(page):
            break
    assert highlighted(page) == reread.summarize(ENGLISH).claims[0].passage
    page.locator("#skip").press("Enter")
    page.keyboard.type(f"{QUESTION}\n")
    replies(page, 2)
    expect(page.locator("#message")).to_be_focused()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_in_korean_on_a_phone(server, visit, look, scheme):
    page = visit(server, 375, locale="ko-KR", color_scheme=scheme, has_touch=True)
    look(page, f"phone-home-{scheme}")
    button(page, "예제로 해 보기").click()
    replies(page, 1)
    look(page, f"phone-summary-{scheme}")
    page.locator(".claim .text").nth(2).tap()
    expect(page.locator("#source .selected").first).to_be_in_viewport()
    expect(page.locator(".claim.selected")).to_be_in_viewport()
    look(page, f"phone-passage-{scheme}")
    button(page, "닫기").click()
    button(page, "English").click()
    expect(button(page, "Copy Markdown")).to_be_visible()


def test_what_posts_users_and_models_write_stays_text(gemini, server, visit):
    tag = "<img src=x onerror=alert(1)>"
    escaped = tag.replace("<", "&lt;")
    post = article(
        f"## Part {escaped}", *(f"{escaped} is a tag. {prose(4, n)}" for n in range(8)), title=f"A {escaped}"
    )
    gemini.writer = changed(
        plan={"tldr": [cite(f"{tag} is a tag.", "b2.1")], "sections": [f"b1 | {tag} | 50"]}
    )
    page = visit(server)
    page.locator("#files").set_input_files(
        {"name": f"{tag}.html", "mimeType": "text/html", "buffer": as_page(post).encode()}
    )
    page.locator("#begin").click()
    replies(page, 1)
    expect(page.locator(".turn h1")).to_have_text(f"A {tag}")
    gemini.reply = BAD_KEY
    say(page, f"{tag}?")
    expect(page.locator(".said")).to_contain_text(tag)
    assert page.locator("img").count() == 0
    page.get_by_role("link", name="New post and library").click()
    page.locator("#query").fill("onerror")
    expect(page.locator(".passage").first).to_contain_text(tag)
    assert page.locator("img").count() == 0


def test_a_picture_is_fetched_only_when_asked_for(server, visit, look):
    figure = '<figure><img src="/chart.svg" alt="The load" width="600"></figure></article>'
    html = as_page(reread.read(ENGLISH)).replace("</article>", figure)
    with Site({"/post": html, "/chart.svg": Path(ENGLISH).with_name("fan-out.svg").read_bytes()}) as site:
        page = visit(server)
        summarize(page, f"{site.url}/post")
        replies(page, 1)
        assert [request.path for request in site.requests] == ["/post"]
        page.locator("#source .picture").click()
        expect(page.locator("#source img")).to_have_attribute("alt", "The load")
    page.locator("#source img").evaluate("image => image.decode()")
    look(page, "picture")


def test_a_wrong_token_opens_nothing_and_does_not_replace_the_right_one(server, visit, look):
    page = visit(server)
    page.goto(f"{server.origin}/?token=wrong")
    expect(page.locator("#home")).to_be_visible()
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator("#closed")).to_contain_text("Open the address")
    look(page, "locked")
    page.context.new_page().goto(server.address)
    expect(page.locator("#home")).to_be_visible()
