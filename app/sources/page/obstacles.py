"""Pages that stand where the post should be: frame shells, bot walls, logins and empty script apps."""

import re

from lxml.html import HtmlElement

from reread.graphs.values import Block, prose_words
from reread.graphs.values.errors import Remediable
from reread.sources.addresses import absolute
from reread.sources.errors import SAVE_IT, IsShell, TurnedAway
from reread.sources.extraction import Extraction
from reread.sources.markup.trees import holds, names
from reread.sources.page.interstitials import BOT_CHECK, is_set_as_post

_FEW_WORDS = 20
_NOT_THE_POST = re.compile(
    r"youtube|vimeo|googletagmanager|doubleclick|captcha|challenge|incapsula|facebook|\bads?\b|menu|nav|banner"
)
_BOT_WALL = re.compile(
    r"(?im)^(?:just a moment\W*$|attention required|access (?:to this page has been )?denied\W*$"
    r"|security check\W*$|request unsuccessful|pardon our interruption|client challenge)"
    r"|checking (?:your browser|if the site connection)|are you a (?:ro)?bot|unusual traffic from"
    r"|(?:verify(?:ing)?|confirm|prove|sure) (?:that )?you(?: are|.re) (?:a )?(?:human|not a (?:ro)?bot)"
    r"|enable javascript and cookies|complete the (?:captcha|security check)|you have been blocked"
    r"|자동 ?입력 ?방지|로봇이 아닙니다|비정상적인 접근"
)
_LOGIN = re.compile(
    r"(?i)\b(?:(?:log|sign) ?(?:in|up)|subscribe|create an account)(?: or [\w ]{1,20})?"
    r" to (?:continue|read|view|see|keep)|is password.protected"
    r"|only (?:available )?(?:for|to) (?:paid |paying )?(?:members|subscribers)"
    r"|로그인(?:이 필요| 후|하셔야)|비공개 (?:글|포스트|블로그)입니다|보호되어 있는 글|멤버에게만 공개"
)
_NEEDS_SCRIPTS = re.compile(
    r"(?im)(?:enable|turn on|requires?|needs?) javascript|javascript (?:is (?:required|disabled)|enabled)"
    r"|자바스크립트를 (?:활성화|켜)|^loading\W*$"
)


class AsksForLogin(Remediable):
    def __init__(self) -> None:
        super().__init__("The page asks for a login instead of showing the post", SAVE_IT)


def follow_shell(page: HtmlElement, base: str, words: int) -> None:
    """Raise `IsShell` if the page only frames another, as Naver's desktop page does, or forwards to it."""
    targets = page.xpath("//iframe[@id='mainFrame']/@src")
    for refresh in page.xpath(
        "//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh'][not(ancestor::noscript)]"
    ):
        targets += re.findall(r"(?i)^\s*\d\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", refresh.get("content", ""))
    if words < _FEW_WORDS:
        frames = [
            (f"{names(frame)} {frame.get('name', '')} {frame.get('src')}".lower(), frame.get("src"))
            for frame in page.xpath("(//frame | //iframe)[@src][not(ancestor::noscript)]")
        ]
        frames.sort(key=lambda frame: not re.search("main|content|body|post", frame[0]))
        targets += [source for label, source in frames if not _NOT_THE_POST.search(label)]
    for target in targets:
        if (url := absolute(target, base)) and url != base:
            raise IsShell(url)


def is_index(blocks: list[Block]) -> bool:
    """Whether nearly all its prose is links."""
    prose = [block for block in blocks if block.is_prose]
    linked = [len(link.text) for block in prose for link in block.links]
    return len(linked) >= 3 and sum(linked) > 0.8 * sum(len(block.text) for block in prose)


def refuse_walls(page: HtmlElement, extraction: Extraction) -> None:
    """Refuse a short page that is a wall rather than a short post."""
    text = "\n".join([extraction.title, *(block.text for block in extraction.blocks if block.kind != "code")])
    words = prose_words(extraction.blocks)
    is_bare = words < _FEW_WORDS and not any(block.kind in ("code", "table") for block in extraction.blocks)
    notices = "\n".join(page.xpath("//body//text()[not(ancestor::script or ancestor::style)]"))
    says_so = _BOT_WALL.search(notices if is_bare else text) or _BOT_WALL.search(extraction.title)
    if says_so and (is_bare or not is_set_as_post(page)):
        raise TurnedAway(BOT_CHECK)
    is_login_page = (
        re.match(r"(?i)\W*(?:(?:log|sign) ?in\b|.*로그인$)", extraction.title) or words < 2 * _FEW_WORDS
    )
    if (is_login_page and page.xpath("//input[@type='password']")) or (
        words < 2 * _FEW_WORDS and _LOGIN.search(notices if is_bare else text)
    ):
        raise AsksForLogin
    has_scripts = holds(page, "script")
    has_prose = any(block.is_prose and re.search(r"[.!?。다요]$", block.text) for block in extraction.blocks)
    if is_bare and (_NEEDS_SCRIPTS.search(text) or (has_scripts and not has_prose)):
        raise Remediable("The page is drawn by scripts, and holds no post until they run", SAVE_IT)
