"""Where each blog platform keeps the parts of a post."""

from dataclasses import dataclass, field
from functools import cache

from lxml.cssselect import CSSSelector
from lxml.html import HtmlElement

from reread.sources.line_breaks import continues
from reread.sources.markup.trees import text_of


@dataclass(frozen=True)
class Platform:
    """Everything but `signs` is CSS."""

    signs: tuple[str, ...]
    """One of these is in the source of its pages, also when they are saved or on a domain of their own."""
    body: tuple[str, ...]
    """The post itself. The first selector that matches counts."""
    is_exact: bool = True
    """False where themes decide the markup, so that the extractors must agree with `body`."""
    clutter: str = ""
    roles: dict[str, str] = field(default_factory=dict)
    """The tags that its editor should have used."""
    lines: str = ""
    """Paragraphs that are really lines, which writers break in the middle of a sentence."""
    author: str = ""
    date: str = ""


PLATFORMS = {
    "Naver": Platform(
        signs=("se-main-container", "se_component_wrap", "postViewArea", "viewTypeSelector"),
        body=(".se-main-container", ".se_component_wrap.sect_dsc", "#postViewArea", "#viewTypeSelector"),
        roles={
            ".se-sectionTitle, .se_sectionTitle": "h2",
            ".se-caption, .se_mediaCaption": "figcaption",
        },
        lines=".se-text .se-text-paragraph",
        author="meta[property='naverblog:nickname']",
        date=".blog_date, .se_publishDate, .se_date, ._postAddDate",
    ),
    "Tistory": Platform(
        signs=("tt_article_useless_p_margin", "tistory_admin", "tistory.com"),
        body=(".tt_article_useless_p_margin", ".contents_style"),
        clutter=".another_category, .container_postbtn, .revenue_unit_wrap, .btn-toggle-moreless",
        author="meta[property='og.article.author'], meta[name='by']",
    ),
    "velog": Platform(
        signs=("velog.io", "velcdn.com"), body=("div.atom-one",), author=".information .username"
    ),
    "brunch": Platform(signs=("brunch.co.kr",), body=(".wrap_body",), roles={"h4.item_type_text": "p"}),
    "Substack": Platform(
        signs=("substackcdn.com",),
        body=(".available-content",),
        clutter=".subscription-widget-wrap, .subscribe-widget, .button-wrapper, .captioned-button-wrap",
    ),
    "Medium": Platform(
        signs=("pw-post-body-paragraph",),
        body=("article section",),
        clutter=".speechify-ignore, [role='button'] > span",
    ),
    "Notion": Platform(
        signs=("notion-page-content",),
        body=(".notion-page-content",),
        clutter=".pseudoSelection, .notion-table_of_contents-block",
        roles={
            ".notion-header-block": "h2",
            ".notion-sub_header-block": "h3",
            ".notion-sub_sub_header-block": "h4",
            ".notion-quote-block": "blockquote",
        },
    ),
    "Distill": Platform(signs=("<d-article",), body=("d-article",), clutter="d-contents"),
    "WordPress": Platform(
        signs=("wp-content/", "wp-block-"),
        body=(".entry-content", ".wp-block-post-content", ".post-content"),
        is_exact=False,
        clutter=".sharedaddy, .jp-relatedposts, .yarpp-related, #ez-toc-container",
    ),
    "Hugo": Platform(signs=('content="Hugo ',), body=(".post-content", ".article-content"), is_exact=False),
    "Jekyll": Platform(
        signs=('content="Jekyll', "highlighter-rouge"),
        body=(".post-content", ".page__content"),
        is_exact=False,
    ),
}
_NONE = Platform(signs=(), body=(), is_exact=False)


def recognize(html: str, tree: HtmlElement) -> Platform:
    """The platform of a page. One that only links to a platform has its signs but not its body."""
    signed = (each for each in PLATFORMS.values() if any(sign in html for sign in each.signs))
    return next((each for each in signed if find_body(each, tree) is not None), _NONE)


def normalize(platform: Platform, tree: HtmlElement) -> None:
    """Rewrite an editor's own markup as ordinary HTML."""
    for css, tag in platform.roles.items():
        for element in select(css, tree):
            element.tag = tag
    for line in reversed(select(platform.lines, tree)):
        following = line.getnext()
        if following is not None and following.tag == "p" and continues(text_of(line), text_of(following)):
            following.tag, following.text = "span", f" {following.text or ''}"
            line.append(following)


def find_body(platform: Platform, tree: HtmlElement) -> HtmlElement | None:
    return next((found[0] for css in platform.body if (found := select(css, tree))), None)


def select(css: str, tree: HtmlElement) -> list[HtmlElement]:
    return list(tree.xpath(_xpath(css))) if css else []


@cache
def _xpath(css: str) -> str:
    return CSSSelector(css).path
