"""Paywalls, consent pages and bot checks, and the complete posts that look like them."""

import json

import pytest

from reread.graphs.values import RereadError
from reread.graphs.values.article import PREVIEW
from tests.app.sources.test_page import PROSE, SENTENCES, read
from tests.posts import prose

LONG = "".join(f"<p>{prose(5, seed)}</p>" for seed in range(12))
KOREAN = "".join(
    f"<p>{day}일째에도 팀은 큐의 길이를 다시 재고, 그 결과를 적어 둔 다음 전날의 값과 견주어 보았습니다.</p>"
    for day in range(1, 12)
)
BANNER = (
    "<div class='bar'><p>We use cookies to measure visits.</p><button>Accept all</button>"
    "<button>Reject</button></div>"
)


def paid(**more):
    data = {"@type": "NewsArticle", "isAccessibleForFree": False, **more}
    return f"<title>Queues</title><script type='application/ld+json'>{json.dumps(data)}</script>"


PAID_PART = paid(hasPart={"isAccessibleForFree": "False", "cssSelector": ".rest"})


@pytest.mark.parametrize("text", [PROSE, LONG], ids=["short", "long"])
@pytest.mark.parametrize("place", ["<article>{}{}</article>", "<article>{}</article>{}"])
@pytest.mark.parametrize(
    "notice",
    [
        "<h2>This post is for paid subscribers</h2><a href='/join'>Subscribe</a>",
        "<h2>This post is for subscribers on the Gold tier only</h2>",
        "<p>The rest of this article is available only to members.</p>",
        "<p><a href='/join'>Subscribe</a> to continue reading.</p>",
        "<p>To keep reading this story, please <a href='/in'>sign in</a>.</p>",
        "<h3>Sign up to read the full post</h3><ul><li>Every post</li><li>No ads</li></ul>",
        "<h2>Continue reading this post for free, courtesy of Ann.</h2>",
        "<h3>이 글은 유료 구독자 전용입니다</h3>",
        "<p>멤버십 전용 콘텐츠입니다.</p>",
        "<p>계속 읽으시려면 로그인해 주세요.</p>",
        "<p>지금 구독하고 나머지 내용을 읽어 보세요.</p>",
        "<h3>Unlock the full post</h3><button>Go</button>",
        "<h3>Unlock this story</h3>",
        "<a href='/join'>Become a patron to unlock</a>",
        "<strong>지금 바로 멤버십에 가입하고 남은 내용을 읽어보세요</strong>",
        "<p>월 4,900원으로 프리미엄 회원이 되시면 이어지는 내용을 보실 수 있습니다.</p>",
        "<p>남은 글을 읽으려면 구독해 주세요.</p>",
        "<div class='post-upgrade-cta'><h2>Nur für zahlende Abonnenten</h2><a href='/abo'>Los</a></div>",
    ],
)
def test_a_notice_where_the_text_ends_makes_it_a_preview(text, place, notice):
    assert read(place.format(text, f"<div>{notice}</div>")).warnings == [PREVIEW]


def test_the_notice_is_no_part_of_the_post():
    article = read(f"<article>{PROSE}<p>This post is for paid subscribers. Join us today.</p></article>")
    assert [block.text for block in article.blocks] == SENTENCES


@pytest.mark.parametrize(
    ("body", "head"),
    [
        (PROSE, paid()),
        (KOREAN, paid()),
        (PROSE, "<meta property='article:content_tier' content='locked'>"),
        (f"{LONG}<p>What we found next was more than any of us had…</p>", paid()),
        (LONG, paid(wordCount=3000)),
        (PROSE, paid(description="a QUOTE").replace("QUOTE", '"bare" quote')),
        (f"{PROSE}<div class='rest' style='display:none'>{PROSE}</div>", PAID_PART),
    ],
    ids=["short", "Korean", "locked", "trails off", "counted", "broken JSON", "paid part hidden"],
)
def test_a_paid_post_that_is_visibly_cut_is_a_preview(body, head):
    assert read(f"<article>{body}</article>", head).warnings == [PREVIEW]


