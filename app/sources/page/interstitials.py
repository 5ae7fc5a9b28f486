"""Bot checks and consent pages, however much they have to say.

A post may be about either, or have a cookie banner, so no one sign is enough. There are three: the title, a
text that opens in the site's own voice, and the machinery. A page that is set as a post must show all.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from lxml.html import HtmlElement

from reread.sources.errors import TurnedAway
from reread.sources.extraction import Extraction
from reread.sources.markup.trees import text_of

BOT_CHECK = "The site shows a bot check instead of the post"
_YOU_ARE_HUMAN = r"(?:that )?you(?: are|.re) (?:an? )?(?:real )?(?:human|person|not an? (?:ro)?bot)"
_CHALLENGE = re.compile(
    r"(?i)anubis|challenge|captcha|turnstile|awswaf|incapsula|ddos-guard|altcha|proof.?of.?work|\bpow\b"
)
_ACCEPT = re.compile(
    r"(?i)\W*(?:(?:yes, )?(?:i )?(?:accept|agree|allow|consent)|(?:alle |tout )?(?:akzeptieren|accepter)"
    r"|zustimmen|aceptar|(?:모두 |전체 |모든 쿠키 )?(?:동의|수락|허용))"
)
_COOKIES = re.compile(r"(?i)cookie|personal data|쿠키|개인 ?정보")


@dataclass(frozen=True)
class _Wall:
    cause: str
    title: re.Pattern[str]
    voice: re.Pattern[str]
    has_machinery: Callable[[HtmlElement, Extraction], bool]

    def signs_in(self, extraction: Extraction) -> int:
        opening = [block for block in extraction.blocks[:5] if block.kind in ("heading", "paragraph")]
        titles = [extraction.title, *(block.text for block in opening[:1] if block.kind == "heading")]
        parts = (part for title in titles for part in re.split(r" [|·–—-] ", title[:200]))
        is_titled = any(self.title.fullmatch(part.strip(" .…!?")) for part in parts)
        sentences = (each for block in opening for each in re.split(r"(?<=[.!?]) ", block.text[:400])[:2])
        return is_titled + any(map(self.voice.match, sentences))


def _runs_a_challenge(page: HtmlElement, _: Extraction) -> bool:
    """Cloudflare puts a script with that name on ordinary pages, and a form for comments has a CAPTCHA."""
    marks = [
        each.get(name, "")
        for each in page.iter("script", "iframe", "form", "div", "input")
        for name in ("src", "action", "id", "name")
    ]
    marks += page.xpath("//*[@data-sitekey]/@class")
    has_comments = page.xpath("//textarea[not(contains(@name, 'captcha'))]")
    return not has_comments and any(_CHALLENGE.search(mark) and "/jsd/" not in mark for mark in marks)


def _asks_to_accept(page: HtmlElement, extraction: Extraction) -> bool:
    """Whether a button accepts the very text that was read, and not that of a banner beside it."""
    controls = page.iter("button", "input", "a")
    accepting = [each for each in controls if _ACCEPT.match(text_of(each) or each.get("value", ""))]
    prose = [block.text for block in extraction.blocks if block.is_prose]
    longest = "".join(max(prose, key=len, default="").split())[:60]
    for control in accepting[:5]:
        texts = map(text_of, islice(control.iterancestors(), 6))
        panel = next((text for text in texts if _COOKIES.search(text) and re.search(r"\w[.。]", text)), "")
        if longest and longest in "".join(panel.split()):
            return True
    return False


_BOT = _Wall(
    BOT_CHECK,
    title=re.compile(
        r"(?i)just a moment|one (?:more step|moment,? please)|attention required|pardon our interruption"
        r"|access (?:to this page has been )?denied|(?:sorry, )?you have been blocked|ddos-guard"
        r"|(?:vercel )?(?:security|human|(?:ro)?bot|browser|client) "
        r"(?:check(?:point)?|verification|challenge)(?: required)?|verification required"
        r"|are you (?:a )?(?:(?:ro)?bot|human)"
        r"|(?:checking|verifying) (?:your (?:browser|connection)|if the site connection).{0,60}"
        rf"|(?:please |let.s )?(?:verify(?:ing)?|confirm|prove|checking|mak(?:e|ing) sure) {_YOU_ARE_HUMAN}"
        r"|잠시만 기다(?:려 ?주세요|리십시오)|보안 ?(?:확인|검사|인증|문자).{0,12}|자동 ?입력 ?방지.{0,16}"
        r"|(?:사람인지|(?:로)?봇이 아[닌님닙]|브라우저를? 확인|비정상적인 접근).{0,16}"
    ),
    voice=re.compile(
        r"(?i)(?:please |we (?:just )?(?:need|want|have) to |to continue, (?:please )?)?"
        rf"(?:(?:verify(?:ing)?|confirm|prove|check(?:ing)?|mak(?:e|ing) sure) {_YOU_ARE_HUMAN}"
        r"|(?:checking|verifying) your browser|(?:complete|solve) the (?:captcha|security check|challenge))"
        r"|why (?:am i seeing this|do i have to complete|have i been blocked)|you are seeing this because"
        r"|(?:we(?:.ve| have)|our systems have) (?:detected|noticed) unusual|as you were browsing"
        r"|this (?:web ?site|site|page) (?:is using|uses|is protected by) .{0,30}(?:security|bots|check)"
        r"|[^\"“‘']{0,40}(?:사람인지|(?:로)?봇이 아[닌님]|비정상적인 (?:접근|트래픽)).{0,30}"
        r"(?:주세요|십시오|중입니다|있습니다|감지되었습니다)"
        r"|[^\"“‘']{0,30}(?:보안 ?(?:확인|검사|인증|문자)|자동 ?입력 ?방지"
        r"|(?:그림|이미지)[^.]{0,8}(?:문자|글자|숫자))"
        r"[^.\"“‘']{0,20}(?:(?:완료|입력|진행)(?:해 ?주|하)(?:세요|십시오)|위한 절차입니다)"
        r"|[^\"“‘']{0,30}실제 (?:사용자|사람)(?:임을|인지) 확인.{0,60}(?:[합됩입]니다|주세요)"
        r"|(?:please )?(?:type|enter) the (?:characters|letters|text|code) "
        r"(?:you see|shown|in the (?:image|picture))"
    ),
    has_machinery=_runs_a_challenge,
)
_CONSENT = _Wall(
    "The site asks for consent to cookies instead of showing the post",
    title=re.compile(
        r"(?i)before you (?:continue|go on|proceed)(?: to .{1,40})?"
        r"|we (?:value|care about|respect) your privacy"
        r"|(?:manage )?(?:your )?(?:cookie|privacy|consent) (?:consent|choices|settings|preferences?|notice)"
        r"(?: center)?|your privacy(?: matters.{0,10})?|consent(?: required)?|(?:we|this \w+) uses? cookies"
        r"|bevor sie .{0,40}|avant d.accéder.{0,40}|.{0,30}(?:계속하기|이동하기) 전에"
        r"|(?:쿠키|개인 ?정보)(?: 사용| 보호| 이용)? ?(?:동의|설정|안내|선택).{0,6}"
    ),
    voice=re.compile(
        r"(?i)(?:with your \w+, )?(?:we\b[^.\"“]{0,60}\bour (?:[\d,]+ )?(?:\w+ )?(?:partners|vendors)\b"
        r".{0,80}(?:cookies|device|personal data)"
        r"|(?:we|(?:this|our) (?:web)?sites?) (?:also |would like to )?uses? (?:\w+ )?cookies)"
        r"|(?:if you (?:choose|click|select)|by (?:choosing|clicking|selecting))[^.]{0,10}(?:accept|agree)"
        r"|wir (?:und unsere|verwenden cookies)|nous (?:et nos|utilisons des cookies)"
        r"|[^\"“‘']{0,6}(?:당사|저희|사이트|파트너)[^\"“‘']{0,80}쿠키.{0,60}(?:사용|이용)(?:합니다|하여|하고|해)"
    ),
    has_machinery=_asks_to_accept,
)


def is_suspect(extraction: Extraction) -> bool:
    """Whether the page is worth parsing again for `recognize`."""
    return any(wall.signs_in(extraction) for wall in (_BOT, _CONSENT))


def recognize(page: HtmlElement | None, extraction: Extraction) -> TurnedAway | None:
    """The refusal, if `extraction` was read from a wall. `page` is untidied, or None for mere text."""
    for wall in (_BOT, _CONSENT):
        needed = 2
        if (signs := wall.signs_in(extraction)) and page is not None:
            signs, needed = signs + wall.has_machinery(page, extraction), 2 + is_set_as_post(page)
        if signs >= needed:
            return TurnedAway(wall.cause)
    return None


def is_set_as_post(page: HtmlElement) -> bool:
    """By its body, since a wall may keep the head of the page that it stands before."""
    return bool(
        page.xpath("//*[self::time or self::pre or self::article[.//p] or (contains(@class, 'post') and p)]")
    )
