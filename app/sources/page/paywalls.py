"""Whether a page shows only the start of its post, and keeps the rest for those who pay or log in.

That a post is not free proves little: a metered page says so too, and carries the whole text.
"""

import contextlib
import re
from dataclasses import dataclass

from cssselect import SelectorError
from lxml import etree
from lxml.cssselect import CSSSelector
from lxml.html import HtmlElement

from reread.graphs.text import count_words
from reread.graphs.values import Block, prose_words
from reread.sources.markup.trees import text_of

_USUAL_PREVIEW = 400
"""Words. A paid post with fewer is taken for a preview, unless the page shows that it is whole."""
_NEAR = 600
"""Characters from the end of the text, either way, within which a notice is about the post."""
_POST = r"(?:post|article|story|content|essay|issue|newsletter|page|piece|report|episode)"
_JOIN = (
    r"(?:subscribe|upgrade|register|join|(?:sign|log) ?(?:in|up)|become an?|create (?:an?|your)|start your)"
)
_THE_REST = rf"(?:the rest|(?:the|this) (?:(?:full|whole|entire|complete) )?{_POST})\b(?!.s)"
# Each opens a sentence, as a site's own notice does and a mention of one does not.
_NOTICE = re.compile(
    r"(?im)(?:^|[.!?] )[^\w\n\"'“‘]{0,4}(?:please )?(?:"
    rf"(?:this|the (?:full|rest of th(?:is|e))) (?:\w+ )?{_POST} is (?:\w+ ){{0,3}}(?:for|to) (?:\w+ ){{0,2}}"
    r"(?:subscribers|members|supporters|patrons)"
    rf"|{_JOIN}\b[^.!?\n]{{0,60}} to (?:(?:keep|continue|finish) reading|read on\b|continue\W{{0,2}}$"
    rf"|(?:read|unlock|view|see|access) {_THE_REST})"
    rf"|to (?:(?:keep|continue) reading|(?:read|unlock) {_THE_REST})[^.!?\n]{{0,60}}\b{_JOIN}"
    rf"|(?:keep|continue) reading (?:this {_POST} )?(?:with an? |for free|by subscribing)"
    rf"|(?:read|unlock) {_THE_REST}[^.!?\n]{{0,40}}\b(?:subscri|member|account|free trial)"
    # As a heading or a button, where nothing more is said.
    rf"|unlock (?:{_THE_REST}(?: of th(?:is|e) {_POST})?|(?:full )?access to this {_POST})(?: now)?\W{{0,2}}$"
    rf"|(?:{_JOIN}|pay|pledge)\b(?: [\w$]+){{0,4}} to unlock(?: it| now)?\W{{0,2}}$"
    rf"|this {_POST} is locked\W{{0,2}}$"
    r"|the author made this story available to|you.ve reached the end of (?:the|your|this) (?:free )?preview"
    r"|(?:이 |본 |해당 |나머지 |이후 )(?:글|포스트|게시[물글]|콘텐츠|컨텐츠|기사|아티클|내용)[은는]"
    r"[^.\n]{0,20}(?:구독자|회원|멤버십?|후원자|유료) ?(?:전용|에게만|만|[을를] 위한|콘텐츠|기사)"
    r"|(?:유료|멤버십|구독자|프리미엄)[^.\n]{0,10}(?:전용|공개) ?(?:글|포스트|콘텐츠|기사)?입니다"
    r"|(?:계속|이어서|전문을|(?:나머지|전체|남은|뒷)[^.\n]{0,6}) ?(?:읽으|보)시?려면[^.\n]{0,20}"
    r"(?:구독|로그인|가입|결제|구매)"
    r"|[^.\n\"“‘']{0,12}(?:구독|로그인|가입|결제|구매)(?:하고|하시?면| ?후)[^.\n]{0,12}"
    r"(?:계속|이어서|나머지|전문을?|끝까지|전체 (?:글|기사|내용))[^.\n]{0,10}(?:읽|보[기세실]|볼|확인)"
    r"|[^.\n\"“‘']{0,30}(?:구독|로그인|가입|결제|구매|후원|[가이] 되)(?:하?고|하?시?면|하여|해서|어| ?후)"
    r"[^.\n]{0,12}(?:(?:남은|나머지|이어지는|뒷|잠긴) ?(?:내용|글|이야기|부분|본문)|(?:글|본문) 전체)"
    r"[^.\n]{0,12}(?:세요|수 있(?:습니다|어요)|(?:읽|보|하)기$))"
)
_METER = re.compile(
    rf"(?i)\bfree (?:[\w-]+ )?(?:{_POST}s?|stories) (?:left|remaining)|\d of (?:your )?\d+ free"
    r"|무료[^.\n]{0,20}남았"
)
_GATE = re.compile(r"(?i)(?:pay|reg)-?wall|upgrade-cta|content-gate")
_NOT_FREE = re.compile(r'(?i)isAccessibleForFree"\s*+:\s*+"?(?:https?://schema.org/)?false')