@pytest.mark.parametrize(
    ("body", "head"),
    [
        (LONG, paid()),
        (PROSE, paid(wordCount=155)),
        (f"<div class='rest paywall'>{PROSE}</div>", PAID_PART),
        (f"<div class='rest'>{LONG}</div><div>Subscribe to continue reading.</div>", PAID_PART),
        (f"{PROSE}<div>You have 2 free articles left. Subscribe to keep reading.</div>", paid()),
        (f"{LONG}<div class='paywall' hidden>Subscribe to continue reading.</div>", paid()),
        (f"{PROSE}<p>Subscribe to read more posts like this one.</p>", ""),
        (f"{PROSE}<p>Sign in to continue the discussion. Comments are for paid subscribers.</p>", ""),
        (f"{PROSE}<p>And then it said: “This post is for paid subscribers.”</p>", ""),
        (f"{PROSE}<blockquote>This post is for paid subscribers</blockquote>", ""),
        (f"<h2>Subscribe to keep reading</h2>{PROSE}", ""),
        (f"{PROSE}<p>More on that another day...</p>", ""),
        (f"{KOREAN}<p>댓글을 쓰려면 로그인이 필요합니다. 구독하고 새 글을 받아 보세요.</p>", ""),
        (f"{PROSE}<p>Unlock the page before you write to it.</p>", ""),
        (f"{PROSE}<p>Sign up to unlock dark mode and bookmarks.</p>", ""),
        (f"{KOREAN}<p>우리는 토픽을 구독하고 남은 내용을 읽어 들였습니다.</p>", ""),
    ],
    ids=range(16),
)
def test_a_whole_post_gets_no_warning(body, head):
    assert read(f"<article>{body}</article>", head).warnings == []


@pytest.mark.parametrize(
    ("title", "body", "cause"),
    [
        ("Making sure you're not a bot!", f"{LONG}<script src='/anubis/main.mjs'></script>", "bot check"),
        ("Just a moment...", f"<p>Verify you are human by ticking the box.</p>{LONG}", "bot check"),
        (
            "blog.example",
            f"<p>Our systems have detected unusual traffic from your network.</p>{LONG}"
            "<div class='g-recaptcha' data-sitekey='k'></div>",
            "bot check",
        ),
        ("보안 확인", f"<p>계속하려면 로봇이 아닌지 확인해 주세요.</p>{KOREAN}", "bot check"),
        ("보안 확인을 완료해 주세요", f"{KOREAN}<form><input name='captcha'></form>", "bot check"),
        ("네이버", f"<p>아래 그림의 문자를 입력해 주세요.</p>{KOREAN}<input id='captcha'>", "bot check"),
        ("보안 문자", f"<p>이 절차는 귀하가 실제 사용자임을 확인하는 데 쓰입니다.</p>{KOREAN}", "bot check"),
        ("Shop", f"<p>Type the characters you see below.</p>{LONG}<input name='captcha'>", "bot check"),
        ("Your privacy choices", f"<p>We use cookies to keep the site running.</p>{LONG}", "consent"),
        (
            "Queues",
            f"<div><p>We and our 80 partners store cookies on your device.</p>{LONG}"
            "<form><input type='submit' value='I agree'></form></div>",
            "consent",
        ),
        (
            "계속하기 전에",
            f"<div><p>쿠키로 방문을 측정합니다.</p>{KOREAN}<button>모두 동의</button></div>",
            "consent",
        ),
    ],
    ids=range(11),
)
def test_a_wall_is_refused_whatever_its_length(title, body, cause):
    with pytest.raises(RereadError, match=f"{cause}.*Save the page"):
        read(body, f"<title>{title}</title>")


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Queues", f"{BANNER}<main>{PROSE}</main>"),
        ("Queues", f"{BANNER}<article><p>{SENTENCES[0]}</p><p>{SENTENCES[1]}</p></article>"),
        ("Cookie consent", f"<article><p>We use cookies, they all say.</p>{PROSE}</article>{BANNER}"),
        ("Why I hate cookie banners", f"<main><p>“We use cookies,” they say.</p>{PROSE}</main>{BANNER}"),
        ("Just a moment", f"<main>{PROSE}</main>"),
        ("Are you a robot?", f"<article>{PROSE}</article><script src='/recaptcha/api.js'></script>"),
        ("Bot checks", f"<article><p>It asks me to verify you are human.</p><p>{SENTENCES[0]}</p></article>"),
        ("쿠키 설정 방법", f"<main><p>브라우저는 쿠키를 저장합니다.</p>{KOREAN}</main>{BANNER}"),
        (
            "보안 문자 만들기",
            f"<article><p>“그림의 문자를 입력해 주세요”라고 띄웁니다.</p>{KOREAN}</article>",
        ),
        (
            "보안 검사 자동화",
            f"<main>{KOREAN}</main><form><textarea></textarea><input name='captcha'></form>",
        ),
    ],
    ids=range(10),
)
def test_a_post_about_walls_or_beside_a_banner_is_read(title, body):
    assert read(body, f"<title>{title}</title>").warnings == []


@pytest.mark.parametrize(("text", "warnings"), [("", 1), (PROSE, 0)], ids=["an index", "a post with links"])
def test_a_page_of_nothing_but_links_is_read_with_a_warning(text, warnings):
    links = "".join(f"<li><a href='/{n}'>What we learned about queues in week {n}</a></li>" for n in range(4))
    assert len(read(f"<article><h1>Queues</h1>{text}<ul>{links}</ul></article>").warnings) == warnings