@dataclass(frozen=True)
class Access:
    """What a page declares about who may read it, in the terms of schema.org and Open Graph."""

    is_paid: bool
    is_metered: bool
    words: int
    """Of the whole post, or 0."""
    paid_parts: list[str]
    """As CSS."""

    @classmethod
    def of(cls, page: HtmlElement) -> "Access":
        # Searched as text: parsed, JSON that a template has broken would let a preview pass for the post.
        data = "".join(page.xpath("//script[@type='application/ld+json']/text()"))
        tiers = page.xpath("//meta[(@property | @name) = 'article:content_tier']/@content")
        said = "".join(page.xpath("//meta[@itemprop='isAccessibleForFree']/@content")).lower()
        count = re.search(r'"wordCount"\s*+:\s*+"?(\d{1,7})', data)
        parts = (part for part in re.findall(r"\{[^{}]*+\}", data) if _NOT_FREE.search(part))
        selectors = re.findall(r'"cssSelector"\s*+:[\s\[]*+"([.#]?[\w-]{1,80})"', "".join(parts))
        return cls(
            is_paid=bool(_NOT_FREE.search(data)) or "false" in said or "locked" in tiers,
            is_metered="metered" in tiers,
            words=int(count[1]) if count else 0,
            paid_parts=selectors[:3],
        )


class Paywall:
    """The signs of one in a tidied page, noted before finding the article clears them away."""

    def __init__(self, page: HtmlElement, access: Access) -> None:
        self._access = access
        self._text = _lines(page)
        self._gates = _gates(page)
        self._shows_paid_part = any(_words_in(css, page) >= 50 for css in access.paid_parts)

    def cuts(self, blocks: list[Block]) -> bool:
        """Whether `blocks`, which were read from the page, stop where it starts."""
        access, post = self._access, before_notice(blocks)
        words, after = sum(count_words(block.text) for block in post), self._after(post)
        seems_whole = self._shows_paid_part or 0 < 0.8 * access.words <= words
        if (seems_whole and words >= _USUAL_PREVIEW) or _METER.search(after):
            return False
        if post != blocks or _has_notice(after) or any(gate in _squeezed(after) for gate in self._gates):
            return True
        trails_off = any(block.text.endswith(("…", "...")) for block in post[-2:] if block.is_prose)
        is_short = words < _USUAL_PREVIEW and not (seems_whole or access.is_metered)
        return access.is_paid and (trails_off or is_short or words < 0.5 * access.words)

    def _after(self, blocks: list[Block]) -> str:
        """What the page says next."""
        anchors = [
            each for each in blocks[-20:] if each.kind in ("quote", "code") or prose_words([each]) >= 8
        ]
        for block in reversed(anchors[-3:]):
            ending = r"\W*+".join(re.findall(r"\w+", block.text[-60:]))
            if ending and (ends := [found.end() for found in re.finditer(ending, self._text)]):
                return self._text[ends[-1] : ends[-1] + _NEAR]
        return ""


def before_notice(blocks: list[Block]) -> list[Block]:
    """`blocks` without the paywall's notice and offer, if they end in those."""
    end, length = len(blocks), 0
    for at, block in reversed(list(enumerate(blocks))):
        if (length := length + len(block.text)) > _NEAR or block.kind in ("code", "quote"):
            break
        if _has_notice(block.text):
            end = at
        elif prose_words([block]) > 25:  # the post goes on, so a notice before this is only its subject
            break
    return blocks[:end]


def _has_notice(text: str) -> bool:
    # A link within a notice makes a line of its own.
    return bool(_NOTICE.search(text) or _NOTICE.search(re.sub(r"\n(?=[a-z,가-힣])", " ", text)))


def _gates(page: HtmlElement) -> list[str]:
    """How the boxes that are named as paywalls begin. Sites give that name to the paid text as well."""
    named = "//@*[name() = 'class' or name() = 'id' or name() = 'data-testid']"
    found = page.xpath(f"{named}[contains(., 'all') or contains(., 'cta') or contains(., 'gate')]")
    boxes = [name.getparent() for name in found if _GATE.search(name)][:20]
    return [
        _squeezed(text)[:30]
        for box in boxes
        if box.tag != "p" and 10 < len(text := text_of(box)) < _NEAR and box.xpath(".//a[not(parent::p)]")
    ]


def _words_in(css: str, page: HtmlElement) -> int:
    with contextlib.suppress(SelectorError, etree.XPathError):
        return sum(count_words(text_of(part)) for part in CSSSelector(css)(page)[:20])
    return 0


def _lines(page: HtmlElement) -> str:
    return "\n".join(line for text in page.itertext() if (line := " ".join(text.split())))


def _squeezed(text: str) -> str:
    return "".join(text.split())
